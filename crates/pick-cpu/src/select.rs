//! Selection through occluders, decided on what the clip planes leave of each primitive.

use std::ops::{ControlFlow, Range};

use glam::{DAffine3, DVec2, DVec3, Vec3};
use pick_core::{Plane, Target, View, Window};
use pick_scene::MeshKind;
use pick_scene::cull::{Placed, Planes, Stage, clip_polygon};
use rustc_hash::FxHashSet;

use crate::lasso::{Lasso, bounds, cuts};

/// The items and objects with any drawn part inside the lasso and on screen, sorted.
pub fn crossing(stage: &Stage<'_>, view: &View, lasso: &Lasso) -> Vec<Target> {
    select(stage, view, lasso, |_, _| true)
}

/// Those of [`crossing`] that have no part outside the lasso.
pub fn window(stage: &Stage<'_>, view: &View, lasso: &Lasso) -> Vec<Target> {
    select(stage, view, lasso, |selector, placed| {
        stage.siblings(placed).all(|sibling| selector.is_within(&sibling))
    })
}

fn select<'a>(
    stage: &Stage<'a>,
    view: &View,
    lasso: &Lasso,
    confirm: impl Fn(&Selector<'_>, &Placed<'a>) -> bool,
) -> Vec<Target> {
    let viewport = view.viewport();
    let [min, max] = lasso.bounds();
    let min = min.max(viewport.offset_px());
    let max = max.min(viewport.offset_px() + viewport.size_px());
    if !min.cmplt(max).all() {
        return Vec::new();
    }
    let window = Window::new(view, min.midpoint(max), max - min);
    let selector =
        Selector { window, sides: window.side_planes().collect(), shown: [min, max], lasso };

    let mut judged = FxHashSet::default();
    let mut selected = Vec::new();
    stage.within(&window.grown(stage.stroke_reach_px().unwrap_or(0.0)), f64::INFINITY, |placed| {
        let target = placed.target();
        if !judged.contains(&target) && selector.is_crossed(placed) {
            judged.insert(target);
            selected.extend(confirm(&selector, placed).then_some(target));
        }
    });
    selected.sort_unstable();
    selected
}

struct Selector<'a> {
    /// The part of the screen that the lasso's rectangle covers.
    window: Window<'a>,
    sides: Planes,
    shown: [DVec2; 2],
    lasso: &'a Lasso,
}

/// An instance on screen.
struct Outline {
    window_from_mesh: DAffine3,
    mesh_from_window: DAffine3,
    /// In the mesh's frame.
    planes: Planes,
    /// Around its box, unless that reaches behind the eye.
    rectangle: Option<[DVec2; 2]>,
    /// The sides of the lasso that can cut it.
    sides: Vec<[DVec2; 2]>,
}

