//! Whether a point is inside closed shells, by its *winding number*: how often a ray from it leaves a
//! solid, less how often it enters one. That is not 0 inside, even where solids overlap.

use glam::{DVec3, Vec3};

use crate::bvh::{Bvh, Line};
use crate::triangle::{Intersection, ShearedLine};

/// Directions that no side of a building has. A ray that passes exactly through a side would count
/// both its triangles, so then the next is tried.
pub const DIRECTIONS: [DVec3; 3] = [
    DVec3::new(0.953_17, 0.251_93, 0.167_41),
    DVec3::new(0.179_57, 0.941_33, 0.285_71),
    DVec3::new(0.268_13, 0.143_89, 0.952_59),
];

/// What one ray has counted.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    /// The winding number of its origin.
    pub winding: i32,
    /// The nearest triangle through which it leaves a solid, and how far that is.
    pub exit: Option<(u32, f64)>,
    is_sure: bool,
}

impl Count {
    /// Of a ray that has met nothing.
    pub const NONE: Self = Self { winding: 0, exit: None, is_sure: true };

    /// `sign` is as for [`Solid::sign`](crate::shape::Solid::sign).
    #[inline]
    fn add(&mut self, met: &Intersection, triangle: u32, sign: i8) {
        if met.t <= 0.0 || sign == 0 {
            return;
        }
        let leaves = met.is_back == (sign > 0);
        self.winding += if leaves { 1 } else { -1 };
        self.is_sure &= met.barycentrics.min_element() > 0.0;
        if leaves && self.exit.is_none_or(|(_, nearest)| met.t < nearest) {
            self.exit = Some((triangle, met.t));
        }
    }

    /// The sum of two meshes' counts. It names no exit.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self {
            winding: self.winding + other.winding,
            exit: None,
            is_sure: self.is_sure && other.is_sure,
        }
    }

    /// The first sure count of those that `along` gives for [`DIRECTIONS`], from the `first` on.
    pub fn surest(along: impl Fn(DVec3) -> Self, first: usize) -> Self {
        let counts = (0..3).map(|turn| along(DIRECTIONS[(first + turn) % 3]));
        counts.into_iter().find(|count| count.is_sure).unwrap_or(Self::NONE)
    }
}

/// The count at a point among the triangles under a tree, each with the sign that `sign` gives.
pub fn at(triangles: &[[Vec3; 3]], tree: &Bvh, sign: impl Fn(u32) -> i8, point: DVec3) -> Count {
    // The shortest way out of the box meets the fewest nodes.
    let bounds = tree.bounds();
    let (up, down) = (bounds.max - point, point - bounds.min);
    let axis = up.min(down).min_position();
    let way = if up[axis] < down[axis] { 1.0 } else { -1.0 };
    Count::surest(
        |direction| along(triangles, tree, &sign, &Line { origin: point, step: direction * way }),
        axis,
    )
}

/// Likewise along one ray.
#[inline]
pub fn along(triangles: &[[Vec3; 3]], tree: &Bvh, sign: impl Fn(u32) -> i8, line: &Line) -> Count {
    let mut count = Count::NONE;
    each_crossing(triangles, tree, line, [0.0, f64::INFINITY], |triangle, met| {
        count.add(&met, triangle, sign(triangle))
    });
    count
}

/// Visits each triangle under a tree that a line meets within a range, from either side, in no order.
#[inline]
pub fn each_crossing(
    triangles: &[[Vec3; 3]],
    tree: &Bvh,
    line: &Line,
    range @ [near, far]: [f64; 2],
    mut visit: impl FnMut(u32, Intersection),
) {
    let sheared = ShearedLine::new(line);
    tree.walk(line, range, |run, _| {
        for (index, triangle) in (run.start as u32..).zip(triangles.get(run).unwrap_or_default()) {
            if let Some(met) =
                sheared.intersect(triangle, true).filter(|met| (near..=far).contains(&met.t))
            {
                visit(index, met);
            }
        }
    });
}

/// The winding number of a point among triangles that have no tree.
pub(crate) fn among(faces: impl Iterator<Item = ([DVec3; 3], i8)> + Clone, point: DVec3) -> i32 {
    let along = |step: DVec3| {
        let (line, mut count) = (ShearedLine::new(&Line { origin: point, step }), Count::NONE);
        for (corners, sign) in faces.clone() {
            line.intersect_f64(corners, true).inspect(|met| count.add(met, 0, sign));
        }
        count
    };
    Count::surest(along, 0).winding
}
