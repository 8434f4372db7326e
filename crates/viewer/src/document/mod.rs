//! The open files, their scene, and what of it is hidden.

mod contents;
mod datum;
mod part;
mod site;
mod visibility;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use snappick::glam::DVec3;
use snappick::{Feature, ItemId, Model, ModelId, Properties, Scene, SceneError, View};

pub(crate) use self::contents::Storey;
pub(crate) use self::datum::{Datum, DatumKind};
pub(crate) use self::part::Part;
pub(crate) use self::site::Site;
pub(crate) use self::visibility::{ROOMS, Visibility};
use crate::files::Source;

pub(crate) struct Document {
    scene: Scene,
    pub(crate) sources: Vec<Source>,
    /// The index of the source that the site, the datum and the storeys are of, with those at hand.
    focus: usize,
    /// Points around the whole of the tilesets that are at hand.
    streamed_outline: Vec<DVec3>,
    pub(crate) site: Site,
    pub(crate) datum: Datum,
    pub(crate) storeys: Vec<Storey>,
    /// How many items each has.
    pub(crate) categories: BTreeMap<String, usize>,
    visibility: Visibility,
    /// Grows with each edit.
    revision: u64,
}

impl Default for Document {
    fn default() -> Self {
        let (scene, site) = (Scene::new(), Site::new(DVec3::Y, &[]));
        Self {
            datum: Datum::new(&scene, &site),
            scene,
            sources: Vec::new(),
            focus: 0,
            streamed_outline: Vec::new(),
            site,
            storeys: Vec::new(),
            categories: BTreeMap::new(),
            visibility: Visibility::default(),
            revision: 0,
        }
    }
}

impl Document {
    /// Takes a copy of its scene to which these sources were added. The focus goes to the first
    /// of them, unless that joins others at hand.
    pub(crate) fn add(&mut self, scene: Scene, sources: Vec<Source>) -> Result<(), SceneError> {
        let first_new = self.sources.len();
        self.scene = scene;
        self.sources.extend(sources);
        self.categories = contents::categories(&self.scene);
        self.focus_on(if self.is_at_hand(first_new) { self.focus } else { first_new });
        self.edit_visibility(|_| ())
    }

    pub(crate) const fn focus(&self) -> usize {
        self.focus
    }

    /// Whether one view can show a source with the one in focus. A building in its project's
    /// coordinates and a city on the globe share no place, nor even an up.
    pub(crate) fn is_at_hand(&self, source: usize) -> bool {
        /// Of the sum of their diagonals: farther apart, both would be specks.
        const MOST_GAP_SHARE: f64 = 20.0;
        let [a, b] =
            [self.focus, source].map(|index| self.sources.get(index).map(|own| own.bounds));
        a.zip(b).is_none_or(|(a, b)| {
            let reach = MOST_GAP_SHARE * (a.size().length() + b.size().length());
            a.is_empty() || b.is_empty() || a.center().distance(b.center()) <= reach
        })
    }

    pub(crate) fn focus_on(&mut self, source: usize) {
        self.focus = source;
        let mut at_hand = self.scene.clone();
        self.streamed_outline.clear();
        for (index, source) in self.sources.iter().enumerate() {
            if self.is_at_hand(index) {
                for tile in source.coarse_tiles() {
                    let id = at_hand.add_model(tile.clone());
                    self.streamed_outline.extend(box_corners(&at_hand, id));
                }
            } else {
                // A delta has gone with its parent.
                source.models.iter().for_each(|id| _ = at_hand.remove(*id));
            }
        }
        let corners: Vec<DVec3> =
            at_hand.models().flat_map(|(id, _)| box_corners(&at_hand, id)).collect();
        self.site = Site::new(datum::up(&at_hand), &corners);
        self.datum = Datum::new(&at_hand, &self.site);
        self.storeys = contents::storeys(&at_hand, &self.datum);
    }

