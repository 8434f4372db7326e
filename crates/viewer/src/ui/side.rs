//! The side panel: the tool's options, the selection, the display and the files.

use eframe::egui::{self, Key, Label, RichText, Ui};
use snappick::{Scene, SelectMode};

use super::{length_text, marker};
use crate::app::App;
use crate::commands::{Command, OVERLAYS, SNAP_MODES, Tool};
use crate::document::{Document, Part};
use crate::section::Facing;

/// Longer lists end with a count of the rest.
const MOST_ROWS: usize = 12;

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(12.0);
    ui.label(RichText::new(text).strong().size(15.0));
    ui.add_space(2.0);
}

fn rest(ui: &mut Ui, count: usize) {
    if count > MOST_ROWS {
        ui.weak(format!("and {} more", count - MOST_ROWS));
    }
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

impl App {
    pub(crate) fn side_panel(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            match self.settings.tool {
                Tool::Select => self.selection(ui),
                Tool::Marquee | Tool::Lasso => {
                    self.select_modes(ui);
                    self.selection(ui);
                }
                Tool::Measure => {
                    self.snap_switches(ui);
                    self.measurements(ui);
                }
                Tool::Section => {
                    self.section(ui);
                    self.snap_switches(ui);
                }
            }
            self.display(ui);
            self.files(ui);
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

    fn selection(&mut self, ui: &mut Ui) {
        heading(ui, "Selection");
        let (count, mut chosen) = (self.work.selection.len(), None);
        match self.work.selection.first() {
            None => _ = ui.weak("Nothing is selected."),
            Some(&part) if count == 1 => self.properties(ui, part),
            Some(_) => {
                ui.label(format!("{count} items"));
                chosen = self.list(ui, self.work.selection.iter().copied(), None);
            }
        }
        if count == 1 && self.can_run(Command::NextBehind) {
            heading(ui, "Under the click, front to back");
            let current = self.work.selection.first().copied();
            chosen = self.list(ui, self.work.layers.iter().filter_map(Part::of), current);
            self.button(ui, Command::NextBehind);
        }
        if let Some(part) = chosen {
            self.work.selection = [part].into();
        }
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

    fn properties(&self, ui: &mut Ui, part: Part) {
        let scene = self.document.scene();
        let info = scene.item(part.item).unwrap_or_default();
        let (local_id, feature) =
            (part.item.local_id.0.to_string(), part.feature.map(|id| id.to_string()));
        let rows = [
            ("Name", info.name),
            ("Category", info.category),
            ("Storey", scene.storey(part.item).map(|storey| &*storey.name)),
            ("GUID", info.guid),
            ("Local id", Some(&local_id)),
            ("Feature id", feature.as_deref()),
            ("Tile", scene.model(part.item.model).and_then(|model| model.content())),
            ("File", self.document.source_of(part.item.model)),
        ];
        egui::Grid::new("properties").num_columns(2).show(ui, |ui| {
            for (name, value) in rows.into_iter().filter_map(|(name, value)| Some((name, value?))) {
                ui.weak(name);
                ui.add(Label::new(value).wrap());
                ui.end_row();
            }
        });
    }

    fn snap_switches(&mut self, ui: &mut Ui) {
        heading(ui, "Snap to");
        for (mode, key) in SNAP_MODES {
            ui.horizontal(|ui| {
                let (_, icon) = ui.allocate_space(egui::vec2(18.0, 18.0));
                marker::paint(ui.painter(), mode, icon.center(), 5.0);
                let mut is_on = self.settings.snap_modes.contains(&mode);
                if ui
                    .checkbox(&mut is_on, capitalised(mode.name()))
                    .on_hover_text(key.name())
                    .changed()
                {
                    self.toggle_snap_mode(mode);
                }
            });
        }
    }

    fn measurements(&mut self, ui: &mut Ui) {
        heading(ui, "Measurements");
        if self.work.measurements.is_empty() {
            ui.weak("Click two points.");
            return;
        }
        for [from, to] in self.work.measurements.iter().rev().take(MOST_ROWS) {
            let span = self.document.site.axes.transpose() * (*to - *from);
            ui.horizontal_wrapped(|ui| {
                ui.strong(length_text(span.length()));
                ui.label(format!("{:.3} across, {:.3} up", span.x.hypot(span.z), span.y.abs()));
            });
        }
        rest(ui, self.work.measurements.len());
        self.button(ui, Command::ClearMeasurements);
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
                if ui.selectable_value(&mut self.settings.facing, facing, label).clicked()
                    && facing != Facing::Face
                {
                    self.cut();
                }
            }
        });
        ui.horizontal(|ui| {
            self.checkbox(ui, Command::Cut);
            if let Some(section) = &mut self.work.section
                && ui.button("Flip").on_hover_text("Keep the other side").clicked()
            {
                section.outward = -section.outward;
            }
        });
    }

    fn display(&mut self, ui: &mut Ui) {
        heading(ui, "Display");
        ui.horizontal(|ui| {
            self.checkbox(ui, Command::Rooms);
            if self.settings.tool != Tool::Section {
                self.checkbox(ui, Command::Cut);
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.settings.lod, "Level of detail")
                .on_hover_text("Draw and pick small or distant items as wires");
            ui.checkbox(&mut self.settings.smooth, "Smooth edges")
                .on_hover_text("Take four samples a pixel");
        });
        let (label, tip) = Command::NextOverlay.label_and_tip();
        ui.label(format!("{label}: what the picker sees"));
        ui.horizontal_wrapped(|ui| {
            for overlay in OVERLAYS {
                let label = capitalised(overlay.map_or("off", |channel| channel.name()));
                ui.selectable_value(&mut self.settings.overlay, overlay, label).on_hover_text(&tip);
            }
        });
    }

    fn files(&mut self, ui: &mut Ui) {
        heading(ui, "Files");
        for (index, source) in self.document.sources.iter().enumerate() {
            let models = source.models.iter().filter_map(|id| self.document.scene().model(*id));
            let triangles: u64 = models.map(|model| model.triangle_count()).sum();
            ui.horizontal_wrapped(|ui| {
                ui.label(&source.name);
                ui.weak(format!("{triangles} triangles"));
            });
            if !source.warnings.is_empty() {
                egui::CollapsingHeader::new(format!("Warnings ({})", source.warnings.len()))
                    .id_salt(index)
                    .show(ui, |ui| {
                        source
                            .warnings
                            .iter()
                            .take(MOST_ROWS)
                            .for_each(|warning| _ = ui.label(warning));
                        rest(ui, source.warnings.len());
                    });
            }
        }
        let field = egui::TextEdit::singleline(&mut self.typed_path)
            .hint_text("Drop a file, or type its path");
        let field = ui.add(field.desired_width(f32::INFINITY));
        if ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::O)) {
            field.request_focus();
        }
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.typed_path.trim().is_empty()
        {
            self.waiting.push(std::mem::take(&mut self.typed_path).trim().into());
        }
        let can_close = !self.document.sources.is_empty() && self.opening.is_none();
        if ui.add_enabled(can_close, egui::Button::new("Close all")).clicked()
            && let Some(empty) = self.check(Document::new(Scene::new(), Vec::new()))
        {
            self.replace_document(empty);
        }
    }
}
