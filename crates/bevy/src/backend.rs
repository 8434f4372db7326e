//! The picking backend: what is under each pointer, for Bevy to hover.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_picking::Pickable;
use bevy_picking::backend::{HitData, PointerHits};
use bevy_shape::Ray3d;
use snappick::{Drill, Filter, Hit, Pick, Picker, Ray, Scene, View, cast_all};

use crate::camera::{Aim, Cameras};
use crate::entity_of;
use crate::layers::Layers;
use crate::mirror::Mirror;
use crate::reach::Reach;
use crate::shapes::Shapes;

pub(crate) fn write_hits(
    cameras: Cameras,
    pickables: Query<&Pickable>,
    (mut mirror, shapes, mut layers): (ResMut<Mirror>, Res<Shapes>, ResMut<Layers>),
    mut messages: MessageWriter<PointerHits>,
) {
    let lets_through = |hit: &Hit| {
        let pickable = entity_of(hit.target).and_then(|entity| pickables.get(entity).ok());
        pickable.is_some_and(|pickable| !pickable.should_block_lower)
    };
    for aim in cameras.aims() {
        let filter = layers.filter(aim.eye.layers());
        let mut hits = if let (Some(cursor), Ok(view)) = (aim.cursor, aim.eye.view()) {
            let area_px =
                Rect::from_center_half_size(cursor, Vec2::splat(shapes.stroke_reach_px()));
            let scene = mirror.scene(&Reach::on_screen(&view, area_px));
            under_cursor(scene, &view, cursor, filter, lets_through).unwrap_or_default()
        } else {
            along_ray(&mut mirror, aim.ray, &filter)
        };
        hits.truncate(hits.iter().take_while(|hit| lets_through(hit)).count() + 1);
        let picks: Vec<_> = hits.into_iter().filter_map(|hit| for_bevy(hit, &aim)).collect();
        if !picks.is_empty() {
            messages.write(PointerHits::new(aim.id.pointer, picks, aim.eye.order() as f32));
        }
    }
}

/// Nearest first. What lies behind the nearest is sought only if that lets the pointer through.
fn under_cursor(
    scene: &Scene,
    view: &View,
    cursor: Vec2,
    filter: Filter,
    lets_through: impl Fn(&Hit) -> bool,
) -> Result<Vec<Hit>, snappick::Error> {
    let picker = Picker::cpu();
    match picker.query_now(scene, view, &Pick::at(cursor).with_filter(filter.clone()))? {
        Some(nearest) if lets_through(&nearest) => {
            picker.query_now(scene, view, &Drill::at(cursor).with_filter(filter))
        }
        nearest => Ok(nearest.into_iter().collect()),
    }
}

/// Surfaces only, since lines and points have their width on screen.
fn along_ray(mirror: &mut Mirror, ray: Ray3d, filter: &Filter) -> Vec<Hit> {
    let Ok(ray) = Ray::new(ray.origin, *ray.direction) else { return Vec::new() };
    cast_all(mirror.scene(&Reach::along(&ray)), &ray, filter)
}

/// Its depth counts from the near plane, where Bevy's ray starts, so that it sorts with other backends' hits.
fn for_bevy(hit: Hit, aim: &Aim<'_>) -> Option<(Entity, HitData)> {
    let depth = (hit.point - aim.ray.origin.as_dvec3()).dot(aim.ray.direction.as_dvec3());
    let (position, normal) = (hit.point.as_vec3(), hit.normal.map(|normal| normal.as_vec3()));
    let data = HitData::new_with_extra(aim.id.camera, depth as f32, Some(position), normal, hit);
    Some((entity_of(hit.target)?, data))
}
