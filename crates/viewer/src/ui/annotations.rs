//! What is painted over the scene: the section's frame, measurements, the snap, the marquee.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use snappick::SnapMode;

use super::dimensions::Emphasis;
use super::labels::{Label, Labels, Stand};
use super::pen::{Pen, position};
use super::{AXIS_COLORS, LIVE_COLOR, SECTION_COLOR, SELECT_COLOR, SNAP_COLOR, marker};
use crate::app::App;
use crate::commands::{SNAP_MODES, Tool};
use crate::measuring::{Reading, Takes};
use crate::pointer::{DragKind, HANDLE_RADIUS_PX};
use crate::section::Facing;

const MARKER_RADIUS_PX: f32 = 7.0;

fn tag(text: impl Into<String>, anchor: Pos2, side: Vec2, plate: Color32) -> Label {
    let (text, stand) = (text.into(), Stand::Beside(side));
    Label { text, detail: None, anchor, stand, ink: Color32::WHITE, plate }
}

impl App {
    pub(crate) fn annotate(&mut self, painter: &Painter) {
        let (pen, mut labels) = (Pen { painter, view: &self.view }, Labels::new(painter));
        labels.add(self.hint(painter.clip_rect()));
        self.paint_section(pen, &mut labels);
        let placed = self.paint_list(pen, &mut labels);
        self.paint_clicks(pen);
        if let Some(reading) = self.work.reading() {
            self.paint_reading(pen, &mut labels, reading);
        }
        labels.paint();
        self.paint_marker(pen);
        self.paint_drag(pen);
        self.work.labels = placed;
    }

    /// Those of the measurement being made.
    fn paint_clicks(&self, pen: Pen<'_>) {
        let measuring = &self.work.measuring;
        if self.settings.gauge.takes != Takes::Points {
            return measuring
                .clicks
                .iter()
                .for_each(|click| pen.lines(&click.reading.lit.lines, SNAP_COLOR));
        }
        let mut points: Vec<_> = measuring.snaps().map(|snap| snap.point).collect();
        if let Some((axis, &anchor)) = measuring.locked_axis.zip(points.last()) {
            let reach = self.document.datum.axes.col(axis) * self.document.site.diagonal();
            if let Some(ends) = pen.segment([anchor - reach, anchor + reach]) {
                pen.painter.line_segment(ends, Stroke::new(1.0_f32, AXIS_COLORS[axis]));
            }
        }
        let count = points.len();
        points.extend(self.work.reading().filter(|_| count > 0).map(|next| next.snap.point));
        pen.lines(std::slice::from_ref(&points), LIVE_COLOR);
        points[..count].iter().for_each(|point| pen.dot(*point, LIVE_COLOR));
    }

    /// What is under the cursor, and what a click would measure.
    fn paint_reading(&self, pen: Pen<'_>, labels: &mut Labels<'_>, reading: &Reading) {
        pen.lines(&reading.lit.lines, SNAP_COLOR);
        let snap = &reading.snap;
        let Some(at) = pen.at(snap.unlocked_point.unwrap_or(snap.point)) else { return };
        labels.avoid(Rect::from_center_size(at, Vec2::splat(2.0 * MARKER_RADIUS_PX)));
        match &reading.value {
            Some(Ok(measurement)) => {
                let dimension = self.work.measuring.dimension(reading, measurement.clone());
                let is_new =
                    self.work.measuring.list.iter().all(|done| done.measurement != *measurement);
                if is_new && let Some(label) = self.paint_dimension(pen, &dimension, Emphasis::Live)
                {
                    labels.add(label);
                }
            }
            Some(Err(reason)) => {
                labels.add(tag(
                    format!("No answer: {reason}"),
                    at,
                    Vec2::UP,
                    Color32::from_gray(70),
                ));
            }
            None => {}
        }
        let switch = SNAP_MODES.iter().find(|switch| switch.mode == snap.kind);
        if let Some(switch) = switch.filter(|_| reading.gauge.takes == Takes::Points) {
            labels.add(tag(switch.label, at, vec2(1.0, 1.0), SNAP_COLOR));
        }
    }

