//! A `.frag` file: a model of its own, a subset of one, or the edits of one.

use super::{Loaded, Loader, Parent, not_read};
use crate::fragments::{FragError, FragFile, is_subset_of};
use crate::{Error, LocalId, Model, ModelId, Scene, SceneError, Warning, WarningKind};

impl Loader {
    /// Reads a `.frag` as the delta of a model, in place of its earlier one. This is the only way for the empty
    /// delta that undoes the last edit. The file does not list what the edits have `deleted`, so those
    /// items are given here. They are hidden for as long as the delta stays.
    ///
    /// ```
    /// # use snappick::{fragments::*, *};
    /// # std::env::set_current_dir("../../fixtures")?;
    /// # let (mut scene, empty) = (Scene::new(), Writer::new("").to_bytes(Compression::Zlib)?);
    /// let model = Loader::new().add_file(&mut scene, "building.frag")?.models[0];
    /// let door = ItemId::new(model, LocalId(2161));
    /// Loader::new().with_parent(model, [door.local_id]).add_bytes(&mut scene, &empty)?;
    /// assert!(!scene.is_visible(door));
    /// Loader::new().with_parent(model, []).add_bytes(&mut scene, &empty)?;
    /// assert!(scene.is_visible(door));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_parent(self, parent: ModelId, deleted: impl IntoIterator<Item = LocalId>) -> Self {
        Self { parent: Parent::Named(parent, deleted.into_iter().collect()), ..self }
    }

    /// Reads a `.frag` as a model of its own, however much it looks like a delta.
    ///
    /// ```
    /// let for_subsets = snappick::Loader::new().without_parent();
    /// ```
    #[must_use]
    pub fn without_parent(self) -> Self {
        Self { parent: Parent::None, ..self }
    }

    pub(super) fn add_frag(&self, scene: &mut Scene, bytes: &[u8]) -> Result<Loaded, Error> {
        let file = FragFile::open(bytes, &self.limits).map_err(|error| match error {
            FragError::NotFrag => not_read(bytes),
            error => error.into(),
        })?;
        let is_source = |model: &Model| file.is_delta() && model.guid() == Some(file.guid());
        let source = match self.parent {
            Parent::Named(id, _) => {
                Some((id, scene.model(id).ok_or(SceneError::Unknown(id.into()))?))
            }
            _ => scene.models().filter(|(_, model)| is_source(model)).last(),
        };
        // A subset, like a delta, has its names only by way of the model that it came from.
        let model = source.map_or_else(|| file.read(), |(_, source)| file.read_delta(source))?;
        let mut warnings = model.warnings().to_vec();
        let id = match (&self.parent, source) {
            (Parent::Named(parent, deleted), _) => {
                scene.add_deleting_delta(*parent, model, deleted)?
            }
            (Parent::Unsaid, Some((parent, source))) if !is_subset_of(&model, source) => {
                scene.add_delta(parent, model)?
            }
            (Parent::Unsaid, None) if model.items().len() == 0 && scene.models().any(has_guid) => {
                let message =
                    "the file is empty; if it is a delta that undoes or deletes, name its parent";
                warnings.push(Warning::new(WarningKind::MissingData, message));
                scene.add_model(model)
            }
            _ => scene.add_model(model),
        };
        Ok(Loaded { models: vec![id], warnings })
    }
}

fn has_guid((_, model): (ModelId, &Model)) -> bool {
    model.guid().is_some()
}
