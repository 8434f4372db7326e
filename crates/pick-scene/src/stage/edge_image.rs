//! Feature edges, drawn over an image of the surfaces that either engine has made.
//!
//! An edge passes up to half a texel from a texel's centre. On a grazing face that is far in depth,
//! so no depth bias tells a visible edge from a hidden one. Each texel has a normal, though, and
//! the edge is held against that plane.

use glam::{DVec2, DVec3};
use pick_core::grid::Grid;
use pick_core::raster::Texel;
use pick_core::{Target, View, Window};
use pick_geometry::bvh::{Beam, Next};
use pick_geometry::tolerance::EDGE_IMAGE_PX;
use pick_geometry::{projected, segment};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::crossings::crossings;
use super::features::Linework;
use super::seams::edges_of;
use super::shown::shown_triangles;
use super::sight::features_in;
use super::tracer::Tracer;
use super::veil::Unveiled;
use super::walk::{Reached, Stage};

/// How far in depth, in texels, a crossing may lie from the surfaces at the texels beside it.
const CROSSING_DEPTH_TEXELS: f64 = 10.0;

/// Draws every visible feature edge into the texels of `grid`.
pub fn draw_edges(stage: &Stage<'_>, view: &View, grid: &Grid, texels: &mut [Option<Texel>]) {
    debug_assert_eq!(texels.len(), grid.texel_count());
    if view.wireframe_px().is_some() {
        // Nothing else was drawn.
        return texels.iter_mut().flatten().for_each(|texel| texel.is_edge = true);
    }
    let window = grid.window(view);
    let depths = window.depth_range();
    let mut overlay = Overlay { view, grid, surfaces: texels, edges: FxHashMap::default() };
    let tracer = Tracer::new(*stage, Linework::DEFAULT, Budget::unlimited());
    let features = features_in(&tracer, window, depths);
    edges_of(&features, &window, depths, |of, edge| {
        overlay.draw(&window, of.placed.target(), edge.drawn_ends());
    });
    let width = grid.size().x as usize;
    for index in 0..grid.texel_count() {
        let right = ((index + 1) % width != 0).then_some(index + 1);
        let below = Some(index + width).filter(|&below| below < grid.texel_count());
        for next in right.into_iter().chain(below) {
            overlay.draw_crossing(&tracer, [index, next]);
        }
    }
    for (index, texel) in overlay.edges {
        texels[index] = Some(texel);
    }
}

/// The edges are kept apart until all are drawn, since each is tested against the surfaces.
struct Overlay<'a> {
    view: &'a View,
    grid: &'a Grid,
    surfaces: &'a [Option<Texel>],
    edges: FxHashMap<usize, Texel>,
}

impl Overlay<'_> {
    fn draw(&mut self, window: &Window<'_>, target: Target, ends: [DVec3; 2]) {
        let in_window = ends.map(|end| window.in_window(end));
        let Some(span) = projected::clip(window, in_window) else { return };
        let (ends, in_window) = (segment::part(ends, span), segment::part(in_window, span));
        let ends_px = in_window.map(|end| window.screen_px(end));
        for on_screen in steps(ends_px.map(|end| self.grid.in_texels(end))) {
            let share = projected::share_in_space(on_screen, in_window.map(|end| window.w(end)));
            let point = segment::point_at(ends, share);
            if let Some(index) = self.grid.index(segment::point_at(ends_px, on_screen))
                && self.is_visible(index, target, point)
            {
                let depth = self.view.depth_of(point) as f32;
                let texel = Texel { target, depth, normal_bits: 0, is_edge: true };
                let drawn = self.edges.entry(index).or_insert(texel);
                if (depth, target) < (drawn.depth, drawn.target) {
                    *drawn = texel;
                }
            }
        }
    }

    /// Marks the first of two neighbouring texels if the faces of two items cross between them.
    ///
    /// Trying every pair of triangles in the view would take long, and nearly all are hidden.
    fn draw_crossing(&mut self, tracer: &Tracer<'_>, pair: [usize; 2]) {
        let [Some(first), Some(second)] = pair.map(|index| self.surfaces[index]) else { return };
        let is_drawn = || pair.iter().any(|index| self.edges.contains_key(index));
        if first.target == second.target || is_drawn() {
            return;
        }
        let (cursors, depths) = (
            pair.map(|index| self.grid.cursor(index)),
            [first, second].map(|t| f64::from(t.depth)),
        );
        let window = Window::new(self.view, cursors[0].midpoint(cursors[1]), self.grid.texel_px());
        let margin =
            CROSSING_DEPTH_TEXELS * self.grid.texel_px().y * self.view.world_per_px(depths[0]);
        let depths = [depths[0].min(depths[1]) - margin, depths[0].max(depths[1]) + margin];
        let mut instances = Vec::new();
        _ = tracer.stage.descend(&Beam::of(&window), depths, |reached| {
            if let Reached::Instance(placed) = reached {
                instances.extend(
                    [first.target, second.target].contains(&placed.target()).then_some(placed),
                );
            }
            Next::Onward
        });
        let shown =
            shown_triangles(&instances, |_| true, (&window, depths), &tracer.budget, &mut Unveiled);
        if !crossings(tracer, &window, &shown, &[], |_| true).is_empty() {
            self.edges.insert(pair[0], Texel { normal_bits: 0, is_edge: true, ..first });
        }
    }

    /// Whether a point of an edge is before what a texel shows, or on its plane.
    fn is_visible(&self, index: usize, target: Target, point: DVec3) -> bool {
        let Some(drawn) = self.surfaces[index] else { return true };
        let depth = f64::from(drawn.depth);
        let slack = EDGE_IMAGE_PX * self.grid.texel_px().y * self.view.world_per_px(depth)
            + depth.abs() * f64::from(f32::EPSILON);
        if self.view.depth_of(point) <= depth + slack {
            return true;
        }
        match drawn.normal() {
            Some(normal) => {
                let on_surface = self.view.unproject(self.grid.cursor(index), depth);
                normal.dot(point - on_surface) >= -slack
            }
            // A drawn line is an edge itself.
            None => drawn.target == target,
        }
    }
}

/// A digital differential analyser: the shares at which a segment, given in texels, passes the
/// centre of each column, or if it is steep each row. One that passes none has its middle.
fn steps([from, to]: [DVec2; 2]) -> impl Iterator<Item = f64> {
    let axis = (to - from).abs().max_position();
    let (from, to) = (from[axis], to[axis]);
    let centres = (from.min(to) - 0.5).ceil() as i64..(from.max(to) - 0.5).ceil() as i64;
    let middle = centres.is_empty().then_some(0.5);
    centres.map(move |centre| (centre as f64 + 0.5 - from) / (to - from)).chain(middle)
}
