//! What is painted over the scene: the section's frame, measurements, the snap, the marquee.

use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};
use snappick::Plane;
use snappick::glam::{DVec2, DVec3};

use super::{MEASURE_COLOR, SECTION_COLOR, SELECT_COLOR, SNAP_COLOR, length_text, marker};
use crate::app::App;
use crate::commands::Tool;
use crate::pointer::{DragKind, HANDLE_RADIUS_PX};

fn position(cursor: DVec2) -> Pos2 {
    egui::pos2(cursor.x as f32, cursor.y as f32)
}

/// Text on a rounded plate.
fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, [ink, plate]: [Color32; 2]) {
    let galley = painter.layout(
        text.to_owned(),
        FontId::proportional(13.5),
        ink,
        painter.clip_rect().width() - 32.0,
    );
    let padding = vec2(6.0, 3.0);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * padding);
    painter.rect_filled(rect, 4.0, plate);
    painter.galley(rect.min + padding, galley, ink);
}

impl App {
    pub(crate) fn annotate(&self, painter: &Painter) {
        self.paint_section(painter);
        for ends in &self.work.measurements {
            self.paint_measurement(painter, *ends);
        }
        let snap = self.work.snap();
        if let Some(ends) = snap.and_then(|snap| self.on_screen(snap.edge?)) {
            painter.line_segment(ends, Stroke::new(3.0_f32, SNAP_COLOR));
        }
        if let Some(anchor) = self.work.anchor {
            self.paint_measurement(painter, [anchor, snap.map_or(anchor, |snap| snap.point)]);
        }
        if let Some((snap, at)) =
            snap.and_then(|snap| Some((snap, position(self.view.project(snap.point)?))))
        {
            marker::paint(painter, snap.kind, at, 7.0);
            tag(
                painter,
                at + vec2(15.0, 13.0),
                Align2::LEFT_TOP,
                snap.kind.name(),
                [Color32::WHITE, SNAP_COLOR],
            );
        }
        if let Some(drag) = &self.work.drag {
            if let Some(polygon) = drag.polygon() {
                painter.add(Shape::closed_line(
                    polygon.into_iter().map(position).collect(),
                    Stroke::new(1.5_f32, SELECT_COLOR),
                ));
            } else if let DragKind::Orbit { pivot } = drag.kind
                && let Some(at) = self.view.project(pivot)
            {
                painter.circle(
                    position(at),
                    4.0,
                    Color32::WHITE,
                    Stroke::new(1.5_f32, Color32::DARK_GRAY),
                );
            }
        }
        self.paint_hint(painter);
    }

    /// The part of a segment that is in view.
    fn on_screen(&self, [a, b]: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let [from, to] = Plane::clip_segment(&self.view.frustum_planes(), [a, b])?
            .map(|share| self.view.project(a.lerp(b, share)));
        Some([position(from?), position(to?)])
    }

    fn paint_measurement(&self, painter: &Painter, [from, to]: [DVec3; 2]) {
        let Some([a, b]) = self.on_screen([from, to]) else { return };
        painter.line_segment([a, b], Stroke::new(4.0_f32, Color32::WHITE));
        painter.line_segment([a, b], Stroke::new(2.0_f32, MEASURE_COLOR));
        for end in [from, to].into_iter().filter_map(|end| self.view.project(end)) {
            painter.circle(position(end), 4.0, MEASURE_COLOR, Stroke::new(1.0_f32, Color32::WHITE));
        }
        if from != to {
            // A short line would vanish under its label.
            let lift = if a.distance(b) < 110.0 { (a.y - b.y).abs() / 2.0 + 20.0 } else { 0.0 };
            let text = length_text(from.distance(to));
            tag(
                painter,
                a.lerp(b, 0.5) - vec2(0.0, lift),
                Align2::CENTER_CENTER,
                &text,
                [Color32::WHITE, MEASURE_COLOR],
            );
        }
    }

    fn paint_section(&self, painter: &Painter) {
        let Some(section) = self.work.section.filter(|_| self.settings.tool == Tool::Section)
        else {
            return;
        };
        let corners = section.frame(&self.document.site);
        for side in (0..4).filter_map(|i| self.on_screen([corners[i], corners[(i + 1) % 4]])) {
            painter.line_segment(side, Stroke::new(1.5_f32, SECTION_COLOR));
        }
        let Some(at) = self.handle_px().map(position) else { return };
        let step = section.outward * self.view.world_per_px(self.view.depth_of(section.point));
        let axis = self.view.project(section.point + step).map(|tip| position(tip) - at);
        let axis =
            axis.filter(|axis| axis.length() > 0.2).map_or(egui::Vec2::UP, egui::Vec2::normalized);
        painter.circle(at, HANDLE_RADIUS_PX, SECTION_COLOR, Stroke::new(2.0_f32, Color32::WHITE));
        for along in [axis, -axis] {
            let (base, across) = (at + along * 2.0, along.rot90() * 4.5);
            let arrow = vec![base + across, base - across, at + along * 8.0];
            painter.add(Shape::convex_polygon(arrow, Color32::WHITE, Stroke::NONE));
        }
    }

    fn paint_hint(&self, painter: &Painter) {
        let colors = [Color32::from_gray(60), Color32::from_white_alpha(215)];
        if self.document.sources.is_empty() && self.opening.is_none() {
            let text = "Drop .frag, .gltf, .glb or tileset.json files here";
            return tag(painter, painter.clip_rect().center(), Align2::CENTER_CENTER, text, colors);
        }
        let action = match self.settings.tool {
            Tool::Select => "Click to select, Shift adds  ·  Drag to orbit",
            Tool::Marquee => "Drag a rectangle to select, Shift adds",
            Tool::Lasso => "Draw around items to select, Shift adds",
            Tool::Measure if self.work.anchor.is_some() => {
                "Click the second point, or press Esc  ·  Drag to orbit"
            }
            Tool::Measure => "Click the first point  ·  Drag to orbit",
            Tool::Section => {
                "Drag the handle, or click a point to cut through it  ·  Drag to orbit"
            }
        };
        let text = format!("{action}  ·  Right-drag to pan  ·  Scroll to zoom");
        tag(
            painter,
            painter.clip_rect().left_bottom() + vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            &text,
            colors,
        );
    }
}
