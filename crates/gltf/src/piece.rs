//! An asset as its file places it, and the model that is made of that.

use std::sync::Arc;

use glam::{DAffine3, DMat3};
use pick_core::LocalId;
use pick_scene::{
    Georeference, ItemInfo, Labels, Model, ModelBuilder, Source, Warning, WarningKind,
};

use crate::asset::Asset;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Part;
use crate::needs::{Item, Occurrence};
use crate::properties::Table;
use crate::up_axis::UpAxis;
use crate::warnings::Warnings;

/// Charged for each warning that a model repeats: about a line of text.
const WARNING_BYTES: u64 = 256;
/// What a model takes when it is empty, with its place in a scene, and what each instance adds.
const MODEL_BYTES: u64 = 2048;
const INSTANCE_BYTES: u64 = 256;

/// A glTF, b3dm, i3dm or pnts. A cmpt has several.
pub(crate) struct Piece {
    pub(crate) asset: Arc<Asset>,
    /// In the tile's frame. Only an i3dm has more than one.
    pub(crate) copies: Vec<Occurrence>,
    /// The batch table, and what it takes.
    pub(crate) table: Option<(Table, u64)>,
    /// Beside the asset's.
    pub(crate) warnings: Vec<Warning>,
}

impl Piece {
    pub(crate) fn of_gltf(asset: Asset) -> Self {
        Self {
            asset: Arc::new(asset),
            copies: vec![DAffine3::IDENTITY.into()],
            table: None,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().chain(&self.asset.warnings)
    }

    /// Charges `budget` for one more model.
    pub(crate) fn charge_again(&self, budget: &Budget) -> Result<()> {
        self.asset.cost.charge(budget, self.copies.len() as u64)?;
        budget.kept_bytes.charge(self.warnings().count() as u64 * WARNING_BYTES)
    }

    /// About how much memory it holds.
    pub(crate) fn byte_len(&self) -> u64 {
        self.asset.byte_len()
            + size_of_val(&*self.copies) as u64
            + self.table.as_ref().map_or(0, |(_, bytes)| *bytes)
    }

    /// About what each of its models adds to that.
    pub(crate) fn model_byte_len(&self) -> u64 {
        let cost = &self.asset.cost;
        MODEL_BYTES + cost.bytes + INSTANCE_BYTES * cost.instances * self.copies.len() as u64
    }

    /// Visits each scene mesh of an item, once for each place where it is drawn.
    fn each_instance(
        &self,
        item: &Item,
        frame: &Frame,
        mut visit: impl FnMut(&Part, DAffine3, Labels<'_>),
    ) {
        let asset = &self.asset;
        let up = if asset.is_z_up { UpAxis::Z } else { frame.up };
        let turn = DAffine3::from_mat3(up.z_up_from_gltf());
        // An instance neither turns nor scales the centre.
        let model_from_outer =
            frame.model_from_tile * DAffine3::from_translation(asset.center.unwrap_or_default());
        let batch_table = self.table.as_ref().map(|(table, _)| table);
        for outer in &self.copies {
            let model_from_gltf = model_from_outer * (outer.outer_from_own * turn);
            for inner in &item.copies {
                let model_from_shape = model_from_gltf * inner.outer_from_own;
                for part in &asset.shapes[item.shape].parts {
                    // The outermost id wins, and brings its own table.
                    let labels = match (outer.feature_id, inner.feature_id) {
                        (feature_id @ Some(_), _) => Labels { feature_id, table: batch_table },
                        (_, feature_id @ Some(_)) => {
                            Labels { feature_id, table: item.table.as_ref() }
                        }
                        _ => {
                            Labels { feature_id: None, table: part.table.as_ref().or(batch_table) }
                        }
                    };
                    visit(part, model_from_shape * DAffine3::from_translation(part.origin), labels);
                }
            }
        }
    }

    pub(crate) fn to_model(
        &self,
        frame: &Frame,
        source: Source,
        content: Option<&str>,
        budget: &Budget,
    ) -> Result<Model> {
        // A scene cannot share a mesh under a flattening transform, and copies it each time.
        let mut copied_bytes: u64 = 0;
        for item in &self.asset.items {
            self.each_instance(item, frame, |part, transform, _| {
                if nearly_flattens(transform.matrix3) {
                    copied_bytes = copied_bytes.saturating_add(part.bytes);
                }
            });
        }
        budget.kept_bytes.charge(copied_bytes)?;
        let mut builder = ModelBuilder::new();
        builder.set_source(source);
        if frame.is_tile {
            builder.set_georeference(Georeference::Tiles);
        }
        if let Some(content) = content {
            builder.set_content(content);
        }
        let mut misplaced = Warnings::default();
        for item in &self.asset.items {
            let (id, info) = (LocalId(item.node.0), ItemInfo::default());
            let index =
                builder.add_item(id, item.name.as_ref().map_or(info, |n| info.with_name(n)));
            builder.set_initial_state(index, item.is_visible, item.is_selectable);
            let mut refusal = None;
            self.each_instance(item, frame, |part, model_from_mesh, labels| {
                let added = builder.add_labelled_instance(
                    index,
                    &part.mesh,
                    model_from_mesh,
                    part.material,
                    labels,
                );
                refusal = refusal.take().or(added.err());
            });
            if let Some(cause) = refusal {
                let message = format!("node {}: an instance is left out: {cause}", item.node);
                misplaced.push(Warning::new(WarningKind::BrokenGeometry, message).with_item(id));
            }
        }
        self.warnings()
            .cloned()
            .chain(misplaced.into_vec())
            .for_each(|warning| builder.warn(warning));
        Ok(builder.build())
    }
}

/// Where a piece goes in its model.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) model_from_tile: DAffine3,
    /// That of its glTF, which is turned into Z.
    pub(crate) up: UpAxis,
    /// Whether the model is in the frame of 3D Tiles, which may be the globe's.
    pub(crate) is_tile: bool,
}

impl Frame {
    /// That of a plain glTF, which stays as it is.
    pub(crate) const OWN: Self = Self { is_tile: false, ..Self::alone(UpAxis::Z) };

    /// That of a tile which is in no tileset.
    pub(crate) const fn alone(up: UpAxis) -> Self {
        Self { model_from_tile: DAffine3::IDENTITY, up, is_tile: true }
    }
}

fn nearly_flattens(matrix: DMat3) -> bool {
    /// Below the ratio of scales at which a scene starts to copy.
    const MAX_CONDITION: f64 = 1e7;
    let largest = |m: DMat3| m.abs().to_cols_array().into_iter().fold(0.0, f64::max);
    let inverse = matrix.try_inverse().filter(DMat3::is_finite);
    inverse.is_none_or(|inverse| largest(inverse) * largest(matrix) > MAX_CONDITION)
}
