//! One glTF, decoded once and ready to be placed as often as tiles use it.

use glam::{DAffine3, DMat3, DVec3};
use pick_core::LocalId;
use pick_scene::{ItemInfo, Model, ModelBuilder, Source, Warning, WarningKind};

use crate::budget::Budget;
use crate::data::Data;
use crate::error::Result;
use crate::geometry::{Part, Shape};
use crate::needs::{Cost, Item, Needs};
use crate::nodes::Graph;
use crate::schema::{AssetInfo, Document};
use crate::up_axis::UpAxis;
use crate::uri::Folder;
use crate::warnings::Warnings;
use crate::{container, extensions, json};

/// Charged for each warning that a model repeats: about a line of text.
const WARNING_BYTES: u64 = 256;

pub(crate) struct Asset {
    items: Vec<Item>,
    shapes: Vec<Shape>,
    center: Option<DVec3>,
    warnings: Vec<Warning>,
    cost: Cost,
}

impl Asset {
    /// Decodes a glTF, GLB or b3dm, and charges `budget` for one model of it.
    pub(crate) fn read(bytes: &[u8], folder: &Folder, budget: &Budget) -> Result<Self> {
        let file = container::unwrap(bytes)?;
        json::check_growth(file.json, budget.limits)?;
        let document = parse(file.json)?;
        let mut warnings = Warnings::default();
        extensions::check(&document, &mut warnings)?;
        let graph = Graph::new(&document, budget.limits)?;
        warn_of_undrawn(&document, &graph, &mut warnings);

        let data = Data::new(&document, file.binary_chunk, folder, budget.limits);
        let needs = Needs::new(&data, &graph, &mut warnings)?;
        needs.charge(budget)?;
        let mut shapes = needs.build_shapes(&data, &graph, budget)?;
        for (shape, job) in shapes.iter_mut().zip(&needs.jobs) {
            for (kind, message) in std::mem::take(&mut shape.problems) {
                warnings.push(Warning::new(kind, message).with_item(LocalId(job.node.0)));
            }
        }
        let items = needs.items(&data, &graph)?;

        let rtc = document.extensions.rtc.as_ref().map(|rtc| DVec3::from(rtc.center));
        // A b3dm that gives its centre both ways means it once.
        let center = file.center.filter(|center| *center != DVec3::ZERO).or(rtc).or(file.center);
        Ok(Self { items, shapes, center, warnings: warnings.into_vec(), cost: needs.cost })
    }

    /// Charges `budget` for one more model.
    pub(crate) fn charge_again(&self, budget: &Budget) -> Result<()> {
        self.cost.charge(budget)?;
        budget.kept_bytes.charge(self.warnings.len() as u64 * WARNING_BYTES)
    }

    /// The Z-up point that positions are relative to, in files that are made for the globe.
    pub(crate) fn center(&self) -> Option<DVec3> {
        self.center
    }

    pub(crate) fn tile_from_gltf(&self, up: UpAxis) -> DAffine3 {
        DAffine3::from_mat3_translation(up.z_up_from_gltf(), self.center.unwrap_or_default())
    }

    /// Each scene mesh of an item, once for each place where it is drawn.
    fn instances<'a>(
        &'a self,
        item: &'a Item,
        model_from_gltf: DAffine3,
    ) -> impl Iterator<Item = (&'a Part, DAffine3)> {
        item.gltf_from_shape.iter().flat_map(move |gltf_from_shape| {
            let model_from_shape = model_from_gltf * *gltf_from_shape;
            let parts = self.shapes[item.shape].parts.iter();
            parts
                .map(move |part| (part, model_from_shape * DAffine3::from_translation(part.origin)))
        })
    }

    pub(crate) fn to_model(
        &self,
        model_from_gltf: DAffine3,
        source: Source,
        content: Option<&str>,
        budget: &Budget,
    ) -> Result<Model> {
        // A scene cannot share a mesh under a flattening transform, and copies it each time.
        let instances = self.items.iter().flat_map(|item| self.instances(item, model_from_gltf));
        for (part, _) in instances.filter(|(_, transform)| nearly_flattens(transform.matrix3)) {
            budget.kept_bytes.charge(part.bytes)?;
        }
        let mut builder = ModelBuilder::new();
        builder.set_source(source);
        if let Some(content) = content {
            builder.set_content(content);
        }
        let mut misplaced = Warnings::default();
        for item in &self.items {
            let id = LocalId(item.node.0);
            let info = ItemInfo::default();
            let index =
                builder.add_item(id, item.name.as_ref().map_or(info, |n| info.with_name(n)));
            let mut refusal = None;
            for (part, model_from_mesh) in self.instances(item, model_from_gltf) {
                let added = builder.add_instance(index, &part.mesh, model_from_mesh, part.material);
                refusal = refusal.or(added.err());
            }
            if let Some(cause) = refusal {
                let message = format!("node {}: an instance is left out: {cause}", item.node);
                misplaced.push(Warning::new(WarningKind::BrokenGeometry, message).with_item(id));
            }
        }
        for warning in self.warnings.iter().cloned().chain(misplaced.into_vec()) {
            builder.warn(warning);
        }
        Ok(builder.build())
    }
}

fn nearly_flattens(matrix: DMat3) -> bool {
    /// Below the ratio of scales at which a scene starts to copy.
    const MAX_CONDITION: f64 = 1e7;
    let largest = |m: DMat3| m.abs().to_cols_array().into_iter().fold(0.0, f64::max);
    let inverse = matrix.try_inverse().filter(DMat3::is_finite);
    inverse.is_none_or(|inverse| largest(inverse) * largest(matrix) > MAX_CONDITION)
}

fn parse(json: &[u8]) -> Result<Document> {
    #[derive(serde::Deserialize)]
    struct Header {
        asset: AssetInfo,
    }
    json::parse(json).map_err(|error| {
        // glTF 1.0 has objects where 2.0 has arrays; its version is the real cause.
        let version = json::parse::<Header>(json).map(|header| header.asset.version);
        version.ok().and_then(|version| extensions::check_version(&version).err()).unwrap_or(error)
    })
}

fn warn_of_undrawn(document: &Document, graph: &Graph, warnings: &mut Warnings) {
    if graph.invisible_nodes > 0 {
        let count = graph.invisible_nodes;
        warnings
            .unsupported(format!("{count} node(s) are left out: KHR_node_visibility hides them"));
    } else if graph.placements.is_empty() && !document.meshes.is_empty() {
        let message = "the default scene uses none of the file's meshes";
        warnings.push(Warning::new(WarningKind::MissingData, message));
    }
}
