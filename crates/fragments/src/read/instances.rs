//! Places each sample: its item, its mesh, its two transforms and its material.

use glam::{DAffine3, DVec3, Vec3};
use pick_core::LocalId;
use pick_scene::{LodRule, LodSizes, Material, ModelBuilder};

use super::geometry::Geometry;
use super::problems::{Problem, Problems};
use crate::schema::{Sample, Transform, entries, entry};

/// For a sample whose material is missing.
const GREY: [u8; 4] = [160, 160, 160, 255];
/// The thresholds of the Fragments viewer. They are in no file.
const LOD_RULE: LodRule = LodRule {
    large_diagonal: 2.0,
    small: LodSizes { nothing_below: 4.0, wire_below: 16.0 },
    large: LodSizes { nothing_below: 2.0, wire_below: 4.0 },
    thin_below: 4.0,
    thin_floor: 4.0,
    wire_width_px: 2.0,
};
/// A transform's third axis is the cross product of the other two, so one that shrinks volumes
/// this much has collapsed its shape to a line, of which nothing is drawn.
const COLLAPSED_VOLUME: f64 = 1e-7;

pub(super) fn place(geometry: &Geometry<'_>, builder: &mut ModelBuilder, problems: &mut Problems) {
    builder.set_lod_rule(LOD_RULE);
    if let Some(coordinates) = geometry.meshes.coordinates() {
        let position = DVec3::from(coordinates.position());
        if !position.is_finite() {
            problems.add(None, Problem::NonFiniteTransform);
        }
        builder.set_coordinates(finite_or_zero(position));
    }
    for sample in entries(geometry.meshes.samples()) {
        // A sample names a slot, the slot a position in `local_ids`.
        let id = entry(geometry.meshes.slot_items(), sample.slot())
            .and_then(|position| entry(geometry.root.local_ids(), position))
            .map(LocalId);
        let placed = id
            .ok_or(Problem::MissingItem)
            .and_then(|id| place_sample(geometry, sample, id, builder, problems));
        if let Err(problem) = placed {
            problems.add(id, problem);
        }
    }
}

fn place_sample(
    geometry: &Geometry<'_>,
    sample: &Sample,
    id: LocalId,
    builder: &mut ModelBuilder,
    problems: &mut Problems,
) -> Result<(), Problem> {
    let meshes = geometry.meshes;
    let item = builder.items().index(id).ok_or(Problem::MissingItem)?;
    let shape = geometry.shape(sample.representation()).ok_or(Problem::MissingShape)?;
    problems.add_tally(id, &shape.problems);
    let Some(mesh) = &shape.mesh else { return Ok(()) };

    let mut affine = |transform: Option<&Transform>| {
        let (affine, was_finite) = to_affine(transform.ok_or(Problem::MissingTransform)?);
        if !was_finite {
            problems.add(Some(id), Problem::NonFiniteTransform);
        }
        Ok(affine)
    };
    let model_from_slot = affine(entry(meshes.slot_transforms(), sample.slot()))?;
    let slot_from_mesh = affine(entry(meshes.local_transforms(), sample.local_transform()))?;

    let material = match entry(meshes.paints(), sample.paint()) {
        Some(paint) => Material::new([paint.r(), paint.g(), paint.b(), paint.a()])
            .with_two_sided(paint.two_sided() != 0),
        None => {
            problems.add(Some(id), Problem::MissingMaterial);
            Material::new(GREY)
        }
    };
    let model_from_mesh = model_from_slot * slot_from_mesh;
    let axes = model_from_mesh.matrix3;
    let longest = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
    if axes.determinant() <= COLLAPSED_VOLUME * longest.powi(3) {
        return Err(Problem::UnusableTransform);
    }
    builder
        .add_instance(item, mesh, model_from_mesh, material)
        .map_err(|_| Problem::UnusableTransform)
}

/// The axes are rounded, so not quite unit or perpendicular. Viewers draw them as they are, and
/// straightening them would move a far corner by centimetres.
fn to_affine(transform: &Transform) -> (DAffine3, bool) {
    let columns = [
        Vec3::from(transform.x_axis()).as_dvec3(),
        Vec3::from(transform.y_axis()).as_dvec3(),
        transform.position().into(),
    ];
    let [x, y, position] = columns.map(finite_or_zero);
    (DAffine3::from_cols(x, y, x.cross(y), position), columns.iter().all(|c| c.is_finite()))
}

fn finite_or_zero(v: DVec3) -> DVec3 {
    DVec3::select(v.is_finite_mask(), v, DVec3::ZERO)
}
