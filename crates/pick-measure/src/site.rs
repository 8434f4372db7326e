//! A spot, found again on its face.

use glam::DVec3;
use pick_core::Spot;
use pick_geometry::bvh::{Probe, Within};
use pick_geometry::shape::Region;
use pick_geometry::surface::Surface;
use pick_geometry::{Aabb, triangle};
use pick_scene::stage::Placed;

use crate::NoAnswer;
use crate::setting::{Setting, point_of};

/// A place on a face of an instance.
pub(crate) struct Site<'a> {
    pub(crate) placed: Placed<'a>,
    /// `None` on a cap.
    pub(crate) triangle: Option<u32>,
    /// On what is drawn.
    pub(crate) point: DVec3,
    /// What the face lies on.
    pub(crate) surface: Surface,
    /// The unit normal of what is drawn there: out of a solid, and else to the side from which it was seen.
    drawn_normal: DVec3,
}

impl<'a> Site<'a> {
    pub(crate) fn of(setting: &Setting<'a>, spot: &Spot) -> Result<Self, NoAnswer> {
        let (placed, point) = (setting.instance(spot)?, point_of(spot)?);
        let face = spot
            .face_point
            .filter(|point| point.is_finite())
            .zip(spot.normal.and_then(DVec3::try_normalize));
        let (inside, seen_normal) = face.ok_or(NoAnswer::NoFace)?;
        if spot.is_cap {
            let normal =
                -placed.plane_of_cap(inside, seen_normal).ok_or(NoAnswer::NoFace)?.normal();
            let surface = Surface::Plane { point: inside, normal };
            let point = Some(point)
                .filter(|point| surface.distance(*point).abs() <= placed.noise())
                .unwrap_or(inside);
            return Ok(Self { placed, triangle: None, point, surface, drawn_normal: normal });
        }
        let triangle = triangle_at(&placed, inside, seen_normal).ok_or(NoAnswer::NoFace)?;
        let front = placed.front_normal(triangle);
        // Seen from its front, a face is taken at its word. That spares the search for closed shells.
        let is_inside_out = placed.is_two_sided()
            && match placed.solid().sign(triangle) {
                0 => front.dot(seen_normal) < 0.0,
                sign => sign < 0,
            };
        let drawn_normal = if is_inside_out { -front } else { front };
        // A snap's own point may be a centre, or lie on an axis.
        let point = if front.dot(point - inside).abs() <= placed.slack() { point } else { inside };
        let surface = setting.tracer.surface_under(&placed, triangle);
        Ok(Self { placed, triangle: Some(triangle), point, surface, drawn_normal })
    }

    /// The point of the true surface that it stands for, and the outward unit normal there.
    pub(crate) fn on_surface(&self) -> (DVec3, DVec3) {
        let normal = self.surface.normal(self.point);
        if self.surface == Surface::Freeform || normal == DVec3::ZERO {
            return (self.point, self.drawn_normal);
        }
        let point =
            if self.surface.is_round() { self.surface.nearest(self.point) } else { self.point };
        (point, normal * normal.dot(self.drawn_normal).signum())
    }

    /// What the clip planes leave of its face.
    pub(crate) fn region(&self, setting: &Setting<'a>) -> Result<Region, NoAnswer> {
        match self.triangle {
            Some(triangle) => setting
                .tracer
                .face_region(&self.placed, triangle, self.point)
                .ok_or(NoAnswer::Faceless),
            None => self.placed.cap_near(self.point, self.drawn_normal).ok_or(NoAnswer::NoFace),
        }
    }
}

/// The primitives of an instance whose boxes are within `reach` of a point.
pub(crate) fn primitives_near(placed: &Placed<'_>, point: DVec3, reach: f64) -> Vec<u32> {
    let around =
        Within(Aabb::around([point]).grown(reach)).transformed(&placed.world_from_mesh().inverse());
    let mut near = Vec::new();
    placed
        .placed_mesh()
        .tree
        .walk(&around, [0.0; 2], |run, _| near.extend(run.map(|index| index as u32)));
    near
}

/// The triangle that holds a point, and of several the one whose normal is most like that given.
fn triangle_at(placed: &Placed<'_>, point: DVec3, normal: DVec3) -> Option<u32> {
    let reach = placed.slack();
    let near = primitives_near(placed, point, reach)
        .into_iter()
        .filter(|_| !placed.triangles().is_empty());
    let misfits = near.filter_map(|triangle| {
        let own = placed.front_normal(triangle);
        let distance = triangle::distance(placed.world_triangle(triangle), own, point);
        let likeness = if placed.is_two_sided() { own.dot(normal).abs() } else { own.dot(normal) };
        (distance <= reach && own != DVec3::ZERO)
            .then_some((distance + reach * (1.0 - likeness), triangle))
    });
    Some(misfits.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
}
