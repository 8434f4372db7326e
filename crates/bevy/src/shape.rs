//! A mesh, indexed for picking.

use std::sync::Arc;

use bevy_math::Vec3;
use snappick::{Mesh, Object, ObjectId, Scene};

use crate::geometry::{Geometry, Unreadable};
use crate::rig::Rig;
use crate::topology;

/// What all the entities of one asset share.
#[derive(Debug)]
pub(crate) struct Shape {
    pub(crate) mesh: Arc<Mesh>,
    /// Unless it has neither joints nor morph targets.
    pub(crate) rig: Option<Rig>,
    /// How many primitives have a vertex that is missing or not finite.
    pub(crate) unsound_count: usize,
}

impl Shape {
    /// Does all the slow work, so that placing the shape is quick.
    pub(crate) fn index(geometry: Geometry, stroke_width_px: f32) -> Result<Self, Unreadable> {
        let Geometry { topology, indices, positions, grid_step, influences, morph_offsets } =
            geometry;
        let corner_count = topology::corner_count(topology);
        let mut corners = topology::corners(topology, indices, positions.len());
        let unsound_count = collapse_unsound(&mut corners, corner_count, &positions);
        let mesh = match corner_count {
            3 => Mesh::triangles(&positions, corners.as_chunks().0),
            2 => Mesh::lines(&positions, corners.as_chunks().0, stroke_width_px),
            _ => {
                let points: Vec<Vec3> = corners.iter().map(|&i| positions[i as usize]).collect();
                Mesh::points(&points, stroke_width_px)
            }
        }?;
        let mesh = Arc::new(mesh.with_grid_step(grid_step));
        // The first scene that takes a mesh divides it for snaps, which costs as much again.
        Scene::new().add_object(ObjectId(0), Object::new(Arc::clone(&mesh)))?;
        let rig = Rig::new(positions, corners, influences, morph_offsets);
        Ok(Self { mesh, rig, unsound_count })
    }
}

/// A GPU leaves out a primitive with a bad vertex, and draws the rest. Each such is shrunk onto a vertex of a
/// sound one, so that the others keep their numbers. Returns how many there were.
fn collapse_unsound(corners: &mut Vec<u32>, corner_count: usize, positions: &[Vec3]) -> usize {
    let is_sound = |primitive: &[u32]| {
        primitive.iter().all(|&i| positions.get(i as usize).is_some_and(|own| own.is_finite()))
    };
    let Some(&[refuge, ..]) = corners.chunks(corner_count).find(|own| is_sound(own)) else {
        return std::mem::take(corners).len() / corner_count;
    };
    let unsound = corners.chunks_mut(corner_count).filter(|own| !is_sound(own));
    unsound.map(|primitive| primitive.fill(refuge)).count()
}
