//! Many short strings in one allocation.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A position among the [`Texts`], or none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextId(u32);

const ABSENT: TextId = TextId(u32::MAX);

/// Holds up to 4 GiB. What would pass that is absent.
#[derive(Debug, Default)]
pub(crate) struct Texts {
    all: String,
    ends: Vec<u32>,
    /// Only while texts are added.
    by_hash: FxHashMap<u64, TextId>,
}

impl Texts {
    pub(crate) fn add(&mut self, text: Option<&str>) -> TextId {
        let fitting =
            text.and_then(|text| Some((text, u32::try_from(self.all.len() + text.len()).ok()?)));
        let Some((text, end)) = fitting else { return ABSENT };
        self.all.push_str(text);
        self.ends.push(end);
        TextId(self.ends.len() as u32 - 1)
    }

    /// For a text that often repeats, which is then stored once.
    pub(crate) fn share(&mut self, text: Option<&str>) -> TextId {
        let hash = FxBuildHasher.hash_one(text);
        self.by_hash.get(&hash).copied().filter(|id| self.get(*id) == text).unwrap_or_else(|| {
            let id = self.add(text);
            self.by_hash.insert(hash, id);
            id
        })
    }

    #[inline]
    pub(crate) fn get(&self, TextId(position): TextId) -> Option<&str> {
        let end = *self.ends.get(position as usize)?;
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        Some(&self.all[start as usize..end as usize])
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.all.shrink_to_fit();
        self.ends.shrink_to_fit();
        self.by_hash = FxHashMap::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_text_is_not_an_absent_one_and_a_repeat_takes_no_room() {
        let (mut texts, given) =
            (Texts::default(), [Some("Tür"), None, Some(""), Some("Tür"), None]);
        let ids = given.map(|text| texts.share(text));
        assert_eq!((ids.map(|id| texts.get(id)), &*texts.all), (given, "Tür"));
    }
}
