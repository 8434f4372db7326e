//! Whether a primitive can show what is sought, told from its sides alone. Every vertex is the end
//! of one, and every edge runs along some.

use glam::{DAffine3, DVec3};
use pick_core::{Plane, WindowPoint};
use pick_geometry::bvh::{Beam, Probe};
use pick_geometry::clip::Clip;
use pick_geometry::parts::{Division, Primitives};
use pick_geometry::projected;
use pick_geometry::segment;
use pick_geometry::tolerance::ON_SURFACE_SHARE;
use pick_geometry::triangle::{self, Sides};

use super::budget::{Budget, Work};
use super::outlook::{Outlook, Sought};
use super::placed::Placed;
use super::tracer::Tracer;
use super::veil::Veil;
use crate::tracing::EdgeRule;

/// A face may still be seen edge on although one of its triangles turns away by this cosine.
const MAX_AWAY_COSINE: f64 = 0.05;

/// One instance, as one window sees it.
pub(super) struct Glimpse<'g, 'a> {
    pub(super) placed: Placed<'a>,
    /// In the mesh's frame, as is the clip.
    pub(super) beam: Beam,
    pub(super) clip: Clip,
    window_from_mesh: DAffine3,
    primitives: Primitives<'a>,
    /// In the world: how far rounding may have moved a vertex.
    noise: f64,
    /// By how many radians an edge may leave its sides, beside that. Those of a scan never do.
    straightening: f64,
    culls: bool,
    sees_triangles: bool,
    outlook: &'g Outlook<'g>,
    budget: &'g Budget,
}

impl<'g, 'a> Glimpse<'g, 'a> {
    /// `None` if the clip planes leave nothing of it.
    pub(super) fn new(
        tracer: &'g Tracer<'a>,
        placed: &Placed<'a>,
        outlook: &'g Outlook<'g>,
    ) -> Option<Self> {
        tracer.budget.spend(Work::Clipping, 1);
        let is_noisy =
            placed.mesh().parts().is_some_and(|parts| parts.division == Division::NoisyScan);
        Some(Self {
            placed: *placed,
            clip: placed.clip_in_mesh()?,
            beam: Beam::of(&outlook.window).transformed(&placed.world_from_mesh().inverse()),
            window_from_mesh: outlook.window.window_from(placed.world_from_mesh()),
            primitives: placed.mesh().traceable(),
            noise: 4.0 * placed.noise(),
            straightening: if is_noisy { 0.0 } else { 2.0 * ON_SURFACE_SHARE },
            culls: tracer.culls(placed),
            sees_triangles: tracer.linework.rule != EdgeRule::Authored,
            outlook,
            budget: &tracer.budget,
        })
    }

    /// Whether a line, or one of some sides of a triangle, may show what is sought.
    pub(super) fn shows(&self, (primitive, sides): (u32, Sides), veil: &mut impl Veil) -> bool {
        self.budget.spend(Work::Glance, 1);
        let corners @ [a, b, c] = self.primitives.corners(primitive);
        if !self.primitives.is_triangle(primitive) {
            return self.shows_segment([a, b], veil);
        }
        let sides = self.with_feet(sides, corners);
        if sides.0 == 0 {
            return false;
        }
        let in_window = corners.map(|corner| self.in_window(corner));
        let outcodes @ [first, second, third] = in_window.map(|corner| self.outcode(corner));
        let only_corners = self.seeks_only_corners();
        let is_outside =
            if only_corners { !outcodes.contains(&0) } else { first & second & third != 0 };
        let is_culled = || {
            let (normal, sight) = ((b - a).cross(c - a), self.beam.towards(a));
            let away = normal.dot(sight);
            away > 0.0
                && away * away
                    > MAX_AWAY_COSINE.powi(2) * normal.length_squared() * sight.length_squared()
        };
        if !self.sees_triangles || is_outside || (self.culls && is_culled()) {
            false
        } else if only_corners {
            (0..3).any(|corner| outcodes[corner] == 0 && !veil.hides(&[in_window[corner]]))
        } else {
            sides.of(corners).any(|side| self.shows_segment(side, veil))
        }
    }

    /// Likewise a segment in the mesh's frame.
    pub(super) fn shows_segment(&self, ends: [DVec3; 2], veil: &mut impl Veil) -> bool {
        self.shows_what_is_left(&self.clip, ends, veil)
    }

