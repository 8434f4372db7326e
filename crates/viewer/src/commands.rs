//! What buttons and keys do.

use std::collections::BTreeSet;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use snappick::{Channel, SnapMode};

use crate::app::App;
use crate::camera::Side;
use crate::document::{Part, ROOMS, Visibility};
use crate::files::Dialog;
use crate::measuring::{self, Gauge};
use crate::section::{Facing, Section};

/// What the left button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Select,
    Marquee,
    Lasso,
    Measure,
    Section,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SnapSwitch {
    pub(crate) mode: SnapMode,
    pub(crate) label: &'static str,
    pub(crate) key: Key,
    /// At the start.
    pub(crate) is_on: bool,
}

/// In order of priority. Points come before lines before faces, or the wider target would always
/// win. Likewise a circle's own points come before its centre, which all of its rim stands for.
#[rustfmt::skip]
pub(crate) const SNAP_MODES: [SnapSwitch; 12] = [
    SnapSwitch { mode: SnapMode::Vertex, label: "Vertex", key: Key::F1, is_on: true },
    SnapSwitch { mode: SnapMode::Intersection, label: "Intersection", key: Key::F2, is_on: true },
    SnapSwitch { mode: SnapMode::Quadrant, label: "Quadrant", key: Key::F8, is_on: false },
    SnapSwitch { mode: SnapMode::Tangent, label: "Tangent", key: Key::F9, is_on: false },
    SnapSwitch { mode: SnapMode::Center, label: "Center", key: Key::F3, is_on: true },
    SnapSwitch { mode: SnapMode::Midpoint, label: "Midpoint", key: Key::F4, is_on: true },
    SnapSwitch { mode: SnapMode::FaceCenter, label: "Face center", key: Key::F10, is_on: false },
    SnapSwitch { mode: SnapMode::Perpendicular, label: "Perpendicular", key: Key::F5, is_on: true },
    SnapSwitch { mode: SnapMode::Edge, label: "Edge", key: Key::F6, is_on: true },
    SnapSwitch { mode: SnapMode::Silhouette, label: "Silhouette", key: Key::F11, is_on: false },
    SnapSwitch { mode: SnapMode::Axis, label: "Axis", key: Key::F12, is_on: false },
    SnapSwitch { mode: SnapMode::Face, label: "Face", key: Key::F7, is_on: true },
];

pub(crate) const OVERLAYS: [Option<Channel>; 5] =
    [None, Some(Channel::Id), Some(Channel::Depth), Some(Channel::Normal), Some(Channel::Edges)];

/// An axis of the site, whatever the datum calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Along {
    Width,
    Height,
    Depth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Open,
    Use(Tool),
    Look(Side),
    Fit,
    Orthographic,
    Hide,
    Isolate,
    ShowAll,
    Rooms,
    NextBehind,
    Cut,
    NextOverlay,
    Lock(Along),
    Flat,
    Finish,
    Undo,
    Redo,
    DeleteMeasurement,
    ClearMeasurements,
    CopyTable,
    Cancel,
}

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

