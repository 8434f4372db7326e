//! The ray–triangle test of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013),
//! in f64.
//!
//! Vertices are sheared so that the ray becomes an axis. An edge's side test then depends on its two
//! vertices alone and is exactly negated for the neighbour, so no ray passes between triangles.

use glam::{DVec2, DVec3, Vec3};

use crate::bvh::Line;
use crate::segment;

/// Some of a triangle's sides. Side `i` runs from corner `i` to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(pub u8);

impl Sides {
    /// All three.
    pub const ALL: Self = Self(0b111);

    /// Their ends.
    #[inline]
    pub fn of<P: Copy>(self, corners: [P; 3]) -> impl Iterator<Item = [P; 2]> {
        let numbers = (0..3).filter(move |side| self.0 >> side & 1 == 1);
        numbers.map(move |side| [corners[side], corners[(side + 1) % 3]])
    }

    /// The same sides, once the last two corners have changed places.
    #[must_use]
    pub const fn mirrored(self) -> Self {
        Self(self.0.reverse_bits() >> 5)
    }
}

/// Where a line meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intersection {
    /// Along the line, in its steps.
    pub t: f64,
    /// The weights of the three corners.
    pub barycentrics: DVec3,
    /// Whether it comes from behind the triangle.
    pub is_back: bool,
}

/// A line, prepared for testing many triangles.
#[derive(Clone, Copy, Debug)]
pub struct ShearedLine {
    origin: DVec3,
    /// The rows of the shear. Each has a 1 and a 0, so products with them add no rounding.
    across: [DVec3; 2],
    /// The row that gives t.
    along: DVec3,
}

impl ShearedLine {
    /// Shears along the line's largest axis.
    #[inline]
    pub fn new(line: &Line) -> Self {
        let [x, y, z] = shear_axes(line.step);
        let along = DVec3::AXES[z] / line.step[z];
        let across = [x, y].map(|axis| DVec3::AXES[axis] - along * line.step[axis]);
        Self { origin: line.origin, across, along }
    }

    /// The corners relative to the line's origin, and as they appear along it with it at (0, 0).
    #[inline]
    fn look_at(&self, corners: [DVec3; 3]) -> ([DVec3; 3], [DVec2; 3]) {
        let relative = corners.map(|corner| corner - self.origin);
        (relative, relative.map(|p| DVec2::new(self.across[0].dot(p), self.across[1].dot(p))))
    }

    /// Where the line meets a triangle's front, or with `two_sided` either side.
    #[inline]
    pub fn intersect(&self, corners: &[Vec3; 3], two_sided: bool) -> Option<Intersection> {
        self.intersect_f64(corners.map(Vec3::as_dvec3), two_sided)
    }

    #[inline]
    pub(crate) fn intersect_f64(
        &self,
        corners: [DVec3; 3],
        two_sided: bool,
    ) -> Option<Intersection> {
        let (relative, flat) = self.look_at(corners);
        let weights = edge_functions(flat);
        let is_inside =
            weights.cmpge(DVec3::ZERO).all() || (two_sided && weights.cmple(DVec3::ZERO).all());
        if !is_inside || is_edge_on(weights, &relative) {
            return None;
        }
        let barycentrics = weights / weights.element_sum();
        let t = barycentrics.dot(DVec3::from(relative.map(|p| self.along.dot(p))));
        Some(Intersection { t, barycentrics, is_back: weights.element_sum() < 0.0 })
    }

    /// The barycentrics of the point that stands for a line on or just beside the triangle: where
    /// it meets the plane, or if it grazes that, the nearest point of the rim.
    ///
    /// Clamping the weights would not do: on a sliver it moves the point by much of its length.
    pub fn approach(&self, corners: &[Vec3; 3]) -> DVec3 {
        /// How many times the gap the plane may be met from the rim: down to an angle of 0.6°.
        const MAX_SLIDE: f64 = 100.0;
        let (relative, flat) = self.look_at(corners.map(Vec3::as_dvec3));
        let weights = edge_functions(flat);
        let on_plane = weights / weights.element_sum();
        if on_plane.cmpge(DVec3::ZERO).all() && !is_edge_on(weights, &relative) {
            return on_plane;
        }
        let (mut gap, mut on_rim) = (f64::INFINITY, DVec3::X);
        for [from, to] in [[0, 1], [1, 2], [2, 0]] {
            let side = [flat[from], flat[to]];
            let share = segment::nearest_2d(side, DVec2::ZERO);
            let distance = segment::point_at(side, share).length();
            if distance < gap {
                (gap, on_rim) = (distance, DVec3::AXES[from].lerp(DVec3::AXES[to], share));
            }
        }
        let [a, b, c] = relative;
        let slide = (b - a) * (on_plane.y - on_rim.y) + (c - a) * (on_plane.z - on_rim.z);
        if slide.length() <= MAX_SLIDE * gap { on_plane } else { on_rim }
    }
}

