//! A scene whose models are numbered by file, and its answers as JSON.

use std::path::{Path, PathBuf};

use glam::DVec3;
use serde_json::{Value, json};

use super::json::{arc, point, polylines};
use crate::{
    CoordinateSystem, Error, Feature, Hit, ItemId, Loaded, Loader, LocalId, Model, ModelId, Scene,
    SnapHit, SnapReport, Target, Warning, WarningKind,
};

/// A scene and the files that it was loaded from. In JSON `model` is a file's position among these,
/// and `content` tells the models of a tileset apart.
///
/// ```
/// # use snappick::*;
/// # std::env::set_current_dir("../../fixtures")?;
/// # let camera = Camera::perspective([-2.5, 1.1, 12.0], [-2.5, 1.1, 7.0], [0.0, 1.0, 0.0], 1.0);
/// # let (picker, view, at) = (Picker::cpu(), View::new(camera, [1280.0, 720.0])?, [650.0, 340.0]);
/// let mut world = cases::World::default();
/// world.add_file(&Loader::new(), "building.frag")?;
/// world.hide(0, None, LocalId(2161), None)?; // The entrance door.
/// assert_eq!(world.file_of(world.files()[0].1.models[0]), Some(0));
///
/// let hits = picker.query_blocking(world.scene(), &view, &Drill::at(at))?;
/// assert_eq!(world.hit_json(&hits[0])["name"], "Reception 0.3");
/// assert_eq!(world.hits_json(&hits)["items"][0], world.selection_json(&[hits[0].target])["items"][0]);
/// let snap = picker.query_blocking(world.scene(), &view, &Snap::at(at))?.unwrap();
/// assert_eq!(world.snap_json(&snap)["name"], world.target_json(hits[0].target)["name"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct World {
    scene: Scene,
    files: Vec<(PathBuf, Loaded)>,
    has_item_properties: bool,
}

fn has_a_feature(model: &Model, local_id: LocalId, feature_ids: &[u32]) -> bool {
    let of_item = model.instances().iter().filter(|instance| instance.local_id() == local_id);
    let primitives =
        of_item.flat_map(|own| (0..own.mesh().len() as u32).map(move |index| (own, index)));
    primitives.filter_map(|(own, index)| own.feature_id(index)).any(|id| feature_ids.contains(&id))
}

impl World {
    /// Loads one more file.
    ///
    /// # Errors
    /// As [`Loader::add_file`].
    pub fn add_file(&mut self, loader: &Loader, path: impl AsRef<Path>) -> Result<(), Error> {
        let loaded = loader.add_file(&mut self.scene, &path)?;
        self.files.push((path.as_ref().to_owned(), loaded));
        Ok(())
    }

    /// Whether hits on the items of BIM models have their `properties`. Those on features always do.
    ///
    /// ```
    /// # use snappick::*;
    /// # let mut world = cases::World::default();
    /// # world.add_file(&Loader::new(), "../../fixtures/building.frag")?;
    /// # let door = ItemId::new(ModelId(0), LocalId(2161));
    /// # let hit = Hit::new(door.into(), HitOn::Surface, [0.0; 3].into(), 1.0);
    /// assert!(world.hit_json(&hit)["properties"].is_null());
    /// assert_eq!(world.with_item_properties(true).hit_json(&hit)["properties"]["Name"], "Entrance door");
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn with_item_properties(self, has_item_properties: bool) -> Self {
        Self { has_item_properties, ..self }
    }

    /// Everything that was loaded.
    pub const fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Each file, with its models and warnings.
    pub fn files(&self) -> &[(PathBuf, Loaded)] {
        &self.files
    }

    /// The position of the file that a model came from.
    pub fn file_of(&self, model: ModelId) -> Option<usize> {
        self.files.iter().position(|(_, loaded)| loaded.models.binary_search(&model).is_ok())
    }

