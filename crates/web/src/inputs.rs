//! The long arrays of a call, which `js/inputs.ts` lends.
//!
//! As arguments they would be copied in before any attempt, or be held by a slot of wasm-bindgen's. After a trap,
//! neither would be freed.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../inputs.js")]
extern "C" {
    #[wasm_bindgen(js_name = lengthOf)]
    fn length_of(input: Input) -> Option<usize>;
    /// Whether it is a `Float32Array`.
    #[wasm_bindgen(js_name = isNarrow)]
    pub(crate) fn is_narrow(input: Input) -> bool;
    #[cfg(feature = "full")]
    #[wasm_bindgen(js_name = copyInto)]
    fn copy_u8(input: Input, target: &mut [u8]);
    #[wasm_bindgen(js_name = copyInto)]
    fn copy_u32(input: Input, target: &mut [u32]);
    #[wasm_bindgen(js_name = copyInto)]
    fn copy_f32(input: Input, target: &mut [f32]);
    #[wasm_bindgen(js_name = copyInto)]
    fn copy_f64(input: Input, target: &mut [f64]);
    /// Makes a file the input [`Input::File`], or gives why that cannot be. That is empty if it is unknown.
    #[cfg(feature = "full")]
    #[wasm_bindgen(js_name = openFile)]
    fn open_file(uri: &str) -> Option<String>;
}

/// In the order of `INPUTS` in `js/inputs.ts`.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Input {
    /// x, y and z of each vertex.
    Positions = 0,
    /// The vertices of each primitive in turn.
    Indices = 1,
    /// Pairs of vertices.
    Edges = 2,
    /// One for each primitive.
    FeatureIds = 3,
    /// Matrices, cursors or the lists of a filter.
    Numbers = 4,
    /// Its bytes.
    File = 5,
}

impl Input {
    pub(crate) fn len(self) -> Option<usize> {
        length_of(self)
    }

    fn copied<T: Copy + Default>(self, copy: fn(Self, &mut [T])) -> Vec<T> {
        let mut numbers = vec![T::default(); self.len().unwrap_or(0)];
        copy(self, &mut numbers);
        numbers
    }

    pub(crate) fn wholes(self) -> Vec<u32> {
        self.copied(copy_u32)
    }

    pub(crate) fn narrow(self) -> Vec<f32> {
        self.copied(copy_f32)
    }

    pub(crate) fn wide(self) -> Vec<f64> {
        self.copied(copy_f64)
    }
}

/// The bytes of the file that the call is about, until another is read.
#[cfg(feature = "full")]
pub(crate) fn top_file() -> Vec<u8> {
    Input::File.copied(copy_u8)
}

/// The bytes of one that it refers to, or why it has none. That is empty if it was not given at all.
#[cfg(feature = "full")]
pub(crate) fn file(uri: &str) -> Result<Vec<u8>, String> {
    open_file(uri).map_or_else(|| Ok(top_file()), Err)
}
