//! The clip planes of models, items and objects.

use std::sync::Arc;

use pick_core::{ClipRule, Plane};

use crate::owner::{Cut, Extent};
use crate::{Scene, SceneError, Subject, state};

impl Scene {
    /// Cuts one model, item or object by planes in world coordinates. Those of the view, of a model and
    /// of its item all apply.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// let below_3_m = Plane::through([0.0, 3.0, 0.0], [0.0, -1.0, 0.0])?;
    /// scene.set_clip_planes(ModelId(0), [below_3_m])?;
    /// scene.set_clip_planes(door, [Plane::through([0.0, 1.2, 0.0], [0.0, -1.0, 0.0])?])?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such subject, or it is an instance.
    pub fn set_clip_planes(
        &mut self,
        subject: impl Into<Subject>,
        planes: impl IntoIterator<Item = Plane>,
    ) -> Result<(), SceneError> {
        let planes: Arc<[Plane]> = planes.into_iter().collect();
        self.edit_cut(subject.into(), &|cut| cut.planes = Arc::clone(&planes))
    }

    /// Says what the planes of [`Scene::set_clip_planes`] cut away together.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// let corner = [Plane::new([-1.0, 0.0, 0.0], 0.5)?, Plane::new([0.0, -1.0, 0.0], 1.0)?];
    /// scene.set_clip_planes(ModelId(0), corner)?;
    /// scene.set_clip_rule(ModelId(0), ClipRule::All)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Scene::set_clip_planes`].
    pub fn set_clip_rule(
        &mut self,
        subject: impl Into<Subject>,
        rule: ClipRule,
    ) -> Result<(), SceneError> {
        self.edit_cut(subject.into(), &|cut| cut.rule = rule)
    }

    fn edit_cut(&mut self, subject: Subject, edit: &dyn Fn(&mut Cut)) -> Result<(), SceneError> {
        let (slot, _, extent) = self.0.find(subject)?;
        match extent {
            Extent::Whole => {
                self.edit(|version| version.edit_at(slot, extent, &|owner| edit(&mut owner.cut)));
            }
            Extent::Item(item) => self.edit(|version| {
                let owner = version.owner_mut(slot);
                let cut = Arc::make_mut(&mut owner.item_cuts).entry(item).or_default();
                edit(cut);
                owner.item_states.set(item.0, state::CUT, !cut.planes.is_empty());
            }),
            Extent::Instance(_) => return Err(SceneError::NotForItems(subject)),
        }
        Ok(())
    }
}