/// Each command's label, key and tooltip.
#[rustfmt::skip]
const COMMANDS: [(Command, &str, KeyboardShortcut, &str); 32] = [
    (Command::Open, "Open…", ctrl(Key::O), "Add IFC, .frag, glTF or 3D Tiles files"),
    (Command::Use(Tool::Select), "Select", key(Key::S), "Click an item"),
    (Command::Use(Tool::Marquee), "Marquee", key(Key::B), "Select with a rectangle"),
    (Command::Use(Tool::Lasso), "Lasso", key(Key::L), "Select with a free outline"),
    (Command::Use(Tool::Measure), "Measure", key(Key::M), "Measure lengths, radii, angles, areas and volumes"),
    (Command::Use(Tool::Section), "Section", key(Key::C), "Cut the model open"),
    (Command::Look(Side::Corner), "3D", key(Key::Num1), "Look from above a corner"),
    (Command::Look(Side::Plan), "Plan", key(Key::Num2), "Look from above"),
    (Command::Look(Side::Front), "Front", key(Key::Num3), "Front elevation"),
    (Command::Look(Side::Right), "Right", key(Key::Num4), "Right elevation"),
    (Command::Look(Side::Back), "Back", key(Key::Num5), "Back elevation"),
    (Command::Look(Side::Left), "Left", key(Key::Num6), "Left elevation"),
    (Command::Fit, "Fit", key(Key::F), "Fill the view with the selection, or with everything"),
    (Command::Orthographic, "Orthographic", key(Key::P), "Switch between perspective and orthographic"),
    (Command::Hide, "Hide", key(Key::H), "Hide the selection"),
    (Command::Isolate, "Isolate", key(Key::I), "Hide everything but the selection"),
    (Command::ShowAll, "Show all", key(Key::A), "Show what was hidden"),
    (Command::Rooms, "Rooms", key(Key::R), "Show the volumes of rooms"),
    (Command::NextBehind, "Next behind", key(Key::N), "Select the next item under the last click"),
    (Command::Cut, "Section cut", key(Key::X), "Turn the section plane on or off"),
    (Command::NextOverlay, "Overlay", key(Key::V), "Show what the picker sees at each pixel"),
    (Command::Lock(Along::Width), "➡", key(Key::ArrowRight), "Hold the next point to this axis"),
    (Command::Lock(Along::Depth), "⬅", key(Key::ArrowLeft), "Hold the next point to this axis"),
    (Command::Lock(Along::Height), "⬆", key(Key::ArrowUp), "Hold the next point plumb"),
    (Command::Flat, "Flat in plans and elevations", key(Key::ArrowDown), "Measure as on a drawing, without the depth that it does not show"),
    (Command::Finish, "Finish", key(Key::Enter), "End the path or the polygon"),
    (Command::Undo, "Undo", ctrl(Key::Z), "Take back the last click, or the last change to the measurements"),
    (Command::Redo, "Redo", ctrl(Key::Y), "Repeat what was undone"),
    (Command::DeleteMeasurement, "Delete", key(Key::Delete), "Remove the chosen measurement, or else the newest"),
    (Command::ClearMeasurements, "Clear", ctrl(Key::Delete), "Remove all measurements"),
    (Command::CopyTable, "Copy table", key(Key::T), "Copy the measurements, to paste into a spreadsheet"),
    (Command::Cancel, "Deselect", key(Key::Escape), "Drop an unfinished measurement, or the selection"),
];

impl Command {
    pub(crate) fn label_and_tip(self, context: &egui::Context) -> (&'static str, String) {
        let (_, label, shortcut, tip) =
            COMMANDS.iter().find(|row| row.0 == self).expect("every command is listed");
        (label, format!("{tip} ({})", context.format_shortcut(shortcut)))
    }
}

/// The shortcut that an event is. Shift is left out, since some keyboards need it for digits.
fn shortcut_of(event: &egui::Event) -> Option<KeyboardShortcut> {
    let &egui::Event::Key { key: pressed, pressed: true, repeat: false, modifiers, .. } = event
    else {
        return None;
    };
    Some(match pressed {
        Key::Z if modifiers.command && modifiers.shift => ctrl(Key::Y),
        _ if modifiers.command => ctrl(pressed),
        // A Mac's delete key.
        Key::Backspace => key(Key::Delete),
        _ => key(pressed),
    })
}

impl App {
    pub(crate) fn follow_keys(&mut self, context: &egui::Context) {
        if context.text_edit_focused() {
            return;
        }
        let shortcuts: Vec<KeyboardShortcut> =
            context.input(|input| input.events.iter().filter_map(shortcut_of).collect());
        for shortcut in shortcuts {
            if let Some((command, ..)) = COMMANDS.iter().find(|row| row.2 == shortcut) {
                self.run(*command, context);
            } else if let Some(switch) = SNAP_MODES.iter().find(|row| key(row.key) == shortcut) {
                self.toggle_snap_mode(switch.mode);
            }
        }
    }

    pub(crate) fn toggle_snap_mode(&mut self, toggled: SnapMode) {
        let is_on = |mode: &SnapMode| self.settings.snap_modes.contains(mode) != (*mode == toggled);
        self.settings.snap_modes = SNAP_MODES.iter().map(|row| row.mode).filter(is_on).collect();
    }

    /// Its index in the datum.
    pub(crate) fn axis(&self, along: Along) -> usize {
        self.document.datum.axis_along(self.document.site.axes.col(along as usize))
    }

    pub(crate) fn can_run(&self, command: Command) -> bool {
        let (measuring, visibility) = (&self.work.measuring, self.document.visibility());
        match command {
            Command::Open => self.dialog.is_none(),
            Command::Hide | Command::Isolate => !self.work.selection.is_empty(),
            Command::ShowAll => *visibility != visibility.with_all_shown(),
            Command::Rooms => self.document.categories.contains_key(ROOMS),
            Command::NextBehind => self.work.layers.len() > 1,
            Command::Lock(_) | Command::Flat => {
                self.settings.tool == Tool::Measure
                    && self.settings.gauge.takes == measuring::Takes::Points
            }
            Command::Finish => measuring.can_finish(),
            Command::Undo => !measuring.clicks.is_empty() || measuring.list.can_undo(),
            Command::Redo => measuring.list.can_redo(),
            Command::DeleteMeasurement | Command::ClearMeasurements | Command::CopyTable => {
                !measuring.list.is_empty()
            }
            _ => true,
        }
    }

