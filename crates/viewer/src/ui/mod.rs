//! The panels, and what is painted over the canvas.

mod annotations;
mod bars;
mod dimensions;
mod labels;
mod marker;
mod measure_panel;
mod model_panel;
mod pen;
mod selection_panel;
mod tool_panel;

use eframe::egui::{self, Color32, RichText, Ui};

use crate::app::App;
use crate::commands::Command;
use crate::document::DatumKind;
use crate::units::{Format, Quantity};

const MEASURE_COLOR: Color32 = Color32::from_rgb(205, 30, 75);
/// Of a measurement that is not taken yet.
const LIVE_COLOR: Color32 = Color32::from_rgb(200, 95, 0);
const SNAP_COLOR: Color32 = Color32::from_rgb(0, 150, 70);
const SELECT_COLOR: Color32 = Color32::from_rgb(0, 107, 242);
const SECTION_COLOR: Color32 = Color32::from_rgb(125, 70, 210);
/// Red, green and blue for X, Y and Z, as in every CAD program.
const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(225, 60, 30),
    Color32::from_rgb(20, 140, 30),
    Color32::from_rgb(30, 80, 230),
];

/// Longer lists end with a count of the rest.
const MOST_ROWS: usize = 12;

/// egui's light theme, with darker text.
pub(crate) fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Light);
    context.style_mut_of(egui::Theme::Light, |style| {
        let visuals = &mut style.visuals;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(20);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(20);
        visuals.selection.stroke.color = Color32::from_rgb(0, 40, 80);
        visuals.weak_text_color = Some(Color32::from_gray(95));
    });
}

fn panel(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        contents(ui);
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    ui.label(RichText::new(text).strong().size(15.0));
    ui.add_space(1.0);
}

fn rest(ui: &mut Ui, count: usize) {
    if count > MOST_ROWS {
        ui.weak(format!("and {} more", count - MOST_ROWS));
    }
}

impl App {
    /// For coordinates and heights, which have one unit throughout a scene.
    fn scene_format(&self) -> Format {
        let typical = match self.document.datum.kind {
            DatumKind::World => self.document.site.diagonal() / 10.0,
            DatumKind::Project | DatumKind::Globe => 1.0,
        };
        self.units().format(Quantity::Length, typical)
    }

    fn button(&mut self, ui: &mut Ui, command: Command) {
        self.button_as(ui, command, RichText::new(command.label()));
    }

    fn button_as(&mut self, ui: &mut Ui, command: Command, text: RichText) {
        let tip = command.tip(ui.ctx());
        let button = egui::Button::new(text).selected(self.is_on(command));
        if ui
            .add_enabled(self.can_run(command), button)
            .on_hover_text(&tip)
            .on_disabled_hover_text(tip)
            .clicked()
        {
            self.run(command, ui.ctx());
        }
    }

    fn checkbox(&mut self, ui: &mut Ui, command: Command) {
        let mut is_on = self.is_on(command);
        if ui
            .add_enabled(self.can_run(command), egui::Checkbox::new(&mut is_on, command.label()))
            .on_hover_text(command.tip(ui.ctx()))
            .changed()
        {
            self.run(command, ui.ctx());
        }
    }
}
