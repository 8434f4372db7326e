//! Answers as plain JavaScript objects.

use js_sys::{Array, Object};
use snappick::glam::DVec3;
use snappick::{Aabb, CircularArc, Feature, Hit, HitOn, Scene, SnapHit, SnapReport, Target};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../results.js")]
extern "C" {
    #[wasm_bindgen(js_name = recordPanic)]
    pub(crate) fn record_panic(message: &str);

    #[wasm_bindgen(js_name = vec3)]
    fn new_vec3(x: f64, y: f64, z: f64) -> JsValue;

    #[wasm_bindgen(js_name = box)]
    fn new_box(min: JsValue, max: JsValue) -> JsValue;

    #[wasm_bindgen(js_name = object)]
    fn new_object(id: f64) -> JsValue;

    #[wasm_bindgen(js_name = item)]
    fn new_item(
        model: u32,
        local_id: u32,
        category: Option<&str>,
        name: Option<&str>,
        guid: Option<&str>,
        storey: Option<&str>,
    ) -> JsValue;

    /// A normal or weights that are NaN are none.
    #[wasm_bindgen(js_name = hit)]
    fn new_hit(
        target: JsValue,
        on: u8,
        x: f64,
        y: f64,
        z: f64,
        normal_x: f64,
        normal_y: f64,
        normal_z: f64,
        distance: f64,
        instance: u32,
        primitive: u32,
        first_weight: f64,
        second_weight: f64,
        third_weight: f64,
        feature_id: Option<u32>,
        is_cap: bool,
    ) -> JsValue;

    #[wasm_bindgen(js_name = picture)]
    pub(crate) fn new_picture(width: u32, height: u32, rgba: &[u8]) -> JsValue;

    #[wasm_bindgen(js_name = snap)]
    fn new_snap(
        target: JsValue,
        kind: &str,
        point: JsValue,
        screen_x: f64,
        screen_y: f64,
        edge: JsValue,
        normal: JsValue,
        face_point: JsValue,
        face_outline: JsValue,
        instance: u32,
        feature_id: Option<u32>,
    ) -> JsValue;

    #[wasm_bindgen(js_name = withField)]
    fn with_field(object: JsValue, name: &str, value: JsValue) -> JsValue;

    #[wasm_bindgen(js_name = snapReport)]
    fn new_snap_report(hit: JsValue, complete: bool) -> JsValue;
}

pub(crate) fn list<T>(
    values: impl IntoIterator<Item = T>,
    to_js: impl FnMut(T) -> JsValue,
) -> JsValue {
    values.into_iter().map(to_js).collect::<Array>().into()
}

pub(crate) fn vec3(point: DVec3) -> JsValue {
    new_vec3(point.x, point.y, point.z)
}

pub(crate) fn points(points: impl AsRef<[DVec3]>) -> JsValue {
    list(points.as_ref().iter().copied(), vec3)
}

/// An object with some more fields, for those that are too rare to be in its constructor.
pub(crate) fn with<'n>(
    object: JsValue,
    fields: impl IntoIterator<Item = (&'n str, JsValue)>,
) -> JsValue {
    fields.into_iter().fold(object, |object, (name, value)| with_field(object, name, value))
}

pub(crate) fn record<'n>(fields: impl IntoIterator<Item = (&'n str, JsValue)>) -> JsValue {
    with(Object::new().into(), fields)
}

pub(crate) fn arc(arc: CircularArc) -> JsValue {
    record([
        ("center", vec3(arc.center)),
        ("normal", vec3(arc.normal)),
        ("radius", arc.radius.into()),
        ("start", vec3(arc.start)),
        ("spanDegrees", arc.span_radians.to_degrees().into()),
    ])
}

pub(crate) fn features(scene: &Scene, features: Vec<Feature>) -> JsValue {
    list(features, |feature| {
        let id = feature.id.map(|id| ("featureId", id.into()));
        with(
            target(scene, feature.target),
            id.into_iter().chain([("instance", feature.instance.into())]),
        )
    })
}

pub(crate) fn bounds(bounds: Aabb) -> JsValue {
    new_box(vec3(bounds.min), vec3(bounds.max))
}

pub(crate) fn target(scene: &Scene, target: Target) -> JsValue {
    let Some(item) = target.item() else {
        return target.object().map_or_else(|| record([]), |id| new_object(id.0 as f64));
    };
    let (info, storey) = (scene.item(item).unwrap_or_default(), scene.storey(item));
    let storey = storey.map(|storey| &*storey.name);
    new_item(item.model.0, item.local_id.0, info.category, info.name, info.guid, storey)
}

/// In one call with no text, since each call and each text costs a tenth of a pick.
fn hit(scene: &Scene, hit: Hit) -> JsValue {
    let Hit { point, distance, instance, primitive, feature_id, is_cap, .. } = hit;
    let [normal, weights] = [hit.normal, hit.barycentrics].map(|own| own.unwrap_or(DVec3::NAN));
    // As `HIT_ON` in `js/results.ts` has them.
    let on = match hit.on {
        HitOn::Surface => 0,
        HitOn::Line => 1,
        HitOn::Point => 2,
        _ => 3,
    };
    let target = target(scene, hit.target);
    new_hit(
        target, on, point.x, point.y, point.z, normal.x, normal.y, normal.z, distance, instance,
        primitive, weights.x, weights.y, weights.z, feature_id, is_cap,
    )
}

pub(crate) fn hit_or_null(scene: &Scene, found: Option<Hit>) -> JsValue {
    found.map_or(JsValue::NULL, |found| hit(scene, found))
}

pub(crate) fn hits(scene: &Scene, hits: Vec<Hit>) -> JsValue {
    list(hits, |found| hit(scene, found))
}

fn snap_or_null(scene: &Scene, snap: Option<SnapHit>) -> JsValue {
    let Some(snap) = snap else { return JsValue::NULL };
    let found = new_snap(
        target(scene, snap.target),
        snap.kind.name(),
        vec3(snap.point),
        snap.screen_px.x,
        snap.screen_px.y,
        snap.edge.map_or(JsValue::NULL, points),
        snap.normal.map_or(JsValue::NULL, vec3),
        snap.face_point.map_or(JsValue::NULL, vec3),
        list(snap.face_outline, points),
        snap.instance,
        snap.feature_id,
    );
    let known = [
        snap.radius.map(|radius| ("radius", radius.into())),
        snap.arc.map(|own| ("arc", arc(own))),
        snap.is_cap.then_some(("cap", JsValue::TRUE)),
        snap.unlocked_point.map(|point| ("unlockedPoint", vec3(point))),
    ];
    with(found, known.into_iter().flatten())
}

pub(crate) fn snap_report(scene: &Scene, report: SnapReport) -> JsValue {
    new_snap_report(snap_or_null(scene, report.hit), report.is_complete)
}