    /// Hides an item of a file, or some of its features. In a tileset it does so in the content
    /// named, or else in all. If there is no such item the file gets a warning.
    ///
    /// # Errors
    /// If there is no such file.
    pub fn hide(
        &mut self,
        file: usize,
        content: Option<&str>,
        local_id: LocalId,
        feature_ids: Option<&[u32]>,
    ) -> Result<(), Error> {
        let count = self.files.len();
        let Some((_, loaded)) = self.files.get_mut(file) else {
            return Err(Error::invalid(
                "model",
                format!("is {file}, but there are {count} models, counted from 0"),
            ));
        };
        let mut found = false;
        for &model in &loaded.models {
            let item = ItemId::new(model, local_id);
            let named =
                content.is_none() || self.scene.model(model).and_then(|m| m.content()) == content;
            if !named || self.scene.item(item).is_none() {
                continue;
            }
            let Some(ids) = feature_ids else {
                self.scene.set_visible(item, false)?;
                found = true;
                continue;
            };
            self.scene.set_features_visible(item, ids.iter().copied(), false)?;
            found |=
                self.scene.model(model).is_some_and(|model| has_a_feature(model, local_id, ids));
        }
        if !found {
            let place = content.map(|name| format!(" in the content {name:?}")).unwrap_or_default();
            let message = format!("there is no such item or feature to hide{place}");
            loaded
                .warnings
                .push(Warning::new(WarningKind::MissingData, message).with_item(local_id));
        }
        Ok(())
    }

    /// `model` and `local_id` with any `content`, `category`, `name`, `guid` and `storey`; or `object`.
    pub fn target_json(&self, target: Target) -> Value {
        let Some(item) = target.item() else {
            return target.object().map_or(json!({}), |id| json!({ "object": id.0 }));
        };
        let mut value = json!({ "model": self.file_of(item.model), "local_id": item.local_id.0 });
        let info = self.scene.item(item).unwrap_or_default();
        let content = self.scene.model(item.model).and_then(|model| model.content());
        for (key, text) in [
            ("content", content),
            ("category", info.category),
            ("name", info.name),
            ("guid", info.guid),
            ("storey", self.scene.storey(item).map(|storey| &*storey.name)),
        ] {
            if let Some(text) = text {
                value[key] = text.into();
            }
        }
        value
    }

    /// The target's fields, `instance`, and any `feature_id` and `properties`.
    fn feature_json(&self, feature: Feature) -> Value {
        let mut value = self.target_json(feature.target);
        value["instance"] = feature.instance.into();
        if let Some(id) = feature.id {
            value["feature_id"] = id.into();
        }
        let is_wanted = feature.id.is_some() || self.has_item_properties;
        let properties = is_wanted.then(|| self.scene.properties(feature));
        if let Some(properties) = properties.filter(|own| !own.is_empty()) {
            value["properties"] = properties.into();
        }
        value
    }

    /// Likewise with `point`, and as `source` that point in each coordinate system of the item's model.
    fn place_json(&self, feature: Feature, in_world: DVec3) -> Value {
        let mut value = self.feature_json(feature);
        value["point"] = point(in_world);
        let Some(ItemId { model, .. }) = feature.target.item() else { return value };
        for &system in CoordinateSystem::ALL {
            if let Some(in_source) = self.scene.source_from_world(model, system, in_world) {
                value["source"][system.name()] = point(in_source);
            }
        }
        if let Some(crs) = self.scene.model(model).and_then(Model::crs) {
            value["source"]["crs"] = crs.into();
        }
        value
    }

    /// The target's fields, and `on`, `point`, `normal`, `distance`, `instance`, `primitive` and any
    /// `source`, `feature_id`, `properties`, `uv` and `cap`.
    pub fn hit_json(&self, hit: &Hit) -> Value {
        let mut value = self.place_json(hit.into(), hit.point);
        value["on"] = hit.on.name().into();
        value["normal"] = hit.normal.map(point).into();
        value["distance"] = hit.distance.into();
        value["primitive"] = hit.primitive.into();
        if let Some(coordinates) = self.scene.texture_coordinates(hit) {
            value["uv"] = json!(coordinates.to_array());
        }
        if hit.is_cap {
            value["cap"] = true.into();
        }
        value
    }

