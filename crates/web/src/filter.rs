//! The filter of the next query.

use std::mem::take;

use snappick::{Filter, ModelId};
use wasm_bindgen::prelude::*;

use crate::{World, numbers};

/// A filter that is used again.
#[wasm_bindgen]
pub struct KeptFilter(Filter);

/// Adds to one of the filter's two lists for a kind of id.
macro_rules! list {
    ($world:ident, $is_included:ident, $include:ident, $exclude:ident, $ids:expr) => {{
        let filter = take(&mut $world.filter);
        $world.filter = if $is_included { filter.$include($ids) } else { filter.$exclude($ids) };
    }};
}

#[wasm_bindgen]
impl World {
    /// Begins a filter that has no lists.
    pub fn set_filter(&mut self, two_sided: bool, through_glass: bool, each_instance: bool) {
        let filter = Filter::default().with_two_sided(two_sided).with_through_glass(through_glass);
        self.filter = filter.with_each_instance(each_instance);
    }

    /// The filter as it is now.
    pub fn keep_filter(&self) -> KeptFilter {
        KeptFilter(self.filter.clone())
    }

    /// Goes back to one that was kept.
    pub fn use_filter(&mut self, kept: &KeptFilter) {
        self.filter = kept.0.clone();
    }

    /// Includes or excludes items, given as pairs of a model and a local id.
    pub fn filter_items(&mut self, include: bool, pairs: &[f64]) {
        let items = pairs.as_chunks().0.iter().filter_map(|&pair| numbers::target(pair).item());
        list!(self, include, include_items, exclude_items, items);
    }

    /// Includes or excludes models.
    pub fn filter_models(&mut self, include: bool, ids: &[u32]) {
        list!(self, include, include_models, exclude_models, ids.iter().copied().map(ModelId));
    }

    /// Includes or excludes categories.
    pub fn filter_categories(&mut self, include: bool, names: Vec<String>) {
        list!(self, include, include_categories, exclude_categories, names);
    }

    /// Includes or excludes storeys.
    pub fn filter_storeys(&mut self, include: bool, names: Vec<String>) {
        list!(self, include, include_storeys, exclude_storeys, names);
    }

    /// Includes or excludes objects.
    pub fn filter_objects(&mut self, include: bool, ids: &[f64]) {
        let objects = ids.iter().map(|&id| snappick::ObjectId(id as u64));
        list!(self, include, include_objects, exclude_objects, objects);
    }
}
