//! Edits. Subjects come as pairs of numbers, and a list of them is edited as a whole or not at all.

use snappick::{Scene, SceneError, Subject};
use wasm_bindgen::prelude::*;

use crate::numbers::{self, take};
use crate::{Result, World};

impl World {
    fn edit_all<T>(
        &mut self,
        parts: impl ExactSizeIterator<Item = T>,
        edit: impl Fn(&mut Scene, T) -> std::result::Result<(), SceneError>,
    ) -> Result<()> {
        // One edit is atomic already, and a kept version would make it copy its model's state.
        let before = (parts.len() > 1).then(|| self.scene.clone());
        let edited = parts.into_iter().try_for_each(|part| edit(&mut self.scene, part));
        if let (Err(_), Some(before)) = (&edited, before) {
            self.scene = before;
        }
        Ok(edited?)
    }
}

fn subjects(pairs: &[f64]) -> impl ExactSizeIterator<Item = Subject> {
    pairs.as_chunks().0.iter().copied().map(numbers::subject)
}

#[wasm_bindgen]
impl World {
    /// Hides or shows.
    pub fn set_visible(&mut self, pairs: &[f64], visible: bool) -> Result<()> {
        self.edit_all(subjects(pairs), |scene, subject| scene.set_visible(subject, visible))
    }

    /// Hides or shows features of one item or object.
    pub fn set_features_visible(
        &mut self,
        mut pair: &[f64],
        ids: &[u32],
        visible: bool,
    ) -> Result<()> {
        let target = numbers::target(take(&mut pair)?);
        self.edit_all(std::iter::once(target), |scene, target| {
            scene.set_features_visible(target, ids.iter().copied(), visible)
        })
    }

    /// Shows everything.
    pub fn show_all(&mut self) {
        self.scene.show_all();
    }

    /// Lets answer and block, or not.
    pub fn set_pickable(&mut self, pairs: &[f64], pickable: bool) -> Result<()> {
        self.edit_all(subjects(pairs), |scene, subject| scene.set_pickable(subject, pickable))
    }

    /// Places or moves.
    pub fn set_transform(&mut self, pairs: &[f64], mut matrix: &[f64]) -> Result<()> {
        let matrix = take::<16>(&mut matrix)?;
        self.edit_all(subjects(pairs), |scene, subject| scene.set_transform(subject, matrix))
    }

    /// Cuts models or objects.
    pub fn set_clip_planes(&mut self, pairs: &[f64], planes: &[f64], all_cut: bool) -> Result<()> {
        let planes = numbers::planes(planes)?;
        self.edit_all(subjects(pairs), |scene, subject| {
            scene.set_clip_planes(subject, planes.clone())?;
            scene.set_clip_rule(subject, numbers::clip_rule(all_cut))
        })
    }

    /// Removes.
    pub fn remove(&mut self, pairs: &[f64]) -> Result<()> {
        self.edit_all(subjects(pairs), Scene::remove)
    }
}
