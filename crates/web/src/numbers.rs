//! The flat lists that `js/view.ts`, `js/spots.ts` and `js/check.ts` write.

use snappick::glam::DVec3;
use snappick::{
    Camera, CircularArc, ClipDepth, ClipRule, ItemId, LocalId, Lod, ModelId, ObjectId, Plane, Spot,
    Subject, Target, View, Viewport,
};
use wasm_bindgen::JsError;

use crate::Result;

/// Stands for the model of an object, the local id of a whole model, and the instance of a whole target.
pub(crate) const NONE: f64 = -1.0;

/// Splits the next `N` numbers off. Its error has a stack trace, and so is too slow for numbers that may be absent.
pub(crate) fn take<const N: usize>(numbers: &mut &[f64]) -> Result<[f64; N]> {
    let (head, rest) =
        numbers.split_first_chunk().ok_or_else(|| JsError::new("too few numbers"))?;
    *numbers = rest;
    Ok(*head)
}

pub(crate) fn target([model, id]: [f64; 2]) -> Target {
    if [model, id] == [NONE; 2] {
        Target::Nothing
    } else if model == NONE {
        ObjectId(id as u64).into()
    } else {
        ItemId::new(ModelId(model as u32), LocalId(id as u32)).into()
    }
}

pub(crate) fn subject([model, id, instance]: [f64; 3]) -> Subject {
    if id == NONE {
        ModelId(model as u32).into()
    } else if instance == NONE {
        target([model, id]).into()
    } else {
        Subject::Instance(target([model, id]), instance as u32)
    }
}

pub(crate) fn planes(numbers: &[f64]) -> Result<Vec<Plane>> {
    numbers
        .as_chunks()
        .0
        .iter()
        .map(|&[x, y, z, offset]| Ok(Plane::new([x, y, z], offset)?))
        .collect()
}

/// The camera, its depth range, the viewport, the caps, the clip rule, the width of a wireframe and
/// the level of detail, and then any clip planes.
/// NaN stands for what was not given.
pub(crate) fn view(mut numbers: &[f64]) -> Result<View> {
    let numbers = &mut numbers;
    let mut camera = camera(numbers)?;
    let [near, far, x, y, width, height, pixel_ratio, caps, all_cut, wireframe_px] = take(numbers)?;
    if !near.is_nan() {
        camera = camera.with_depth_range(near, far);
    }
    let viewport = Viewport::new(width, height).with_offset([x, y]).with_scale_factor(pixel_ratio);
    let view = View::new(camera, viewport)?
        .with_lod(lod(take(numbers)?))
        .with_wireframe(wireframe_px as f32);
    let view = view.with_caps(caps == 1.0).with_clip_rule(clip_rule(all_cut == 1.0));
    Ok(if numbers.is_empty() { view } else { view.with_clip_planes(planes(numbers)?) })
}

pub(crate) fn lod([quality, size_px, wires]: [f64; 3]) -> Option<Lod> {
    let lod = Lod::default().with_quality(quality).with_size_px(size_px).with_wires(wires == 1.0);
    (!quality.is_nan()).then_some(lod)
}

pub(crate) const fn clip_rule(all_cut: bool) -> ClipRule {
    if all_cut { ClipRule::All } else { ClipRule::Any }
}

/// A target, an instance, whether it is on a cap, a point, a point of a face, a normal, the ends of an
/// edge, and the centre, normal, start and span of an arc. NaN stands for what it has not.
pub(crate) fn spot(numbers: &mut &[f64]) -> Result<Spot> {
    let ([model, id, instance, is_cap], mut point) = (take(numbers)?, || {
        take::<3>(numbers).map(|own| Some(DVec3::from(own)).filter(|own| !own.is_nan()))
    });
    let mut spot = Spot::from(target([model, id]));
    (spot.instance, spot.is_cap) = (instance as u32, is_cap == 1.0);
    (spot.point, spot.face_point, spot.normal) = (point()?, point()?, point()?);
    spot.edge = point()?.zip(point()?).map(Into::into);
    let (circle, [span_radians]) = (point()?.zip(point()?).zip(point()?), take(numbers)?);
    spot.arc = circle
        .map(|((center, normal), start)| CircularArc::new(center, normal, start, span_radians));
    Ok(spot)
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