    /// Likewise under another clip.
    #[inline]
    pub(super) fn shows_what_is_left(
        &self,
        clip: &Clip,
        ends: [DVec3; 2],
        veil: &mut impl Veil,
    ) -> bool {
        self.budget.spend(Work::Glance, 1);
        // Each of many planes cuts a large triangle, and few of those cuts cross the window.
        let misses =
            || projected::clip(&self.outlook.window, ends.map(|end| self.in_window(end))).is_none();
        if clip.is_empty() {
            return self.shows_span(ends, [0.0, 1.0], veil);
        }
        !misses() && clip.spans(ends).into_iter().any(|kept| self.shows_span(ends, kept, veil))
    }

    #[inline]
    fn shows_span(&self, ends: [DVec3; 2], mut kept: [f64; 2], veil: &mut impl Veil) -> bool {
        if let Sought::Feet(anchor) = self.outlook.sought {
            let [from, to] = self.span_around_foot(ends.map(|end| self.seen_from(anchor, end)));
            kept = [kept[0].max(from), kept[1].min(to)];
            if kept[0] > kept[1] {
                return false;
            }
        }
        let ends = segment::part(ends, kept).map(|end| self.in_window(end));
        if self.outlook.sought == Sought::Corners {
            return ends.into_iter().any(|end| self.outcode(end) == 0 && !veil.hides(&[end]));
        }
        veil.may_show_segment(&self.outlook.window, ends)
    }

    /// If feet are sought, those of some sides that may hold one. Few do, so this is asked first.
    #[inline]
    fn with_feet(&self, sides: Sides, corners: [DVec3; 3]) -> Sides {
        let Sought::Feet(anchor) = self.outlook.sought else { return sides };
        let [a, b, c] = corners.map(|corner| self.seen_from(anchor, corner));
        let bit = |ends: [DVec3; 2]| {
            let [from, to] = self.span_around_foot(ends);
            u8::from(from <= 1.0 && to >= 0.0)
        };
        Sides(sides.0 & (bit([a, b]) | bit([b, c]) << 1 | bit([c, a]) << 2))
    }

    /// The step in the world from an anchor to a point of the mesh.
    #[inline]
    fn seen_from(&self, anchor: DVec3, point: DVec3) -> DVec3 {
        self.placed.world_from_mesh().transform_point3(point) - anchor
    }

    /// The shares of a segment between which the foot from the origin lies. Straightening turns an
    /// edge a little, which moves the foot.
    #[inline]
    fn span_around_foot(&self, [from, to]: [DVec3; 2]) -> [f64; 2] {
        let along = to - from;
        // Sums of coordinates bound the lengths, and need no root.
        let [length, distance] = [along, from].map(|step| step.abs().element_sum());
        let drift = (self.straightening * length + 2.0 * self.noise) * (distance + length);
        let (foot, scale) = (-along.dot(from), along.length_squared().recip());
        [(foot - drift) * scale, (foot + drift) * scale]
    }

    /// A triangle, and the segment along which a plane in the mesh's frame cuts it.
    pub(super) fn cut(&self, triangle: u32, plane: &Plane) -> Option<(u32, [DVec3; 2])> {
        self.budget.spend(Work::Glance, 1);
        let corners = self.primitives.corners(triangle);
        Some((triangle, triangle::cut(corners, corners.map(|corner| plane.distance(corner)))?))
    }

    /// Whether only the corners of primitives matter.
    pub(super) fn seeks_only_corners(&self) -> bool {
        self.outlook.sought == Sought::Corners && self.clip.is_empty()
    }

    #[inline]
    pub(super) fn in_window(&self, point: DVec3) -> WindowPoint {
        WindowPoint::of(&self.window_from_mesh, point)
    }

    /// Cohen and Sutherland's: a bit for each side of the window that a point is outside, and one
    /// for being too deep.
    #[inline]
    fn outcode(&self, point: WindowPoint) -> u32 {
        let window = &self.outlook.window;
        let half = window.half_size_px() * window.w(point);
        let is_deep = u32::from(point.depth > self.outlook.depths[1]);
        point.xy.cmplt(-half).bitmask() | point.xy.cmpgt(half).bitmask() << 2 | is_deep << 4
    }
}
