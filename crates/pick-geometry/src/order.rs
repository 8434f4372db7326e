//! Shared sorts for all lists whose sorting is not hot. Each sort of the standard library is compiled anew,
//! and adds about 2 kB to the compressed npm module.

use std::cmp::Ordering;

/// Up to this length the standard library sorts by insertion too.
const MAX_INSERTED: usize = 20;

/// A stable sort for lists that are mostly short. On those it is as quick as the standard library's.
pub fn sort_short<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > MAX_INSERTED {
        let order = order_by(items.len(), &|a, b| compare(&items[a], &items[b]));
        return rearrange(items, order);
    }
    for end in 1..items.len() {
        let mut place = end;
        while place > 0 && compare(&items[place], &items[place - 1]).is_lt() {
            items.swap(place, place - 1);
            place -= 1;
        }
    }
}

/// A stable sort, in the total order of `f64`. Each key is computed once.
pub fn sort_rising<T>(items: &mut [T], key: impl FnMut(&T) -> f64) {
    if items.len() > 1 {
        let keyed = items.iter().map(key).zip(0..).collect();
        rearrange(items, order_of_keys(keyed));
    }
}

fn order_of_keys(mut keyed: Vec<(f64, usize)>) -> Vec<usize> {
    keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    keyed.into_iter().map(|(_, position)| position).collect()
}

fn order_by(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Puts in each place the item that `order` names for it.
fn rearrange<T>(items: &mut [T], mut order: Vec<usize>) {
    for place in 0..order.len() {
        // An item that stood in an earlier place has been swapped away, perhaps more than once.
        while order[place] < place {
            order[place] = order[order[place]];
        }
        items.swap(place, order[place]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn each_is_the_stable_sort(keys in prop::collection::vec(-9..9_i8, 0..200)) {
            let mut items: Vec<(i8, usize)> = keys.into_iter().zip(0..).collect();
            let mut wanted = items.clone();
            wanted.sort_unstable();
            let mut copy = items.clone();
            super::sort_rising(&mut items, |item| item.0.into());
            super::sort_short(&mut copy, |a, b| a.0.cmp(&b.0));
            prop_assert_eq!((&items, &copy), (&wanted, &wanted));
        }
    }
}
