//! What is selected, with its properties.

use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{self, Label, Ui};
use serde_json::Value;

use super::{MOST_ROWS, heading, rest};
use crate::app::App;
use crate::commands::Command;
use crate::document::Part;

impl App {
    pub(super) fn selection(&mut self, ui: &mut Ui) {
        heading(ui, "Selection");
        let (count, mut chosen) = (self.work.selection.len(), None);
        match self.work.selection.first() {
            None => _ = ui.weak("Nothing is selected."),
            Some(&part) if count == 1 => {
                self.identity(ui, part);
                if self.can_run(Command::NextBehind) {
                    chosen = self.layers(ui, part);
                }
                self.properties(ui, part);
            }
            Some(_) => {
                ui.label(format!("{count} items"));
                chosen = self.list(ui, self.work.selection.iter().copied(), None);
            }
        }
        if let Some(part) = chosen {
            self.work.selection = [part].into();
        }
    }

    /// Returns the part that was clicked.
    fn layers(&mut self, ui: &mut Ui, current: Part) -> Option<Part> {
        let title = format!("{} items under the click", self.work.layers.len());
        let folded = egui::CollapsingHeader::new(title).id_salt("layers").show(ui, |ui| {
            let chosen = self.list(ui, self.work.layers.iter().filter_map(Part::of), Some(current));
            self.button(ui, Command::NextBehind);
            chosen
        });
        folded.body_returned.flatten()
    }

    /// Returns the part that was clicked.
    fn list(
        &self,
        ui: &mut Ui,
        parts: impl Iterator<Item = Part>,
        current: Option<Part>,
    ) -> Option<Part> {
        let parts: Vec<Part> = parts.collect();
        let mut chosen = None;
        for &part in parts.iter().take(MOST_ROWS) {
            let row = egui::Button::selectable(current == Some(part), self.document.title(part));
            chosen = ui.add(row.truncate()).clicked().then_some(part).or(chosen);
        }
        rest(ui, parts.len());
        chosen
    }

    fn identity(&self, ui: &mut Ui, part: Part) {
        let (scene, title) = (self.document.scene(), self.document.title(part));
        let info = scene.item(part.item).unwrap_or_default();
        let (local_id, feature) =
            (part.item.local_id.0.to_string(), part.feature.map(|id| id.to_string()));
        let identity = [
            ("Name", Some(&*title)),
            ("Category", info.category),
            ("Storey", scene.storey(part.item).map(|storey| &*storey.name)),
            ("GUID", info.guid),
            ("Local id", Some(&local_id)),
            ("Feature id", feature.as_deref()),
            ("Tile", scene.model(part.item.model).and_then(|model| model.content())),
            ("File", self.document.source_of(part.item.model)),
        ];
        for (name, value) in identity.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            row(ui, 0.27, [name, value]);
        }
    }

    fn properties(&self, ui: &mut Ui, part: Part) {
        let (properties, title) = (self.document.properties(part), self.document.title(part));
        let info = self.document.scene().item(part.item).unwrap_or_default();
        let is_shown_above = |name: &str, value: &Value| {
            name.eq_ignore_ascii_case("name") && *value == title
                || info.guid.is_some_and(|guid| value == guid)
        };
        let others = properties.iter().filter(|(name, value)| !is_shown_above(name, value));
        let (sets, values): (Vec<_>, Vec<_>) = others.partition(|(_, value)| value.is_object());
        if !(sets.is_empty() && values.is_empty()) {
            heading(ui, "Properties");
        }
        values.into_iter().chain(sets).for_each(|(name, value)| property(ui, name, value));
    }
}

/// A property set folds.
fn property(ui: &mut Ui, name: &str, value: &Value) {
    let text = match value {
        Value::Object(set) => {
            // egui's own header would widen the panel to fit a long name.
            CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(name), true)
                .show_header(ui, |ui| ui.add(Label::new(name).wrap()))
                .body(|ui| set.iter().for_each(|(name, value)| property(ui, name, value)));
            return;
        }
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        // Exporters leave noise in a number's last digits.
        Value::Number(number) if number.is_f64() => {
            let rounded = format!("{:.11e}", number.as_f64().unwrap_or_default()).parse();
            rounded.unwrap_or(f64::NAN).to_string()
        }
        other => other.to_string(),
    };
    row(ui, 0.48, [name, &text]);
}

fn row(ui: &mut Ui, name_share: f32, [name, value]: [&str; 2]) {
    let name_width = ui.available_width() * name_share;
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(name_width);
            ui.add(Label::new(egui::RichText::new(name).weak()).wrap());
        });
        ui.vertical(|ui| ui.add(Label::new(value).wrap()));
    });
}
