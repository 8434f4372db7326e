//! A picker's scene, and the view and filter that its next query is to have.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use snappick::{Filter, ObjectId, Scene, View};
use wasm_bindgen::prelude::*;

use crate::mesh::Shape;
use crate::{Result, heap, numbers};

/// What a [`World`] holds.
#[derive(Default)]
pub struct Contents {
    pub(crate) scene: Scene,
    pub(crate) view: Option<View>,
    pub(crate) filter: Filter,
    pub(crate) shapes: BTreeMap<ObjectId, Rc<Shape>>,
    /// What has a clone of the scene during an attempt. On the stack of one that traps, that would keep
    /// every model alive.
    held: Option<Box<dyn Any>>,
}

/// A call that traps leaves its world borrowed for good, so all is in a box that another can take over.
#[wasm_bindgen]
#[derive(Default)]
pub struct World(Box<Contents>);

impl Deref for World {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.0
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut Contents {
        &mut self.0
    }
}

impl World {
    pub(crate) fn view(&self) -> Result<&View> {
        self.view.as_ref().ok_or_else(|| JsError::new("there is no view"))
    }

    /// An [attempt](heap::attempt) with something that has a clone of the scene.
    pub(crate) fn attempt_with<T: 'static, R>(
        &mut self,
        value: T,
        work: impl FnOnce(&mut T) -> R,
    ) -> (T, R) {
        let held = &mut self.held;
        let value = held.insert(Box::new(value)).downcast_mut().expect("it was just put there");
        let outcome = heap::attempt(|| work(value));
        (*held.take().and_then(|value| value.downcast().ok()).expect("it is still there"), outcome)
    }
}

#[wasm_bindgen]
impl World {
    /// An empty scene.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// What [`World::salvage`] knows it by.
    pub fn address(&self) -> usize {
        std::ptr::from_ref::<Contents>(&self.0).expose_provenance()
    }

    /// After a trap: frees what the call took, and takes over the world at an address. That one must never
    /// be used or freed again.
    #[expect(unsafe_code, reason = "the old world cannot be asked for its box")]
    pub fn salvage(address: usize) -> Self {
        heap::roll_back();
        // SAFETY: `js/session.ts` gives the address of a living world, and forgets that world.
        let mut world =
            Self(unsafe { Box::from_raw(std::ptr::with_exposed_provenance_mut(address)) });
        world.held = None;
        world.scene.reset_edge_cache();
        world
    }

    /// Sets the view, or with no numbers takes it away.
    pub fn set_view(&mut self, view: &[f64]) -> Result<()> {
        self.view = if view.is_empty() { None } else { Some(numbers::view(view)?) };
        Ok(())
    }
}
