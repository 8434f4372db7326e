//! How the parts of one instance lie against a lasso.
//!
//! On screen each primitive is a convex *shape*. A shape that no side of the lasso cuts is wholly
//! inside or wholly outside, and its middle says which.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};
use pick_core::{View, Window, WindowPoint};
use pick_geometry::clip::{Clip, Planes};
use pick_geometry::lasso::Lasso;
use pick_geometry::polygon::{self, Polygon};
use pick_geometry::tolerance::EDGE_ON_COSINE;
use pick_scene::stage::{Placed, Strokes};

/// The primitives of an instance that are still asked about. `None` stands for its caps.
pub(crate) trait Tally {
    fn is_open(&self, primitive: Option<u32>) -> bool;

    /// Notes that a primitive has passed the test, and says whether that settles the instance.
    fn add(&mut self, primitive: Option<u32>) -> bool;

    /// Tests a primitive if it is still asked about, and says whether the instance is settled.
    fn try_with(&mut self, primitive: Option<u32>, test: impl FnOnce() -> bool) -> bool {
        self.is_open(primitive) && test() && self.add(primitive)
    }
}

/// A lasso in a view.
pub(crate) struct Selector<'a> {
    lasso: Lasso,
    /// The part of the lasso's rectangle that is on screen: as cursors, a window and planes.
    shown_px: [DVec2; 2],
    pub(crate) window: Window<'a>,
    window_sides: Planes,
    /// Between which the clip planes leave anything in that window.
    depths: [f64; 2],
}

impl<'a> Selector<'a> {
    /// `None` if the lasso is off the screen.
    pub(crate) fn new(view: &'a View, lasso: Lasso) -> Option<Self> {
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

    /// Tallies the primitives that have a drawn part inside and on screen.
    pub(crate) fn find_crossed(&self, placed: &Placed<'_>, tally: &mut impl Tally) {
        let Some(mut instance) = OnScreen::new(self, placed) else { return };
        if instance.box_is_inside() == Some(false) {
            return;
        }
        if let Some(strokes) = Strokes::of(placed, &self.window) {
            return strokes.in_window(|stroke| {
                tally.try_with(Some(stroke.primitive), || {
                    let shown =
                        polygon::clip_to_rectangle(&stroke.corners_px(&self.window), self.shown_px);
                    shown.len() >= 3 && instance.touches(&shown)
                });
            });
        }
        let [min, max] = self.shown_px;
        let is_on_screen = instance
            .box_px
            .is_some_and(|[low, high]| low.cmpge(min).all() && high.cmple(max).all());
        if !is_on_screen {
            // What lies off the screen must not count, although the lasso may go there.
            let sides =
                self.window_sides.iter().map(|side| side.in_frame(placed.world_from_mesh()));
            instance.clip.planes.extend(sides);
        }
        let touches =
            |triangle: [DVec3; 3]| instance.shapes(triangle).any(|shape| instance.touches(&shape));
        let mut is_settled = false;
        let mut try_run = |mut run: Range<usize>| {
            is_settled = is_settled
                || run.any(|index| {
                    let is_drawn =
                        || instance.is_drawn(placed.triangles()[index].map(Vec3::as_dvec3));
                    tally.try_with(Some(index as u32), || {
                        is_drawn() && instance.has_solid_part(index, touches)
                    })
                });
        };
        if is_on_screen {
            try_run(0..placed.triangles().len());
        } else if !placed.triangles().is_empty() {
            placed.runs(&self.window, self.depths, try_run);
        }
        tally.try_with(None, || {
            instance.cap_triangles().into_iter().any(|own| instance.is_drawn(own) && touches(own))
        });
    }

    /// Tallies the primitives that have a part outside.
    pub(crate) fn find_outside(&self, placed: &Placed<'_>, tally: &mut impl Tally) {
        let Some(instance) =
            OnScreen::new(self, placed).filter(|own| own.box_is_inside() != Some(true))
        else {
            return;
        };
        if let Some(strokes) = Strokes::of(placed, &self.window) {
            strokes.all().any(|stroke| {
                tally.try_with(Some(stroke.primitive), || {
                    !instance.is_inside(&stroke.corners_px(&self.window))
                })
            });
            return;
        }
        let sticks_out = |triangle: [DVec3; 3]| {
            !instance.shapes(triangle).all(|shape| instance.is_inside(&shape))
        };
        (0..placed.triangles().len()).any(|index| {
            tally.try_with(Some(index as u32), || instance.has_solid_part(index, sticks_out))
        });
        tally.try_with(None, || instance.cap_triangles().into_iter().any(sticks_out));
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

    /// Whether a triangle passes a test, or if it has holes some solid piece of it does.
    fn has_solid_part(&self, index: usize, passes: impl Fn([DVec3; 3]) -> bool) -> bool {
        let corners @ [a, b, c] = self.placed.triangles()[index].map(Vec3::as_dvec3);
        match self.placed.mask_of(index as u32) {
            None => passes(corners),
            Some(mask) => mask.has_solid_piece(|piece| {
                passes(piece.map(|weights| DMat3::from_cols(a, b, c) * weights))
            }),
        }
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
