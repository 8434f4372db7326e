//! What counts as the same and as smooth on one mesh.

use glam::{DAffine3, DMat3};

use crate::Aabb;
use crate::rotation::rotation_of;
use crate::tolerance::{
    CREASE_COSINE_MARGIN, LOST_GRID_SHARE, MAX_DISTORTION_SHARE, MAX_NOISE_SHARE, MAX_WELD_SHARE,
    ON_SURFACE_NOISES, ON_SURFACE_SHARE, WELD_SHARE,
};

/// How the edges of a mesh are told from the other sides of its triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Its faces are recovered, and the borders between them are edges too.
    Faces,
    /// It has no faces to find: all of it is freeform, with edges at its creases.
    Freeform,
    /// By the crease angle alone. Nothing is known of surfaces, so no edge is a chord.
    Angle,
}

/// The tolerances of one mesh. Its three lengths are in its own units, and in rising order.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Points this close are one wherever they are, as f32 has rounded them.
    pub rounding: f64,
    /// Its precision: a step of its quantisation grid, or of f32 where its vertices lie.
    pub noise: f64,
    /// How coarse it may be without our knowing, since files often lose their grid on the way.
    pub slack: f64,
    /// Faces and chains that turn by an angle of at least this cosine are smooth.
    pub smooth_cosine: f64,
    /// What else is an edge.
    pub method: Method,
}

impl Rules {
    /// For f32 vertices within `bounds`. `grid_step` is 0 unless they are known to be quantised.
    pub fn new(bounds: &Aabb, grid_step: f64, crease_degrees: f64, method: Method) -> Self {
        let diagonal = bounds.size().length();
        let magnitude = bounds.min.abs().max(bounds.max.abs()).max_element().max(diagonal);
        let rounding = (WELD_SHARE * magnitude).min(MAX_WELD_SHARE * diagonal);
        let steps = [grid_step, f64::from(f32::EPSILON) * magnitude].into_iter();
        let noise =
            steps.filter(|&step| step <= MAX_NOISE_SHARE * diagonal).fold(rounding, f64::max);
        // Two faces may have been rounded to different grids.
        let slack = (LOST_GRID_SHARE * diagonal).max(2.0 * noise);
        let smooth_cosine = crease_degrees.to_radians().cos() - CREASE_COSINE_MARGIN;
        Self { rounding, noise, slack, smooth_cosine, method }
    }

    /// How far from a line or a surface something of this width may be, and still lie on it.
    ///
    /// The slack alone would flatten the small fillets of a clean mesh, so it counts only where it
    /// makes no angle to speak of.
    pub fn tolerance(&self, width: f64) -> f64 {
        (ON_SURFACE_SHARE * width).min(self.slack).max(ON_SURFACE_NOISES * self.noise)
    }

    /// Likewise for what a surface has left out, since a few corners of a rounded mesh just miss that.
    pub(super) fn stray_tolerance(&self, width: f64) -> f64 {
        self.tolerance(width).max(2.0 * self.noise)
    }
}

/// Splits a placement into its *distortion*, which changes angles and so must be applied before
/// features are found, and the rest. Nearly all placements have none, and so share their features.
pub fn split_distortion(world_from_mesh: &DAffine3) -> (DMat3, DAffine3) {
    let linear = world_from_mesh.matrix3;
    // A matrix keeps angles if its columns are square to each other and of one length.
    let gram = linear.transpose() * linear;
    let scale = gram.diagonal().element_sum() / 3.0;
    if gram.abs_diff_eq(DMat3::IDENTITY * scale, MAX_DISTORTION_SHARE * scale) {
        (DMat3::IDENTITY, *world_from_mesh)
    } else {
        // Without its rotation, so that a turn changes no tolerance and no face.
        let turn = rotation_of(&linear);
        (turn.transpose() * linear, DAffine3 { matrix3: turn, ..*world_from_mesh })
    }
}
