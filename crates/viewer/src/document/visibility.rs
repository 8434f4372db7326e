//! What the user has hidden. It is kept apart from the scene, so that it also holds for models
//! that arrive later, as the tiles of a stream do.

use std::collections::BTreeSet;

use snappick::{ItemId, ModelId, Scene, SceneError};

use super::Part;

/// The category of rooms, which start hidden since their volumes cover what is in them.
pub(crate) const ROOMS: &str = "IFCSPACE";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Visibility {
    pub(crate) hidden: BTreeSet<Part>,
    /// If there are any, nothing else is shown.
    pub(crate) isolated: BTreeSet<Part>,
    /// In upper case.
    hidden_categories: BTreeSet<String>,
}

impl Default for Visibility {
    fn default() -> Self {
        let hidden_categories = [ROOMS.to_owned()].into();
        Self { hidden: BTreeSet::new(), isolated: BTreeSet::new(), hidden_categories }
    }
}

impl Visibility {
    pub(crate) fn shows_category(&self, category: &str) -> bool {
        !self.hidden_categories.iter().any(|hidden| hidden.eq_ignore_ascii_case(category))
    }

    pub(crate) fn show_category(&mut self, category: &str, is_shown: bool) {
        if is_shown {
            self.hidden_categories.remove(&category.to_ascii_uppercase());
        } else {
            self.hidden_categories.insert(category.to_ascii_uppercase());
        }
    }

    /// With everything shown but rooms, which stay as they are.
    pub(crate) fn with_all_shown(&self) -> Self {
        let mut all = Self::default();
        all.show_category(ROOMS, self.shows_category(ROOMS));
        all
    }

    /// A tile that comes back into a stream has a new id.
    pub(super) fn rename(&mut self, old: ModelId, new: ModelId) {
        for parts in [&mut self.hidden, &mut self.isolated] {
            let own: Vec<Part> = parts.extract_if(.., |part| part.item.model == old).collect();
            let renamed = |part: Part| Part { item: ItemId::new(new, part.item.local_id), ..part };
            parts.extend(own.into_iter().map(renamed));
        }
    }

    /// Hides what it must in a model that has nothing hidden.
    pub(super) fn apply(&self, scene: &mut Scene, id: ModelId) -> Result<(), SceneError> {
        let Some(model) = scene.model(id).cloned() else { return Ok(()) };
        let is_isolating = !self.isolated.is_empty();
        for (local_id, info) in model.items() {
            let item = ItemId::new(id, local_id);
            let features: Vec<u32> =
                Part::among(&self.hidden, item).filter_map(|part| part.feature).collect();
            if self.hidden.contains(&Part::whole(item))
                || info.category.is_some_and(|category| !self.shows_category(category))
                || (is_isolating && Part::among(&self.isolated, item).next().is_none())
            {
                scene.set_visible(item, false)?;
            } else if !features.is_empty() {
                scene.set_features_visible(item, features, false)?;
            }
        }
        // Of an item that has an isolated feature, the other features go.
        for instance in model.instances() {
            let item = ItemId::new(id, instance.local_id());
            if Part::among(&self.isolated, item).next().is_some_and(|part| part.feature.is_some()) {
                let all = (0..instance.mesh().len() as u32).filter_map(|i| instance.feature_id(i));
                let others: BTreeSet<u32> = all
                    .filter(|&feature| !Part { item, feature: Some(feature) }.is_in(&self.isolated))
                    .collect();
                scene.set_features_visible(item, others, false)?;
            }
        }
        Ok(())
    }
}
