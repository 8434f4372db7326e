//! The panels, and what is painted over the canvas.

mod annotations;
mod bars;
mod marker;
mod side;

use eframe::egui::{self, Color32};
use snappick::glam::DVec3;

use crate::app::App;
use crate::commands::Command;

const MEASURE_COLOR: Color32 = Color32::from_rgb(205, 30, 75);
const SNAP_COLOR: Color32 = Color32::from_rgb(0, 150, 70);
const SELECT_COLOR: Color32 = Color32::from_rgb(0, 107, 242);
const SECTION_COLOR: Color32 = Color32::from_rgb(125, 70, 210);

/// egui's light theme, with darker text.
pub(crate) fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Light);
    context.style_mut_of(egui::Theme::Light, |style| {
        let visuals = &mut style.visuals;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(20);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(20);
        visuals.weak_text_color = Some(Color32::from_gray(95));
    });
}

/// All three formats are in metres.
fn length_text(metres: f64) -> String {
    format!("{metres:.3} m")
}

fn point_text(point: DVec3) -> String {
    // Rounding first keeps a tiny negative value from showing as -0.000.
    let [x, y, z] = point.to_array().map(|value| (value * 1e3).round() / 1e3 + 0.0);
    format!("{x:.3}, {y:.3}, {z:.3}")
}

impl App {
    fn button(&mut self, ui: &mut egui::Ui, command: Command) {
        let (label, tip) = command.label_and_tip();
        let button = egui::Button::new(label).selected(self.is_on(command));
        if ui
            .add_enabled(self.can_run(command), button)
            .on_hover_text(&tip)
            .on_disabled_hover_text(tip)
            .clicked()
        {
            self.run(command);
        }
    }

    fn checkbox(&mut self, ui: &mut egui::Ui, command: Command) {
        let ((label, tip), mut is_on) = (command.label_and_tip(), self.is_on(command));
        if ui
            .add_enabled(self.can_run(command), egui::Checkbox::new(&mut is_on, label))
            .on_hover_text(tip)
            .changed()
        {
            self.run(command);
        }
    }
}
