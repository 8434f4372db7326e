//! The open scene, and what of it is hidden.

use std::collections::{BTreeMap, BTreeSet};

use snappick::glam::DVec3;
use snappick::{Hit, ItemId, ModelId, Scene, SceneError, View};

use crate::site::Site;

/// An item, or one feature of it, such as a building of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part {
    pub(crate) item: ItemId,
    pub(crate) feature: Option<u32>,
}

impl Part {
    pub(crate) const fn whole(item: ItemId) -> Self {
        Self { item, feature: None }
    }

    pub(crate) fn of(hit: &Hit) -> Option<Self> {
        Some(Self { item: hit.target.item()?, feature: hit.feature_id })
    }

    pub(crate) fn is_in(self, parts: &BTreeSet<Self>) -> bool {
        parts.contains(&self) || parts.contains(&Self::whole(self.item))
    }
}

/// A file that was opened.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) models: Vec<ModelId>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Document {
    scene: Scene,
    pub(crate) sources: Vec<Source>,
    pub(crate) site: Site,
    rooms: Vec<ItemId>,
    shows_rooms: bool,
    has_hidden: bool,
    /// Grows with each edit.
    revision: u64,
}

impl Document {
    /// Rooms start hidden, since their volumes cover what is in them.
    pub(crate) fn new(scene: Scene, sources: Vec<Source>) -> Result<Self, SceneError> {
        let is_room = |item: &ItemId| {
            let category = scene.item(*item).and_then(|info| info.category);
            category.is_some_and(|category| category.eq_ignore_ascii_case("IFCSPACE"))
        };
        let rooms = items(&scene).filter(is_room).collect();
        let mut corners = Vec::new();
        for (id, model) in scene.models() {
            let world_from_model = scene.transform(id).unwrap_or_default();
            for instance in model.instances().iter().filter(|instance| !instance.mesh().is_empty())
            {
                let world_from_mesh = world_from_model * instance.model_from_mesh();
                corners.extend(
                    instance.mesh().bounds().corners().map(|c| world_from_mesh.transform_point3(c)),
                );
            }
        }
        let site = Site::new(snappick::up_direction(&scene), &corners);
        let mut document = Self {
            scene,
            sources,
            site,
            rooms,
            shows_rooms: false,
            has_hidden: false,
            revision: 0,
        };
        document.show_all()?;
        Ok(document)
    }

    pub(crate) const fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) const fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) const fn has_hidden(&self) -> bool {
        self.has_hidden
    }

    /// `None` if there are no rooms.
    pub(crate) fn shows_rooms(&self) -> Option<bool> {
        (!self.rooms.is_empty()).then_some(self.shows_rooms)
    }

    pub(crate) fn show_rooms(&mut self, shown: bool) -> Result<(), SceneError> {
        self.shows_rooms = shown;
        self.revision += 1;
        self.rooms.iter().try_for_each(|room| self.scene.set_visible(*room, shown))
    }

    pub(crate) fn show_all(&mut self) -> Result<(), SceneError> {
        self.scene.show_all();
        self.has_hidden = false;
        self.show_rooms(self.shows_rooms)
    }

    pub(crate) fn hide(&mut self, parts: &BTreeSet<Part>) -> Result<(), SceneError> {
        self.revision += 1;
        self.has_hidden |= !parts.is_empty();
        let mut features: BTreeMap<ItemId, Vec<u32>> = BTreeMap::new();
        for part in parts {
            match part.feature {
                Some(feature) => features.entry(part.item).or_default().push(feature),
                None => self.scene.set_visible(part.item, false)?,
            }
        }
        features
            .into_iter()
            .try_for_each(|(item, ids)| self.scene.set_features_visible(item, ids, false))
    }

    pub(crate) fn isolate(&mut self, parts: &BTreeSet<Part>) -> Result<(), SceneError> {
        let kept: BTreeSet<ItemId> = parts.iter().map(|part| part.item).collect();
        let mut others: BTreeSet<Part> =
            items(&self.scene).filter(|item| !kept.contains(item)).map(Part::whole).collect();
        for (id, model) in self.scene.models() {
            for instance in model.instances() {
                let (item, mesh) = (ItemId::new(id, instance.local_id()), instance.mesh());
                if kept.contains(&item) {
                    let features = (0..mesh.len() as u32).filter_map(|i| instance.feature_id(i));
                    let features = features.map(|feature| Part { item, feature: Some(feature) });
                    others.extend(features.filter(|part| !part.is_in(parts)));
                }
            }
        }
        self.hide(&others)
    }

    /// Points around what is shown of some parts, or of everything if there are none.
    pub(crate) fn outline(&self, parts: &BTreeSet<Part>, view: &View) -> Vec<DVec3> {
        let items: BTreeSet<ItemId> = parts.iter().map(|part| part.item).collect();
        let mut points = Vec::new();
        for (id, _) in self.scene.models() {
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
                } else if items.contains(&item) {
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
        points
    }

    /// The name of the file that a model came from.
    pub(crate) fn source_of(&self, model: ModelId) -> Option<&str> {
        Some(&self.sources.iter().find(|source| source.models.contains(&model))?.name)
    }

    /// A short name for a list or the status line.
    pub(crate) fn title(&self, part: Part) -> String {
        let info = self.scene.item(part.item).unwrap_or_default();
        let content = self.scene.model(part.item.model).and_then(|model| model.content());
        let name =
            [info.name, info.category, content].into_iter().flatten().find(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("Item {}", part.item.local_id.0), str::to_owned);
        part.feature.map_or_else(|| name.clone(), |feature| format!("{name}, feature {feature}"))
    }
}

fn items(scene: &Scene) -> impl Iterator<Item = ItemId> {
    scene
        .models()
        .flat_map(|(id, model)| model.items().map(move |(local_id, _)| ItemId::new(id, local_id)))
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
        let mut document = Document::new(scene, Vec::new()).unwrap();
        let [Some(first), Some(second), None] = parts(&document) else {
            panic!("only the room is hidden")
        };

        document.hide(&[first].into()).unwrap();
        assert_eq!(parts(&document), [None, Some(second), None]);
        document.show_rooms(true).unwrap();
        document.show_all().unwrap();
        assert!(parts(&document).iter().all(Option::is_some));
        document.isolate(&[first].into()).unwrap();
        assert_eq!(parts(&document), [Some(first), None, None]);
    }
}
