//! Choosing files, reading them, and streaming tilesets.

mod dialog;
mod intake;
mod opening;
mod stream;

use std::collections::BTreeSet;
use std::path::PathBuf;

use snappick::{Aabb, Model, ModelId, Scene, SceneError, View};

pub(crate) use self::dialog::Dialog;
pub(crate) use self::intake::Intake;
pub(crate) use self::opening::{Opened, Opening, sample};
use self::stream::{Stream, Swap};

/// A file that was opened.
pub(crate) struct Source {
    pub(crate) name: String,
    /// Canonical. The sample's is empty.
    pub(crate) path: PathBuf,
    pub(crate) models: BTreeSet<ModelId>,
    /// Of those, when it was opened.
    pub(crate) bounds: Aabb,
    pub(crate) warnings: BTreeSet<String>,
    stream: Option<Stream>,
}

impl Source {
    pub(crate) const fn is_streamed(&self) -> bool {
        self.stream.is_some()
    }

    /// Whether tiles are on their way.
    pub(crate) fn is_busy(&self) -> bool {
        self.stream.as_ref().is_some_and(Stream::is_busy)
    }

    /// A stream has only the tiles in view. These stand for its whole tileset.
    pub(crate) fn coarse_tiles(&self) -> &[Model] {
        self.stream.as_ref().map_or(&[], |stream| &stream.coarse)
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
