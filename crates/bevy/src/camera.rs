//! Bevy's cameras as views.

use bevy_camera::visibility::RenderLayers;
use bevy_camera::{Camera, Camera2d, Camera3d};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_math::Vec2;
use bevy_shape::Ray3d;
use bevy_transform::components::GlobalTransform;
use snappick::{ClipDepth, View, Viewport};

use crate::Error;
use crate::layers::Passes;

#[derive(QueryData)]
pub(crate) struct Eye {
    entity: Entity,
    camera: &'static Camera,
    transform: &'static GlobalTransform,
    layers: Option<&'static RenderLayers>,
    is_2d: Has<Camera2d>,
    is_3d: Has<Camera3d>,
}

impl EyeItem<'_, '_> {
    pub(crate) fn order(&self) -> isize {
        self.camera.order
    }

    pub(crate) fn passes(&self) -> Passes {
        Passes::new(self.layers, self.is_2d, self.is_3d)
    }

    /// By Bevy's own arithmetic.
    pub(crate) fn ray_at(&self, cursor: Vec2) -> Option<Ray3d> {
        self.camera.viewport_to_world(self.transform, cursor).ok()
    }

    /// In logical pixels of the camera's target, as a pointer's position is.
    pub(crate) fn view(&self) -> Result<View, Error> {
        let rect = self.camera.logical_viewport_rect().ok_or(Error::NoViewport(self.entity))?;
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
