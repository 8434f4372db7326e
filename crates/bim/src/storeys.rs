//! Which storey holds each item.

use pick_core::LocalId;
use pick_geometry::order::sort_rising;
use pick_scene::{Items, Storey, Storeys};

use crate::Entities;

/// The category of a storey.
pub const STOREY: &str = "IFCBUILDINGSTOREY";
/// From a bolt up to its storey. The bound ends a circle of containers.
const MOST_CONTAINERS: usize = 32;
const NO_STOREY: u32 = u32::MAX;

/// An item's storey is the nearest one among itself and its containers.
pub fn storeys(
    entities: &dyn Entities,
    items: &Items,
    elevation_m: &dyn Fn(LocalId) -> Option<f64>,
) -> Storeys {
    let mut found: Vec<Storey> = (items.iter().filter(|(_, info)| info.category == Some(STOREY)))
        .map(|(id, info)| Storey::new(id, info.name, elevation_m(id)))
        .collect();
    if found.is_empty() {
        return Storeys::default();
    }
    sort_rising(&mut found, |storey| storey.elevation.unwrap_or(f64::INFINITY));

    let index = |id: LocalId| Some(items.index(id)?.0 as usize);
    let mut own = vec![NO_STOREY; items.iter().len()];
    for (position, storey) in (0..).zip(&found) {
        own[index(storey.local_id).expect("it is one of the items")] = position;
    }
    let nearest = |id: LocalId| {
        let upwards = std::iter::successors(Some(id), |id| entities.container(*id));
        let mut positions = upwards.take(MOST_CONTAINERS).filter_map(index).map(|index| own[index]);
        positions.find(|position| *position != NO_STOREY).unwrap_or(NO_STOREY)
    };
    Storeys { of_item: items.iter().map(|(id, _)| nearest(id)).collect(), list: found }
}
