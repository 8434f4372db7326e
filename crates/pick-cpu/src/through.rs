//! Selection through occluders, decided on what the clip planes leave of each primitive.
//!
//! On screen each primitive is a convex *shape*. A shape that no side of the lasso cuts is wholly
//! inside or wholly outside, and its middle says which.

use std::ops::Range;

use glam::{DAffine3, DVec2, DVec3, Vec3};
use pick_core::{InputError, Target, View, Window, WindowPoint};
use pick_geometry::clip::{Clip, Planes};
use pick_geometry::lasso::Lasso;
use pick_geometry::polygon::{self, Polygon};
use pick_geometry::tolerance::EDGE_ON_COSINE;
use pick_scene::stage::{Placed, Stage, Strokes};
use pick_scene::{Filter, Scene};
use rustc_hash::FxHashSet;

/// The items and objects with any drawn part inside a polygon and on screen, hidden by others or
/// not, sorted. Where the polygon crosses itself, what it encloses an odd number of times is inside.
///
/// # Errors
/// If a corner is not finite.
pub fn select_crossing(
    scene: &Scene,
    view: &View,
    polygon: &[impl Into<DVec2> + Copy],
    filter: &Filter,
) -> Result<Vec<Target>, InputError> {
    select(scene, view, polygon, filter, Rule::Crossing)
}

/// Those of [`select_crossing`] that have no part outside the polygon.
///
/// # Errors
/// If a corner is not finite.
pub fn select_window(
    scene: &Scene,
    view: &View,
    polygon: &[impl Into<DVec2> + Copy],
    filter: &Filter,
) -> Result<Vec<Target>, InputError> {
    select(scene, view, polygon, filter, Rule::Window)
}

fn select(
    scene: &Scene,
    view: &View,
    polygon: &[impl Into<DVec2> + Copy],
    filter: &Filter,
    rule: Rule,
) -> Result<Vec<Target>, InputError> {
    let stage = Stage::new(scene, Some(view), filter);
    let selector = Lasso::new(polygon)?.and_then(|lasso| Selector::new(view, lasso));
    Ok(selector.map_or_else(Vec::new, |selector| selector.select(&stage, rule)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    Crossing,
    Window,
}

struct Selector<'a> {
    lasso: Lasso,
    /// The part of the lasso's rectangle that is on screen: as cursors, a window and planes.
    shown_px: [DVec2; 2],
    window: Window<'a>,
    window_sides: Planes,
    /// Between which the clip planes leave anything in that window.
    depths: [f64; 2],
}

impl<'a> Selector<'a> {
    /// `None` if the lasso is off the screen.
    fn new(view: &'a View, lasso: Lasso) -> Option<Self> {
        let (viewport, [min, max]) = (view.viewport(), lasso.bounds());
        let min = min.max(viewport.offset_px());
        let max = max.min(viewport.offset_px() + viewport.size_px());
        let window =
            min.cmplt(max).all().then(|| Window::new(view, min.midpoint(max), max - min))?;
        Some(Self {
            lasso,
            shown_px: [min, max],
            window,
            window_sides: window.side_planes().collect(),
            depths: window.depth_range(),
        })
    }

    fn select(&self, stage: &Stage<'_>, rule: Rule) -> Vec<Target> {
        let (mut crossed, mut selected) = (FxHashSet::default(), Vec::new());
        let reach = self.window.grown(stage.stroke_reach_px().unwrap_or(0.0));
        stage.within(&reach, f64::INFINITY, |placed| {
            if crossed.contains(&placed.target()) || !self.is_crossed(placed) {
                return;
            }
            crossed.insert(placed.target());
            if rule == Rule::Crossing || stage.siblings(placed).all(|part| self.is_within(&part)) {
                selected.push(placed.target());
            }
        });
        selected.sort_unstable();
        selected
    }

    fn is_crossed(&self, placed: &Placed<'_>) -> bool {
        let Some(mut instance) = OnScreen::new(self, placed) else { return false };
        if instance.box_is_inside() == Some(false) {
            return false;
        }
        if let Some(strokes) = Strokes::of(placed, &self.window) {
            let mut is_crossed = false;
            strokes.in_window(|stroke| {
                let corners = stroke.corners_px(&self.window);
                let shown = polygon::clip_to_rectangle(&corners, self.shown_px);
                is_crossed |= shown.len() >= 3 && instance.touches(&shown);
            });
            return is_crossed;
        }
        let [min, max] = self.shown_px;
        if instance.box_px.is_some_and(|[low, high]| low.cmpge(min).all() && high.cmple(max).all())
        {
            return instance.any_drawn_touches(0..placed.triangles().len())
                || instance.any_cap_touches();
        }
        // What lies off the screen must not count, although the lasso may go there.
        let sides = self.window_sides.iter().map(|side| side.in_frame(placed.world_from_mesh()));
        instance.clip.planes.extend(sides);
        let mut is_crossed = false;
        if !placed.triangles().is_empty() {
            placed.runs(&self.window, self.depths, |run| {
                is_crossed = is_crossed || instance.any_drawn_touches(run);
            });
        }
        is_crossed || instance.any_cap_touches()
    }

    fn is_within(&self, placed: &Placed<'_>) -> bool {
        let Some(instance) = OnScreen::new(self, placed) else { return true };
        if instance.box_is_inside() == Some(true) {
            return true;
        }
        match Strokes::of(placed, &self.window) {
            Some(strokes) => strokes.all().all(|s| instance.is_inside(&s.corners_px(&self.window))),
            None => (placed.triangles().iter())
                .map(|triangle| triangle.map(Vec3::as_dvec3))
                .chain(instance.cap_triangles())
                .flat_map(|triangle| instance.shapes(triangle))
                .all(|shape| instance.is_inside(&shape)),
        }
    }
}

/// An instance as it lies against the lasso.
struct OnScreen<'s> {
    selector: &'s Selector<'s>,
    placed: &'s Placed<'s>,
    window_from_mesh: DAffine3,
    mesh_from_window: DAffine3,
    /// Those that cut it, in the mesh's frame.
    clip: Clip,
    /// The rectangle around its box, unless that reaches behind the eye or it has strokes.
    box_px: Option<[DVec2; 2]>,
}

