//! The WebGPU engine, and the loss of its device.

use std::cell::Cell;
use std::rc::Rc;

use snappick::{Engine, Error, GpuError, Picker, Query, Scene, View};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A picker on a WebGPU device.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Gpu {
    picker: Picker,
    lost: Rc<Cell<bool>>,
}

#[wasm_bindgen]
impl Gpu {
    /// Opens a device. The caller has seen that there is an adapter.
    pub async fn open() -> Result<Gpu> {
        Ok(Self { picker: Picker::new(Engine::Gpu).await?, lost: Rc::default() })
    }

    /// Whether a query has found the device gone.
    #[wasm_bindgen(getter)]
    pub fn lost(&self) -> bool {
        self.lost.get()
    }
}

impl Gpu {
    /// Submits the query at once. With `fall_back`, the CPU answers it if the device is lost.
    pub(crate) fn ask<Q: Query>(
        self,
        scene: Scene,
        view: View,
        query: Q,
        fall_back: bool,
    ) -> impl Future<Output = Result<Q::Answer>> {
        let ticket = self.picker.request(&scene, &view, &query);
        async move {
            let answer = async { ticket?.await }.await;
            if !matches!(answer, Err(Error::Gpu(GpuError::DeviceLost))) {
                return Ok(answer?);
            }
            self.lost.set(true);
            if fall_back {
                Ok(Picker::cpu().request(&scene, &view, &query)?.await?)
            } else {
                Err(JsError::new(
                    "the GPU device was lost; call `setEngine`, which keeps the scene",
                ))
            }
        }
    }
}
