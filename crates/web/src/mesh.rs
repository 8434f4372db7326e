//! The host's own meshes.

use snappick::glam::{DMat4, DVec3, Vec3};
use snappick::{Aabb, Material, Mesh, Object, ObjectId, SpriteSize};
use wasm_bindgen::prelude::*;

use crate::numbers::take;
use crate::{Result, World};

/// A mesh, and the point that its vertices are relative to.
#[wasm_bindgen]
pub struct Shape {
    mesh: Mesh,
    origin: DVec3,
}

/// Vertices are kept in f32, so a mesh is moved to the origin along each axis on which it lies
/// farther away than it is wide. The others keep the caller's numbers as they are.
fn origin_of(points: &[[f64; 3]]) -> DVec3 {
    let bounds = Aabb::around(points.iter().map(|&p| DVec3::from(p)).filter(|p| p.is_finite()));
    let centre = bounds.center();
    let is_far = centre.abs().cmpgt(bounds.size()) & centre.is_finite_mask();
    DVec3::select(is_far, centre, DVec3::ZERO)
}

#[wasm_bindgen]
impl Shape {
    /// `indices` is read for triangles and lines, and `height` for sprites.
    #[wasm_bindgen(constructor)]
    pub fn new(
        kind: &str,
        positions: &[f64],
        indices: &[u32],
        width: f32,
        height: f32,
        feature_ids: Option<Vec<u32>>,
    ) -> Result<Shape> {
        let points = positions.as_chunks().0;
        let origin = origin_of(points);
        let points: Vec<Vec3> =
            points.iter().map(|&p| (DVec3::from(p) - origin).as_vec3()).collect();
        let mut mesh = match kind {
            "triangles" => Mesh::triangles(&points, indices.as_chunks().0),
            "lines" => Mesh::lines(&points, indices.as_chunks().0, width),
            "lineStrip" => Mesh::line_strip(&points, width),
            "lineLoop" => Mesh::line_loop(&points, width),
            "points" => Mesh::points(&points, width),
            "sprites" => Mesh::sprites(&points, SpriteSize::Pixels([width, height])),
            "worldSprites" => Mesh::sprites(&points, SpriteSize::World([width, height])),
            _ => return Err(JsError::new(&format!("{kind:?} is no kind of mesh"))),
        }?;
        if let Some(ids) = feature_ids {
            mesh = mesh.with_feature_ids(ids)?;
        }
        Ok(Self { mesh, origin })
    }
}

#[wasm_bindgen]
impl World {
    /// Adds an object, in place of any with this id. `matrices` is its transform, and then that of
    /// each instance.
    pub fn add_object(
        &mut self,
        id: f64,
        shape: Shape,
        mut matrices: &[f64],
        two_sided: bool,
        glass: bool,
    ) -> Result<()> {
        let world_from_object = take::<16>(&mut matrices)?;
        let mesh_from_stored = DMat4::from_translation(shape.origin);
        let instances = matrices.as_chunks().0.iter().map(DMat4::from_cols_array);
        let material = Material::new([128, 128, 128, if glass { 128 } else { 255 }]);
        let object = Object::new(shape.mesh)
            .with_transform(world_from_object)
            .with_instances(instances.map(|object_from_mesh| object_from_mesh * mesh_from_stored))
            .with_material(material.with_two_sided(two_sided));
        Ok(self.scene.add_object(ObjectId(id as u64), object)?)
    }
}
