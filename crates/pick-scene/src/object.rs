//! The host's own things: gizmos, grids, markers, meshes of any origin.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pick_core::{IntoMatrix, LocalId, Ray};
use pick_geometry::tolerance::BOX_PADDING_SHARE;

use crate::transform::{Placement, check_range};
use crate::{Aabb, ItemInfo, Material, Mesh, Model, ModelBuilder, SceneError};

/// Where a ray meets a shape that only the host knows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Along the ray.
    pub distance: f64,
    /// In the ray's frame, of any length and either sign.
    pub normal: DVec3,
    /// Passed on to the hit.
    pub primitive: u32,
}

impl RayHit {
    /// A hit on primitive 0.
    pub fn new(distance: f64, normal: impl Into<DVec3>) -> Self {
        Self { distance, normal: normal.into(), primitive: 0 }
    }

    /// Names the part that was hit.
    #[must_use]
    pub const fn with_primitive(self, primitive: u32) -> Self {
        Self { primitive, ..self }
    }
}

type RayCallback = dyn Fn(&Ray) -> Option<RayHit> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Callback {
    pub(crate) bounds: Aabb,
    pub(crate) cast: Arc<RayCallback>,
}

impl std::fmt::Debug for Callback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Callback").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}

/// Something of the host's that can be picked, under an id of the host's choice.
///
/// ```
/// use pick_core::ObjectId;
/// use pick_scene::{Mesh, Object, Scene};
///
/// let path = Mesh::line_strip(&[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 3.0, 0.0]], 2.0)?;
/// let mut scene = Scene::new();
/// scene.add_object(ObjectId(1), Object::new(path))?;
/// # Ok::<(), pick_scene::SceneError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Object {
    mesh: Option<Arc<Mesh>>,
    pub(crate) callback: Option<Callback>,
    material: Material,
    instances: Vec<glam::DMat4>,
    pub(crate) world_from_object: glam::DMat4,
    defers_edges: bool,
}

impl Object {
    /// A mesh, placed once. An `Arc<Mesh>` is shared, not copied.
    pub fn new(mesh: impl Into<Arc<Mesh>>) -> Self {
        Self { mesh: Some(mesh.into()), ..Self::drawn_by_host() }
    }

    /// A shape given by a ray callback, which is called on both engines and from any thread. Its
    /// rays and `bounds` are in the object's frame; it returns the nearest hit in the ray's range.
    /// Such a shape has no edges to snap to and no triangles for `crossing` or `window` selections.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// let ground = Object::from_ray_callback(Aabb::new([-50.0, 0.0, -50.0], [50.0, 0.0, 50.0]), |ray| {
    ///     let ([near, far], distance) = (ray.range(), -ray.origin().y / ray.direction().y);
    ///     let is_hit = (near..=far).contains(&distance) && ray.at(distance).abs().max_element() <= 50.0;
    ///     let half = u32::from(ray.at(distance).x > 0.0);
    ///     is_hit.then(|| RayHit::new(distance, [0.0, 1.0, 0.0]).with_primitive(half))
    /// });
    /// Scene::new().add_object(ObjectId(1), ground)?;
    /// # Ok::<(), SceneError>(())
    /// ```
    pub fn from_ray_callback(
        bounds: Aabb,
        cast: impl Fn(&Ray) -> Option<RayHit> + Send + Sync + 'static,
    ) -> Self {
        Self { callback: Some(Callback { bounds, cast: Arc::new(cast) }), ..Self::drawn_by_host() }
    }

    /// A name for geometry that the host draws into the pick pass itself. Hiding and filters apply
    /// to it as to any object.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// Scene::new().add_object(ObjectId(1), Object::drawn_by_host())?;
    /// # Ok::<(), SceneError>(())
    /// ```
    pub fn drawn_by_host() -> Self {
        let identity = glam::DMat4::IDENTITY;
        Self {
            mesh: None,
            callback: None,
            material: Material::default(),
            instances: vec![identity],
            world_from_object: identity,
            defers_edges: false,
        }
    }

    /// Places the object in the world.
    #[must_use]
    pub fn with_transform(self, world_from_object: impl IntoMatrix) -> Self {
        Self { world_from_object: world_from_object.into_matrix(), ..self }
    }

    /// Places the mesh once for each transform, within the object.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # use glam::{DAffine3, DVec3};
    /// let railing = Object::new(pane)
    ///     .with_instances((0..8).map(|i| DAffine3::from_translation(DVec3::X * f64::from(i))))
    ///     .with_transform(DAffine3::from_translation(DVec3::Y * 3.0))
    ///     .with_material(Material::new([150, 200, 255, 80]));
    /// scene.add_object(ObjectId(1), railing)?;
    /// assert!(scene.bounds().unwrap().max.abs_diff_eq(DVec3::new(8.0, 5.0, 0.0), 1e-5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_instances(
        self,
        object_from_mesh: impl IntoIterator<Item = impl IntoMatrix>,
    ) -> Self {
        Self {
            instances: object_from_mesh.into_iter().map(IntoMatrix::into_matrix).collect(),
            ..self
        }
    }

    /// Makes it two-sided, or glass.
    #[must_use]
    pub fn with_material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Leaves it to the first snap that reaches a large mesh to find out where its edges are. Adding the
    /// object is then about twice as quick.
    #[doc(hidden)]
    #[must_use]
    pub fn with_edges_deferred(self) -> Self {
        Self { defers_edges: true, ..self }
    }

    /// `None` if it has no mesh.
    pub(crate) fn material_of_mesh(&self) -> Option<Material> {
        self.mesh.is_some().then_some(self.material)
    }

    /// Inside a scene an object is a model of one item.
    pub(crate) fn to_model(&self) -> Result<Model, SceneError> {
        let mut builder = ModelBuilder::new();
        let item = builder.add_item(LocalId(0), ItemInfo::default());
        if let Some(mesh) = &self.mesh {
            for &transform in &self.instances {
                builder.add_object_instance(
                    mesh,
                    Placement::new(transform, mesh.stroke_size().is_some())?,
                    self.material,
                )?;
            }
        } else if let Some(Callback { bounds, .. }) = &self.callback {
            if bounds.is_empty() || check_range(bounds).is_err() {
                return Err(SceneError::Bounds);
            }
            // One sliver across the bounds stands in for the shape, so that culls find it.
            let half = (bounds.size() / 2.0 * (1.0 + BOX_PADDING_SHARE)).as_vec3();
            let stand_in = Arc::new(Mesh::triangles(&[-half, half], &[[0, 1, 1]])?);
            let centre = DAffine3::from_translation(bounds.center());
            builder.add_instance(item, &stand_in, centre, self.material)?;
        }
        Ok(if self.defers_edges { builder.build_undivided() } else { builder.build() })
    }
}
