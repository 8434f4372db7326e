//! Finds the row of `categories` and `attributes` that describes each item of a delta.
//!
//! A delta lists only the edited items, but has rows for the whole edited model: the parent's
//! items in their order, less the deleted ones, and then the created ones. Its GUIDs also cover
//! the whole model, so a GUID that is gone reveals a deleted item.

use pick_core::LocalId;
use pick_scene::{ItemInfo, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::FragError;
use crate::schema::{RootItems, entries};

/// Where an item's name and category come from.
pub(super) enum Source<'a> {
    Row(u32),
    Parent(ItemInfo<'a>),
    Unknown,
}

pub(super) struct Alignment<'a> {
    parent: &'a Model,
    row_of: FxHashMap<u32, u32>,
    deleted: Vec<(LocalId, ItemInfo<'a>)>,
    is_exact: bool,
}

impl<'a> Alignment<'a> {
    pub(super) fn new(
        root: RootItems<'_>,
        guids: &FxHashMap<u32, &str>,
        parent: &'a Model,
    ) -> Result<Self, FragError> {
        let rows = entries(root.categories()).len();
        let mut listed = FxHashSet::default();
        let mut created = Vec::new();
        for id in entries(root.local_ids()) {
            if listed.insert(id) && parent.item_index(LocalId(id)).is_none() {
                created.push(id);
            }
        }

        let (mut kept, mut deleted) = (Vec::new(), Vec::new());
        let (mut same_guids, mut other_guids) = (0_usize, 0_usize);
        for (id, info) in parent.items() {
            match (info.guid, guids.get(&id.0)) {
                (Some(_), None) if !listed.contains(&id.0) => {
                    deleted.push((id, info));
                    continue;
                }
                (Some(old), Some(&new)) if old == new => same_guids += 1,
                (Some(_), Some(_)) if !listed.contains(&id.0) => other_guids += 1,
                _ => {}
            }
            kept.push(id.0);
        }

        // Without rows to spare this is an ordinary file, such as the empty one that stands for
        // a delta without geometry, and what it lacks says nothing about deletions.
        if rows <= entries(root.local_ids()).len() {
            let is_whole = rows == entries(root.local_ids()).len();
            let row_of = entries(root.local_ids()).zip(0..).filter(|_| is_whole).collect();
            return Ok(Self { parent, row_of, deleted: Vec::new(), is_exact: true });
        }

        let kept_rows = rows - created.len();
        if kept_rows > kept.len() || other_guids > same_guids {
            return Err(FragError::WrongParent);
        }
        let is_exact = kept_rows == kept.len();
        let mut row_of: FxHashMap<u32, u32> = created.into_iter().zip(kept_rows as u32..).collect();
        if is_exact {
            row_of.extend(kept.into_iter().zip(0..).filter(|(id, _)| listed.contains(id)));
        }
        Ok(Self { parent, row_of, deleted, is_exact })
    }

    pub(super) fn source(&self, id: u32) -> Source<'a> {
        match self.row_of.get(&id) {
            Some(&row) => Source::Row(row),
            None => self.parent.item(LocalId(id)).map_or(Source::Unknown, Source::Parent),
        }
    }

    /// The parent's items that the edit is known to have deleted.
    pub(super) fn deleted(&self) -> &[(LocalId, ItemInfo<'a>)] {
        &self.deleted
    }

    /// False if items without a GUID were deleted, which leaves the rows of the others uncertain.
    pub(super) fn is_exact(&self) -> bool {
        self.is_exact
    }
}