impl Selector<'_> {
    fn to_screen(&self, window_from_mesh: &DAffine3, point: DVec3) -> DVec2 {
        self.window.center_px() + self.window.offset_px(window_from_mesh.transform_point3(point))
    }

    /// `None` if the clip planes leave nothing.
    fn outline(&self, placed: &Placed<'_>) -> Option<Outline> {
        let planes = placed.cutting_planes()?;
        let window_from_mesh = self.window.window_from(placed.world_from_mesh());
        let corners = placed.bounds().corners();
        let in_front =
            corners.iter().all(|c| self.window.w(window_from_mesh.transform_point3(*c)) > 0.0);
        let rectangle = (in_front && !placed.triangles().is_empty())
            .then(|| bounds(&corners.map(|corner| self.to_screen(&window_from_mesh, corner))));
        let sides = self.lasso.sides_through(rectangle.unwrap_or(self.lasso.bounds())).collect();
        let mesh_from_window = window_from_mesh.inverse();
        Some(Outline { window_from_mesh, mesh_from_window, planes, rectangle, sides })
    }

    fn is_cut(outline: &Outline, shape: &[DVec2]) -> bool {
        outline.sides.iter().any(|side| cuts(*side, shape))
    }

    fn holds_middle(&self, shape: &[DVec2]) -> bool {
        self.lasso.contains(shape.iter().sum::<DVec2>() / shape.len() as f64)
    }

    fn is_crossed(&self, placed: &Placed<'_>) -> bool {
        let Some(mut outline) = self.outline(placed) else { return false };
        if outline.rectangle.is_some_and(|r| outline.sides.is_empty() && !self.holds_middle(&r)) {
            return false;
        }
        let [min, max] = self.shown;
        let all_shown =
            (outline.rectangle).is_some_and(|r| r[0].cmpge(min).all() && r[1].cmple(max).all());
        if !all_shown {
            let in_mesh = |plane: &Plane| plane.in_frame(placed.world_from_mesh());
            outline.planes.extend(self.sides.iter().map(in_mesh));
        }
        let touches = |shape: &[DVec2]| Self::is_cut(&outline, shape) || self.holds_middle(shape);

        let mut crossed = false;
        let mut test = |run: Range<usize>| {
            crossed = crossed || self.any_shape(placed, &outline, run, Faces::Drawn, touches);
        };
        if all_shown {
            test(0..placed.triangles().len());
        } else if !placed.triangles().is_empty() {
            placed.runs(&self.window, self.window.depth_range(), test);
        }
        placed.strokes(&self.window, |stroke| {
            let corners =
                stroke.corners_px(&self.window).map(|c| (c + self.window.center_px()).extend(0.0));
            let limits = [(0, 1.0, min.x), (0, -1.0, max.x), (1, 1.0, min.y), (1, -1.0, max.y)];
            let shown =
                limits.iter().fold(corners.as_slice().into(), |shape, &(axis, sign, limit)| {
                    let shape: pick_scene::cull::Polygon = shape;
                    pick_scene::cull::clip_polygon_by(&shape, |point| sign * (point[axis] - limit))
                });
            let shape: Vec<DVec2> = shown.iter().map(|point| point.truncate()).collect();
            crossed |= shape.len() >= 3 && touches(&shape);
        });
        crossed
    }

    fn is_within(&self, placed: &Placed<'_>) -> bool {
        let Some(outline) = self.outline(placed) else { return true };
        if outline.rectangle.is_some_and(|r| outline.sides.is_empty() && self.holds_middle(&r)) {
            return true;
        }
        let leaves = |shape: &[DVec2]| Self::is_cut(&outline, shape) || !self.holds_middle(shape);
        if placed.mesh().kind() == MeshKind::Triangles && !placed.is_wire() {
            return !self.any_shape(
                placed,
                &outline,
                0..placed.triangles().len(),
                Faces::All,
                leaves,
            );
        }
        placed.all_strokes(&self.window).all(|stroke| {
            !leaves(&stroke.corners_px(&self.window).map(|corner| corner + self.window.center_px()))
        })
    }

    /// Whether `test` holds for what is left on screen of any triangle in a run.
    fn any_shape(
        &self,
        placed: &Placed<'_>,
        outline: &Outline,
        run: Range<usize>,
        faces: Faces,
        test: impl Fn(&[DVec2]) -> bool,
    ) -> bool {
        let mut shape = Vec::new();
        let found = placed.triangles()[run].iter().try_for_each(|triangle| {
            let corners = triangle.map(Vec3::as_dvec3);
            let kept = clip_polygon(&corners, &outline.planes);
            if kept.len() < 3 || (faces == Faces::Drawn && !self.is_drawn(placed, outline, corners))
            {
                return ControlFlow::Continue(());
            }
            shape.clear();
            shape
                .extend(kept.iter().map(|point| self.to_screen(&outline.window_from_mesh, *point)));
            if test(&shape) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found.is_break()
    }

    fn is_drawn(&self, placed: &Placed<'_>, outline: &Outline, [a, b, c]: [DVec3; 3]) -> bool {
        /// A face this near to edge on counts, so that the cut walls of a plan can be selected.
        const EDGE_ON_COSINE: f64 = 1e-6;
        let DAffine3 { matrix3, translation: eye } = outline.mesh_from_window;
        let sight = if self.window.view().is_perspective() { a - eye } else { matrix3.z_axis };
        (b - a).cross(c - a).try_normalize().is_some_and(|normal| {
            placed.is_two_sided() || normal.dot(sight) <= EDGE_ON_COSINE * sight.length()
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Faces {
    /// Back faces only where the material or the request wants them.
    Drawn,
    All,
}
