//! Where things stand.

use pick_core::IntoMatrix;

use crate::transform::Placement;
use crate::{Scene, SceneError, Subject};

impl Scene {
    /// Places a model or object in the world, or moves an item within its model's frame from where
    /// it was built. An instance takes the transform in place of the one that it was made with.
    /// Transforms replace each other; they do not add up.
    ///
    /// A scale of zero hides the subject until its next transform. What it only presses flat is picked
    /// as it is drawn, and so are lines and points that it presses onto a line.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// let lifted = glam::DAffine3::from_translation([0.0, 3.0, 0.0].into());
    /// scene.set_transform(hit.target, lifted)?;
    /// assert_eq!(scene.transform(hit.target), Some(lifted));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such subject, or the transform is not finite and affine.
    pub fn set_transform(
        &mut self,
        subject: impl Into<Subject>,
        transform: impl IntoMatrix,
    ) -> Result<(), SceneError> {
        let (slot, owner, extent) = self.0.find(subject.into())?;
        let placement = Placement::new(transform, owner.has_only_strokes())?;
        owner.check_place(extent, placement.transform)?;
        self.edit(|version| {
            version.edit_at(slot, extent, &|owner| owner.place(extent, placement));
            version.reindex_family(slot);
        });
        Ok(())
    }
}
