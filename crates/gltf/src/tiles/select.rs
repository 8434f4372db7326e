//! Chooses tiles as CesiumJS does, as far as the files at hand tell: the finest level, or what a view needs.
//!
//! It keeps nothing from one choice to the next, and does not recurse.

use glam::DAffine3;
use pick_scene::{Limit, Limits};

use super::file::{Body, File, Role};
use super::implicit::{Cell, Implicit};
use super::options::Lens;
use super::selection::{Selection, Use, Visit};
use super::subtree::{Expected, Subtree};
use super::tree::{Link, Refine, Tile, Tree};
use super::volume::Bounds;
use crate::address::Address;
use crate::error::{Result, invalid, quoted};
use crate::piece::Frame;
use crate::up_axis::UpAxis;

/// How to choose.
pub(super) struct Selector<'a, 'f> {
    pub(super) lens: Option<&'a Lens<'a>>,
    pub(super) limits: &'a Limits,
    pub(super) files: &'a dyn Fn(&Address) -> Option<&'f File>,
}

/// A tile that is still to be looked at, with what it inherits.
#[derive(Clone, Copy)]
struct Step<'f> {
    tile: &'f Tile,
    /// Below the root of an implicit tree: where it is, and the subtree that has told of it.
    below: Option<(Cell, &'f Subtree)>,
    frame: Frame,
    refine: Refine,
    geometric_error: f64,
    /// The error of leaving it out, where that is judged at its own distance.
    absence_error: Option<f64>,
    urgency_px: f64,
    depth: u64,
    parent: Option<usize>,
    holder: Option<usize>,
}

impl<'f> Step<'f> {
    fn of_top(tree: &'f Tree) -> Self {
        Self {
            tile: &tree.root,
            below: None,
            frame: Frame::alone(tree.up.unwrap_or(UpAxis::Y)),
            refine: Refine::Replace,
            geometric_error: tree.geometric_error.unwrap_or(f64::INFINITY),
            absence_error: tree.geometric_error,
            urgency_px: f64::INFINITY,
            depth: 0,
            parent: None,
            holder: None,
        }
    }

    /// With what the tile itself says.
    fn entered(mut self) -> Self {
        self.depth += 1;
        if self.below.is_some() {
            self.geometric_error /= 2.0;
        } else {
            self.frame.model_from_tile = placed(self.tile, &self.frame);
            self.refine = self.tile.refine.unwrap_or(self.refine);
            self.geometric_error = self.tile.geometric_error.unwrap_or(self.geometric_error);
        }
        self
    }

    fn cell(&self) -> Option<(&'f Implicit, Cell)> {
        Some((self.tile.implicit.as_deref()?, self.below.map(|(cell, _)| cell).unwrap_or_default()))
    }

    fn uses(
        &self,
        address: &'f Address,
        name: Option<&'f str>,
        role: Role,
        visit: usize,
    ) -> Use<'f> {
        Use {
            address,
            name,
            cell: self.cell().map(|(_, cell)| cell),
            role,
            frame: self.frame,
            holder: self.holder,
            visit,
            gives_way: false,
        }
    }
}

fn placed(tile: &Tile, parent: &Frame) -> DAffine3 {
    tile.parent_from_tile
        .as_deref()
        .map_or(parent.model_from_tile, |own| parent.model_from_tile * *own)
}

/// Children stand in for a tile's geometry, not for a whole tileset that it points to.
fn is_named_as_tileset(link: &Link) -> bool {
    let path = link.address.label().as_bytes();
    path.last_chunk::<5>().is_some_and(|end| end.eq_ignore_ascii_case(b".json"))
}

