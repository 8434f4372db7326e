//! Least distances, between what is drawn of meshes.

use glam::DVec3;
use pick_core::{Spot, Target};
use pick_geometry::bvh::{Around, Probe};
use pick_geometry::clip::Clip;
use pick_geometry::distance::Nearest;
use pick_geometry::{Aabb, polygon, segment, triangle};
use pick_scene::stage::Placed;

use crate::body::{Body, Neighbour};
use crate::setting::{Setting, point_of};
use crate::{Measurement, NoAnswer};

/// Of two spots, one that has an item stands for all of that.
pub(crate) fn least(setting: &Setting<'_>, spots: &[Spot]) -> Result<Measurement, NoAnswer> {
    let is_bare = |spot: &Spot| spot.target == Target::Nothing;
    let body = |spot: &Spot| Body::of(setting, spot);
    let [from, to] = match spots {
        [first, second] => match (is_bare(first), is_bare(second)) {
            (false, false) => between_bodies(&body(first)?, &body(second)?),
            (true, false) => to_body(point_of(first)?, &body(second)?),
            (false, true) => {
                let [point, on_body] = to_body(point_of(second)?, &body(first)?);
                [on_body, point]
            }
            (true, true) => [point_of(first)?, point_of(second)?],
        },
        _ => to_scene(setting, point_of(&spots[0])?, &spots[0])?,
    };
    Ok(Measurement::between(from, to))
}

fn between_bodies(first: &Body<'_>, second: &Body<'_>) -> [DVec3; 2] {
    let mut nearest = Nearest::NONE;
    for own in &first.nearest_first(&second.rough_bounds()) {
        if !nearest.may_yield_to(own.gap) {
            break;
        }
        for other in &second.nearest_first(own.bounds) {
            if !nearest.may_yield_to(other.gap) {
                break;
            }
            nearest.offer_meshes([own.placed.placed_mesh(), other.placed.placed_mesh()]);
        }
    }
    // Skins that do not meet are each wholly inside the other item, or wholly outside.
    let inside = || point_inside(first, second).or_else(|| point_inside(second, first));
    (nearest.distance > 0.0).then(inside).flatten().map_or(nearest.points, |point| [point; 2])
}

/// A point of a shell of `inner` that is inside `outer`.
fn point_inside(inner: &Body<'_>, outer: &Body<'_>) -> Option<DVec3> {
    let bounds = outer.rough_bounds();
    let near = inner.nearest_first(&bounds).into_iter().take_while(|own| own.gap == 0.0);
    let mut points = near.flat_map(|Neighbour { placed, .. }| {
        let mesh = placed.placed_mesh();
        // Lines and points have no shells.
        let seeds: Vec<u32> = if placed.triangles().is_empty() {
            (0..placed.mesh().len() as u32).collect()
        } else {
            placed.solid().seeds().into()
        };
        seeds.into_iter().map(move |seed| mesh.corners(seed as usize)[0])
    });
    points.find(|&point| bounds.holds(point) && outer.holds(point))
}

fn to_body(point: DVec3, body: &Body<'_>) -> [DVec3; 2] {
    if body.holds(point) {
        return [point; 2];
    }
    let mut nearest = Nearest::NONE;
    for own in body.nearest_first(&Aabb::around([point])) {
        offer_instance(&mut nearest, point, own.placed, &Clip::default());
    }
    nearest.points
}

/// To the nearest thing that is drawn, but for one item.
fn to_scene(setting: &Setting<'_>, point: DVec3, own: &Spot) -> Result<[DVec3; 2], NoAnswer> {
    let mut nearest = Nearest::NONE;
    setting.tracer.stage.around(point, f64::INFINITY, |placed, reach| {
        let Some(clip) = placed.clip_of_box().filter(|_| {
            !setting.is_part_of(placed, own.target, own.instance) && !placed.is_callback()
        }) else {
            return;
        };
        offer_instance(&mut nearest, point, placed, &clip);
        if placed.may_have_caps() {
            let pieces = placed.caps().into_iter().flat_map(|(_, cap)| cap.pieces);
            pieces.for_each(|piece| offer_polygon(&mut nearest, point, &piece));
        }
        *reach = nearest.distance;
    });
    if nearest.distance.is_finite() { Ok(nearest.points) } else { Err(NoAnswer::NothingThere) }
}

fn offer_instance(nearest: &mut Nearest, point: DVec3, placed: &Placed<'_>, clip: &Clip) {
    let mesh = placed.placed_mesh();
    let around = Around::point(point).transformed(&mesh.world_from_mesh.inverse());
    mesh.tree.walk(&around, [0.0, nearest.distance], |run, reach| {
        for corners @ [a, b, _] in run.map(|index| mesh.corners(index)) {
            if mesh.stride == 3 {
                clip.pieces(&corners).iter().for_each(|piece| offer_polygon(nearest, point, piece));
            } else if let Some(part) = clip.part_around([a, b], point) {
                nearest.offer([point, segment::point_at(part, segment::nearest(part, point))]);
            }
        }
        *reach = nearest.distance;
    });
}

fn offer_polygon(nearest: &mut Nearest, point: DVec3, corners: &[DVec3]) {
    for own in polygon::fan(corners) {
        nearest.offer([point, triangle::nearest(own, triangle::normal(own), point)]);
    }
}
