//! The left panel: the files, their storeys and categories, and how they are shown.

use std::ffi::OsStr;
use std::path::Path;

use eframe::egui::{self, Key, Ui};
use snappick::MeshKind;

use super::{MOST_ROWS, heading, panel, rest};
use crate::app::App;
use crate::commands::{Command, OVERLAYS};
use crate::files::Source;
use crate::section::Section;
use crate::units::{Quantity, Unit};

const MOST_DECIMALS: u8 = 6;

/// A row of a grid, with a label and a menu.
fn menu<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    (value, choices): (&mut T, impl IntoIterator<Item = T>),
    name: impl Fn(T) -> String,
) {
    ui.label(label);
    egui::ComboBox::from_id_salt(label).width(80.0).selected_text(name(*value)).show_ui(ui, |ui| {
        for choice in choices {
            ui.selectable_value(value, choice, name(choice));
        }
    });
    ui.end_row();
}

/// Such as `12,345 points`.
fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

impl App {
    pub(crate) fn model_panel(&mut self, ui: &mut Ui) {
        panel(ui, |ui| {
            self.files(ui);
            self.unit_menus(ui);
            self.display(ui);
            self.storeys(ui);
            self.categories(ui);
        });
    }

    fn files(&mut self, ui: &mut Ui) {
        heading(ui, "Files");
        let mut chosen = None;
        for (index, source) in self.document.sources.iter().enumerate() {
            // Nearly every tileset has this name.
            let folder = source.path.parent().and_then(Path::file_name).map(OsStr::to_string_lossy);
            let name = match folder.filter(|_| source.name == "tileset.json") {
                Some(folder) => format!("{folder}/{}", source.name),
                None => source.name.clone(),
            };
            let row = ui.add(egui::Button::new(name).frame(false).truncate());
            chosen = row.on_hover_text("Go to it").clicked().then_some(index).or(chosen);
            ui.weak(self.size_of(source));
            if !source.warnings.is_empty() {
                let title = egui::CollapsingHeader::new(counted(source.warnings.len(), "warning"));
                title.id_salt(index).show(ui, |ui| {
                    for warning in source.warnings.iter().take(MOST_ROWS) {
                        ui.label(warning);
                    }
                    rest(ui, source.warnings.len());
                });
            }
        }
        if let Some(source) = chosen {
            self.errors.clear();
            self.go_to(source);
        }
        ui.horizontal(|ui| {
            let can_close = !self.document.sources.is_empty() && self.intake.opening.is_none();
            if ui.add_enabled(can_close, egui::Button::new("Close all")).clicked() {
                self.close_all();
            }
            self.path_field(ui);
        });
    }

    fn size_of(&self, source: &Source) -> String {
        let models = source.models.iter().filter_map(|id| self.document.scene().model(*id));
        let meshes = models.flat_map(|model| model.instances()).map(|instance| instance.mesh());
        let (mut triangles, mut points) = (0, 0);
        for mesh in meshes {
            match mesh.kind() {
                MeshKind::Triangles => triangles += mesh.len(),
                MeshKind::Points => points += mesh.len(),
                _ => {}
            }
        }
        let tiles = source.is_streamed().then(|| counted(source.models.len(), "tile"));
        let triangles = (triangles > 0 || points == 0).then(|| counted(triangles, "triangle"));
        let points = (points > 0).then(|| counted(points, "point"));
        Vec::from_iter([tiles, triangles, points].into_iter().flatten()).join(", ")
    }

    fn path_field(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.typed_path).hint_text("Type a path");
        let field = ui.add(field.desired_width(f32::INFINITY));
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            let text = std::mem::take(&mut self.typed_path);
            // Windows copies a path in quotes.
            let path = text.trim().trim_matches('"');
            self.intake.waiting.extend((!path.is_empty()).then(|| path.into()));
        }
    }

    fn unit_menus(&mut self, ui: &mut Ui) {
        heading(ui, "Units");
        let units = &mut self.settings.units;
        let needs_unit = !(self.document.is_in_metres() || self.document.sources.is_empty());
        egui::Grid::new("units").show(ui, |ui| {
            let shown = [None].into_iter().chain(Unit::ALL.map(Some));
            menu(ui, "Show in", (&mut units.shown, shown), |unit| {
                unit.map_or("auto", Unit::symbol).into()
            });
            let decimals = [None].into_iter().chain((0..=MOST_DECIMALS).map(Some));
            menu(ui, "Decimals", (&mut units.decimals, decimals), |count| {
                count.map_or_else(|| "auto".to_owned(), |count| count.to_string())
            });
            if needs_unit {
                menu(ui, "The file is in", (&mut units.of_file, Unit::ALL), |unit| {
                    unit.symbol().into()
                });
            }
        });
        // A wrong unit shows here at a glance.
        if needs_unit {
            let site = &self.document.site;
            let size = self.document.datum.components(site.axes * site.bounds.size()).abs();
            let format = self.units().format(Quantity::Length, size.max_element());
            ui.weak(format!("Size {}", format.size(size)));
        }
    }

    fn display(&mut self, ui: &mut Ui) {
        heading(ui, "Display");
        self.checkbox(ui, Command::Cut);
        ui.checkbox(&mut self.settings.lod, "Level of detail")
            .on_hover_text("Draw and pick small or distant items as wires");
        ui.checkbox(&mut self.settings.smooth, "Smooth edges")
            .on_hover_text("Take four samples a pixel");
        let (label, tip) = (Command::NextOverlay.label(), Command::NextOverlay.tip(ui.ctx()));
        let overlays = egui::Grid::new("overlay").show(ui, |ui| {
            menu(ui, label, (&mut self.settings.overlay, OVERLAYS), |overlay| {
                overlay.map_or("off", |channel| channel.name()).into()
            });
        });
        overlays.response.on_hover_text(tip);
    }

    fn storeys(&mut self, ui: &mut Ui) {
        if self.document.storeys.is_empty() {
            return;
        }
        heading(ui, "Storeys");
        let (datum, format) = (&self.document.datum, self.scene_format());
        let mut chosen = None;
        for storey in &self.document.storeys {
            let plan = Section::plan(&self.document, storey.height);
            let is_shown = self.work.section.is_some_and(|section| {
                section.outward == plan.outward
                    && format.is_zero(section.position(datum) - plan.position(datum))
            });
            let row = egui::Button::selectable(is_shown, &storey.name)
                .right_text(egui::RichText::new(format.number(storey.height)).weak())
                .min_size(egui::vec2(ui.available_width(), 0.0));
            if ui.add(row.truncate()).on_hover_text("Show its plan").clicked() {
                chosen = Some(storey.height);
            }
            ui.add_space(-3.0);
        }
        if let Some(height) = chosen {
            self.show_plan(height);
        }
    }

    fn categories(&mut self, ui: &mut Ui) {
        if self.document.categories.is_empty() {
            return;
        }
        heading(ui, "Categories");
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        let mut toggled = None;
        for (category, count) in &self.document.categories {
            let mut is_shown = self.document.visibility().shows_category(category);
            let checkbox = ui.checkbox(&mut is_shown, egui::RichText::new(category).size(11.5));
            if checkbox.on_hover_text(format!("{category}: {}", counted(*count, "item"))).changed()
            {
                toggled = Some((category.clone(), is_shown));
            }
            ui.add_space(-3.0);
        }
        if let Some((category, is_shown)) = toggled {
            self.edit_visibility(|visibility| visibility.show_category(&category, is_shown));
        }
    }
}
