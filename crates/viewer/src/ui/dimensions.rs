//! Measurements, drawn where they were taken.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use snappick::glam::{DVec2, DVec3};
use snappick::{Measure, View};

use super::labels::{Label, Labels, Stand};
use super::{AXIS_COLORS, LIVE_COLOR, MEASURE_COLOR, SELECT_COLOR};
use crate::app::App;
use crate::measuring::Dimension;
use crate::units::Quantity;

/// What is smaller on screen would vanish under its label.
const SMALL_PX: f32 = 150.0;
const ANGLE_ARC_PX: f64 = 36.0;

pub(super) fn position(cursor: DVec2) -> Pos2 {
    Pos2::new(cursor.x as f32, cursor.y as f32)
}

/// Paints in the world.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    pub(super) painter: &'a Painter,
    pub(super) view: &'a View,
}

impl Pen<'_> {
    /// Where a point is, if that is on the canvas.
    pub(super) fn at(self, point: DVec3) -> Option<Pos2> {
        self.view.project(point).map(position).filter(|at| self.painter.clip_rect().contains(*at))
    }

    /// The part of a segment that is in view, by Liang and Barsky's clipping.
    pub(super) fn segment(self, [a, b]: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let (mut from, mut to) = (0.0_f64, 1.0_f64);
        for plane in self.view.frustum_planes() {
            let [start, end] = [a, b].map(|point| plane.distance(point));
            match [start < 0.0, end < 0.0] {
                [true, true] => return None,
                [true, false] => from = from.max(start / (start - end)),
                [false, true] => to = to.min(start / (start - end)),
                [false, false] => {}
            }
        }
        let [start, end] = [from, to].map(|share| self.view.project(a.lerp(b, share)));
        (from <= to).then_some([position(start?), position(end?)])
    }

    fn segments(self, lines: &[Vec<DVec3>]) -> Vec<[Pos2; 2]> {
        let pairs = lines.iter().flat_map(|line| line.array_windows());
        pairs.filter_map(|ends| self.segment(*ends)).collect()
    }

    /// With a white halo, which keeps them readable on any colour.
    pub(super) fn lines(self, lines: &[Vec<DVec3>], color: Color32) {
        let segments = self.segments(lines);
        for stroke in [Stroke::new(4.0_f32, Color32::WHITE), Stroke::new(2.0_f32, color)] {
            self.painter.extend(segments.iter().map(|ends| Shape::line_segment(*ends, stroke)));
        }
    }

    pub(super) fn dashes(self, ends: [DVec3; 2], color: Color32) {
        if let Some(ends) = self.segment(ends) {
            self.painter.line_segment(ends, Stroke::new(2.5_f32, Color32::from_white_alpha(150)));
            self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.5_f32, color), 5.0, 3.0));
        }
    }

    pub(super) fn dot(self, point: DVec3, color: Color32) {
        if let Some(at) = self.at(point) {
            self.painter.circle(at, 3.5, color, Stroke::new(1.0_f32, Color32::WHITE));
        }
    }

    /// The arc between an angle's arms, of one size on screen.
    fn arc(self, [first, apex, second]: [DVec3; 3]) -> Vec<DVec3> {
        const CHORDS: u8 = 16;
        let shorter_arm = apex.distance(first).min(apex.distance(second));
        let radius = (ANGLE_ARC_PX * self.view.world_per_px(self.view.depth_of(apex))).abs();
        let [from, to] = [first, second].map(|tip| (tip - apex).normalize_or_zero());
        let point =
            |end| from.slerp(to, f64::from(end) / f64::from(CHORDS)) * radius.min(shorter_arm);
        (0..=CHORDS).map(|end| apex + point(end)).collect()
    }
}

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
        let painted = list.iter().enumerate().filter_map(|(index, dimension)| {
            let emphasis =
                if list.chosen == Some(index) { Emphasis::Chosen } else { Emphasis::Plain };
            Some((index, labels.add(self.paint_dimension(pen, dimension, emphasis)?)?))
        });
        painted.collect()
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
        let detail = dimension.detail_text(self.units(), &self.document.datum);
        if let Some(ends) =
            dimension.ends().filter(|_| emphasis != Emphasis::Plain && detail.is_some())
        {
            self.paint_legs(pen, ends);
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

    /// The way from one end to the other along each axis in turn.
    fn paint_legs(&self, pen: Pen<'_>, [mut from, to]: [DVec3; 2]) {
        let datum = &self.document.datum;
        let deltas = datum.components(to - from);
        for axis in 0..3 {
            let corner = from + datum.axes.col(axis) * deltas[axis];
            pen.dashes([std::mem::replace(&mut from, corner), corner], AXIS_COLORS[axis]);
        }
    }
}
