use glam::DVec2;
use pick_core::Window;
use pick_core::pixel::EdgeStroke;
use pick_core::rank::EDGE_BIAS;
use pick_scene::cull::Stage;
use pick_scene::edges::DEFAULT_CREASE_DEGREES;

use super::grid::Grid;
use super::sealed::Run;
use super::{Query, with_filter};
use crate::image::Texel;
use crate::{Error, Filter, Image, Scene, View};
#[cfg(feature = "gpu")]
use {
    super::moment::Moment,
    crate::Ticket,
    pick_gpu::{Gpu, Host, Job, Read},
};

/// Asks for an [`Image`] of what a pick sees at every physical pixel of the viewport. For debugging;
/// no other query makes one.
///
/// ```
/// # use snappick::*;
/// # fn ids(picker: &Picker, scene: &Scene, view: &View) -> Result<Vec<u8>, Error> {
/// let rgba = picker.query_blocking(scene, view, &Render::new())?.to_rgba(Channel::Id);
/// # Ok(rgba) }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Render {
    filter: Filter,
    edges: bool,
}

impl Render {
    /// Renders the pick pass.
    pub fn new() -> Self {
        Self::default()
    }

    with_filter!();

    /// Renders the snap pass: feature edges over the surfaces.
    #[must_use]
    pub fn with_edges(self, edges: bool) -> Self {
        Self { edges, ..self }
    }

    fn edges(&self, stage: &Stage<'_>, window: &Window<'_>) -> Option<Vec<EdgeStroke>> {
        self.edges.then(|| pick_snap::edges_in(stage, window, DEFAULT_CREASE_DEGREES))
    }
}

impl Query for Render {
    type Answer = Image;
}

impl Run<Image> for Render {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Image, Error> {
        let (grid, stage) = (Grid::of_viewport(view)?, Stage::new(scene, Some(view), &self.filter));
        let mut texels = grid.cast(&stage, view, |_| true);
        let window = Window::new(view, grid.center_px(), grid.size_px());
        for edge in self.edges(&stage, &window).unwrap_or_default() {
            draw_edge(&grid, &window, &stage, &edge, &mut texels);
        }
        Ok(Image { size: grid.size, texels })
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Ticket<Image>, Error> {
        let (grid, moment) = (Grid::of_viewport(view)?, Moment::new(scene, view, &self.filter));
        let centre = [grid.center_px()];
        let edges = self.edges(&moment.stage(), &Window::new(view, centre[0], grid.size_px()));
        let job = Job::new(moment.stage(), view, &centre, grid.size_px(), grid.size);
        let readback = gpu.start(&Job { edges: edges.as_deref(), read: Read::All, ..job }, host)?;
        Ok(Ticket::in_flight(readback, move |pixels| {
            Ok(Image {
                size: grid.size,
                texels: grid.decode(&moment.stage(), &moment.view, &pixels)?,
            })
        }))
    }
}

/// Steps along an edge a texel at a time, with the snap pass's depth test.
fn draw_edge(
    grid: &Grid,
    window: &Window<'_>,
    stage: &Stage<'_>,
    edge: &EdgeStroke,
    texels: &mut [Option<Texel>],
) {
    let [a, b] = edge.ends.map(|end| window.in_window(end));
    let (Some(span), Some(target)) = (window.clip_segment([a, b]), stage.target(&edge.id)) else {
        return;
    };
    let ends = span.map(|s| a.lerp(b, s));
    let [from, to]: [DVec2; 2] = ends.map(|end| window.offset_px(end));
    let steps = ((to - from) / grid.texel_px).abs().max_element().ceil().max(1.0);
    for step in 0..=steps as u32 {
        let offset = from.lerp(to, f64::from(step) / steps);
        let depth = ends[0].lerp(ends[1], window.nearest_on_segment(ends, offset)).z;
        if let Some(texel) = grid.index(window.center_px() + offset).map(|index| &mut texels[index])
            && texel.is_none_or(|drawn| depth - EDGE_BIAS * depth.abs() < drawn.depth.into())
        {
            *texel = Some(Texel { target, depth: depth as f32, normal: 0, is_edge: true });
        }
    }
}
