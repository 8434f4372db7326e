//! Choosing files, reading them, and streaming tilesets.

mod dialog;
mod opening;
mod stream;

use std::collections::BTreeSet;

use snappick::glam::DVec3;
use snappick::{Loaded, ModelId, Scene, SceneError, View};

pub(crate) use self::dialog::Dialog;
pub(crate) use self::opening::{Opened, Opening, sample};
use self::stream::{Stream, Swap};

/// A file that was opened.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) models: BTreeSet<ModelId>,
    pub(crate) warnings: BTreeSet<String>,
    stream: Option<Stream>,
}

impl Source {
    fn loaded(name: String, loaded: Loaded) -> Self {
        let warnings = loaded.warnings.iter().map(ToString::to_string).collect();
        Self { name, models: loaded.models.into_iter().collect(), warnings, stream: None }
    }

    pub(crate) const fn is_streamed(&self) -> bool {
        self.stream.is_some()
    }

    /// Whether tiles are on their way.
    pub(crate) fn is_busy(&self) -> bool {
        self.stream.as_ref().is_some_and(Stream::is_busy)
    }

    pub(crate) fn streamed_outline(&self) -> &[DVec3] {
        self.stream.as_ref().map_or(&[], |stream| &stream.outline)
    }

    /// Lets its stream follow a view. `None` if that has not changed the scene.
    pub(crate) fn follow(
        &mut self,
        scene: &mut Scene,
        view: &View,
    ) -> Result<Option<Swap>, SceneError> {
        let Some(stream) = &mut self.stream else { return Ok(None) };
        stream.ask(view);
        let swap = stream.take_in(scene, &mut self.warnings)?;
        let before = std::mem::replace(&mut self.models, stream.models().collect());
        Ok((before != self.models).then_some(swap))
    }
}
