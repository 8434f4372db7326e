use glam::{DVec3, Vec3};

use crate::Aabb;

/// A mesh's triangles, and then its lines, numbered in one row.
#[derive(Clone, Copy, Debug)]
pub struct Primitives<'a> {
    /// With neighbours together.
    pub triangles: &'a [[Vec3; 3]],
    /// Those that are drawn, with neighbours together, and then those that were authored as edges.
    pub lines: [&'a [[Vec3; 2]]; 2],
}

impl Primitives<'_> {
    /// How many there are.
    pub const fn count(&self) -> usize {
        self.triangles.len() + self.lines[0].len() + self.lines[1].len()
    }

    /// Whether one is a triangle.
    #[inline]
    pub const fn is_triangle(&self, index: u32) -> bool {
        (index as usize) < self.triangles.len()
    }

    /// A line has its second end twice, so it is the first side.
    #[inline]
    pub fn corners(&self, index: u32) -> [DVec3; 3] {
        let corners = self.triangles.get(index as usize).copied().unwrap_or_else(|| {
            let (line, [drawn, authored]) = (index as usize - self.triangles.len(), self.lines);
            let [from, to] = drawn.get(line).unwrap_or_else(|| &authored[line - drawn.len()]);
            [*from, *to, *to]
        });
        corners.map(Vec3::as_dvec3)
    }

    /// The box around some of them.
    pub fn bounds(&self, indices: impl Iterator<Item = u32>) -> Aabb {
        Aabb::around(indices.flat_map(|index| self.corners(index)))
    }
}
