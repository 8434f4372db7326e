//! A measurement that has been taken, and its text.

use snappick::glam::DVec3;
use snappick::{Measure, Measurement};

use super::{Gauge, Takes};
use crate::document::Datum;
use crate::units::{Format, Units};

/// Nobody gives a steeper slope in per cent.
const STEEP_DEGREES: f64 = 80.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dimension {
    pub(crate) gauge: Gauge,
    pub(crate) measurement: Measurement,
    /// That of the place where it was taken.
    pub(crate) datum: Datum,
    /// The names of what was clicked, each once.
    pub(crate) items: Vec<String>,
    /// Whether no click was on an edge.
    pub(crate) is_of_faces: bool,
    /// Where a lock has moved a point off its target: the target, and the point.
    pub(crate) extensions: Vec<[DVec3; 2]>,
}

impl Dimension {
    /// Those of a distance between two points.
    pub(crate) fn ends(&self) -> Option<[DVec3; 2]> {
        let ends = self.measurement.points[..].try_into().ok();
        ends.filter(|_| self.gauge == Gauge::DISTANCE)
    }

    /// ΔX, ΔY and ΔZ of such a distance, without their signs.
    pub(crate) fn deltas(&self) -> Option<DVec3> {
        self.ends().map(|[from, to]| self.datum.components(to - from).abs())
    }

    pub(crate) fn format(&self, units: Units) -> Format {
        units.format(self.gauge.quantity(), self.measurement.value)
    }

    pub(crate) fn value_text(&self, units: Units) -> String {
        format!("{}{}", self.gauge.prefix(), self.format(units).text(self.measurement.value))
    }

    /// What the value alone leaves unsaid.
    pub(crate) fn detail_text(&self, units: Units) -> Option<String> {
        let value = self.measurement.value;
        match (self.gauge.measure, self.gauge.takes) {
            (Measure::Angle, Takes::EdgesOrFaces) if self.is_of_faces => {
                Some(format!("of normals; {} at the joint", self.format(units).text(180.0 - value)))
            }
            (Measure::Slope, _) if value < STEEP_DEGREES => {
                Some(format!("{:.1} %", 100.0 * value.to_radians().tan()))
            }
            // Only a centroid is drawn of these.
            (Measure::Volume | Measure::SurfaceArea, _) => self.items.first().cloned(),
            _ => {
                // A slanting line can look upright. These tell, and along one axis they add nothing.
                let texts = self.delta_texts(units).into_iter();
                let texts: Vec<String> =
                    texts.filter(|(_, is_zero)| !is_zero).map(|(text, _)| text).collect();
                (texts.len() > 1).then(|| texts.join("  "))
            }
        }
    }

    /// Such as `ΔX 1.200`, each with whether it is 0. Only a distance has any.
    pub(crate) fn delta_texts(&self, units: Units) -> Vec<(String, bool)> {
        let format = self.format(units);
        let deltas = self.deltas().into_iter().flat_map(|deltas| deltas.to_array());
        let text =
            |(delta, name)| (format!("Δ{name} {}", format.number(delta)), format.is_zero(delta));
        deltas.zip(self.datum.names()).map(text).collect()
    }
}
