use pick_core::grid::Grid;
use pick_core::raster::Texel;
use pick_scene::stage::{Stage, draw_edges};

use super::run::{Query, Run, with_filter};
use crate::{Error, Filter, Image, Scene, View};
#[cfg(feature = "gpu")]
use {
    super::run::Work,
    pick_gpu::{Gpu, Host, Pending},
    pick_scene::stage::Snapshot,
};

/// Asks for an [`Image`] of what a pick sees at every physical pixel of the viewport. For debugging;
/// no other query makes one.
///
/// ```
#[doc = include_str!("../example_scene.txt")]
/// let rgba = picker.query_blocking(&scene, &view, &Render::new())?.to_rgba(Channel::Id);
/// assert_eq!(rgba.len(), 1280 * 720 * 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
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

    /// Draws the visible feature edges over it.
    #[must_use]
    pub fn with_edges(self, edges: bool) -> Self {
        Self { edges, ..self }
    }

    /// The image of what either engine has drawn.
    fn image(
        &self,
        stage: &Stage<'_>,
        view: &View,
        grid: &Grid,
        mut texels: Vec<Option<Texel>>,
    ) -> Image {
        if self.edges {
            draw_edges(stage, view, grid, &mut texels);
        }
        Image { size: grid.size(), texels }
    }
}

impl Query for Render {
    type Answer = Image;
}

impl Run<Image> for Render {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Image, Error> {
        let (grid, stage) = (Grid::of_image(view)?, Stage::new(scene, Some(view), &self.filter));
        Ok(self.image(&stage, view, &grid, pick_cpu::render(&stage, view, &grid)))
    }

    #[cfg(feature = "gpu")]
    fn work(&self) -> Work {
        Work::Picture
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Pending<Image>, Error> {
        let (grid, snapshot) = (Grid::of_image(view)?, Snapshot::new(scene, view, &self.filter));
        let (request, query) = (gpu.request_about(snapshot.clone()).with_host(host), self.clone());
        Ok(request.render(grid, move |texels| {
            query.image(&snapshot.stage(), snapshot.view(), &grid, texels)
        })?)
    }
}
