//! What a snap learns of one straight edge, and of an arc.

use glam::{DAffine3, DVec3, Vec3};
use pick_core::CircularArc;

use crate::circle::Circle;
use crate::surface::Surface;

/// A straight line, or one chord of a curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Its ends.
    pub ends: [DVec3; 2],
    /// The centre of the circle or arc that it is a piece of.
    pub centre: Option<DVec3>,
    /// Tells the curves of one [`Features`](super::Features) apart. The chords of a curve share it.
    pub curve: u32,
    /// Whether it stands for a piece of a curve, so that its middle means nothing.
    pub is_chord: bool,
    /// Whether its curve goes on past each end.
    pub goes_on: [bool; 2],
    /// The ends of the straight edge that it is a piece of, if rounding has bent that. Its pieces lie
    /// on what is drawn, whereas the line between its ends may pass inside the mesh.
    pub whole: Option<[DVec3; 2]>,
    /// Set if the mesh ends here.
    pub border: Option<OpenBorder>,
}

/// Where a surface ends, so that another mesh may carry it on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenBorder {
    /// The unit direction into the surface.
    pub inward: Vec3,
    /// What that is.
    pub surface: SurfaceKind,
    /// If that is round: its true normal here, over its radius. Zero otherwise.
    pub curvature: Vec3,
    /// How wide a crack here may be.
    pub reach: f32,
}

/// A [`Surface`] in short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurfaceKind {
    /// A plane.
    Flat,
    /// A cylinder, a cone or a sphere.
    Round,
    /// Any other, a torus included.
    Freeform,
}

impl SurfaceKind {
    /// The kind of a surface.
    pub const fn of(surface: &Surface) -> Self {
        match surface {
            Surface::Plane { .. } => Self::Flat,
            Surface::Torus(_) | Surface::Freeform => Self::Freeform,
            _ => Self::Round,
        }
    }
}

impl Edge {
    /// A whole straight line.
    pub const fn line(ends: [DVec3; 2]) -> Self {
        Self {
            ends,
            centre: None,
            curve: 0,
            is_chord: false,
            goes_on: [false; 2],
            whole: None,
            border: None,
        }
    }

    /// The same edge after a transform. One that has a centre or a round border must keep angles.
    #[inline]
    #[must_use]
    pub fn transformed(mut self, transform: &DAffine3) -> Self {
        self.ends = self.ends.map(|end| transform.transform_point3(end));
        self.centre = self.centre.map(|centre| transform.transform_point3(centre));
        self.whole = self.whole.map(|ends| ends.map(|end| transform.transform_point3(end)));
        if let Some(border) = &mut self.border {
            let inward = transform.matrix3 * border.inward.as_dvec3();
            let (inward, scale) =
                inward.reject_from(self.ends[1] - self.ends[0]).normalize_and_length();
            (border.inward, border.reach) = (inward.as_vec3(), border.reach * scale as f32);
            border.curvature =
                (transform.matrix3 * border.curvature.as_dvec3() / (scale * scale)).as_vec3();
        }
        self
    }
}

/// A circle, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    /// The true circle, not that inside its chords. The arc turns right-handed about its normal.
    pub circle: Circle,
    /// The vertex at which it starts.
    pub start: DVec3,
    /// How far it turns. A whole circle has 2π.
    pub span_radians: f64,
    /// The [`Edge::curve`] of its chords.
    pub curve: u32,
}

impl Arc {
    /// The part of a circle that a polyline follows.
    pub(super) fn along(mut circle: Circle, points: &[DVec3]) -> Self {
        let turn = |[from, to]: &[DVec3; 2]| {
            let (from, to) = (*from - circle.centre, *to - circle.centre);
            from.cross(to).dot(circle.normal).atan2(from.dot(to))
        };
        let span: f64 = points.array_windows().map(turn).sum();
        circle.normal *= span.signum();
        Self { circle, start: points[0], span_radians: span.abs(), curve: 0 }
    }

    /// The same arc after a transform that keeps angles, starting on its circle.
    pub fn transformed(&self, transform: &DAffine3) -> CircularArc {
        let (Circle { centre, normal, radius }, linear) = (self.circle, transform.matrix3);
        let spoke = (self.start - centre).reject_from_normalized(normal).normalize_or_zero();
        let [x, y] = [spoke, normal.cross(spoke)].map(|axis| linear * axis);
        let (centre, scale) = (transform.transform_point3(centre), x.length().midpoint(y.length()));
        let start = centre + x.normalize_or_zero() * radius * scale;
        let mut arc =
            CircularArc::new(centre, x.cross(y).normalize_or_zero(), start, self.span_radians);
        // Far from the origin, the difference of two points has fewer digits.
        arc.radius = radius * scale;
        arc
    }
}
