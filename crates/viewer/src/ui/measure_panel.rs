//! The measuring tools, their locks, and the list of measurements.

use eframe::egui::{self, Label, RichText, Ui};

use super::heading;
use crate::app::App;
use crate::commands::{Along, Command};
use crate::measuring::{Clicks, Dimension, GAUGES, Takes};

enum RowAction {
    Choose,
    Remove,
}

impl App {
    pub(super) fn measure_options(&mut self, ui: &mut Ui) {
        heading(ui, "Measure");
        let width = (ui.available_width() - 8.0) / 3.0;
        for row in GAUGES.chunks(3) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.spacing_mut().button_padding.x = 2.0;
                for &gauge in row {
                    let button =
                        egui::Button::new(gauge.name).selected(gauge == self.settings.gauge);
                    if ui.add_sized([width, 22.0], button).on_hover_text(gauge.prompt).clicked() {
                        self.use_gauge(gauge);
                    }
                }
            });
        }
        if self.settings.gauge.takes != Takes::Points {
            return;
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.label("Lock");
            let mut locks = [Along::Width, Along::Depth, Along::Height];
            locks.sort_by_key(|along| self.axis(*along));
            for along in locks {
                let name = self.document.datum.names()[self.axis(along)];
                let arrow = Command::Lock(along).label();
                // Of egui's own fonts, only this has arrows.
                let text = RichText::new(format!("{name} {arrow}")).monospace();
                self.button_as(ui, Command::Lock(along), text);
            }
            if matches!(self.settings.gauge.clicks, Clicks::AtLeast(_)) {
                self.button(ui, Command::Finish);
            }
        });
        self.checkbox(ui, Command::Flat);
        self.snap_switches(ui);
    }

    pub(super) fn measurements(&mut self, ui: &mut Ui) {
        heading(ui, "Measurements");
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for command in
                [Command::Undo, Command::Redo, Command::ClearMeasurements, Command::CopyTable]
            {
                self.button(ui, command);
            }
        });
        let rows = self.work.measuring.list.iter().enumerate().rev();
        let actions: Vec<_> = rows
            .filter_map(|(index, dimension)| Some((index, self.measurement(ui, index, dimension)?)))
            .collect();
        let list = &mut self.work.measuring.list;
        match actions.first() {
            Some(&(index, RowAction::Choose)) => {
                list.chosen = Some(index).filter(|_| list.chosen != Some(index))
            }
            Some(&(index, RowAction::Remove)) => list.remove(index),
            None => {}
        }
    }

    fn measurement(&self, ui: &mut Ui, index: usize, dimension: &Dimension) -> Option<RowAction> {
        let (units, is_chosen) = (self.units(), self.work.measuring.list.chosen == Some(index));
        let mut action = None;
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            let title = format!(
                "{}. {}   {}",
                index + 1,
                dimension.gauge.name,
                dimension.value_text(units)
            );
            let row = egui::Button::selectable(is_chosen, RichText::new(title).strong());
            let (is_chosen, is_removed) = egui::Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.add(row).clicked(),
                |ui| ui.small_button("×").on_hover_text("Remove this measurement").clicked(),
            );
            action =
                is_chosen.then_some(RowAction::Choose).or(is_removed.then_some(RowAction::Remove));
        });
        let deltas: Vec<String> =
            dimension.delta_texts(units).into_iter().map(|(text, _)| text).collect();
        ui.indent(index, |ui| {
            ui.add_space(-4.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            let details = [deltas.join("  "), dimension.items.join(" to ")];
            for detail in details.into_iter().filter(|detail| !detail.is_empty()) {
                ui.add(Label::new(RichText::new(detail).weak().size(11.5)).truncate());
            }
        });
        action
    }
}
