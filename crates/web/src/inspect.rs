//! What can be read from a scene.

use snappick::SceneError;
use snappick::glam::DMat4;
use wasm_bindgen::prelude::*;

use crate::numbers::{self, take};
use crate::{Result, World, results};

#[wasm_bindgen]
impl World {
    /// Whether the subject is in the scene and drawn.
    pub fn is_visible(&self, mut subject: &[f64]) -> Result<bool> {
        Ok(self.scene.is_visible(numbers::subject(take(&mut subject)?)))
    }

    /// What `set_transform` sets.
    pub fn transform(&self, mut subject: &[f64]) -> Result<Vec<f64>> {
        let subject = numbers::subject(take(&mut subject)?);
        let transform = self.scene.transform(subject).ok_or(SceneError::Unknown(subject))?;
        Ok((DMat4::from(transform) * self.given_from_stored(subject).inverse())
            .to_cols_array()
            .to_vec())
    }

    /// A box or `null`.
    pub fn bounds(&self) -> JsValue {
        self.scene.bounds().map_or(JsValue::NULL, results::bounds)
    }

    /// Which way is up.
    pub fn up(&self) -> JsValue {
        results::vec3(snappick::up_direction(&self.scene))
    }
}
