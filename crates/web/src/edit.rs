//! Edits. Each subject comes as three numbers, and a list of them is edited as a whole or not at all.

use snappick::glam::DMat4;
use snappick::{SceneError, Subject, Target};
use wasm_bindgen::prelude::*;

use crate::numbers::{self, take};
use crate::{Result, World, heap};

type Edited = std::result::Result<(), SceneError>;

impl World {
    fn edit_all(
        &mut self,
        numbers: &[f64],
        edit: &dyn Fn(&mut Self, Subject) -> Edited,
    ) -> Result<()> {
        // One edit is atomic already, and a kept version would make it copy its model's state.
        let before = (subjects(numbers).len() > 1).then(|| self.scene.clone());
        let edited = subjects(numbers).try_for_each(|subject| edit(self, subject));
        if let (Err(_), Some(before)) = (&edited, before) {
            self.scene = before;
        }
        Ok(edited?)
    }
}

fn subjects(numbers: &[f64]) -> impl ExactSizeIterator<Item = Subject> {
    numbers.as_chunks().0.iter().copied().map(numbers::subject)
}

#[wasm_bindgen]
impl World {
    /// Hides or shows.
    pub fn set_visible(&mut self, numbers: &[f64], visible: bool) -> Result<()> {
        self.edit_all(numbers, &|world, subject| world.scene.set_visible(subject, visible))
    }

    /// Hides or shows features of one item or object.
    pub fn set_features_visible(
        &mut self,
        mut pair: &[f64],
        ids: &[u32],
        visible: bool,
    ) -> Result<()> {
        let target = numbers::target(take(&mut pair)?);
        Ok(heap::attempt(|| self.scene.set_features_visible(target, ids.iter().copied(), visible))?)
    }

    /// Shows everything.
    pub fn show_all(&mut self) {
        self.scene.show_all();
    }

    /// Shows these, and hides all else.
    pub fn isolate(&mut self, numbers: &[f64]) -> Result<()> {
        Ok(self.scene.isolate(subjects(numbers))?)
    }

    /// Lets answer and block, or not.
    pub fn set_pickable(&mut self, numbers: &[f64], pickable: bool) -> Result<()> {
        self.edit_all(numbers, &|world, subject| world.scene.set_pickable(subject, pickable))
    }

    /// Draws objects on top, or not.
    pub fn set_on_top(&mut self, numbers: &[f64], on_top: bool) -> Result<()> {
        self.edit_all(numbers, &|world, subject| match subject {
            Subject::Target(Target::Object(id)) => world.scene.set_on_top(id, on_top),
            _ => Err(SceneError::Unknown(subject)),
        })
    }

    /// Places or moves.
    pub fn set_transform(&mut self, numbers: &[f64], mut matrix: &[f64]) -> Result<()> {
        let matrix = DMat4::from_cols_array(&take(&mut matrix)?);
        self.edit_all(numbers, &|world, subject| {
            let transform = matrix * world.given_from_stored(subject);
            world.scene.set_transform(subject, transform)
        })
    }

    /// Cuts models, items or objects.
    pub fn set_clip_planes(
        &mut self,
        numbers: &[f64],
        planes: &[f64],
        all_cut: bool,
    ) -> Result<()> {
        let planes = numbers::planes(planes)?;
        self.edit_all(numbers, &|world, subject| {
            world.scene.set_clip_planes(subject, planes.clone())?;
            world.scene.set_clip_rule(subject, numbers::clip_rule(all_cut))
        })
    }

    /// Removes.
    pub fn remove(&mut self, numbers: &[f64]) -> Result<()> {
        self.edit_all(numbers, &|world, subject| world.scene.remove(subject))?;
        for subject in subjects(numbers) {
            if let Subject::Target(Target::Object(id)) = subject {
                self.shapes.remove(&id);
            }
        }
        Ok(())
    }
}
