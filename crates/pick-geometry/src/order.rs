//! One sort for all lists whose sorting is not hot. Each sort of the standard library is compiled anew,
//! and adds about 2 kB to the compressed npm module.

/// A stable sort, in the total order of `f64`. Each key is computed once.
pub fn sort_rising<T>(items: &mut [T], key: impl FnMut(&T) -> f64) {
    if items.len() > 1 {
        let keyed = items.iter().map(key).zip(0..).collect();
        (0..).zip(swaps_that_sort(keyed)).for_each(|(place, (_, other))| items.swap(place, other));
    }
}

/// For each place in turn, the one to swap it with.
fn swaps_that_sort(mut keyed: Vec<(f64, usize)>) -> Vec<(f64, usize)> {
    keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    for place in 0..keyed.len() {
        // An item that stood in an earlier place has been swapped away, perhaps more than once.
        while keyed[place].1 < place {
            keyed[place].1 = keyed[keyed[place].1].1;
        }
    }
    keyed
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_is_the_stable_sort(keys in prop::collection::vec(-9..9_i8, 0..200)) {
            let mut items: Vec<(i8, usize)> = keys.into_iter().zip(0..).collect();
            let mut wanted = items.clone();
            wanted.sort_unstable();
            super::sort_rising(&mut items, |item| item.0.into());
            prop_assert_eq!(items, wanted);
        }
    }
}
