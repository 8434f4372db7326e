//! The outline that a clip plane cuts from a mesh.

use glam::{DMat3, DVec3};
use pick_core::Plane;

use super::faces::Faces;
use super::rules::Rules;
use super::sketch::{Segment, Sketch};
use crate::triangle::cut;

impl Sketch {
    /// A segment for each triangle that a plane cuts. Neighbours share their ends to the bit, so
    /// tracing joins them into loops.
    ///
    /// Each triangle is in the plane's frame, and comes with its number among `faces`. The sketch is
    /// in the frame after `distortion`, as `faces` and `rules` are.
    pub fn of_section(
        triangles: impl Iterator<Item = (u32, [DVec3; 3])>,
        plane: &Plane,
        distortion: &DMat3,
        faces: &Faces,
        rules: &Rules,
    ) -> Self {
        let segment = |(number, corners): (u32, [DVec3; 3])| {
            let ends = cut(corners, corners.map(|corner| plane.distance(corner)))?;
            Some(Segment::on(ends.map(|end| *distortion * end), [number; 2], faces, rules))
        };
        Self { segments: triangles.filter_map(segment).collect(), ..Self::default() }
    }
}
