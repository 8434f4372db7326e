//! The right panel: the options of the tool in use, and what has come of it.

use eframe::egui::{self, Key, Ui};
use snappick::SelectMode;

use super::{heading, marker, panel};
use crate::app::App;
use crate::commands::{SNAP_MODES, Tool};
use crate::section::{Facing, Section, is_parallel};

impl App {
    pub(crate) fn tool_panel(&mut self, ui: &mut Ui) {
        panel(ui, |ui| {
            match self.settings.tool {
                Tool::Select => self.selection(ui),
                Tool::Marquee | Tool::Lasso => {
                    self.select_modes(ui);
                    self.selection(ui);
                }
                Tool::Measure => self.measure_options(ui),
                Tool::Section => {
                    self.section(ui);
                    self.snap_switches(ui);
                }
            }
            if self.settings.tool == Tool::Measure || !self.work.measuring.list.is_empty() {
                self.measurements(ui);
            }
        });
    }

    fn select_modes(&mut self, ui: &mut Ui) {
        heading(ui, "Select what is");
        for (mode, label) in [
            (SelectMode::Visible, "visible inside"),
            (SelectMode::Crossing, "partly inside, even if covered"),
            (SelectMode::Window, "wholly inside, even if covered"),
        ] {
            ui.radio_value(&mut self.settings.select_mode, mode, label);
        }
    }

    pub(super) fn snap_switches(&mut self, ui: &mut Ui) {
        heading(ui, "Snap to");
        let mut switches = SNAP_MODES;
        switches.sort_by_key(|switch| switch.key);
        ui.columns(2, |columns| {
            for (ui, switches) in columns.iter_mut().zip(switches.chunks(switches.len() / 2)) {
                for switch in switches {
                    ui.horizontal(|ui| {
                        let (_, icon) = ui.allocate_space(egui::vec2(14.0, 16.0));
                        marker::paint(ui.painter(), switch.mode, icon.center(), 4.5);
                        let mut is_on = self.settings.snap_modes.contains(&switch.mode);
                        let checkbox = ui.checkbox(&mut is_on, switch.label);
                        if checkbox.on_hover_text(switch.key.name()).changed() {
                            self.toggle_snap_mode(switch.mode);
                        }
                    });
                }
            }
        });
    }

    fn section(&mut self, ui: &mut Ui) {
        heading(ui, "Section plane");
        ui.horizontal_wrapped(|ui| {
            for (facing, label) in [
                (Facing::Level, "Level"),
                (Facing::Front, "Front"),
                (Facing::Side, "Side"),
                (Facing::Face, "Clicked face"),
            ] {
                if ui.selectable_value(&mut self.settings.facing, facing, label).clicked() {
                    // The face that the user wants may be in what is cut away.
                    self.work.section = (facing != Facing::Face).then(|| self.middle_section());
                }
            }
        });
        let Some(mut section) = self.work.section else { return };
        ui.horizontal(|ui| {
            self.position_field(ui, &mut section);
            if ui.button("Flip").on_hover_text("Keep the other side").clicked() {
                section.outward = -section.outward;
            }
        });
        self.work.section = Some(section);
    }

    /// What its position is called.
    pub(super) fn position_name(&self, section: &Section) -> &'static str {
        match section.axis(&self.document.datum) {
            _ if is_parallel(section.outward, self.document.site.axes.y_axis) => "Height",
            Some(axis) => self.document.datum.names()[axis],
            None => "Offset",
        }
    }

    /// Shows the section's position, or while the user types, the text. Enter or Tab makes that count.
    fn position_field(&mut self, ui: &mut Ui, section: &mut Section) {
        let (datum, format) = (self.document.datum, self.scene_format());
        let shown = format.number(section.position(&datum));
        let mut text = self.work.typed_position.take().unwrap_or_else(|| shown.clone());
        let label = ui.label(self.position_name(section));
        let mut field = egui::TextEdit::singleline(&mut text).desired_width(90.0).show(ui);
        let response = field.response.response.labelled_by(label.id);
        ui.label(&format.symbol);
        if response.gained_focus() {
            let all = egui::text::CCursorRange::select_all(&field.galley);
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), response.id);
        }
        if response.has_focus() {
            self.work.typed_position = Some(text);
        } else if text != shown
            && ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Tab))
        {
            self.errors.clear();
            if let Some(position) = self.check(self.units().parse_length(&text, &format)) {
                section.set_position(&self.document, position);
            }
        }
    }
}
