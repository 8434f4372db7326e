//! Checks on the transforms and coordinates that hosts and files supply.

use glam::{DAffine3, DMat3, DVec3, Vec3};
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
    /// Whether a scale of zero leaves nothing to draw.
    pub(crate) is_collapsed: bool,
}

impl Placement {
    /// What is pressed flat is still drawn, as are strokes that are pressed onto a line. Rays need an inverse, so
    /// these keep a trace of thickness.
    pub(crate) fn new(matrix: impl IntoMatrix, is_of_strokes: bool) -> Result<Self, SceneError> {
        let given = affine(matrix)?;
        if is_invertible(&given) {
            return Ok(Self { transform: given, is_collapsed: false });
        }
        let thickness = FLAT_THICKNESS_SHARE * largest(given.matrix3);
        let thickened = |lost: DMat3| {
            let matrix3 = given.matrix3 + lost * (thickness / largest(lost));
            Some(DAffine3 { matrix3, ..given }).filter(is_invertible)
        };
        let as_line = || thickened(across_line(given.matrix3).filter(|_| is_of_strokes)?);
        let drawn = thickened(across_plane(given.matrix3)).or_else(as_line);
        Ok(Self { transform: drawn.unwrap_or(given), is_collapsed: drawn.is_none() })
    }
}

/// Of a matrix that presses all onto a plane, the cofactors take the lost direction to the plane's normal.
fn across_plane(DMat3 { x_axis: x, y_axis: y, z_axis: z }: DMat3) -> DMat3 {
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}

/// Of one that presses all onto a line: what takes the two lost directions to two that are square to the line.
fn across_line(matrix: DMat3) -> Option<DMat3> {
    let square_to = |own: DMat3| {
        let longest = [own.y_axis, own.z_axis]
            .into_iter()
            .fold(own.x_axis, |a, b| if b.length() > a.length() { b } else { a });
        let (first, second) = longest.try_normalize()?.any_orthonormal_pair();
        Some(DMat3::from_cols(first, second, DVec3::ZERO))
    };
    Some(square_to(matrix)? * square_to(matrix.transpose())?.transpose())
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
    let within = |corner: DVec3| corner.abs().cmple(DVec3::splat(MAX_COORDINATE)).all();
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
