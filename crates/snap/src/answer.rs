//! From the winning candidate to its [`SnapHit`], with the face that goes with it.

use std::f64::consts::FRAC_PI_4;

use glam::{DVec2, DVec3};
use pick_core::{Plane, Ray, Window};
use pick_geometry::clip::Clip;
use pick_geometry::tolerance::FLAT_COSINE;
use pick_geometry::{polygon, triangle};
use pick_scene::stage::{Fragment, Placed, Tracer, nearest_stroke};

use crate::candidate::{Candidate, Face};
use crate::screen::Screen;
use crate::{Snap, SnapHit, SnapMode};

/// In occlusion tolerances. Welding and straightening move a feature less far from its triangles.
const TOUCH_TOLERANCES: f64 = 4.0;

/// What a mode has found.
pub(crate) struct Answer {
    pub(crate) hit: SnapHit,
    /// From the cursor to what it was found by. That is its point, or the rim around a centre.
    pub(crate) distance_px: f64,
}

pub(crate) fn describe<'a>(
    tracer: &Tracer<'a>,
    screen: &Screen<'_>,
    request: &Snap,
    kind: SnapMode,
    winner: &Candidate<'_>,
) -> Answer {
    let placed = tracer.stage.instance(winner.placed.key()).expect("it was found there").in_full();
    let screen_px = screen.window.screen_px(screen.window.in_window(winner.point));
    let mut snap = SnapHit::new(placed.target(), kind, winner.point, screen_px);
    snap.edge =
        winner.edge.map(|[a, b]| if a.to_array() <= b.to_array() { [a, b] } else { [b, a] });
    snap.instance = placed.key().instance;
    snap.arc = winner.arc.map(|arc| placed.clip().arc_around(&arc, winner.touch));

    let touch = Touch::new(screen, &placed, winner.touch);
    let mut primitive = None;
    if placed.triangles().is_empty() {
        primitive = nearest_stroke(&placed, &touch.window, touch.depths, touch.point);
    } else if let Some((face, inside)) = winner
        .face
        .map_or_else(|| touch.adjacent_face(screen), |face| Some((face, touch.inside(face)?)))
    {
        let sight = screen.window.ray(screen_px - screen.window.center_px());
        (snap.normal, snap.face_point) = (Some(sight.opposing(face.normal(&placed))), Some(inside));
        primitive = add_face(&mut snap, tracer, request, &placed, face);
    }
    let of_tube = || placed.tube().filter(|_| kind == SnapMode::Center).map(|(_, radius)| radius);
    snap.radius = snap.arc.map(|arc| arc.radius).or_else(of_tube).or(snap.radius);
    snap.feature_id = placed.feature_id(primitive);
    Answer { hit: snap, distance_px: winner.distance_px }
}

/// Gives a snap that has its `face_point` the rest of what its face tells, and returns a triangle of that.
pub(crate) fn add_face<'a>(
    snap: &mut SnapHit,
    tracer: &Tracer<'a>,
    request: &Snap,
    placed: &Placed<'a>,
    face: Face,
) -> Option<u32> {
    match face {
        Face::Triangle(triangle) => {
            snap.radius = tracer.round_surface_under(placed, triangle).and_then(|own| own.radius());
            if request.face_outline {
                snap.face_outline = placed.face_rings(triangle);
            }
            Some(triangle)
        }
        Face::Cap(normal) => {
            let inside = snap.face_point?;
            snap.is_cap = true;
            if request.face_outline {
                snap.face_outline = placed.cap_near(inside, normal).unwrap_or_default().rings;
            }
            placed.solid_behind(inside, &[placed.plane_of_cap(inside, normal)?])
        }
    }
}

impl Face {
    /// What a ray has met. `None` for a ray callback.
    pub(crate) fn of(surface: &Fragment<'_>) -> Option<Self> {
        let cap = || surface.is_cap().then(|| Self::Cap(surface.front_normal()));
        surface.triangle().map(Self::Triangle).or_else(cap)
    }

