//! Measures, the geometry of hits, and caps.

use snappick::{Curve, Face, Filter, Measure, NoAnswer, Ruler, Surface};
use wasm_bindgen::prelude::*;

use crate::ask::Ask;
use crate::numbers::{self, take};
use crate::results::{arc, list, points, record, target, vec3, with};
use crate::{Result, World};

fn filter_of(ask: Option<Ask>) -> Filter {
    ask.map_or_else(Filter::default, |ask| ask.filter)
}

impl World {
    /// `view` is empty if there is none.
    fn ruler(&self, view: &[f64], ask: Option<Ask>) -> Result<Ruler> {
        let ruler = Ruler::new(&self.scene).with_filter(filter_of(ask));
        Ok(if view.is_empty() { ruler } else { ruler.with_view(&numbers::view(view)?) })
    }
}

#[wasm_bindgen]
impl World {
    /// A measurement, or the reason why there is none. `up` is empty for the scene's own.
    pub fn measure(
        &self,
        measure: &str,
        mut spots: &[f64],
        view: &[f64],
        mut up: &[f64],
        ask: Option<Ask>,
    ) -> Result<JsValue> {
        let (measure, mut given): (Measure, _) = (measure.parse()?, Vec::new());
        while !spots.is_empty() {
            given.push(numbers::spot(&mut spots)?);
        }
        let up =
            take::<3>(&mut up).map_or_else(|_| snappick::up_direction(&self.scene), Into::into);
        match self.ruler(view, ask)?.with_up(up).measure(measure, given) {
            Ok(own) => Ok(record([
                ("value", own.value.into()),
                ("center", vec3(own.center)),
                ("points", points(own.points)),
                ("lines", list(own.lines, points)),
            ])),
            Err(misuse @ NoAnswer::Count(..)) => Err(misuse.into()),
            Err(reason) => {
                Ok(record([("value", JsValue::NULL), ("reason", reason.to_string().into())]))
            }
        }
    }

    /// A face or `null`.
    pub fn face(&self, mut spot: &[f64], view: &[f64], ask: Option<Ask>) -> Result<JsValue> {
        Ok(self.ruler(view, ask)?.face(numbers::spot(&mut spot)?).map_or(JsValue::NULL, face))
    }

    /// A curve or `null`.
    pub fn curve(&self, mut spot: &[f64], view: &[f64], ask: Option<Ask>) -> Result<JsValue> {
        Ok(match self.ruler(view, ask)?.curve(numbers::spot(&mut spot)?) {
            Ok(Curve::Line(ends)) => record([("kind", "line".into()), ("ends", points(ends))]),
            Ok(Curve::Arc(own)) => with(arc(own), [("kind", "arc".into())]),
            Ok(Curve::Freeform(own)) => {
                record([("kind", "freeform".into()), ("points", points(own))])
            }
            _ => JsValue::NULL,
        })
    }

    /// Every cap of a view.
    pub fn caps(&self, view: &[f64], ask: Option<Ask>) -> Result<JsValue> {
        Ok(list(self.scene.caps(&numbers::view(view)?, &filter_of(ask)), |cap| {
            let fields = [
                ("instance", cap.instance.into()),
                ("normal", vec3(cap.normal)),
                ("rings", list(cap.rings, points)),
                ("triangles", list(cap.triangles, points)),
            ];
            with(target(&self.scene, cap.target), fields)
        }))
    }
}

fn face(Face { surface, rings, .. }: Face) -> JsValue {
    let (kind, fields) = match surface {
        Surface::Plane { point, normal, .. } => {
            ("plane", vec![("point", vec3(point)), ("normal", vec3(normal))])
        }
        Surface::Cylinder { axis, radius, .. } => {
            ("cylinder", vec![("axis", points(axis)), ("radius", radius.into())])
        }
        Surface::Cone { axis, radii, .. } => {
            ("cone", vec![("axis", points(axis)), ("radii", list(radii, Into::into))])
        }
        Surface::Sphere { center, radius, .. } => {
            ("sphere", vec![("center", vec3(center)), ("radius", radius.into())])
        }
        Surface::Torus { center, normal, major_radius, minor_radius, .. } => {
            let radii =
                [("majorRadius", major_radius.into()), ("minorRadius", minor_radius.into())];
            ("torus", [[("center", vec3(center)), ("normal", vec3(normal))], radii].concat())
        }
        _ => ("freeform", Vec::new()),
    };
    with(record([("kind", kind.into()), ("rings", list(rings, points))]), fields)
}
