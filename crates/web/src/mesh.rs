//! The host's own meshes.

use std::rc::Rc;
use std::sync::Arc;

use snappick::glam::{DMat4, DVec3, Vec3};
use snappick::{Aabb, Material, Mesh, Object, ObjectId, SceneError, SpriteSize, Subject, Target};
use wasm_bindgen::prelude::*;

use crate::heap::{self, require_room};
use crate::inputs::{Input, is_narrow};
use crate::numbers::take;
use crate::{Result, World};

/// Generous: what an instance takes while its object is indexed.
const INSTANCE_BYTES: u64 = 512;

/// A mesh, with what it takes to move its vertices.
#[derive(Clone)]
pub(crate) struct Shape {
    mesh: Arc<Mesh>,
    /// The point that its vertices are relative to.
    origin: DVec3,
    vertex_count: usize,
    indices: Rc<Vec<u32>>,
    edges: Rc<Vec<u32>>,
}

/// Vertices are kept in f32, so a mesh is moved to the origin along each axis on which it lies
/// farther away than it is wide. The others keep the caller's numbers as they are.
fn origin_of(points: &[[f64; 3]]) -> DVec3 {
    let bounds = Aabb::around(points.iter().map(|&p| DVec3::from(p)).filter(|p| p.is_finite()));
    let centre = bounds.center();
    let is_far = centre.abs().cmpgt(bounds.size()) & centre.is_finite_mask();
    DVec3::select(is_far, centre, DVec3::ZERO)
}

/// The positions that are lent, relative to an origin that is given or else chosen, and that origin.
fn relative_positions(origin: Option<DVec3>) -> (Vec<f32>, DVec3) {
    if origin.is_none_or(|origin| origin == DVec3::ZERO) && is_narrow(Input::Positions) {
        return (Input::Positions.narrow(), DVec3::ZERO);
    }
    let wide = Input::Positions.wide();
    let points = wide.as_chunks().0;
    let origin = origin.unwrap_or_else(|| origin_of(points));
    let moved = points.iter().map(|&point| (DVec3::from(point) - origin).as_vec3().to_array());
    (moved.collect::<Vec<[f32; 3]>>().into_flattened(), origin)
}

fn with_edges(mesh: Mesh, points: &[[f32; 3]], edges: &[u32]) -> Mesh {
    let ends = edges
        .as_chunks::<2>()
        .0
        .iter()
        .map(|pair| pair.map(|end| Vec3::from(points[end as usize])));
    if edges.is_empty() { mesh } else { mesh.with_edges(ends) }
}

impl Shape {
    /// Of the arrays that are lent.
    fn new(kind: &str, size: [f32; 2]) -> Result<Self> {
        let (numbers, origin) = relative_positions(None);
        let points: &[[f32; 3]] = numbers.as_chunks().0;
        let (indices, edges) = (Input::Indices.wholes(), Input::Edges.wholes());
        let mut mesh = match kind {
            "triangles" => Mesh::triangles(points, indices.as_chunks().0),
            "lines" => Mesh::lines(points, indices.as_chunks().0, size[0]),
            "points" => Mesh::points(points, size[0]),
            "sprites" => Mesh::sprites(points, SpriteSize::Pixels(size)),
            _ => Mesh::sprites(points, SpriteSize::World(size)),
        }?;
        if Input::FeatureIds.len().is_some() {
            mesh = mesh.with_feature_ids(Input::FeatureIds.wholes())?;
        }
        let mesh = Arc::new(with_edges(mesh, points, &edges));
        Ok(Self {
            mesh,
            origin,
            vertex_count: points.len(),
            indices: indices.into(),
            edges: edges.into(),
        })
    }

    /// Its mesh at the positions that are lent.
    fn moved_mesh(&self) -> Result<Arc<Mesh>> {
        let (numbers, _) = relative_positions(Some(self.origin));
        let points: &[[f32; 3]] = numbers.as_chunks().0;
        let (given, own) = (points.len(), self.vertex_count);
        if given != own {
            let message = format!(
                "there are {given} vertices, and the mesh has {own}; use `addMesh` for another shape"
            );
            return Err(JsError::new(&message));
        }
        Ok(Arc::new(with_edges(self.mesh.refitted(points, &self.indices)?, points, &self.edges)))
    }

    /// Its mesh, placed by the numbers that are lent: the object's transform, and then that of each instance.
    fn object(&self, two_sided: bool, glass: bool) -> Result<Object> {
        let matrices = &mut &*Input::Numbers.wide();
        let world_from_object = take::<16>(matrices)?;
        let given_from_stored = DMat4::from_translation(self.origin);
        let instances = matrices.as_chunks().0.iter().map(DMat4::from_cols_array);
        let material = Material::new([128, 128, 128, if glass { 128 } else { 255 }]);
        Ok(Object::new(Arc::clone(&self.mesh))
            .with_transform(world_from_object)
            .with_instances(instances.map(|object_from_mesh| object_from_mesh * given_from_stored))
            .with_material(material.with_two_sided(two_sided))
            .with_edges_deferred())
    }
}

impl World {
    fn shape(&self, id: f64) -> Result<&Rc<Shape>> {
        let id = ObjectId(id as u64);
        Ok(self.shapes.get(&id).ok_or(SceneError::Unknown(id.into()))?)
    }

    /// The transform of an object's instance has this as its last factor, which the host knows nothing of.
    pub(crate) fn given_from_stored(&self, subject: Subject) -> DMat4 {
        let Subject::Instance(Target::Object(id), _) = subject else { return DMat4::IDENTITY };
        DMat4::from_translation(self.shapes.get(&id).map_or(DVec3::ZERO, |shape| shape.origin))
    }
}

#[wasm_bindgen]
impl World {
    /// Adds an object of the arrays that are lent, in place of any with this id. `kind` is `triangles`, `lines`, `points`,
    /// `sprites` or `worldSprites`.
    pub fn add_object(
        &mut self,
        id: f64,
        kind: &str,
        width: f32,
        height: f32,
        two_sided: bool,
        glass: bool,
    ) -> Result<()> {
        let id = ObjectId(id as u64);
        let shape = heap::attempt(|| -> Result<Shape> {
            let shape = Shape::new(kind, [width, height])?;
            self.scene.add_object(id, shape.object(two_sided, glass)?)?;
            Ok(shape)
        })?;
        self.shapes.insert(id, Rc::new(shape));
        Ok(())
    }

    /// Likewise one that shares the mesh of another.
    pub fn add_copy(&mut self, id: f64, original: f64, two_sided: bool, glass: bool) -> Result<()> {
        // Each instance holds the mesh, and those of an attempt that traps would do so for ever.
        require_room(Input::Numbers.len().unwrap_or(0) as u64 / 16 * INSTANCE_BYTES)?;
        let (id, shape) = (ObjectId(id as u64), Rc::clone(self.shape(original)?));
        heap::attempt(|| -> Result<()> {
            Ok(self.scene.add_object(id, shape.object(two_sided, glass)?)?)
        })?;
        self.shapes.insert(id, shape);
        Ok(())
    }

    /// Moves the vertices of an object to the positions that are lent.
    pub fn move_vertices(&mut self, id: f64) -> Result<()> {
        let object = ObjectId(id as u64);
        let mesh = heap::attempt(|| -> Result<Arc<Mesh>> {
            let mesh = self.shape(id)?.moved_mesh()?;
            self.scene.set_mesh(object, Arc::clone(&mesh))?;
            Ok(mesh)
        })?;
        let shape = Shape { mesh, ..Shape::clone(self.shape(id)?) };
        self.shapes.insert(object, Rc::new(shape));
        Ok(())
    }
}