    /// The target's fields, and `kind`, `point`, `screen`, `edge`, `normal`, `face_point`, `instance` and any
    /// `source`, `feature_id`, `properties`, `face_outline`, `radius`, `arc`, `cap` and `unlocked_point`.
    pub fn snap_json(&self, snap: &SnapHit) -> Value {
        let mut value = self.place_json(snap.into(), snap.point);
        value["kind"] = snap.kind.name().into();
        value["screen"] = json!(snap.screen_px.to_array());
        value["edge"] = json!(snap.edge.map(|ends| ends.map(point)));
        value["normal"] = snap.normal.map(point).into();
        value["face_point"] = snap.face_point.map(point).into();
        if !snap.face_outline.is_empty() {
            value["face_outline"] = polylines(&snap.face_outline);
        }
        for (key, known) in [
            ("radius", snap.radius.map(Value::from)),
            ("arc", snap.arc.as_ref().map(arc)),
            ("cap", snap.is_cap.then(|| true.into())),
            ("unlocked_point", snap.unlocked_point.map(point)),
        ] {
            if let Some(known) = known {
                value[key] = known;
            }
        }
        value
    }

    /// `hit`, and `"complete": false` if the work budget cut the snap short.
    ///
    /// ```
    /// # use snappick::*;
    /// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    /// # let (world, view) = (cases::World::default(), View::new(camera, [800.0, 600.0])?);
    /// let snap = ReportedSnap(Snap::at([400.0, 300.0]));
    /// let mut report = Picker::cpu().query_blocking(world.scene(), &view, &snap)?;
    /// assert_eq!(world.snap_report_json(&report).to_string(), r#"{"hit":null}"#);
    /// report.is_complete = false;
    /// assert_eq!(world.snap_report_json(&report)["complete"], false);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn snap_report_json(&self, report: &SnapReport) -> Value {
        let mut value = json!({ "hit": report.hit.as_ref().map(|hit| self.snap_json(hit)) });
        if !report.is_complete {
            value["complete"] = false.into();
        }
        value
    }

    /// `items` as `[model, local_id]` pairs, and `hits` in full.
    pub fn hits_json(&self, hits: &[Hit]) -> Value {
        let full: Value = hits.iter().map(|hit| self.hit_json(hit)).collect();
        json!({ "items": self.pairs(hits.iter().map(|hit| hit.target)), "hits": full })
    }

    /// `items` as `[model, local_id]` pairs, and for tilesets `contents`, one for each.
    pub fn selection_json(&self, targets: &[Target]) -> Value {
        let mut value = json!({ "items": self.pairs(targets.iter().copied()) });
        let items = targets.iter().filter_map(|target| target.item());
        let contents: Vec<Option<&str>> =
            items.map(|item| self.scene.model(item.model)?.content()).collect();
        if contents.iter().any(Option::is_some) {
            value["contents"] = json!(contents);
        }
        value
    }

    /// Likewise for the items of some sorted features, and `features` in full.
    ///
    /// ```
    /// assert_eq!(snappick::cases::World::default().features_json(&[]).to_string(), r#"{"features":[],"items":[]}"#);
    /// ```
    pub fn features_json(&self, features: &[Feature]) -> Value {
        let mut targets: Vec<Target> = features.iter().map(|feature| feature.target).collect();
        targets.dedup();
        let mut value = self.selection_json(&targets);
        value["features"] = features.iter().map(|&feature| self.feature_json(feature)).collect();
        value
    }

    fn pairs(&self, targets: impl Iterator<Item = Target>) -> Value {
        targets
            .filter_map(Target::item)
            .map(|item| json!([self.file_of(item.model), item.local_id.0]))
            .collect()
    }
}
