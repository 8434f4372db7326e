//! What a content's bytes turn out to be.

use pick_scene::Limit;

use super::tree::Tree;
use crate::asset::Asset;
use crate::budget::Budget;
use crate::container::{Format, split_composite};
use crate::error::Result;
use crate::uri::Folder;

pub(super) enum Content {
    Tileset(Tree),
    Geometry(Geometry),
}

#[derive(Default)]
pub(super) struct Geometry {
    /// Each with what to add to the content's name: nothing, or its place in a cmpt.
    pub(super) assets: Vec<(String, Asset)>,
    /// The formats that were passed over.
    pub(super) unread: Vec<&'static str>,
}

impl Content {
    pub(super) fn read(bytes: &[u8], folder: &Folder, budget: &Budget) -> Result<Self> {
        if Format::of(bytes) == Format::Tileset {
            budget.kept_bytes.charge(bytes.len() as u64)?;
            return Ok(Self::Tileset(Tree::parse(bytes, folder, budget.limits)?));
        }
        let mut geometry = Geometry::default();
        let mut stack = vec![(String::new(), 0, bytes)];
        while let Some((suffix, depth, bytes)) = stack.pop() {
            match Format::of(bytes) {
                Format::Composite => {
                    budget.limits.check(Limit::Nesting, depth + 1)?;
                    for (i, inner) in split_composite(bytes)?.into_iter().enumerate().rev() {
                        budget.kept_bytes.charge(suffix.len() as u64)?;
                        stack.push((format!("{suffix} > {i}"), depth + 1, inner));
                    }
                }
                Format::Unread(name) if geometry.unread.contains(&name) => {}
                Format::Unread(name) => geometry.unread.push(name),
                _ => geometry.assets.push((suffix, Asset::read(bytes, folder, budget)?)),
            }
        }
        Ok(Self::Geometry(geometry))
    }
}
