//! The result of a snap, and the face that goes with it.

use glam::{DVec2, DVec3};
use pick_core::{Hit, Target, Window};
use pick_scene::cull::{Planes, clip_polygon};

use crate::SnapMode;
use crate::modes::Choice;
use crate::search::Search;

/// Where a snap landed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnapHit {
    /// The item or object.
    pub target: Target,
    /// The mode that found it.
    pub kind: SnapMode,
    /// In the world.
    pub point: DVec3,
    /// The cursor that points at it.
    pub screen_px: DVec2,
    /// The ends of the straight edge or tube axis on which it lies, as the clip planes leave that.
    /// The lesser end, by x, then y, then z, is first.
    pub edge: Option<[DVec3; 2]>,
    /// Of an adjacent face, towards the eye: that under the cursor, or else the one that faces the
    /// eye most. Lines and points have none.
    pub normal: Option<DVec3>,
    /// A point inside that face.
    pub face_point: Option<DVec3>,
    /// On request, the rings of that flat face: the outer one, then its holes.
    pub face_outline: Vec<Vec<DVec3>>,
    /// Which placement of a mesh, as for a [`Hit`].
    pub instance: u32,
    /// The feature id or batch id of that face, or of the line or point, if its mesh has them.
    pub feature_id: Option<u32>,
}

impl SnapHit {
    /// A snap with no edge and no face.
    #[doc(hidden)]
    pub const fn new(target: Target, kind: SnapMode, point: DVec3, screen_px: DVec2) -> Self {
        Self {
            target,
            kind,
            point,
            screen_px,
            edge: None,
            normal: None,
            face_point: None,
            face_outline: Vec::new(),
            instance: 0,
            feature_id: None,
        }
    }

    pub(crate) fn on_face(hit: &Hit, screen_px: DVec2) -> Self {
        let snap = Self::new(hit.target, SnapMode::Face, hit.point, screen_px);
        let &Hit { normal, point, instance, feature_id, .. } = hit;
        Self { normal, face_point: Some(point), instance, feature_id, ..snap }
    }
}

impl Search<'_, '_> {
    pub(crate) fn answer(&self, kind: SnapMode, choice: &Choice<'_, '_>) -> SnapHit {
        let window = &self.sight.screen.window;
        let screen_px = window.center_px() + window.offset_px(window.in_window(choice.point));
        let mut snap = SnapHit::new(choice.placed.target(), kind, choice.point, screen_px);
        snap.edge =
            choice.edge.map(|[a, b]| if a.to_array() <= b.to_array() { [a, b] } else { [b, a] });
        let placed = choice.placed.in_full();
        let feature_of = |primitive: u32| placed.mesh().feature_id(placed.source_index(primitive));
        snap.instance = placed.key().1;
        if placed.triangles().is_empty() {
            let (around, depths, _) = self.around_touch(choice);
            snap.feature_id =
                placed.nearest_stroke(choice.touch, &around, depths).and_then(feature_of);
        } else if let Some((triangle, normal, inside)) = self.adjacent_face(choice) {
            snap.feature_id = feature_of(triangle);
            (snap.normal, snap.face_point) = (Some(normal), Some(inside));
            if self.request.face_outline {
                snap.face_outline = choice.placed.face_rings(triangle);
            }
        }
        snap
    }

    /// A window and depths that hold what the choice touches, and how far that may lie from it.
    fn around_touch(&self, choice: &Choice<'_, '_>) -> (Window<'_>, [f64; 2], f64) {
        let screen = &self.sight.screen;
        let touch = screen.window.in_window(choice.touch);
        let reach = 4.0 * screen.tolerance(touch.z);
        let center_px = screen.window.center_px() + screen.window.offset_px(touch);
        let size_px = DVec2::splat(2.0 * reach / screen.view().world_per_px(touch.z));
        (Window::new(screen.view(), center_px, size_px), [touch.z - reach, touch.z + reach], reach)
    }

    /// The best triangle that the choice touches, its normal towards the eye, and a point inside it.
    fn adjacent_face(&self, choice: &Choice<'_, '_>) -> Option<(u32, DVec3, DVec3)> {
        let (screen, placed) = (&self.sight.screen, choice.placed.in_full());
        let (around, depths, reach) = self.around_touch(choice);
        let towards_eye = -around.ray(DVec2::ZERO).direction();
        let under_cursor =
            placed.cast(&screen.window.ray(DVec2::ZERO)).and_then(|surface| surface.triangle());
        let under_cursor = under_cursor.map(|triangle| placed.front_normal(triangle));
        let planes: Planes = placed.section_planes().copied().collect();

        let mut best: Option<(f64, (u32, DVec3, DVec3))> = None;
        placed.runs(&around, depths, |run| {
            for triangle in run.map(|triangle| triangle as u32) {
                let (corners, normal) =
                    (placed.world_triangle(triangle), placed.front_normal(triangle));
                let is_inside = |i: usize| {
                    let (a, b) = (corners[i], corners[(i + 1) % 3]);
                    normal.cross(b - a).normalize_or_zero().dot(choice.touch - a) >= -reach
                };
                let touches = normal != DVec3::ZERO
                    && normal.dot(choice.touch - corners[0]).abs() <= reach
                    && (0..3).all(is_inside);
                let kept =
                    if touches { clip_polygon(&corners, &planes) } else { Default::default() };
                let facing = normal.dot(towards_eye);
                let is_under_cursor =
                    under_cursor.is_some_and(|under| under.dot(normal) > 0.999_99);
                let score = if is_under_cursor {
                    2.0
                } else if placed.is_two_sided() {
                    facing.abs()
                } else {
                    facing
                };
                if kept.len() >= 3 && best.is_none_or(|(most, _)| score > most) {
                    let inside = kept[0]
                        + kept.iter().map(|corner| *corner - kept[0]).sum::<DVec3>()
                            / kept.len() as f64;
                    best = Some((
                        score,
                        (
                            triangle,
                            if facing < 0.0 { DVec3::ZERO - normal } else { normal + 0.0 },
                            inside,
                        ),
                    ));
                }
            }
        });
        best.map(|(_, face)| face)
    }
}
