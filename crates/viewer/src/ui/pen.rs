//! Lines and dots of the world, painted over the canvas.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use snappick::View;
use snappick::glam::{DVec2, DVec3};

use super::AXIS_COLORS;
use crate::document::Datum;

const ANGLE_ARC_PX: f64 = 36.0;

pub(super) fn position(cursor: DVec2) -> Pos2 {
    Pos2::new(cursor.x as f32, cursor.y as f32)
}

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

    pub(super) fn segments(self, lines: &[Vec<DVec3>]) -> Vec<[Pos2; 2]> {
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

    /// The way from one end to the other along each axis in turn.
    pub(super) fn legs(self, [mut from, to]: [DVec3; 2], datum: &Datum) {
        let deltas = datum.components(to - from);
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            let corner = from + datum.axes.col(axis) * deltas[axis];
            self.dashes([std::mem::replace(&mut from, corner), corner], color);
        }
    }

    /// The arc between an angle's arms, of one size on screen.
    pub(super) fn arc(self, [first, apex, second]: [DVec3; 3]) -> Vec<DVec3> {
        const CHORDS: u8 = 16;
        let shorter_arm = apex.distance(first).min(apex.distance(second));
        let radius = (ANGLE_ARC_PX * self.view.world_per_px(self.view.depth_of(apex))).abs();
        let [from, to] = [first, second].map(|tip| (tip - apex).normalize_or_zero());
        let point =
            |end| from.slerp(to, f64::from(end) / f64::from(CHORDS)) * radius.min(shorter_arm);
        (0..=CHORDS).map(|end| apex + point(end)).collect()
    }
}
