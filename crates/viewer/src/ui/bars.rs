//! The toolbar, the status line, and notices over the canvas.

use eframe::egui::{self, Align, Align2, Layout};
use snappick::glam::DVec3;
use snappick::{CoordinateSystem, Engine, Model, ModelId, Pick, Select};

use crate::app::App;
use crate::camera::Side;
use crate::commands::{Command, Tool};

impl App {
    pub(crate) fn toolbar(&mut self, ui: &mut egui::Ui) {
        let tools = [Tool::Select, Tool::Marquee, Tool::Lasso, Tool::Measure, Tool::Section];
        let sides = [Side::Corner, Side::Plan, Side::Front, Side::Right, Side::Back, Side::Left];
        let groups: [&[Command]; 5] = [
            &[Command::Open],
            &tools.map(Command::Use),
            &[Command::Hide, Command::Isolate, Command::ShowAll],
            &sides.map(Command::Look),
            &[Command::Fit, Command::Orthographic],
        ];
        ui.spacing_mut().button_padding = egui::vec2(9.0, 4.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            for group in groups {
                group.iter().for_each(|command| self.button(ui, *command));
                ui.add_space(18.0);
            }
        });
        ui.add_space(2.0);
    }

    pub(crate) fn status_line(&self, ui: &mut egui::Ui) {
        let (picker, adapter) = (&self.asker.picker, &self.adapter_name);
        let of_marquees = picker.engine_for(&Select::marquee([0.0; 2], [1.0; 2]));
        let engine = match (picker.engine_for(&Pick::at([0.0; 2])), of_marquees) {
            (Engine::Gpu, _) => "GPU engine",
            (_, Engine::Gpu) => "CPU engine, GPU marquees",
            _ => "CPU engine",
        };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Some(latency) = self.asker.latency {
                    ui.label(format!("last query {:.2} ms", latency.as_secs_f64() * 1e3));
                    ui.separator();
                }
                ui.label(engine).on_hover_text(format!("The window is drawn by {adapter}"));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let Some((part, point)) = self.work.hover.part_and_point() else { return };
                    for coordinates in self.source_coordinates(part.item.model, point) {
                        ui.add(egui::Label::new(coordinates).truncate());
                        ui.separator();
                    }
                    ui.add(egui::Label::new(self.document.title(part)).truncate());
                });
            });
        });
    }

    /// A point in each system that its model has, or else as its file has it.
    fn source_coordinates(&self, model: ModelId, point: DVec3) -> Vec<String> {
        const XYZ: [&str; 3] = ["X", "Y", "Z"];
        let (scene, format) = (self.document.scene(), self.scene_format());
        let within = |system| scene.source_from_world(model, system, point);
        let project = within(CoordinateSystem::Project).map(|at| format.coordinates(XYZ, at));
        // A map has a unit of its own.
        let map = within(CoordinateSystem::Map).map(|DVec3 { x, y, z }| {
            let name = scene.model(model).and_then(Model::crs).unwrap_or("Map");
            format!("{name}  E {x:.3}  N {y:.3}  H {z:.3}")
        });
        let geographic = within(CoordinateSystem::Geographic)
            .map(|DVec3 { x, y, z }| format!("Lat {y:.8}°  Lon {x:.8}°  H {}", format.text(z)));
        let texts: Vec<String> = [project, map, geographic].into_iter().flatten().collect();
        if texts.is_empty() { vec![format.coordinates(XYZ, point)] } else { texts }
    }

    /// Progress and errors.
    pub(crate) fn notices(&mut self, context: &egui::Context) {
        let is_dropping = context.input(|input| !input.raw.hovered_files.is_empty());
        if self.intake.opening.is_none() && self.errors.is_empty() && !is_dropping {
            return;
        }
        let viewport = self.view.viewport();
        let (corner, width) = (viewport.offset_px().as_vec2(), viewport.size_px().x as f32);
        let top = egui::pos2(corner.x + width / 2.0, corner.y + 16.0);
        egui::Area::new(egui::Id::unique("notices")).pivot(Align2::CENTER_TOP).fixed_pos(top).show(
            context,
            |ui| {
                egui::Frame::popup(ui.style()).inner_margin(12.0).show(ui, |ui| {
                    ui.set_max_width((width - 60.0).clamp(100.0, 560.0));
                    if is_dropping {
                        ui.label("Drop to open");
                    }
                    if let Some(opening) = &self.intake.opening {
                        ui.horizontal(|ui| {
                            ui.spinner();
                            ui.label(opening.progress());
                        });
                    }
                    for error in &self.errors {
                        ui.colored_label(super::MEASURE_COLOR, error);
                    }
                    if !self.errors.is_empty() && ui.button("Dismiss").clicked() {
                        self.errors.clear();
                    }
                });
            },
        );
    }
}
