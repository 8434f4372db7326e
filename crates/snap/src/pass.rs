//! A snap with a GPU pass.
//!
//! Exact geometry needs no pixel of the scene, so the pass only shows what the host draws. A raw snap
//! is the exception: it is the winning pixel of a pass that draws the region's surfaces and edges.

use glam::{DVec2, DVec3};
use pick_core::View;
use pick_core::grid::Grid;
use pick_core::pixel::{IdPixel, Kind};
use pick_core::raster::Pixel;
use pick_geometry::order::sort_rising;
use pick_geometry::{projected, segment};
use pick_scene::Scene;
use pick_scene::stage::{
    Budget, EdgeStroke, Placed, RegionDrawing, RegionPixels, Snapshot, Sought, Tracer, Veil,
};

use crate::cover::Cover;
use crate::host::HostPixels;
use crate::nearby::{Nearby, Round};
use crate::region::{self, Region, Sample, Winner};
use crate::search::Search;
use crate::{Snap, SnapError, SnapHit, SnapMode, SnapReport, exact};

/// The winning pixel is near the cursor, so a raw snap draws only the nearest.
const MAX_DRAWN_EDGES: usize = 128;

/// A snap that waits for its pixels. It borrows nothing.
#[derive(Debug)]
pub struct PassSnap {
    snapshot: Snapshot,
    request: Snap,
    drawing: RegionDrawing,
}

impl PassSnap {
    /// Finds what the pass must draw. `None` if the cursor is outside the viewport.
    ///
    /// # Errors
    /// If the request is unusable.
    pub fn start(scene: &Scene, view: &View, request: &Snap) -> Result<Option<Self>, SnapError> {
        request.validate()?;
        if !view.shows(request.cursor)? {
            return Ok(None);
        }
        let request = &*request.in_view(view);
        let snapshot = Snapshot::new(scene, view, &request.filter);
        let grid = Grid::centered(request.cursor, request.region_px);
        let mut drawing =
            RegionDrawing { grid, surfaces: Vec::new(), edges: Vec::new(), far: f64::INFINITY };
        if request.raw {
            let tracer =
                Tracer::new(snapshot.stage().with_faces(), request.linework(), Budget::unlimited());
            add_scene(&mut drawing, Search::new(&tracer, view, request, None));
        }
        Ok(Some(Self { snapshot, request: request.clone(), drawing }))
    }

    /// The scene, view and filter that the pass must draw with.
    pub const fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// What the pass must draw.
    pub const fn drawing(&self) -> &RegionDrawing {
        &self.drawing
    }

    /// The answer, given what the pass drew.
    pub fn finish(self, drawn: &RegionPixels) -> SnapReport {
        if self.request.raw {
            return SnapReport { hit: self.raw_hit(&drawn.pixels), is_complete: true };
        }
        let (stage, view) = (self.snapshot.stage(), self.snapshot.view());
        let host = HostPixels { stage, view, grid: self.drawing.grid, pixels: &drawn.pixels };
        exact::report(stage, view, &self.request, drawn.host_drew.then_some(host))
    }

    fn raw_hit(&self, pixels: &[Option<Pixel>]) -> Option<SnapHit> {
        let (winner, id) = self.winning_pixel(pixels)?;
        let (target, edge) = (self.snapshot.stage().target(&id)?, self.edge_of(&id));
        let kind = if edge.is_some() { SnapMode::Edge } else { SnapMode::Face };
        let snap = SnapHit::new(target, kind, winner.point, winner.screen_px);
        Some(SnapHit { edge, instance: id.instance, ..snap })
    }

    fn winning_pixel(&self, pixels: &[Option<Pixel>]) -> Option<(Winner, IdPixel)> {
        let (cursor, region) = (self.request.cursor, Region { grid: self.drawing.grid });
        let pixel_at = |[x, y]: [u32; 2]| pixels[(y * region.size()[0] + x) as usize];
        let winner = region::search(self.snapshot.view(), cursor, &region, |texel| {
            let Pixel { id, depth, .. } = pixel_at(texel)?;
            Some(Sample { depth, is_edge: id.kind == Kind::Edge })
        })?;
        Some((winner, pixel_at(winner.texel)?.id))
    }

    fn edge_of(&self, id: &IdPixel) -> Option<[DVec3; 2]> {
        let edge = self.drawing.edges.get(id.primitive as usize).filter(|_| id.kind == Kind::Edge);
        Some(edge?.ends)
    }
}

/// Adds what may show of the scene in the region.
fn add_scene(drawing: &mut RegionDrawing, mut search: Search<'_>) {
    let whole = Round { sought: Sought::Edges, reach_px: f64::INFINITY, limit: usize::MAX };
    let nearby = search.gather(whole).expect("there is no limit and no budget");
    if search.request.surfaces {
        drawing.surfaces = nearby.instances.iter().map(Placed::key).collect();
    }
    (drawing.edges, drawing.far) = (edges_to_draw(&nearby, &mut search.cover), nearby.depths[1]);
}

/// The edges nearest the cursor that the cover leaves.
fn edges_to_draw(nearby: &Nearby<'_>, cover: &mut Cover<'_>) -> Vec<EdgeStroke> {
    let (window, mut edges) = (&nearby.window, Vec::new());
    nearby.edges(|features, edge| {
        let ends = edge.drawn_ends();
        if cover.may_show_segment(window, ends.map(|end| window.in_window(end))) {
            edges.push(EdgeStroke { ends, id: features.placed.pixel(Kind::Edge, 0) });
        }
    });
    if edges.len() > MAX_DRAWN_EDGES {
        sort_rising(&mut edges, |edge| {
            let ends = edge.ends.map(|end| window.in_window(end));
            let nearest = segment::point_at(ends, projected::nearest(window, ends, DVec2::ZERO));
            window.offset_px(nearest).length_squared()
        });
        edges.truncate(MAX_DRAWN_EDGES);
    }
    for (index, edge) in (0..).zip(&mut edges) {
        edge.id.primitive = index;
    }
    edges
}
