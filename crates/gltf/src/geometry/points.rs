//! A scene mesh of bare points.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use pick_scene::{Material, Mesh, Warning, WarningKind};

use super::batch::{CORNER_BYTES, POINT_SIZE_PX, Part};
use super::vertices::MAX_COORDINATE;
use crate::error::{Result, invalid};
use crate::features::{FeatureIds, NO_FEATURE};
use crate::warnings::Warnings;

/// `positions` are measured from `origin`. `None` if no point is usable.
pub(crate) fn cloud(
    origin: DVec3,
    mut positions: Vec<Vec3>,
    ids: Option<&FeatureIds>,
    material: Material,
    warnings: &mut Warnings,
) -> Result<Option<Part>> {
    let is_usable = |point: &Vec3| point.abs().cmple(Vec3::splat(MAX_COORDINATE as f32)).all();
    let usable = (0..).zip(&positions).filter(|(_, point)| is_usable(point));
    let ids: Option<Vec<u32>> =
        ids.map(|ids| usable.map(|(index, _)| ids.at(index).unwrap_or(NO_FEATURE)).collect());
    let count = positions.len();
    positions.retain(is_usable);
    if positions.len() < count {
        let message = format!(
            "{} point(s) left out: a position is NaN, infinite or beyond 1e15",
            count - positions.len()
        );
        warnings.push(Warning::new(WarningKind::BrokenGeometry, message));
    }
    if positions.is_empty() {
        return Ok(None);
    }
    let mesh = Mesh::points(&positions, POINT_SIZE_PX).and_then(|mesh| match ids {
        Some(ids) => mesh.with_feature_ids(ids),
        None => Ok(mesh),
    });
    let (mesh, bytes) = (
        Arc::new(mesh.map_err(|cause| invalid!("{cause}"))?),
        positions.len() as u64 * CORNER_BYTES,
    );
    Ok(Some(Part { mesh, material, origin, table: None, bytes }))
}
