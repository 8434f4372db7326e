//! The shapes that tell the kind of a snap, as CAD programs draw them.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use snappick::SnapMode;

pub(super) fn paint(painter: &Painter, mode: SnapMode, centre: Pos2, radius: f32) {
    let paths: &[&[[f32; 2]]] = match mode {
        SnapMode::Vertex => &[&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]],
        SnapMode::Midpoint => &[&[[0.0, -1.2], [1.2, 0.9], [-1.2, 0.9]]],
        SnapMode::Intersection => &[&[[-1.0, -1.0], [1.0, 1.0]], &[[1.0, -1.0], [-1.0, 1.0]]],
        SnapMode::Perpendicular => &[&[[-1.0, 1.0], [1.0, 1.0]], &[[0.0, -1.0], [0.0, 1.0]]],
        SnapMode::Edge => &[&[[0.0, -1.2], [1.2, 0.0], [0.0, 1.2], [-1.2, 0.0]]],
        SnapMode::Quadrant => &[&[[0.0, -1.3], [0.0, 1.3]], &[[-1.3, 0.0], [1.3, 0.0]]],
        SnapMode::Tangent => &[&[[-1.3, -1.0], [1.3, -1.0]]],
        SnapMode::FaceCenter => &[&[[-0.6, -0.9], [1.3, -0.9], [0.6, 0.9], [-1.3, 0.9]]],
        SnapMode::Silhouette => &[&[[-0.5, -1.2], [0.7, 0.0], [-0.5, 1.2]]],
        SnapMode::Axis => &[&[[0.0, -1.4], [0.0, 1.4]]],
        _ => &[],
    };
    // A white halo keeps it readable on any colour.
    for stroke in [Stroke::new(4.5_f32, Color32::WHITE), Stroke::new(2.0_f32, super::SNAP_COLOR)] {
        for path in paths {
            let points: Vec<Pos2> =
                path.iter().map(|[x, y]| centre + vec2(*x, *y) * radius).collect();
            painter.add(if points.len() > 2 {
                Shape::closed_line(points, stroke)
            } else {
                Shape::line(points, stroke)
            });
        }
        if matches!(
            mode,
            SnapMode::Center | SnapMode::Quadrant | SnapMode::Tangent | SnapMode::Axis
        ) {
            painter.circle_stroke(centre, radius, stroke);
        } else if paths.is_empty() {
            painter.circle_filled(centre, radius / 4.0 + stroke.width / 2.0, stroke.color);
        }
    }
}
