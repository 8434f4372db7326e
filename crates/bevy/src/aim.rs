//! Each pointer, as each camera under it has it.

use std::cmp::Reverse;

use bevy_ecs::prelude::*;
use bevy_math::{DVec2, Vec2};
use bevy_picking::backend::ray::{RayId, RayMap};
use bevy_picking::mesh_picking::{MeshPickingCamera, MeshPickingSettings};
use bevy_picking::pointer::{PointerId, PointerLocation};
use bevy_shape::Ray3d;
use snappick::View;

use crate::camera::Eye;
use crate::layers::Passes;

/// A viewport's right and bottom borders belong to it in Bevy, and not in a [`View`]. A cursor keeps this far from them.
const BORDER_PX: f64 = 1e-6;

#[derive(Debug)]
pub(crate) struct Aim {
    pub(crate) id: RayId,
    pub(crate) ray: Ray3d,
    pub(crate) order: isize,
    pub(crate) passes: Passes,
    /// `None` if the app has put a ray of its own into the `RayMap`.
    pub(crate) sight: Option<Sight>,
}

#[derive(Debug)]
pub(crate) struct Sight {
    pub(crate) view: View,
    pub(crate) cursor: DVec2,
}

impl Sight {
    fn new(view: View, cursor: Vec2) -> Self {
        let far_corner = view.viewport().offset_px() + view.viewport().size_px();
        Self { cursor: cursor.as_dvec2().min(far_corner - BORDER_PX), view }
    }
}

/// From the top camera down. They are kept, so that a snap agrees with the hover however late in the frame it is asked.
#[derive(Debug, Default, Resource)]
pub(crate) struct Aims(pub(crate) Vec<Aim>);

impl Aims {
    /// A pointer's cameras, as far as one whose viewport is smaller than the next one's and so covers a part of it.
    pub(crate) fn down_to_an_inset(
        &self,
        pointer: PointerId,
    ) -> impl Iterator<Item = (&Aim, &Sight)> {
        let own = self.0.iter().filter(move |aim| aim.id.pointer == pointer);
        let mut area_above_px2 = f64::INFINITY;
        own.filter_map(|aim| Some((aim, aim.sight.as_ref()?))).take_while(move |(_, sight)| {
            let area_px2 = sight.view.viewport().size_px().element_product();
            area_px2 <= std::mem::replace(&mut area_above_px2, area_px2)
        })
    }
}

pub(crate) fn follow(
    (rays, settings): (Res<RayMap>, Res<MeshPickingSettings>),
    cameras: Query<(Eye, Has<MeshPickingCamera>)>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    mut aims: ResMut<Aims>,
) {
    let position_of = |pointer: PointerId| {
        let (_, location) = pointers.iter().find(|&(&own, _)| own == pointer)?;
        Some(location.location()?.position)
    };
    let aim = |(&id, &ray): (&RayId, &Ray3d)| {
        let (eye, _) = cameras
            .get(id.camera)
            .ok()
            .filter(|&(_, is_marked)| is_marked || !settings.require_markers)?;
        let cursor = position_of(id.pointer).filter(|&own| eye.ray_at(own) == Some(ray));
        let sight = cursor.and_then(|cursor| Some(Sight::new(eye.view().ok()?, cursor)));
        Some(Aim { id, ray, order: eye.order(), passes: eye.passes(), sight })
    };
    aims.0.clear();
    aims.0.extend(rays.iter().filter_map(aim));
    aims.0.sort_by_key(|aim| (Reverse(aim.order), aim.id.camera));
}
