//! Checks on the transforms and coordinates that hosts and files supply.

use glam::{DAffine3, DMat3, Vec3};
use pick_core::{IntoMatrix, is_affine};

use crate::{Aabb, SceneError};

/// Box areas are summed in f32, which holds the square of this.
const MAX_COORDINATE: f64 = 1e15;
/// The condition number at which an inverse loses half the digits of f64.
const MAX_CONDITION: f64 = 1e8;
/// About what f32 leaves of a flat mesh anyway, and well within that condition.
const FLAT_THICKNESS_SHARE: f64 = 1e-7;

pub(crate) fn affine(matrix: impl IntoMatrix) -> Result<DAffine3, SceneError> {
    let matrix = matrix.into_matrix();
    if !matrix.is_finite() {
        Err(SceneError::Transform("it is not finite"))
    } else if !is_affine(&matrix) {
        Err(SceneError::Transform("it is not affine; matrices are column-major"))
    } else {
        Ok(DAffine3::from_mat4(matrix))
    }
}

/// A transform that a host has given to something of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// It has an inverse, unless it is collapsed.
    pub(crate) transform: DAffine3,
    /// Whether it leaves no area: at least two of its scales are zero.
    pub(crate) is_collapsed: bool,
}

impl Placement {
    /// What is pressed flat is still drawn, and rays need an inverse. So it keeps a trace of thickness.
    pub(crate) fn new(matrix: impl IntoMatrix) -> Result<Self, SceneError> {
        let mut transform = affine(matrix)?;
        if !is_invertible(&transform) {
            // Of a matrix that flattens, the cofactors take the lost direction to the plane's normal.
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
            let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let thickness = FLAT_THICKNESS_SHARE * largest(transform.matrix3);
            let thickened = transform.matrix3 + cofactors * (thickness / largest(cofactors));
            if is_invertible(&DAffine3::from_mat3(thickened)) {
                transform.matrix3 = thickened;
            }
        }
        Ok(Self { transform, is_collapsed: !is_invertible(&transform) })
    }
}

fn largest(matrix: DMat3) -> f64 {
    matrix.abs().to_cols_array().into_iter().fold(0.0, f64::max)
}

/// Whether the inverse exists and loses few enough digits for exact rays.
pub(crate) fn is_invertible(transform: &DAffine3) -> bool {
    let inverse = transform.matrix3.inverse();
    inverse.is_finite() && largest(inverse) * largest(transform.matrix3) < MAX_CONDITION
}

pub(crate) fn check_range(bounds: &Aabb) -> Result<(), SceneError> {
    let within = |corner: glam::DVec3| corner.abs().cmple(glam::DVec3::splat(MAX_COORDINATE)).all();
    if *bounds == Aabb::EMPTY || within(bounds.min) && within(bounds.max) {
        Ok(())
    } else {
        Err(SceneError::Transform("it places geometry more than 1e15 units from the origin"))
    }
}

/// The segments whose ends are both finite.
pub(crate) fn finite_segments(
    segments: impl IntoIterator<Item = [impl Into<Vec3>; 2]>,
) -> Box<[[Vec3; 2]]> {
    let segments = segments.into_iter().map(|ends| ends.map(Into::into));
    segments.filter(|[a, b]| a.is_finite() && b.is_finite()).collect()
}
