use glam::DVec2;
use pick_cpu::{Grain, Rule};

use super::run::{Query, Run, with_filter};
use crate::{Error, Feature, Filter, Scene, Target, View};
#[cfg(feature = "gpu")]
use {
    super::run::Work,
    pick_gpu::{Gpu, Host, Pending},
};

/// What it takes to be selected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectMode {
    /// Showing at least one physical pixel inside.
    #[default]
    Visible,
    /// Having any drawn part inside and on screen, through occluders.
    Crossing,
    /// As `Crossing`, with no part outside.
    Window,
}

impl SelectMode {
    /// `visible`, `crossing` or `window`, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Visible => "visible",
            Self::Crossing => "crossing",
            Self::Window => "window",
        }
    }
}

impl std::str::FromStr for SelectMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::error::parse_name(
            "mode",
            text,
            &[Self::Visible, Self::Crossing, Self::Window],
            Self::name,
        )
    }
}

/// Asks for the items and objects in a marquee or lasso, sorted.
///
/// `Crossing` and `Window` are decided in f64 on what the clip planes leave of each primitive, so
/// on both engines their ticket is ready at once.
///
/// ```
/// use snappick::{Select, SelectMode};
///
/// let dragged = Select::marquee([700.0, 400.0], [100.0, 80.0]).with_mode(SelectMode::Crossing);
/// ```
#[derive(Clone, Debug)]
pub struct Select {
    polygon: Vec<DVec2>,
    mode: SelectMode,
    filter: Filter,
}

impl Select {
    /// The rectangle between any two opposite corners.
    pub fn marquee(from: impl Into<DVec2>, to: impl Into<DVec2>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self::lasso([from, DVec2::new(to.x, from.y), to, DVec2::new(from.x, to.y)])
    }

    /// Any polygon. Where it crosses itself, what it encloses an odd number of times is inside.
    ///
    /// ```
    /// let triangle = snappick::Select::lasso([[100.0, 100.0], [700.0, 150.0], [400.0, 500.0]]);
    /// ```
    pub fn lasso(polygon: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        let polygon = polygon.into_iter().map(Into::into).collect();
        Self { polygon, mode: SelectMode::default(), filter: Filter::default() }
    }

    /// [`SelectMode::Visible`] by default.
    #[must_use]
    pub fn with_mode(self, mode: SelectMode) -> Self {
        Self { mode, ..self }
    }

    with_filter!();
}

impl Query for Select {
    type Answer = Vec<Target>;
}

impl Run<Vec<Target>> for Select {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Vec<Target>, Error> {
        let Self { polygon, filter, .. } = self;
        Ok(match self.mode {
            SelectMode::Visible => pick_cpu::select_visible(scene, view, polygon, filter),
            SelectMode::Crossing => pick_cpu::select_crossing(scene, view, polygon, filter),
            SelectMode::Window => pick_cpu::select_window(scene, view, polygon, filter),
        }?)
    }

    #[cfg(feature = "gpu")]
    fn work(&self) -> Work {
        if self.mode == SelectMode::Visible { Work::Picture } else { Work::Layers }
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Pending<Vec<Target>>, Error> {
        debug_assert_eq!(self.mode, SelectMode::Visible);
        let request = gpu.request(scene, view, &self.filter).with_host(host);
        Ok(request.select_visible(&self.polygon)?)
    }
}

/// A [`Select`] that names features, such as the buildings of a tile, and not whole items. They are
/// sorted. It runs on the CPU with either engine.
///
/// ```
#[doc = include_str!("../example_scene.txt")]
/// let marquee = SelectFeatures(Select::marquee([600.0, 300.0], [700.0, 400.0]));
/// for feature in picker.query_blocking(&scene, &view, &marquee)? {
///     println!("{} has {:?}", feature.target, scene.properties(feature));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SelectFeatures(pub Select);

impl Query for SelectFeatures {
    type Answer = Vec<Feature>;
}

impl Run<Vec<Feature>> for SelectFeatures {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Vec<Feature>, Error> {
        let Select { polygon, filter, mode } = &self.0;
        let through = |rule: Rule| {
            pick_cpu::select_through(scene, view, polygon, filter, rule, Grain::Features)
        };
        Ok(match mode {
            SelectMode::Visible => pick_cpu::select_visible_features(scene, view, polygon, filter),
            SelectMode::Crossing => through(Rule::Crossing),
            SelectMode::Window => through(Rule::Window),
        }?)
    }

    #[cfg(feature = "gpu")]
    fn work(&self) -> Work {
        Work::Layers
    }
}
