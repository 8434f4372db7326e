//! The whole-pixel offsets from the cursor, nearest first.
//!
//! A best-first search of a quadtree, so that the sky in a large region is passed over in tiles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use pick_core::Window;

use crate::region::spiral_order;
use crate::screen::Screen;

/// The offsets of a smaller tile are given without asking whether it is empty.
const MIN_ASKED_TEXELS: i32 = 16;

/// A rectangle of offsets. They are ordered by their nearest ones, and a single offset comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Tile {
    distance_squared: i32,
    /// Only of a single offset.
    spiral_order: Option<(i32, i32)>,
    corners: [[i32; 2]; 2],
}

impl Tile {
    /// `None` if it holds no offset.
    fn new(min: IVec2, max: IVec2) -> Option<Self> {
        min.cmple(max).all().then(|| Self {
            distance_squared: IVec2::ZERO.clamp(min, max).length_squared(),
            spiral_order: (min == max).then(|| spiral_order(min)),
            corners: [min.into(), max.into()],
        })
    }
}

/// Those in the region and within `reach_px` along each axis, but for the tiles that are `empty`.
pub(crate) fn whole_offsets<'s>(
    screen: &'s Screen<'_>,
    reach_px: f64,
    is_empty: impl Fn(&Window<'_>) -> bool + 's,
) -> impl Iterator<Item = DVec2> + 's {
    let (view, cursor) = (screen.view(), screen.window.center_px());
    let [min, max] = screen
        .bounds_px
        .map(|corner| corner.clamp(DVec2::splat(-reach_px), DVec2::splat(reach_px)));
    let mut tiles = BinaryHeap::from_iter(
        Tile::new(min.ceil().as_ivec2(), max.floor().as_ivec2()).map(Reverse),
    );
    let offsets = std::iter::from_fn(move || {
        loop {
            let [min, max] = tiles.pop()?.0.corners.map(IVec2::from);
            if min == max {
                return Some(min.as_dvec2());
            }
            let window =
                || Window::new(view, cursor + (min + max).as_dvec2() / 2.0, (max - min).as_dvec2());
            if (max - min + 1).element_product() >= MIN_ASKED_TEXELS && is_empty(&window()) {
                continue;
            }
            let middle: IVec2 = (min + max) >> 1;
            let halves = |axis: usize| [[min[axis], middle[axis]], [middle[axis] + 1, max[axis]]];
            for [left, right] in halves(0) {
                let quarter =
                    |[top, bottom]: [i32; 2]| Tile::new([left, top].into(), [right, bottom].into());
                tiles.extend(halves(1).into_iter().filter_map(quarter).map(Reverse));
            }
        }
    });
    offsets.filter(move |offset| view.viewport().contains(cursor + *offset))
}
