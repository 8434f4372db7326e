//! The host's own meshes. Their arrays are copied in within an attempt, so that a failed one leaves no copy.

use std::rc::Rc;
use std::sync::Arc;

use js_sys::{Float32Array, Float64Array, Uint32Array};
use snappick::glam::{DMat4, DVec3, Vec3};
use snappick::{Aabb, Material, Mesh, Object, ObjectId, SceneError, SpriteSize, Subject, Target};
use wasm_bindgen::prelude::*;

use crate::numbers::take;
use crate::{Result, World, heap};

#[wasm_bindgen]
extern "C" {
    /// A checked mesh, as `js/meshes.ts` makes it.
    pub type Geometry;

    /// `triangles`, `lines`, `points`, `sprites` or `worldSprites`.
    #[wasm_bindgen(method, getter)]
    fn kind(this: &Geometry) -> String;
    /// Of f32 or of f64.
    #[wasm_bindgen(method, getter)]
    fn positions(this: &Geometry) -> JsValue;
    /// The vertices of each primitive in turn.
    #[wasm_bindgen(method, getter)]
    fn indices(this: &Geometry) -> Uint32Array;
    /// Pairs of indices.
    #[wasm_bindgen(method, getter)]
    fn edges(this: &Geometry) -> Uint32Array;
    #[wasm_bindgen(method, getter, js_name = featureIds)]
    fn feature_ids(this: &Geometry) -> Option<Uint32Array>;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Geometry) -> f32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Geometry) -> f32;
}

/// A mesh, with what it takes to move its vertices.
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

/// The numbers of an array, relative to an origin that is given or else chosen, and that origin.
fn relative(positions: JsValue, origin: Option<DVec3>) -> (Vec<f32>, DVec3) {
    if origin.is_none_or(|origin| origin == DVec3::ZERO)
        && let Some(narrow) = positions.dyn_ref::<Float32Array>()
    {
        return (narrow.to_vec(), DVec3::ZERO);
    }
    let wide = Float64Array::new(&positions).to_vec();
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
    fn new(geometry: &Geometry) -> Result<Self> {
        let (numbers, origin) = relative(geometry.positions(), None);
        let points: &[[f32; 3]] = numbers.as_chunks().0;
        let (indices, edges) = (geometry.indices().to_vec(), geometry.edges().to_vec());
        let size = [geometry.width(), geometry.height()];
        let mut mesh = match &*geometry.kind() {
            "triangles" => Mesh::triangles(points, indices.as_chunks().0),
            "lines" => Mesh::lines(points, indices.as_chunks().0, size[0]),
            "points" => Mesh::points(points, size[0]),
            "sprites" => Mesh::sprites(points, SpriteSize::Pixels(size)),
            _ => Mesh::sprites(points, SpriteSize::World(size)),
        }?;
        if let Some(ids) = geometry.feature_ids() {
            mesh = mesh.with_feature_ids(ids.to_vec())?;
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

    fn moved(&self, positions: JsValue) -> Result<Self> {
        let (numbers, origin) = relative(positions, Some(self.origin));
        let (points, vertex_count): (&[[f32; 3]], _) = (numbers.as_chunks().0, self.vertex_count);
        if points.len() != vertex_count {
            let given = points.len();
            let message = format!(
                "there are {given} vertices, and the mesh has {vertex_count}; use `addMesh` for another shape"
            );
            return Err(JsError::new(&message));
        }
        let mesh =
            Arc::new(with_edges(self.mesh.refitted(points, &self.indices)?, points, &self.edges));
        Ok(Self {
            mesh,
            origin,
            vertex_count,
            indices: self.indices.clone(),
            edges: self.edges.clone(),
        })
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
    /// Adds an object, in place of any with this id. Without a geometry it shares that of `original`.
    /// `matrices` is its transform, and then that of each instance.
    pub fn add_object(
        &mut self,
        id: f64,
        geometry: Option<Geometry>,
        original: f64,
        matrices: &Float64Array,
        two_sided: bool,
        glass: bool,
    ) -> Result<()> {
        let id = ObjectId(id as u64);
        let shape = heap::attempt(|| -> Result<Rc<Shape>> {
            let shape = match geometry {
                Some(geometry) => Rc::new(Shape::new(&geometry)?),
                None => Rc::clone(self.shape(original)?),
            };
            let matrices = &mut &*matrices.to_vec();
            let world_from_object = take::<16>(matrices)?;
            let given_from_stored = DMat4::from_translation(shape.origin);
            let instances = matrices.as_chunks().0.iter().map(DMat4::from_cols_array);
            let material = Material::new([128, 128, 128, if glass { 128 } else { 255 }]);
            let object = Object::new(Arc::clone(&shape.mesh))
                .with_transform(world_from_object)
                .with_instances(
                    instances.map(|object_from_mesh| object_from_mesh * given_from_stored),
                )
                .with_material(material.with_two_sided(two_sided))
                .with_edges_deferred();
            self.scene.add_object(id, object)?;
            Ok(shape)
        })?;
        self.shapes.insert(id, shape);
        Ok(())
    }

    /// Moves the vertices of an object.
    pub fn move_vertices(&mut self, id: f64, positions: JsValue) -> Result<()> {
        let object = ObjectId(id as u64);
        let shape = heap::attempt(|| -> Result<Shape> {
            let shape = self.shape(id)?.moved(positions)?;
            self.scene.set_mesh(object, Arc::clone(&shape.mesh))?;
            Ok(shape)
        })?;
        self.shapes.insert(object, Rc::new(shape));
        Ok(())
    }
}
