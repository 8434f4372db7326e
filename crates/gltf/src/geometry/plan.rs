//! Which primitives of a mesh go together, and building them.

use std::collections::BTreeMap;

use pick_scene::{Warning, WarningKind};

use super::batch::{Batch, CORNER_BYTES, Part, Trimmings};
use super::mask::{MASK_LOST, Mask};
use super::material::Look;
use super::source::{self, Source};
use super::topology::Mode;
use super::vertices::{Pose, Vertices};
use super::{Supplies, annotations};
use crate::budget::Budget;
use crate::data::Data;
use crate::error::Result;
use crate::features::{FeatureIds, IDS_LOST, first_set};
use crate::json::Int;
use crate::properties::PROPERTIES_LOST;
use crate::schema::Primitive;
use crate::warnings::Warnings;

/// Charged for every primitive, so that a mass of empty ones is not free.
const PRIMITIVE_BYTES: u64 = 128;

/// How a glTF mesh will be built, known from the JSON alone.
pub(crate) struct Plan {
    mesh: Int,
    /// One for each primitive.
    steps: Vec<Step>,
    batches: Vec<(usize, Look)>,
    /// At most this many triangles, segments and points.
    pub(crate) elements: u64,
    pub(crate) bytes: u64,
}

enum Step {
    WithoutPositions,
    /// A mask cuts all of it away.
    Undrawn,
    Add {
        declared: (Mode, u64),
        color: [u8; 4],
        kind: Kind,
        batch: usize,
    },
}

/// What the primitives of one batch have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    corners: usize,
    two_sided: bool,
    is_glass: bool,
    /// Its material, if that may cut holes in it.
    mask: Option<Int>,
    properties: Option<Properties>,
}

/// Where the properties of a primitive's features are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Properties {
    Table(Int),
    /// In attributes of the primitive with this index, whose points are each a feature.
    Attributes(usize),
}

/// A glTF mesh in one pose.
#[derive(Default)]
pub(crate) struct Shape {
    pub(crate) parts: Vec<Part>,
}

impl Plan {
    pub(crate) fn new(data: &Data, mesh: Int) -> Result<Self> {
        let mut plan = Self { mesh, steps: Vec::new(), batches: Vec::new(), elements: 0, bytes: 0 };
        let mut batch_of_kind = BTreeMap::new();
        for (i, primitive) in data.document.meshes[mesh].primitives.iter().enumerate() {
            let step = plan.step(data, (i, primitive), &mut batch_of_kind);
            plan.steps
                .push(step.map_err(|error| error.at(format_args!("mesh {mesh}, primitive {i}")))?);
        }
        Ok(plan)
    }

    fn step(
        &mut self,
        data: &Data,
        (index, primitive): (usize, &Primitive),
        batch_of_kind: &mut BTreeMap<Kind, usize>,
    ) -> Result<Step> {
        self.bytes = self.bytes.saturating_add(PRIMITIVE_BYTES);
        let Some((mode, elements)) = source::declared(data, primitive)? else {
            return Ok(Step::WithoutPositions);
        };
        let (corners, look) = (mode.corners(), Look::of(data.document, primitive.material)?);
        let masking =
            primitive.material.and_then(|material| data.document.materials[material].masking());
        // Textures and vertex colours can only lower the alpha.
        if masking.as_ref().is_some_and(|own| own.factor < own.cutoff) {
            return Ok(Step::Undrawn);
        }
        self.elements = self.elements.saturating_add(elements);
        self.bytes = self.bytes.saturating_add(elements * corners as u64 * CORNER_BYTES);
        let has_colors = !matches!(primitive.attributes.get("COLOR_0"), Ok(None));
        let has_holes = corners == 3
            && masking.is_some_and(|own| own.cutoff > 0.0 && (own.texture.is_some() || has_colors));
        let has_attributes = primitive
            .extensions
            .metadata
            .ok()
            .is_some_and(|own| !own.property_attributes.is_empty());
        let properties = match first_set(&primitive.extensions.features) {
            Ok(Some(set)) => set.property_table.map(Properties::Table),
            _ => (mode == Mode::Points && has_attributes).then_some(Properties::Attributes(index)),
        };
        let mask = primitive.material.filter(|_| has_holes);
        let kind = Kind {
            corners,
            two_sided: look.two_sided,
            is_glass: look.is_glass(),
            mask,
            properties,
        };
        let batch = *batch_of_kind.entry(kind).or_insert_with(|| {
            self.batches.push((corners, look));
            self.batches.len() - 1
        });
        Ok(Step::Add { declared: (mode, elements), color: look.color, kind, batch })
    }

    pub(crate) fn part_count(&self) -> usize {
        self.batches.len()
    }

