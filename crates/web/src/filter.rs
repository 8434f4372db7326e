//! The filter of the next query.

use snappick::{Filter, ModelId, ObjectId};
use wasm_bindgen::prelude::*;

use crate::inputs::Input;
use crate::{World, heap, numbers};

/// A filter that is used again.
#[wasm_bindgen]
pub struct KeptFilter(Filter);

/// Splits off a list that begins with its length, or has only [`numbers::NONE`] if it was not given.
fn next_list<'a>(numbers: &mut &'a [f64]) -> Option<&'a [f64]> {
    let length = numbers.split_off_first().filter(|&&length| length != numbers::NONE)?;
    numbers.split_off(..*length as usize)
}

/// Reads the lists to include and then those to exclude, each in the order of `LISTS` in `js/filter.ts`. Those
/// of names hold positions in `names`.
fn with_lists(mut filter: Filter, mut numbers: &[f64], names: &[String]) -> Filter {
    macro_rules! read {
        ($add:ident, $ids:expr) => {
            if let Some(list) = next_list(&mut numbers) {
                filter = filter.$add($ids(list));
            }
        };
    }
    let items = |pairs: &[f64]| {
        Vec::from_iter(pairs.as_chunks().0.iter().filter_map(|&pair| numbers::target(pair).item()))
    };
    let models = |ids: &[f64]| Vec::from_iter(ids.iter().map(|&id| ModelId(id as u32)));
    let objects = |ids: &[f64]| Vec::from_iter(ids.iter().map(|&id| ObjectId(id as u64)));
    let named = |positions: &[f64]| {
        Vec::from_iter(positions.iter().map(|&position| &names[position as usize]))
    };
    read!(include_items, items);
    read!(include_models, models);
    read!(include_categories, named);
    read!(include_storeys, named);
    read!(include_objects, objects);
    read!(exclude_items, items);
    read!(exclude_models, models);
    read!(exclude_categories, named);
    read!(exclude_storeys, named);
    read!(exclude_objects, objects);
    filter
}

#[wasm_bindgen]
impl World {
    /// Sets a filter, whose lists are the numbers that are lent.
    pub fn set_filter(
        &mut self,
        two_sided: bool,
        through_glass: bool,
        each_instance: bool,
        names: Vec<String>,
    ) {
        let filter = Filter::default().with_two_sided(two_sided).with_through_glass(through_glass);
        let filter = filter.with_each_instance(each_instance);
        self.filter = heap::attempt(|| with_lists(filter, &Input::Numbers.wide(), &names));
    }

    /// The filter as it is now.
    pub fn keep_filter(&self) -> KeptFilter {
        KeptFilter(self.filter.clone())
    }

    /// Goes back to one that was kept.
    pub fn use_filter(&mut self, kept: &KeptFilter) {
        self.filter = kept.0.clone();
    }
}
