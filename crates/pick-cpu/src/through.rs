//! Selection through occluders, decided on what the clip planes leave of each primitive.

use glam::DVec2;
use pick_core::rank::Unit;
use pick_core::{Feature, InputError, Target, View};
use pick_geometry::lasso::Lasso;
use pick_scene::stage::{Placed, Stage};
use pick_scene::{Filter, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lassoed::{Selector, Tally};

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
    select_through(scene, view, polygon, filter, Rule::Crossing, Grain::Items).map(targets)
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
    select_through(scene, view, polygon, filter, Rule::Window, Grain::Items).map(targets)
}

fn targets(features: Vec<Feature>) -> Vec<Target> {
    features.into_iter().map(|feature| feature.target).collect()
}

/// What it takes to be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// As for [`select_crossing`].
    Crossing,
    /// As for [`select_window`].
    Window,
}

/// What is selected as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// Items and objects. They have no feature ids.
    Items,
    /// Their features.
    Features,
}

/// What a polygon selects through occluders, sorted.
///
/// # Errors
/// If a corner is not finite.
pub fn select_through(
    scene: &Scene,
    view: &View,
    polygon: &[impl Into<DVec2> + Copy],
    filter: &Filter,
    rule: Rule,
    grain: Grain,
) -> Result<Vec<Feature>, InputError> {
    let stage = Stage::new(scene, Some(view), filter);
    let selector = Lasso::new(polygon)?.and_then(|lasso| Selector::new(view, lasso));
    Ok(selector.map_or_else(Vec::new, |selector| select(&selector, &stage, rule, grain)))
}

fn select(selector: &Selector<'_>, stage: &Stage<'_>, rule: Rule, grain: Grain) -> Vec<Feature> {
    let unit = if grain == Grain::Features { stage.unit() } else { Unit::Target };
    let (mut crossed, mut outside, mut judged) =
        (Found::default(), Found::default(), FxHashSet::default());
    let reach = selector.window.grown(stage.stroke_reach_px().unwrap_or(0.0));
    stage.within(&reach, f64::INFINITY, |placed| {
        let before = crossed.len();
        Finder::run(placed, (grain, unit), &mut crossed, |finder| {
            selector.find_crossed(placed, finder)
        });
        if rule == Rule::Window
            && crossed.len() > before
            && judged.insert(unit.key(placed.target(), placed.key().instance))
        {
            let whole: Vec<Placed<'_>> = if unit == Unit::Instance {
                vec![*placed]
            } else {
                stage.siblings(placed).collect()
            };
            for part in whole {
                Finder::run(&part, (grain, unit), &mut outside, |finder| {
                    selector.find_outside(&part, finder)
                });
            }
        }
    });
    let selected = crossed.into_iter().filter(|(key, _)| !outside.contains_key(key));
    let mut features: Vec<Feature> = selected
        .map(|(((target, _), id), instance)| Feature::new(target, id).in_instance(instance))
        .collect();
    features.sort_unstable();
    features
}

/// The key of a [`Unit`], and a feature id.
type Key = ((Target, u32), Option<u32>);
/// Each with an instance that has it.
type Found = FxHashMap<Key, u32>;

/// Adds the features of one instance to those found.
struct Finder<'f, 'a> {
    placed: &'f Placed<'a>,
    grain: Grain,
    unit: Unit,
    found: &'f mut Found,
    /// Whether the one feature that it has is found.
    is_settled: bool,
}

impl<'f, 'a> Finder<'f, 'a> {
    /// Lets `search` look at an instance, unless it can have no feature that is still to be found.
    fn run(
        placed: &'f Placed<'a>,
        (grain, unit): (Grain, Unit),
        found: &'f mut Found,
        search: impl FnOnce(&mut Self),
    ) {
        let mut finder = Self { placed, grain, unit, found, is_settled: false };
        if finder.has_many() || !finder.found.contains_key(&finder.key(None)) {
            search(&mut finder);
        }
    }

    fn has_many(&self) -> bool {
        self.grain == Grain::Features && self.placed.has_many_features()
    }

    fn key(&self, primitive: Option<u32>) -> Key {
        let id = (self.grain == Grain::Features).then(|| self.placed.feature_id(primitive));
        (self.unit.key(self.placed.target(), self.placed.key().instance), id.flatten())
    }
}

impl Tally for Finder<'_, '_> {
    fn is_open(&self, primitive: Option<u32>) -> bool {
        // A cap is of none of several features.
        if self.has_many() {
            primitive.is_some() && !self.found.contains_key(&self.key(primitive))
        } else {
            !self.is_settled
        }
    }

    fn add(&mut self, primitive: Option<u32>) -> bool {
        self.found.insert(self.key(primitive), self.placed.key().instance);
        self.is_settled = !self.has_many();
        self.is_settled
    }
}
