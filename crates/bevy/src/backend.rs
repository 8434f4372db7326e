//! The picking backend: what is under each pointer, for Bevy to hover.

use bevy_ecs::prelude::*;
use bevy_picking::Pickable;
use bevy_picking::backend::{HitData, PointerHits};
use bevy_shape::Ray3d;
use snappick::{Drill, Filter, Hit, Pick, Picker, Ray, Scene, cast_all};

use crate::aim::{Aim, Aims, Sight};
use crate::entity_of;
use crate::layers::Layers;
use crate::mirror::Mirror;
use crate::reach::Reach;
use crate::shapes::Shapes;

pub(crate) fn write_hits(
    (aims, shapes, layers): (Res<Aims>, Res<Shapes>, Res<Layers>),
    pickables: Query<&Pickable>,
    mut mirror: ResMut<Mirror>,
    mut messages: MessageWriter<PointerHits>,
) {
    let lets_through = |hit: &Hit| {
        let pickable = entity_of(hit.target).and_then(|entity| pickables.get(entity).ok());
        pickable.is_some_and(|pickable| !pickable.should_block_lower)
    };
    for aim in &aims.0 {
        let filter = layers.filter(&aim.passes);
        let mut hits = if let Some(sight) = &aim.sight {
            let reach = Reach::around(&sight.view, sight.cursor, shapes.stroke_reach_px());
            under_cursor(mirror.scene(&reach), sight, filter, lets_through).unwrap_or_default()
        } else {
            along_ray(&mut mirror, aim.ray, &filter)
        };
        hits.truncate(hits.iter().take_while(|hit| lets_through(hit)).count() + 1);
        if !hits.is_empty() {
            messages.write(PointerHits::new(
                aim.id.pointer,
                for_bevy(&hits, aim),
                aim.order as f32,
            ));
        }
    }
}

/// Nearest first. What lies behind the nearest is sought only if that lets the pointer through.
fn under_cursor(
    scene: &Scene,
    &Sight { ref view, cursor }: &Sight,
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

/// A depth counts from the near plane, where Bevy's ray starts, so that it sorts with other backends' hits.
///
/// Bevy sorts by it alone. So none is greater than the next, or a line would fall behind the face that it lies on.
fn for_bevy(hits: &[Hit], aim: &Aim) -> Vec<(Entity, HitData)> {
    let (origin, direction) = (aim.ray.origin.as_dvec3(), aim.ray.direction.as_dvec3());
    let mut depth = f32::INFINITY;
    let pick = |&hit: &Hit| {
        depth = depth.min((hit.point - origin).dot(direction) as f32);
        let (position, normal) = (hit.point.as_vec3(), hit.normal.map(|normal| normal.as_vec3()));
        let data = HitData::new_with_extra(aim.id.camera, depth, Some(position), normal, hit);
        Some((entity_of(hit.target)?, data))
    };
    let mut picks: Vec<_> = hits.iter().rev().filter_map(pick).collect();
    picks.reverse();
    picks
}
