//! The flat lists that `js/view.ts` and `js/check.ts` write.

use snappick::{
    Camera, ClipDepth, ItemId, LocalId, Lod, ModelId, ObjectId, Plane, Subject, Target, View,
    Viewport,
};
use wasm_bindgen::JsError;

use crate::Result;

/// Stands for the model of an object, and for the local id of a whole model.
pub(crate) const NONE: f64 = -1.0;

/// Splits the next `N` numbers off.
pub(crate) fn take<const N: usize>(numbers: &mut &[f64]) -> Result<[f64; N]> {
    let (head, rest) =
        numbers.split_first_chunk().ok_or_else(|| JsError::new("too few numbers"))?;
    *numbers = rest;
    Ok(*head)
}

pub(crate) fn target([model, id]: [f64; 2]) -> Target {
    if model == NONE {
        ObjectId(id as u64).into()
    } else {
        ItemId::new(ModelId(model as u32), LocalId(id as u32)).into()
    }
}

pub(crate) fn subject([model, id]: [f64; 2]) -> Subject {
    if id == NONE { ModelId(model as u32).into() } else { target([model, id]).into() }
}

pub(crate) fn planes(numbers: &[f64]) -> Result<Vec<Plane>> {
    numbers
        .as_chunks()
        .0
        .iter()
        .map(|&[x, y, z, offset]| Ok(Plane::new([x, y, z], offset)?))
        .collect()
}

/// The camera, its depth range, the viewport, the level of detail, and then any clip planes.
/// NaN stands for what was not given.
pub(crate) fn view(mut numbers: &[f64]) -> Result<View> {
    let numbers = &mut numbers;
    let mut camera = camera(numbers)?;
    let [near, far, x, y, width, height, pixel_ratio, quality] = take(numbers)?;
    if !near.is_nan() {
        camera = camera.with_depth_range(near, far);
    }
    let viewport = Viewport::new(width, height).with_offset([x, y]).with_scale_factor(pixel_ratio);
    let lod = (!quality.is_nan()).then(|| Lod::default().with_quality(quality));
    let view = View::new(camera, viewport)?.with_lod(lod);
    Ok(if numbers.is_empty() { view } else { view.with_clip_planes(planes(numbers)?) })
}

fn camera(numbers: &mut &[f64]) -> Result<Camera> {
    const PERSPECTIVE: u8 = 0;
    const ORTHOGRAPHIC: u8 = 1;
    const WEBGL_MATRICES: u8 = 2;

    let [kind] = take(numbers)?.map(|kind| kind as u8);
    if let PERSPECTIVE | ORTHOGRAPHIC = kind {
        let (eye, target, up) = (take::<3>(numbers)?, take::<3>(numbers)?, take::<3>(numbers)?);
        let [size] = take(numbers)?;
        return Ok(match kind {
            PERSPECTIVE => Camera::perspective(eye, target, up, size.to_radians()),
            _ => Camera::orthographic(eye, target, up, size),
        });
    }
    let depth =
        if kind == WEBGL_MATRICES { ClipDepth::MinusOneToOne } else { ClipDepth::ZeroToOne };
    Ok(Camera::from_matrices(take::<16>(numbers)?, take::<16>(numbers)?, depth))
}