    pub(crate) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Use(tool) => self.settings.tool == tool,
            Command::Orthographic => self.camera.is_orthographic,
            Command::Rooms => self.document.visibility().shows_category(ROOMS),
            Command::Cut => self.work.section.is_some(),
            Command::Lock(along) => self.work.measuring.locked_axis == Some(self.axis(along)),
            Command::Flat => self.settings.measures_flat,
            _ => false,
        }
    }

    pub(crate) fn run(&mut self, command: Command, context: &egui::Context) {
        if !self.can_run(command) {
            return;
        }
        let is_on = self.is_on(command);
        match command {
            Command::Open => self.dialog = Some(Dialog::open(context.clone())),
            Command::Use(tool) => {
                self.settings.tool = tool;
                self.work.measuring.cancel();
                if tool == Tool::Section && self.work.section.is_none() {
                    self.run(Command::Cut, context);
                }
            }
            Command::Look(side) => {
                self.camera.look_from(side);
                self.fit_core();
            }
            Command::Fit => {
                self.camera
                    .fit(&self.document.outline(&self.work.selection, &self.view), self.aspect());
            }
            Command::Orthographic => self.camera.is_orthographic = !is_on,
            Command::Hide => {
                let parts = std::mem::take(&mut self.work.selection);
                self.edit_visibility(|visibility| visibility.hidden.extend(parts));
            }
            Command::Isolate => {
                let parts = self.work.selection.clone();
                self.edit_visibility(|visibility| visibility.isolated = parts);
            }
            Command::ShowAll => self.edit_visibility(|all| *all = all.with_all_shown()),
            Command::Rooms => self.edit_visibility(|all| all.show_category(ROOMS, !is_on)),
            Command::NextBehind => {
                let layers: Vec<Part> = self.work.layers.iter().filter_map(Part::of).collect();
                let current = layers.iter().position(|part| self.work.selection.contains(part));
                let next = layers.iter().cycle().nth(current.map_or(0, |index| index + 1));
                self.work.selection = next.copied().into_iter().collect();
            }
            Command::Cut if is_on => self.work.last_section = self.work.section.take(),
            Command::Cut if self.work.last_section.is_some() => {
                self.work.section = self.work.last_section
            }
            Command::Cut => self.cut(),
            Command::NextOverlay => {
                let mut rest =
                    OVERLAYS.into_iter().skip_while(|overlay| *overlay != self.settings.overlay);
                self.settings.overlay = rest.nth(1).flatten();
            }
            Command::Lock(along) => {
                self.work.measuring.locked_axis = (!is_on).then_some(self.axis(along))
            }
            Command::Flat => self.settings.measures_flat = !is_on,
            Command::Finish => {
                let finished = self.work.measuring.finish();
                self.check(finished.map_err(|reason| format!("No answer: {reason}")));
            }
            Command::Undo => self.work.measuring.undo(),
            Command::Redo => self.work.measuring.list.redo(),
            Command::DeleteMeasurement => self.work.measuring.list.remove_one(),
            Command::ClearMeasurements => self.work.measuring.list.clear(),
            Command::CopyTable => {
                let list = &self.work.measuring.list;
                context.copy_text(measuring::table(list, self.units(), &self.document.datum));
            }
            Command::Cancel => {
                self.errors.clear();
                self.work.layers.clear();
                if !self.work.measuring.cancel() {
                    self.work.selection.clear();
                    self.work.measuring.list.chosen = None;
                }
            }
        }
    }

    pub(crate) fn use_gauge(&mut self, gauge: Gauge) {
        self.settings.gauge = gauge;
        self.work.measuring.cancel();
    }

    pub(crate) fn edit_visibility(&mut self, edit: impl FnOnce(&mut Visibility)) {
        let edited = self.document.edit_visibility(edit);
        self.check(edited);
        self.work.layers.clear();
    }

    /// Puts a new section plane through the middle of the scene.
    pub(crate) fn cut(&mut self) {
        self.work.section = Some(Section::new(
            &self.document.site,
            self.settings.facing,
            self.camera.axes().z_axis,
        ));
    }

    /// From one plan to another the camera stays, so that they can be compared.
    pub(crate) fn show_plan(&mut self, floor_height: f64) {
        self.work.section = Some(Section::plan(&self.document, floor_height));
        self.settings.facing = Facing::Level;
        if !self.camera.is_plan() {
            self.camera.look_from(Side::Plan);
            self.fit_core();
        }
    }

    /// Fits the camera to what is shown, without its outskirts.
    pub(crate) fn fit_core(&mut self) {
        let outline = self.document.outline(&BTreeSet::new(), &self.view);
        self.camera.fit(&self.document.site.core(&outline), self.aspect());
    }
}