impl<'f> Selector<'_, 'f> {
    pub(super) fn select(&self, top: &'f Tree) -> Result<Selection<'f>> {
        let (mut selection, mut stack, mut tile_count) =
            (Selection::default(), vec![Step::of_top(top)], 0);
        while let Some(step) = stack.pop().map(Step::entered) {
            tile_count += step.tile.contents.len().max(1) as u64;
            self.limits.check(Limit::Tiles, tile_count)?;
            self.limits.check(Limit::Nesting, step.depth)?;
            let Some((urgency_px, error_px)) = self.judge(&step) else { continue };
            let (first_use, first_child) = (selection.uses.len(), stack.len());
            let below = Step {
                parent: Some(selection.visits.len()),
                urgency_px,
                absence_error: None,
                ..step
            };
            let replaced_px = self.expand(&below, error_px, &mut selection, &mut stack)?;
            stack[first_child..].reverse();
            selection.visits.push(Visit {
                parent: step.parent,
                urgency_px,
                replaced_px,
                uses: first_use..selection.uses.len(),
            });
        }
        Ok(selection)
    }

    /// A tile's urgency and its screen-space error. `None` if it is not needed.
    fn judge(&self, step: &Step<'f>) -> Option<(f64, f64)> {
        let Some(lens) = self.lens else { return Some((f64::INFINITY, f64::INFINITY)) };
        let (tile, world_from_tile) = (step.tile, &step.frame.model_from_tile);
        let bounds = step
            .cell()
            .map_or(tile.volume, |(implicit, cell)| cell.bounds(tile.volume, implicit.branching));
        let px_per_unit = lens.px_per_unit(&bounds, world_from_tile)?;
        let in_px = |error: f64| if error > 0.0 { error * px_per_unit } else { 0.0 };
        let urgency_px =
            step.absence_error.map_or(step.urgency_px, |error| in_px(error).min(step.urgency_px));
        let is_requested = tile
            .request_volume
            .as_ref()
            .is_none_or(|volume| lens.is_inside(volume, world_from_tile));
        // A tile with a volume that cannot be judged is always refined.
        let error_px = if matches!(bounds, Bounds::Unknown) {
            f64::INFINITY
        } else {
            in_px(step.geometric_error)
        };
        (is_requested && (step.absence_error.is_none() || urgency_px > lens.max_error_px))
            .then_some((urgency_px, error_px))
    }

    /// Adds the files that a tile uses and the steps to its children, and gives its `replaced_px`.
    fn expand(
        &self,
        step: &Step<'f>,
        error_px: f64,
        selection: &mut Selection<'f>,
        stack: &mut Vec<Step<'f>>,
    ) -> Result<f64> {
        let (tile, visit) = (step.tile, selection.visits.len());
        let in_subtree = match step.cell() {
            Some((implicit, cell)) => match self.subtree_of(step, implicit, cell, selection) {
                Some(subtree) if subtree.tiles.has(cell.bit(implicit.branching)) => {
                    Some((subtree, cell.bit(implicit.branching)))
                }
                _ => return Ok(0.0),
            },
            None => None,
        };
        let is_there = |index: usize| {
            in_subtree.is_none_or(|(subtree, bit)| {
                subtree.contents.get(index).is_some_and(|own| own.has(bit))
            })
        };
        let links = || {
            tile.contents
                .iter()
                .enumerate()
                .filter(|(index, _)| is_there(*index))
                .map(|(_, link)| link)
        };

        let (first_child, replaces) = (stack.len(), step.refine == Refine::Replace);
        let is_coarse = self.lens.is_none_or(|lens| error_px > lens.max_error_px);
        let must_stay = || {
            replaces
                && links().any(|link| !is_named_as_tileset(link))
                && self.has_unrequested_child(step)
        };
        let urgency_px = step.urgency_px.min(error_px);
        if is_coarse && !must_stay() {
            let child = Step {
                urgency_px,
                absence_error: (!replaces).then_some(step.geometric_error),
                ..*step
            };
            push_children(&child, in_subtree.map(|(subtree, _)| subtree), stack);
        }
        let is_replaced = replaces && stack.len() > first_child;
        for link in links() {
            let gives_way = is_replaced && !is_named_as_tileset(link);
            let role = if in_subtree.is_some() { Role::Geometry } else { Role::Content };
            let used = step.uses(&link.address, Some(&link.name), role, visit);
            selection.uses.push(Use { gives_way, ..used });
            let nested =
                (!gives_way && in_subtree.is_none()).then(|| (self.files)(&link.address)?.tree());
            if let Some(tree) = nested.flatten() {
                let holder = selection.uses.len() - 1;
                if selection.chain(holder).skip(1).any(|outer| *outer.address == link.address) {
                    return Err(invalid!(
                        "the tilesets form a cycle: {} holds itself",
                        quoted(link.address.label())
                    ));
                }
                let frame = Frame { up: tree.up.unwrap_or(step.frame.up), ..step.frame };
                stack.push(Step { tile: &tree.root, frame, holder: Some(holder), ..*step });
            }
        }
        Ok(if is_replaced { urgency_px } else { 0.0 })
    }

    /// The subtree that tells of a tile, if that is at hand. One that starts there is used.
    fn subtree_of(
        &self,
        step: &Step<'f>,
        implicit: &'f Implicit,
        cell: Cell,
        selection: &mut Selection<'f>,
    ) -> Option<&'f Subtree> {
        if cell.inner_level(implicit.branching) > 0 {
            return step.below.map(|(_, subtree)| subtree);
        }
        let expected =
            Expected { branching: implicit.branching, levels_left: implicit.levels - cell.level };
        let used =
            step.uses(&implicit.subtrees, None, Role::Subtree(expected), selection.visits.len());
        let file = (self.files)(&used.address());
        selection.uses.push(used);
        if let Body::Subtree(subtree) = &file?.body { Some(subtree) } else { None }
    }

    /// A parent stays until the eye is in the request volume of each of its children.
    fn has_unrequested_child(&self, step: &Step<'f>) -> bool {
        let is_outside = |lens: &Lens<'_>, child: &Tile| {
            child
                .request_volume
                .as_ref()
                .is_some_and(|volume| !lens.is_inside(volume, &placed(child, &step.frame)))
        };
        self.lens.is_some_and(|lens| step.tile.children.iter().any(|child| is_outside(lens, child)))
    }
}

/// `step` is that of their parent, with what they inherit.
fn push_children<'f>(step: &Step<'f>, subtree: Option<&'f Subtree>, stack: &mut Vec<Step<'f>>) {
    if step.below.is_none() {
        stack.extend(step.tile.children.iter().map(|tile| Step { tile, ..*step }));
    }
    let Some(((Implicit { branching, levels, .. }, cell), subtree)) = step.cell().zip(subtree)
    else {
        return;
    };
    let is_there = |child: &Cell| match child.inner_level(*branching) {
        _ if child.level >= *levels => false,
        0 => subtree.subtrees.has(child.morton),
        _ => subtree.tiles.has(child.bit(*branching)),
    };
    let children =
        (0..branching.children()).map(|index| cell.child(index, *branching)).filter(is_there);
    stack.extend(children.map(|child| Step { below: Some((child, subtree)), ..*step }));
}
