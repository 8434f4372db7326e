//! Text over the canvas, placed so that no label covers another.
//!
//! Placement is greedy: each label takes the free place that is nearest its anchor, out of some on
//! rings around that. Earlier labels therefore never move for a later one.

use std::f32::consts::TAU;

use eframe::egui::{self, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};

const PADDING: Vec2 = vec2(6.0, 3.0);
/// Between two labels.
const GAP_PX: f32 = 3.0;
const RING_STEP_PX: f32 = 14.0;
/// Beyond so many a label would not be taken for its measurement's.
const RINGS: u8 = 14;
const PLACES_PER_RING: u8 = 12;

/// Where a label may stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stand {
    /// On its anchor, if there is room.
    Over,
    /// Clear of it, and if there is room on this side.
    Beside(Vec2),
}

pub(super) struct Label {
    pub(super) text: String,
    /// A second line, in smaller type.
    pub(super) detail: Option<String>,
    pub(super) anchor: Pos2,
    pub(super) stand: Stand,
    pub(super) ink: Color32,
    pub(super) plate: Color32,
}

pub(super) struct Labels<'a> {
    painter: &'a Painter,
    taken: Vec<Rect>,
    /// They are painted last, over every line and leader.
    plates: Vec<egui::Shape>,
}

impl<'a> Labels<'a> {
    pub(super) const fn new(painter: &'a Painter) -> Self {
        Self { painter, taken: Vec::new(), plates: Vec::new() }
    }

    /// Keeps labels off a place.
    pub(super) fn avoid(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Returns where it stands, unless there is no room.
    pub(super) fn add(&mut self, label: Label) -> Option<Rect> {
        let (canvas, context) = (self.painter.clip_rect(), self.painter.ctx());
        let mut job = egui::text::LayoutJob::default();
        job.wrap.max_width = canvas.width() - 32.0;
        let style = |size| egui::TextFormat::simple(FontId::proportional(size), label.ink);
        job.append(&label.text, 0.0, style(13.5));
        if let Some(detail) = &label.detail {
            job.append(&format!("\n{detail}"), 0.0, style(11.5));
        }
        let galley = self.painter.layout_job(job);
        let size = galley.size() + 2.0 * PADDING;
        let rect = place(size, (label.anchor, label.stand), canvas, &self.taken)?;

        if !rect.expand(RING_STEP_PX).contains(label.anchor) {
            let leader = [rect.clamp(label.anchor), label.anchor];
            self.painter.line_segment(leader, Stroke::new(1.0_f32, label.plate));
        }
        // A screen reader finds it as it does a panel's text.
        context.accesskit_node_builder(egui::Id::unique(("label", self.taken.len())), |node| {
            let [x0, y0, x1, y1] = [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(f64::from);
            node.set_role(egui::accesskit::Role::Label);
            node.set_value(galley.text());
            node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
        });
        self.plates.push(egui::Shape::rect_filled(rect, 4.0, label.plate));
        self.plates.push(egui::Shape::galley(rect.min + PADDING, galley, label.ink));
        self.taken.push(rect);
        Some(rect)
    }

    pub(super) fn paint(self) {
        self.painter.extend(self.plates);
    }
}

fn place(size: Vec2, (anchor, stand): (Pos2, Stand), canvas: Rect, taken: &[Rect]) -> Option<Rect> {
    let (over, side) = match stand {
        Stand::Over => (Some(Vec2::ZERO), Vec2::UP),
        Stand::Beside(side) => (None, side),
    };
    let around = (1..=RINGS).flat_map(|ring| {
        (0..PLACES_PER_RING).map(move |place| {
            // From the wanted side outwards, to the left and the right in turn.
            let steps = f32::from(place.div_ceil(2)) * if place % 2 == 0 { 1.0 } else { -1.0 };
            let direction = Vec2::angled(side.angle() + TAU * steps / f32::from(PLACES_PER_RING));
            // The label's own rim, not its middle, is on the ring.
            let to_rim = (size / 2.0 / direction.abs()).min_elem();
            direction * (to_rim + RING_STEP_PX * f32::from(ring) - GAP_PX)
        })
    });
    let mut places =
        over.into_iter().chain(around).map(|to| Rect::from_center_size(anchor + to, size));
    places.find(|rect| {
        canvas.contains_rect(*rect)
            && !taken.iter().any(|other| other.intersects(rect.expand(GAP_PX)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_of_one_point_stand_apart_and_on_the_canvas_until_it_is_full() {
        let canvas = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        for (anchor, least) in [(canvas.center(), 20), (canvas.min, 4)] {
            let mut taken: Vec<Rect> = Vec::new();
            while let Some(rect) = place(vec2(80.0, 22.0), (anchor, Stand::Over), canvas, &taken) {
                assert!(canvas.contains_rect(rect));
                assert!(taken.iter().all(|other| !other.intersects(rect)));
                taken.push(rect);
            }
            assert!(taken.len() >= least, "only {} fit", taken.len());
        }
    }
}