    /// Over the labels, which must not hide where a click will land.
    fn paint_marker(&self, pen: Pen<'_>) {
        let Some(Reading { snap, gauge, .. }) = self.work.reading() else { return };
        if let Some(at) = pen.at(snap.unlocked_point.unwrap_or(snap.point)) {
            let mode = if gauge.takes == Takes::Points { snap.kind } else { SnapMode::Face };
            marker::paint(pen.painter, mode, at, MARKER_RADIUS_PX);
        }
    }

    fn paint_drag(&self, pen: Pen<'_>) {
        let Some(drag) = &self.work.drag else { return };
        if let Some(polygon) = drag.polygon() {
            let corners = polygon.into_iter().map(position).collect();
            pen.painter.add(Shape::closed_line(corners, Stroke::new(1.5_f32, SELECT_COLOR)));
        } else if let DragKind::Orbit { pivot } = drag.kind
            && let Some(at) = pen.at(pivot)
        {
            pen.painter.circle(at, 4.0, Color32::WHITE, Stroke::new(1.5_f32, Color32::DARK_GRAY));
        }
    }

    fn paint_section(&self, pen: Pen<'_>, labels: &mut Labels<'_>) {
        let Some(section) = self.work.section.filter(|_| self.settings.tool == Tool::Section)
        else {
            return;
        };
        let corners = section.frame(&self.document.site);
        for side in (0..4).filter_map(|i| pen.segment([corners[i], corners[(i + 1) % 4]])) {
            pen.painter.line_segment(side, Stroke::new(1.5_f32, SECTION_COLOR));
        }
        let Some(at) = self.handle_px().map(position) else { return };
        let axis = position(section.outward_px(&self.view).normalize()).to_vec2();
        pen.painter.circle(
            at,
            HANDLE_RADIUS_PX,
            SECTION_COLOR,
            Stroke::new(2.0_f32, Color32::WHITE),
        );
        for along in [axis, -axis] {
            let (base, across) = (at + along * 2.0, along.rot90() * 4.5);
            let arrow = vec![base + across, base - across, at + along * 8.0];
            pen.painter.add(Shape::convex_polygon(arrow, Color32::WHITE, Stroke::NONE));
        }
        let value = self.scene_format().text(section.position(&self.document.datum));
        let text = format!("{} {value}", self.position_name(&section));
        labels.avoid(Rect::from_center_size(at, Vec2::splat(2.0 * HANDLE_RADIUS_PX)));
        labels.add(tag(
            text,
            at + Vec2::RIGHT * HANDLE_RADIUS_PX / 2.0,
            Vec2::RIGHT,
            SECTION_COLOR,
        ));
    }

    fn hint(&self, canvas: Rect) -> Label {
        let action = match self.settings.tool {
            Tool::Select => "Click to select, Shift adds  ·  Drag to orbit",
            Tool::Marquee => "Drag a rectangle to select, Shift adds",
            Tool::Lasso => "Draw around items to select, Shift adds",
            Tool::Measure => self.settings.gauge.prompt,
            Tool::Section if self.settings.facing == Facing::Face => "Click a face to cut along it",
            Tool::Section => "Drag the handle, or click a point to cut through it",
        };
        let more = match (self.settings.tool, self.work.measuring.clicks.len()) {
            (Tool::Measure, 1..) if self.settings.gauge.takes == Takes::Points => {
                "Arrow keys lock an axis  ·  Esc cancels"
            }
            (Tool::Measure, 1..) => "Esc cancels",
            _ => "Right-drag to pan  ·  Scroll to zoom",
        };
        let (text, anchor) = if self.document.sources.is_empty() && self.intake.opening.is_none() {
            ("Drop IFC, .frag, glTF or 3D Tiles files here".to_owned(), canvas.center())
        } else {
            (format!("{action}  ·  {more}"), canvas.center_bottom())
        };
        let ink = Color32::from_gray(60);
        Label { ink, ..tag(text, anchor, Vec2::UP, Color32::from_white_alpha(215)) }
    }
}