/// The axes that become x and y for a line with this step, and its largest one.
#[inline]
pub(crate) fn shear_axes(step: DVec3) -> [usize; 3] {
    let z = step.abs().max_position();
    let [x, y] = [[1, 2], [2, 0], [0, 1]][z];
    // Looking down an axis mirrors the picture, and the swap keeps its winding.
    std::hint::select_unpredictable(step.to_array()[z] < 0.0, [y, x, z], [x, y, z])
}

/// The unscaled weight of each corner at (0, 0): twice the area that the other two span with it.
/// None is negative inside a front face, and none positive inside a back face.
#[inline]
fn edge_functions([a, b, c]: [DVec2; 3]) -> DVec3 {
    DVec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a))
}

/// Whether the triangle shows no more area than rounding gives it. Its weights are then noise, and
/// would put the hit anywhere on it.
#[inline]
fn is_edge_on(weights: DVec3, [a, b, c]: &[DVec3; 3]) -> bool {
    /// The area is a side times a side, and shearing rounds each by this share of its coordinates.
    const ROUNDING_SHARE: f64 = 4.0 * f64::EPSILON;
    let size = (*b - *a).abs().max((*c - *a).abs()).max_element();
    weights.element_sum().abs() <= ROUNDING_SHARE * size * (size + a.abs().max_element())
}

/// The unit normal of the counter-clockwise side, or zero without area.
#[inline]
pub fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Its area.
#[inline]
pub fn area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length() / 2.0
}

/// The volume of the tetrahedron that it makes with a point behind it, and negative for one before.
#[inline]
pub fn volume_under([a, b, c]: [DVec3; 3], apex: DVec3) -> f64 {
    (b - a).cross(c - a).dot(a - apex) / 6.0
}

/// Whether its least height is under `width`.
#[inline]
pub fn is_narrower([a, b, c]: [DVec3; 3], width: f64) -> bool {
    let longest_squared =
        a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length_squared() < width * width * longest_squared
}

/// Whether a point is within `reach` of a triangle's plane, and no farther outside any side.
pub fn touches(corners: [DVec3; 3], normal: DVec3, point: DVec3, reach: f64) -> bool {
    let is_inside = |side: usize| {
        let (from, to) = (corners[side], corners[(side + 1) % 3]);
        normal.cross(to - from).normalize_or_zero().dot(point - from) >= -reach
    };
    normal != DVec3::ZERO && normal.dot(point - corners[0]).abs() <= reach && (0..3).all(is_inside)
}

/// The segment along which a plane cuts a triangle, from its corners' heights over that. A corner in
/// the plane counts as above it, so exactly two sides cross, or none.
#[inline]
pub fn cut(corners: [DVec3; 3], heights: [f64; 3]) -> Option<[DVec3; 2]> {
    let mut ends = ([[0, 1], [1, 2], [2, 0]].into_iter())
        .filter(|&[from, to]| (heights[from] < 0.0) != (heights[to] < 0.0))
        .map(|side: [usize; 2]| {
            segment::crossing(side.map(|i| corners[i]), side.map(|i| heights[i]))
        });
    Some([ends.next()?, ends.next()?])
}

/// Whether a point lies over a triangle with this normal, and over none of its sides.
#[inline]
pub fn is_under(corners: [DVec3; 3], normal: DVec3, point: DVec3) -> bool {
    Sides::ALL.of(corners).all(|[from, to]| normal.cross(to - from).dot(point - from) > 0.0)
}

/// The point of a triangle with this normal that is nearest to `point`.
pub fn nearest(corners: [DVec3; 3], normal: DVec3, point: DVec3) -> DVec3 {
    if is_under(corners, normal, point) {
        return point - normal * normal.dot(point - corners[0]);
    }
    let on_sides =
        Sides::ALL.of(corners).map(|side| segment::point_at(side, segment::nearest(side, point)));
    let nearer = |a: DVec3, b: DVec3| {
        if b.distance_squared(point) < a.distance_squared(point) { b } else { a }
    };
    on_sides.fold(corners[0], nearer)
}

/// How far a point is from a triangle with this normal.
pub fn distance(corners: [DVec3; 3], normal: DVec3, point: DVec3) -> f64 {
    nearest(corners, normal, point).distance(point)
}

/// The weights of the corners that give a point in its plane. No numbers if it has no area.
pub fn barycentrics([a, b, c]: [DVec3; 3], point: DVec3) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let areas =
        [[b, c], [c, a], [a, b]].map(|[from, to]| normal.dot((to - from).cross(point - from)));
    DVec3::from(areas) / normal.length_squared()
}
