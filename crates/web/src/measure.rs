//! Measures, the geometry of hits, and caps.

use snappick::{Curve, Face, Measure, NoAnswer, Ruler, Surface};
use wasm_bindgen::prelude::*;

use crate::results::{arc, list, points, record, target, vec3, with};
use crate::{Result, World, heap, numbers};

impl World {
    fn ruler(&self) -> Ruler {
        let ruler = Ruler::new(&self.scene).with_filter(self.filter.clone());
        self.view.iter().fold(ruler, Ruler::with_view)
    }
}

#[wasm_bindgen]
impl World {
    /// A measurement, or the reason why there is none. `up` is empty for the scene's own.
    pub fn measure(&mut self, measure: &str, mut spots: &[f64], up: &[f64]) -> Result<JsValue> {
        let (measure, mut given): (Measure, _) = (measure.parse()?, Vec::new());
        while !spots.is_empty() {
            given.push(numbers::spot(&mut spots)?);
        }
        let up = up
            .first_chunk::<3>()
            .map_or_else(|| snappick::plumb_direction(&self.scene), |&own| own.into());
        let ruler = self.ruler().with_up(up);
        match self.attempt_with(ruler, |ruler| ruler.measure(measure, given)).1 {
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
    pub fn face(&mut self, mut spot: &[f64]) -> Result<JsValue> {
        let (ruler, spot) = (self.ruler(), numbers::spot(&mut spot)?);
        Ok(self.attempt_with(ruler, |ruler| ruler.face(spot)).1.map_or(JsValue::NULL, face))
    }

    /// A curve or `null`.
    pub fn curve(&mut self, mut spot: &[f64]) -> Result<JsValue> {
        let (ruler, spot) = (self.ruler(), numbers::spot(&mut spot)?);
        Ok(match self.attempt_with(ruler, |ruler| ruler.curve(spot)).1 {
            Ok(Curve::Line(ends)) => record([("kind", "line".into()), ("ends", points(ends))]),
            Ok(Curve::Arc(own)) => with(arc(own), [("kind", "arc".into())]),
            Ok(Curve::Freeform(own)) => {
                record([("kind", "freeform".into()), ("points", points(own))])
            }
            _ => JsValue::NULL,
        })
    }

    /// Every cap of the view.
    pub fn caps(&self) -> Result<JsValue> {
        let view = self.view()?;
        Ok(list(heap::attempt(|| self.scene.caps(view, &self.filter)), |cap| {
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
