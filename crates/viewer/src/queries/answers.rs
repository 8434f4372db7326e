//! What the viewer does with the picker's answers.

use eframe::egui;
use snappick::glam::DVec2;
use snappick::{Channel, Hit};

use super::{Hover, OnShow, Purpose};
use crate::app::App;
use crate::commands::Tool;
use crate::document::Part;
use crate::measuring::Reading;
use crate::section::{Facing, Section};

pub(crate) enum Answer {
    Picked(Purpose, Option<Hit>),
    /// Nothing is right under this cursor.
    Missed(Purpose, DVec2),
    Snapped(Option<Reading>),
    Layers(Vec<Hit>),
    Enclosed {
        parts: Vec<Part>,
        adds: bool,
    },
    Measured(Option<Reading>),
    CutAt(Option<Reading>),
    Overlay(OnShow, Channel, egui::ColorImage),
}

impl App {
    pub(crate) fn apply(&mut self, answer: Answer, context: &egui::Context) {
        let work = &mut self.work;
        match answer {
            Answer::Missed(purpose, cursor) => self.ask_around(purpose, cursor),
            Answer::Snapped(reading) => {
                work.hover = reading.map(Box::new).map_or(Hover::Nothing, Hover::Snap)
            }
            Answer::Picked(Purpose::Hover, hit) => {
                work.hover = hit.map_or(Hover::Nothing, Hover::Hit)
            }
            Answer::Picked(Purpose::Click { adds }, hit) => {
                if !adds {
                    work.selection.clear();
                }
                if let Some(part) = hit.as_ref().and_then(Part::of)
                    && !work.selection.remove(&part)
                {
                    work.selection.insert(part);
                }
            }
            Answer::Layers(layers) => work.layers = layers,
            Answer::Enclosed { parts, adds } => {
                if !adds {
                    work.selection.clear();
                }
                work.selection.extend(parts);
                work.layers.clear();
            }
            Answer::Measured(Some(reading))
                if (self.settings.tool, self.settings.gauge) == (Tool::Measure, reading.gauge) =>
            {
                let name = reading.part().map(|part| self.document.title(part));
                // The label at the cursor already says why a click has no answer.
                work.measuring.click(reading, name).ok();
            }
            Answer::CutAt(Some(Reading { snap, .. })) => {
                let before = self.work.section.unwrap_or_else(|| self.middle_section());
                let face = snap.normal.filter(|_| self.settings.facing == Facing::Face);
                let outward = face.unwrap_or(before.outward);
                self.work.section = Some(Section { point: snap.point, outward });
            }
            Answer::Measured(_) | Answer::CutAt(None) => {}
            Answer::Overlay(on_show, channel, image) => {
                let texture = context.load_texture("overlay", image, egui::TextureOptions::NEAREST);
                work.overlay = Some((on_show, channel, texture));
            }
        }
    }
}
