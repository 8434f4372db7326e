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
    pub(crate) fn deltas(&self, datum: &Datum) -> Option<DVec3> {
        self.ends().map(|[from, to]| datum.components(to - from).abs())
    }

    pub(crate) fn format(&self, units: Units) -> Format {
        units.format(self.gauge.quantity(), self.measurement.value)
    }

    pub(crate) fn value_text(&self, units: Units) -> String {
        format!("{}{}", self.gauge.prefix(), self.format(units).text(self.measurement.value))
    }

    /// What the value alone leaves unsaid.
    pub(crate) fn detail_text(&self, units: Units, datum: &Datum) -> Option<String> {
        let value = self.measurement.value;
        match (self.gauge.measure, self.gauge.takes) {
            (Measure::Angle, Takes::EdgesOrFaces) if self.is_of_faces => {
                Some(format!("of normals; {} at the joint", self.format(units).text(180.0 - value)))
            }
            (Measure::Slope, _) if value < STEEP_DEGREES => {
                Some(format!("{:.1} %", 100.0 * value.to_radians().tan()))
            }
            _ => self.deltas_text(units, datum),
        }
    }

    /// The deltas that are not 0, unless the distance runs along one axis. A slanting line can look
    /// upright, and these tell.
    fn deltas_text(&self, units: Units, datum: &Datum) -> Option<String> {
        let (deltas, format) = (self.deltas(datum)?, self.format(units));
        let texts: Vec<String> = (0..3)
            .filter(|&axis| !format.is_zero(deltas[axis]))
            .map(|axis| format!("Δ{} {}", datum.names()[axis], format.number(deltas[axis])))
            .collect();
        (texts.len() > 1).then(|| texts.join("  "))
    }
}
