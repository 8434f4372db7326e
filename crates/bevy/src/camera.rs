//! Bevy's cameras as views.

use bevy_camera::Camera;
use bevy_camera::visibility::RenderLayers;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_math::{Rect, Vec2};
use bevy_picking::backend::ray::{RayId, RayMap};
use bevy_picking::mesh_picking::{MeshPickingCamera, MeshPickingSettings};
use bevy_picking::pointer::{PointerId, PointerLocation};
use bevy_shape::Ray3d;
use bevy_transform::components::GlobalTransform;
use snappick::{ClipDepth, View, Viewport};

use crate::Error;

#[derive(QueryData)]
pub(crate) struct Eye {
    entity: Entity,
    camera: &'static Camera,
    transform: &'static GlobalTransform,
    layers: Option<&'static RenderLayers>,
    is_marked: Has<MeshPickingCamera>,
}

impl EyeItem<'_, '_> {
    pub(crate) fn order(&self) -> isize {
        self.camera.order
    }

    pub(crate) fn layers(&self) -> &RenderLayers {
        self.layers.unwrap_or_default()
    }

    /// In logical pixels of the camera's target, as a pointer's position is.
    pub(crate) fn viewport_px(&self) -> Result<Rect, Error> {
        self.camera.logical_viewport_rect().ok_or(Error::NoViewport(self.entity))
    }

    pub(crate) fn view(&self) -> Result<View, Error> {
        let rect = self.viewport_px()?;
        let viewport = Viewport::new(rect.width().into(), rect.height().into())
            .with_offset(rect.min.as_dvec2())
            .with_scale_factor(self.camera.target_scaling_factor().map_or(1.0, f64::from));
        let view_from_world = self.transform.affine().as_daffine3().inverse();
        let clip_from_view = self.camera.clip_from_view();
        let camera =
            snappick::Camera::from_matrices(view_from_world, clip_from_view, ClipDepth::ZeroToOne);
        Ok(View::new(camera, viewport).map_err(snappick::Error::from)?)
    }
}

/// A pointer, as one camera has it.
pub(crate) struct Aim<'a> {
    pub(crate) id: RayId,
    pub(crate) ray: Ray3d,
    pub(crate) eye: EyeItem<'a, 'a>,
    /// `None` if the app has put a ray of its own into the `RayMap`.
    pub(crate) cursor: Option<Vec2>,
}

#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    eyes: Query<'w, 's, Eye>,
    pointers: Query<'w, 's, (&'static PointerId, &'static PointerLocation)>,
    rays: Res<'w, RayMap>,
    settings: Res<'w, MeshPickingSettings>,
}

impl Cameras<'_, '_> {
    pub(crate) fn get(&self, camera: Entity) -> Result<EyeItem<'_, '_>, Error> {
        self.eyes.get(camera).or(Err(Error::NotACamera(camera)))
    }

    /// Each pointer with each picking camera that it is over.
    pub(crate) fn aims(&self) -> impl Iterator<Item = Aim<'_>> {
        self.rays.iter().filter_map(|(&id, &ray)| {
            let eye = self.eyes.get(id.camera).ok()?;
            let gives_ray = |at: &Vec2| eye.camera.viewport_to_world(eye.transform, *at) == Ok(ray);
            let cursor = self.position_of(id.pointer).filter(gives_ray);
            (eye.is_marked || !self.settings.require_markers).then_some(Aim {
                id,
                ray,
                eye,
                cursor,
            })
        })
    }

    fn position_of(&self, pointer: PointerId) -> Option<Vec2> {
        let (_, location) = self.pointers.iter().find(|&(&own, _)| own == pointer)?;
        Some(location.location()?.position)
    }
}
