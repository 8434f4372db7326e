//! The tiles that were chosen, and the files that they need.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::file::{File, Role};
use super::implicit::Cell;
use crate::address::Address;
use crate::piece::Frame;

/// A tile that was chosen. A parent comes before its children.
pub(super) struct Visit {
    pub(super) parent: Option<usize>,
    /// It is chosen while less than this many pixels of error are allowed.
    pub(super) urgency_px: f64,
    /// Likewise its children take the place of its contents. 0 if they do not.
    pub(super) replaced_px: f64,
    pub(super) uses: Range<usize>,
}

/// A file that a chosen tile needs.
pub(super) struct Use<'f> {
    pub(super) address: &'f Address,
    /// `None` for a subtree.
    pub(super) name: Option<&'f str>,
    /// What the templates are filled with.
    pub(super) cell: Option<Cell>,
    pub(super) role: Role,
    pub(super) frame: Frame,
    /// The use of the tileset that names it, unless the top one does.
    pub(super) holder: Option<usize>,
    pub(super) visit: usize,
    /// Whether its tile's children take its place.
    pub(super) gives_way: bool,
}

impl<'f> Use<'f> {
    pub(super) fn address(&self) -> Cow<'f, Address> {
        self.cell.map_or(Cow::Borrowed(self.address), |cell| {
            Cow::Owned(self.address.filled(|own| cell.fill(own)))
        })
    }
}

#[derive(Default)]
pub(super) struct Selection<'f> {
    pub(super) visits: Vec<Visit>,
    pub(super) uses: Vec<Use<'f>>,
}

impl Selection<'_> {
    /// A use, and then those of the tilesets that lead to it, innermost first.
    pub(super) fn chain(&self, index: usize) -> impl Iterator<Item = &Use<'_>> {
        std::iter::successors(Some(&self.uses[index]), |used| Some(&self.uses[used.holder?]))
    }

    /// The files of some uses, each once.
    pub(super) fn files_of(
        &self,
        indices: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = (Address, Role)> {
        let mut listed = FxHashSet::default();
        indices
            .map(|index| (self.uses[index].address().into_owned(), self.uses[index].role))
            .filter(move |(address, _)| listed.insert(address.clone()))
    }

    /// The uses that do not give way to their tile's children.
    pub(super) fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.uses.len()).filter(|&index| !self.uses[index].gives_way)
    }

    /// That of a content, which is the same whichever tiles are chosen.
    pub(super) fn name(&self, index: usize) -> String {
        let own = |used: &Use<'_>| {
            used.name.map(|name| used.cell.map_or_else(|| name.to_owned(), |cell| cell.fill(name)))
        };
        let names = self.chain(index).filter_map(own);
        names.reduce(|inner, outer| format!("{outer} > {inner}")).unwrap_or_default()
    }

    /// Keeps each tile below which files are lost and nothing is left, as in a partial download.
    /// `file` gives that of a use, if it has been read.
    pub(super) fn keep_parents_of_lost<'f>(&mut self, file: impl Fn(usize) -> Option<&'f File>) {
        let mut below = vec![Remains::Nothing; self.visits.len()];
        for (index, visit) in self.visits.iter_mut().enumerate().rev() {
            if below[index] == Remains::Losses {
                visit.replaced_px = 0.0;
                self.uses[visit.uses.clone()].iter_mut().for_each(|used| used.gives_way = false);
            }
            let own = visit.uses.clone().map(|used| Remains::of(file(used)));
            let remains = own.fold(below[index], Remains::max);
            visit.parent.inspect(|&parent| below[parent] = below[parent].max(remains));
        }
    }
}

/// The best that some files hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remains {
    Nothing,
    Losses,
    /// Or may hold, since they are still to be read.
    Geometry,
}

impl Remains {
    fn of(file: Option<&File>) -> Self {
        match file {
            Some(file) if file.pieces().is_empty() && file.losses.is_empty() => Self::Nothing,
            Some(file) if file.pieces().is_empty() => Self::Losses,
            _ => Self::Geometry,
        }
    }
}