    pub(crate) fn build(
        &self,
        supplies: &Supplies,
        weights: &[f64],
        pose: Option<Pose>,
        warnings: &mut Warnings,
    ) -> Result<Shape> {
        let mesh = self.mesh;
        let mut batches = self.gather(supplies, weights, pose, warnings)?;
        // A skinned mesh is placed without its node, so a mirror in the node is applied here.
        if pose.is_some_and(|pose| pose.gltf_from_node.matrix3.determinant() < 0.0) {
            batches.iter_mut().for_each(Batch::turn_over);
        }
        let parts = batches.into_iter().filter_map(|batch| batch.finish().transpose());
        Ok(Shape {
            parts: parts.collect::<Result<_>>().map_err(|e| e.at(format_args!("mesh {mesh}")))?,
        })
    }

    pub(super) fn gather(
        &self,
        supplies: &Supplies,
        weights: &[f64],
        pose: Option<Pose>,
        warnings: &mut Warnings,
    ) -> Result<Vec<Batch>> {
        let (mesh, data) = (self.mesh, supplies.data);
        let mut batches: Vec<Batch> =
            self.batches.iter().map(|&(n, look)| Batch::new(n, look)).collect();
        for (i, (primitive, step)) in
            data.document.meshes[mesh].primitives.iter().zip(&self.steps).enumerate()
        {
            let mut own = Warnings::default();
            match *step {
                Step::WithoutPositions => {
                    own.push(Warning::new(
                        WarningKind::MissingData,
                        "left out because it has no POSITION data",
                    ));
                }
                Step::Undrawn => {}
                Step::Add { declared, color, kind, batch } => {
                    let mut add = || {
                        let (source, batch) =
                            (Source::new(data, primitive, declared)?, &mut batches[batch]);
                        let vertices = Vertices::new(&source, weights, pose)?;
                        let trimmings = trimmings(&source, kind, color, supplies, batch, &mut own)?;
                        add_elements(
                            &source,
                            &vertices,
                            trimmings,
                            batch,
                            supplies.budget,
                            &mut own,
                        )
                    };
                    add().map_err(|error| error.at(format_args!("mesh {mesh}, primitive {i}")))?;
                }
            }
            warnings.add_all(own, |mut warning| {
                warning.message = format!("mesh {mesh}, primitive {i}: {}", warning.message);
                warning
            });
        }
        Ok(batches)
    }
}

/// Also gives the batch its property table.
fn trimmings<'a>(
    source: &Source<'a>,
    kind: Kind,
    color: [u8; 4],
    supplies: &Supplies,
    batch: &mut Batch,
    warnings: &mut Warnings,
) -> Result<Trimmings<'a>> {
    let mut feature_ids = warnings.survive(annotations::feature_ids(source), IDS_LOST)?.flatten();
    let table = match kind.properties {
        Some(Properties::Table(index)) if batch.table.is_none() => {
            Some(supplies.tables.get(index, warnings))
        }
        Some(Properties::Attributes(_)) if feature_ids.is_none() => {
            feature_ids = Some(FeatureIds::new(None));
            let attribute = |name: &str| {
                source.width_of(name)?.map_or(Ok(None), |width| source.attribute(name, width))
            };
            let indices = &source.primitive.extensions.metadata.get()?.property_attributes;
            Some(supplies.tables.of_attributes(indices, &attribute, warnings))
        }
        _ => None,
    };
    if let Some(table) = table {
        batch.table = warnings.survive(table, PROPERTIES_LOST)?;
    }
    let masking =
        kind.mask.and_then(|material| supplies.data.document.materials[material].masking());
    let mask = masking.map(|masking| Mask::new(source, &masking, &supplies.images)).transpose();
    // No pick needs these, so a fault in them is no news.
    let texture_coordinates =
        (kind.corners == 3).then(|| source.attribute("TEXCOORD_0", 2).ok()).flatten().flatten();
    Ok(Trimmings {
        feature_ids,
        texture_coordinates,
        mask: warnings.survive(mask, MASK_LOST)?.flatten(),
        color,
    })
}

fn add_elements(
    source: &Source,
    vertices: &Vertices,
    trimmings: Trimmings,
    batch: &mut Batch,
    budget: &Budget,
    warnings: &mut Warnings,
) -> Result<()> {
    let (corners, spare) = source.corners(vertices.len())?;
    let losses = batch.add(source, vertices, &corners, trimmings, budget)?;
    let noun = ["point(s)", "line(s)", "triangle(s) or edge(s)"][source.mode.corners() - 1];
    let lost = losses.causes().map(|(count, cause)| format!("{count} {noun} left out: {cause}"));
    for message in lost
        .chain((spare > 0).then(|| format!("{spare} vertex index(es) at the end are left over")))
    {
        warnings.push(Warning::new(WarningKind::BrokenGeometry, message));
    }
    Ok(())
}