    /// Of its front.
    pub(crate) fn normal(self, placed: &Placed<'_>) -> DVec3 {
        match self {
            Self::Triangle(triangle) => placed.front_normal(triangle),
            Self::Cap(normal) => normal,
        }
    }
}

/// The small box around a point of an instance in which the primitives that it touches are sought.
struct Touch<'t> {
    placed: &'t Placed<'t>,
    clip: Clip,
    point: DVec3,
    reach: f64,
    window: Window<'t>,
    depths: [f64; 2],
}

impl<'t> Touch<'t> {
    fn new(screen: &Screen<'t>, placed: &'t Placed<'t>, point: DVec3) -> Self {
        let in_window = screen.window.in_window(point);
        let reach = TOUCH_TOLERANCES * screen.tolerance(in_window.depth);
        let center_px = screen.window.screen_px(in_window);
        let size_px = DVec2::splat(2.0 * reach / screen.view().world_per_px(in_window.depth));
        let window = Window::new(screen.view(), center_px, size_px);
        let (clip, depths) = (
            placed.clip_of_box().unwrap_or_default(),
            [in_window.depth - reach, in_window.depth + reach],
        );
        Self { placed, clip, point, reach, window, depths }
    }

    /// A point of what the clip planes leave of a face. On a cap the touch must be one.
    fn inside(&self, face: Face) -> Option<DVec3> {
        let Face::Triangle(triangle) = face else { return Some(self.point) };
        let pieces = self.clip.pieces(&self.placed.world_triangle(triangle));
        let away = |piece: &[DVec3]| polygon::distance(piece, self.point);
        Some(polygon::inner_point(pieces.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?))
    }

    /// Of the faces that it touches, that under the cursor, or else that which faces the eye most. It
    /// comes with a point inside it.
    fn adjacent_face(&self, screen: &Screen<'_>) -> Option<(Face, DVec3)> {
        let (placed, sight): (_, Ray) = (self.placed, self.window.ray(DVec2::ZERO));
        let under_cursor =
            Fragment::cast(placed, &screen.window.ray(DVec2::ZERO)).map(|own| own.front_normal());
        let (mut best, mut best_score) = (None, f64::NEG_INFINITY);
        let mut offer = |face: Face, inside: &dyn Fn(DVec3) -> Option<DVec3>| {
            let normal = face.normal(placed);
            let score = match -normal.dot(sight.direction()) {
                _ if under_cursor.is_some_and(|under| under.dot(normal) > FLAT_COSINE) => {
                    f64::INFINITY
                }
                facing if placed.is_two_sided() => facing.abs(),
                facing => facing,
            };
            if score > best_score
                && let Some(inside) = inside(normal)
            {
                (best, best_score) = (Some((face, inside)), score);
            }
        };
        for plane in self.clip.all_planes().filter(|_| placed.may_have_caps()) {
            offer(Face::Cap(-plane.normal()), &|_| self.inside_cap(plane));
        }
        placed.runs(&self.window, self.depths, |run| {
            for own in run.map(|triangle| triangle as u32) {
                offer(Face::Triangle(own), &|normal| {
                    triangle::touches(placed.world_triangle(own), normal, self.point, self.reach)
                        .then(|| self.inside(Face::Triangle(own)))?
                });
            }
        });
        best
    }

    /// A point of the cap in a plane, if there is one just beside the touch.
    fn inside_cap(&self, plane: &Plane) -> Option<DVec3> {
        /// Keeps the eight ways that are tried off the sides of a building.
        const FIRST_RADIANS: f64 = 0.3;
        let height =
            Some(plane.distance(self.point)).filter(|height| height.abs() <= self.reach)?;
        let ((x, y), wall) = (plane.normal().any_orthonormal_pair(), self.clip.wall(*plane));
        let ways =
            (0..8).map(|turn| DVec2::from_angle(FIRST_RADIANS + f64::from(turn) * FRAC_PI_4));
        let mut around = ways
            .map(|way| self.point - plane.normal() * height + (x * way.x + y * way.y) * self.reach);
        around.find(|&point| {
            wall.bounds.keeps(point) && self.placed.solid_behind(point, &[*plane]).is_some()
        })
    }
}