    pub(crate) const fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) const fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) const fn visibility(&self) -> &Visibility {
        &self.visibility
    }

    pub(crate) fn edit_visibility(
        &mut self,
        edit: impl FnOnce(&mut Visibility),
    ) -> Result<(), SceneError> {
        edit(&mut self.visibility);
        self.revision += 1;
        self.scene.show_all();
        let models: Vec<ModelId> = self.scene.models().map(|(id, _)| id).collect();
        models.into_iter().try_for_each(|model| self.visibility.apply(&mut self.scene, model))
    }

    /// Takes in the tiles that have arrived, and asks for those of a view.
    pub(crate) fn follow_streams(&mut self, view: &View) -> Result<(), SceneError> {
        for index in 0..self.sources.len() {
            let Some(swap) = self.sources[index].follow(&mut self.scene, view)? else { continue };
            self.revision += 1;
            for (old, new) in swap.returned {
                self.visibility.rename(old, new);
            }
            for model in swap.added {
                if self.is_at_hand(index) {
                    self.site.grow(&box_corners(&self.scene, model));
                }
                self.visibility.apply(&mut self.scene, model)?;
            }
        }
        Ok(())
    }

    /// Whether a file states its unit, as all but a lone glTF do.
    pub(crate) fn is_in_metres(&self) -> bool {
        self.datum.kind != DatumKind::World
            || self.has_tiles()
            || self.scene.models().any(|(_, model)| model.coordinates().is_some())
    }

    pub(crate) fn has_tiles(&self) -> bool {
        self.sources.iter().any(Source::is_streamed)
            || self.scene.models().any(|(_, model)| model.content().is_some())
    }

    /// Points around what is shown of some parts, or of everything at hand if there are none.
    pub(crate) fn outline(&self, parts: &BTreeSet<Part>, view: &View) -> Vec<DVec3> {
        let mut points = Vec::new();
        let is_far = |model: ModelId| {
            let mut sources = self.sources.iter().enumerate();
            sources.any(|(index, source)| source.models.contains(&model) && !self.is_at_hand(index))
        };
        for (id, _) in self.scene.models().filter(|(id, _)| !is_far(*id)) {
            let world_from_model = self.scene.transform(id).unwrap_or_default();
            for drawn in
                self.scene.drawn(id, view).filter(|drawn| !drawn.instance.mesh().is_empty())
            {
                let (item, mesh) =
                    (ItemId::new(id, drawn.instance.local_id()), drawn.instance.mesh());
                let world_from_mesh = world_from_model * drawn.model_from_mesh;
                let place = |point: DVec3| world_from_mesh.transform_point3(point);
                if parts.is_empty() || parts.contains(&Part::whole(item)) {
                    points.extend(mesh.bounds().corners().map(place));
                } else if Part::among(parts, item).next().is_some() {
                    let is_wanted = |primitive| {
                        parts
                            .contains(&Part { item, feature: drawn.instance.feature_id(primitive) })
                    };
                    let vertices =
                        mesh.primitives().filter(|(i, _)| is_wanted(*i)).flat_map(|(_, v)| v);
                    points.extend(vertices.map(|vertex| place(vertex.as_dvec3())));
                }
            }
        }
        // What is isolated may be in a tile that has left.
        if parts.is_empty() && (self.visibility.isolated.is_empty() || points.is_empty()) {
            points.extend(&self.streamed_outline);
        }
        points
    }

    /// The name of the file that a model came from.
    pub(crate) fn source_of(&self, model: ModelId) -> Option<&str> {
        Some(&self.sources.iter().find(|source| source.models.contains(&model))?.name)
    }

    pub(crate) fn properties(&self, part: Part) -> Properties {
        self.scene.properties(Feature::new(part.item.into(), part.feature))
    }

    /// A short name for a list or the status line.
    pub(crate) fn title(&self, part: Part) -> String {
        let info = self.scene.item(part.item).unwrap_or_default();
        let tile = self.scene.model(part.item.model).and_then(Model::content);
        let file = tile.or(self.source_of(part.item.model)).unwrap_or_default();
        let properties = part.feature.map(|_| self.properties(part)).unwrap_or_default();
        let names = match part.feature {
            Some(_) => ["name", "Name"].map(|key| properties.get(key).and_then(Value::as_str)),
            // A tile's nodes are called "rootNode" and the like.
            None if tile.is_some() => [None; 2],
            None => [info.name, info.category],
        };
        match (names.into_iter().flatten().find(|name| !name.is_empty()), part.feature) {
            (Some(name), _) => name.to_owned(),
            (None, Some(feature)) => format!("Feature {feature} of {file}"),
            (None, None) => format!("Item {} of {file}", part.item.local_id.0),
        }
    }
}

/// Of the box of each of a model's instances.
fn box_corners(scene: &Scene, model: ModelId) -> Vec<DVec3> {
    let world_from_model = scene.transform(model).unwrap_or_default();
    let instances = scene.model(model).map(Model::instances).unwrap_or_default();
    let corners = instances.iter().filter(|own| !own.mesh().is_empty()).flat_map(|instance| {
        let world_from_mesh = world_from_model * instance.model_from_mesh();
        instance.mesh().bounds().corners().map(|corner| world_from_mesh.transform_point3(corner))
    });
    corners.collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use snappick::glam::DAffine3;
    use snappick::{Filter, ItemInfo, LocalId, Material, Mesh, ModelBuilder, Ray};

    use super::*;

    /// What is above (x, 0.1) for x = 0, 1 and 2: two features of one item, and a room.
    fn parts(document: &Document) -> [Option<Part>; 3] {
        [0.1, 1.1, 2.1].map(|x| {
            let ray = Ray::new([x, 0.1, 5.0], DVec3::NEG_Z).unwrap();
            Part::of(&snappick::cast(document.scene(), &ray, &Filter::default())?)
        })
    }

    #[test]
    fn features_and_rooms_are_hidden_isolated_and_shown() {
        let corners: Vec<_> = (0..3)
            .flat_map(|x| [[x, 0], [x + 1, 0], [x, 1]].map(|[x, y]| [x as f32, y as f32, 0.0]))
            .collect();
        let tile = Mesh::triangles(&corners, &[[0, 1, 2], [3, 4, 5]])
            .unwrap()
            .with_feature_ids(vec![7, 8]);
        let room = Mesh::triangles(&corners, &[[6, 7, 8]]);
        let mut builder = ModelBuilder::new();
        for (id, category, mesh) in [(1, "tile", tile), (2, "IFCSPACE", room)] {
            let item = builder.add_item(LocalId(id), ItemInfo::default().with_category(category));
            builder
                .add_instance(
                    item,
                    &Arc::new(mesh.unwrap()),
                    DAffine3::IDENTITY,
                    Material::default(),
                )
                .unwrap();
        }
        let mut scene = Scene::new();
        scene.add_model(builder.build());
        let mut document = Document::default();
        document.add(scene, Vec::new()).unwrap();
        let [Some(first), Some(second), None] = parts(&document) else {
            panic!("only the room is hidden")
        };

        document.edit_visibility(|all| all.hidden = [first].into()).unwrap();
        assert_eq!(parts(&document), [None, Some(second), None]);
        document.edit_visibility(|all| all.show_category(ROOMS, true)).unwrap();
        document.edit_visibility(|all| *all = all.with_all_shown()).unwrap();
        assert!(parts(&document).iter().all(Option::is_some));
        document.edit_visibility(|all| all.isolated = [first].into()).unwrap();
        assert_eq!(parts(&document), [Some(first), None, None]);
    }
}