impl<'s> OnScreen<'s> {
    /// `None` if the clip planes leave nothing.
    fn new(selector: &'s Selector<'s>, placed: &'s Placed<'s>) -> Option<Self> {
        let (window, clip) = (&selector.window, placed.clip_in_mesh()?);
        let window_from_mesh = window.window_from(placed.world_from_mesh());
        let corners = placed.bounds().corners().map(|c| WindowPoint::of(&window_from_mesh, c));
        let is_ahead = corners.iter().all(|corner| window.is_ahead(*corner));
        let box_px = (is_ahead && !placed.triangles().is_empty())
            .then(|| polygon::bounds(&corners.map(|c| window.screen_px(c))));
        let mesh_from_window = window_from_mesh.inverse();
        Some(Self { selector, placed, window_from_mesh, mesh_from_window, clip, box_px })
    }

    /// Whether its box is wholly inside the lasso, or wholly outside. `None` if neither is sure.
    fn box_is_inside(&self) -> Option<bool> {
        let corners =
            self.box_px.filter(|corners| !self.selector.lasso.passes_through(*corners))?;
        Some(self.holds_middle(&corners))
    }

    fn is_cut(&self, shape: &[DVec2]) -> bool {
        self.selector.lasso.cuts(shape)
    }

    fn holds_middle(&self, shape: &[DVec2]) -> bool {
        self.selector.lasso.contains(polygon::middle(shape))
    }

    fn touches(&self, shape: &[DVec2]) -> bool {
        self.is_cut(shape) || self.holds_middle(shape)
    }

    fn is_inside(&self, shape: &[DVec2]) -> bool {
        !self.is_cut(shape) && self.holds_middle(shape)
    }

    fn any_drawn_touches(&self, run: Range<usize>) -> bool {
        self.placed.triangles()[run]
            .iter()
            .any(|own| self.touches_if_drawn(own.map(Vec3::as_dvec3)))
    }

    fn any_cap_touches(&self) -> bool {
        self.cap_triangles().into_iter().any(|triangle| self.touches_if_drawn(triangle))
    }

    fn touches_if_drawn(&self, triangle: [DVec3; 3]) -> bool {
        self.is_drawn(triangle) && self.shapes(triangle).any(|shape| self.touches(&shape))
    }

    /// In the mesh's frame.
    fn cap_triangles(&self) -> Vec<[DVec3; 3]> {
        let caps = if self.placed.may_have_caps() { self.placed.caps() } else { Vec::new() };
        let mesh_from_world = || self.placed.world_from_mesh().inverse();
        let pieces =
            caps.into_iter().flat_map(|(_, cap)| cap.transformed(&mesh_from_world()).pieces);
        pieces.flat_map(|piece| polygon::fan(&piece).collect::<Vec<[DVec3; 3]>>()).collect()
    }

    /// The cursors at the corners of each piece that the planes leave of a triangle.
    fn shapes(&self, triangle: [DVec3; 3]) -> impl Iterator<Item = Polygon<DVec2>> {
        let on_screen = |corner: DVec3| {
            self.selector.window.screen_px(WindowPoint::of(&self.window_from_mesh, corner))
        };
        self.clip
            .pieces(&triangle)
            .into_iter()
            .map(move |piece| piece.into_iter().map(on_screen).collect())
    }

    /// A face that is seen edge on counts, so that the cut walls of a plan can be selected.
    fn is_drawn(&self, [a, b, c]: [DVec3; 3]) -> bool {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return false };
        let line_of_sight: DVec3 = if self.selector.window.view().is_perspective() {
            a - self.mesh_from_window.translation
        } else {
            self.mesh_from_window.matrix3.z_axis
        };
        self.placed.is_two_sided()
            || normal.dot(line_of_sight) <= EDGE_ON_COSINE * line_of_sight.length()
    }
}
