//! Measurements, drawn where they were taken.

use eframe::egui::{Color32, Rect, Vec2};
use snappick::Measure;
use snappick::glam::DVec3;

use super::labels::{Label, Labels, Stand};
use super::pen::Pen;
use super::{LIVE_COLOR, MEASURE_COLOR, SELECT_COLOR};
use crate::app::App;
use crate::measuring::Dimension;
use crate::units::Quantity;

/// What is smaller on screen would vanish under its label.
const SMALL_PX: f32 = 150.0;
/// A storey's slab and steps reach so far under its elevation.
const UNDER_FLOOR_M: f64 = 0.5;

/// How a dimension stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Emphasis {
    Plain,
    Chosen,
    /// It follows the cursor.
    Live,
}

impl App {
    /// Returns where the labels stand, by index.
    pub(super) fn paint_list(&self, pen: Pen<'_>, labels: &mut Labels<'_>) -> Vec<(usize, Rect)> {
        let list = &self.work.measuring.list;
        let shown = (list.iter().enumerate()).filter(|(index, dimension)| {
            list.chosen == Some(*index) || !self.is_elsewhere(dimension)
        });
        let painted = shown.filter_map(|(index, dimension)| {
            let emphasis =
                if list.chosen == Some(index) { Emphasis::Chosen } else { Emphasis::Plain };
            Some((index, labels.add(self.paint_dimension(pen, dimension, emphasis)?)?))
        });
        painted.collect()
    }

    /// Whether it is all cut away, or in a plan all under the floor. It would seem to be of this storey.
    fn is_elsewhere(&self, dimension: &Dimension) -> bool {
        let Some(section) = self.work.section else { return false };
        let (measurement, document) = (&dimension.measurement, &self.document);
        let points = || measurement.lines.iter().flatten().chain([&measurement.center]);
        let slack = 1e-4 * document.site.diagonal();
        let height = |point: &DVec3| document.datum.coordinates(*point).z;
        let mut floors = document.storeys.iter().map(|storey| storey.height);
        let is_plan = self.camera.is_plan() && section.outward == document.site.axes.y_axis;
        let floor = floors.find(|floor| is_plan && *floor <= height(&section.point));
        points().all(|point| (*point - section.point).dot(section.outward) > slack)
            || floor
                .is_some_and(|floor| points().all(|point| height(point) < floor - UNDER_FLOOR_M))
    }

    /// Returns its label, unless it is out of view.
    pub(super) fn paint_dimension(
        &self,
        pen: Pen<'_>,
        dimension: &Dimension,
        emphasis: Emphasis,
    ) -> Option<Label> {
        let color = match emphasis {
            Emphasis::Plain => MEASURE_COLOR,
            Emphasis::Chosen => SELECT_COLOR,
            Emphasis::Live => LIVE_COLOR,
        };
        let measurement = &dimension.measurement;
        let detail = dimension.detail_text(self.units());
        if let Some(ends) =
            dimension.ends().filter(|_| emphasis != Emphasis::Plain && detail.is_some())
        {
            pen.legs(ends, &dimension.datum);
        }
        dimension.extensions.iter().for_each(|ends| pen.dashes(*ends, color));
        pen.lines(&measurement.lines, color);

        let (mut dots, mut anchor) = (measurement.points.clone(), measurement.center);
        let mut away_from = None;
        match (dimension.gauge.measure, &measurement.points[..]) {
            (_, &[first, apex, second]) if dimension.gauge.quantity() == Quantity::Angle => {
                let arc = pen.arc([first, apex, second]);
                (dots, anchor, away_from) = (vec![apex], arc[arc.len() / 2], Some(apex));
                pen.lines(&[arc], color);
            }
            (Measure::Radius | Measure::Diameter, &[_, on_rim]) => {
                (anchor, away_from) = (on_rim, Some(measurement.center))
            }
            _ if measurement.lines.is_empty() => dots.push(anchor),
            _ => {}
        }
        dots.into_iter().for_each(|point| pen.dot(point, color));

        let segments = pen.segments(&measurement.lines);
        let extent = Rect::from_points(segments.as_flattened());
        // Of a long line that leaves the view, the label stays on what is left.
        let anchor = pen.at(anchor).or_else(|| segments.first().map(|[a, b]| a.lerp(*b, 0.5)))?;
        let stand = match (away_from.and_then(|point| pen.at(point)), &segments[..]) {
            (Some(inner), _) if inner != anchor => Stand::Beside(anchor - inner),
            _ if !segments.is_empty() && extent.size().length() >= SMALL_PX => Stand::Over,
            (_, [[a, b]]) if (*b - *a).x.abs() < (*b - *a).y.abs() => Stand::Beside(Vec2::RIGHT),
            _ => Stand::Beside(Vec2::UP),
        };
        let text = dimension.value_text(self.units());
        Some(Label { text, detail, anchor, stand, ink: Color32::WHITE, plate: color })
    }
}
