//! The label, key and tooltip of each command and snap mode.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use snappick::SnapMode;

use super::{Along, Command, Tool};
use crate::app::App;
use crate::camera::Side;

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

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

/// A command with its label, key and tooltip.
type Row = (Command, &'static str, KeyboardShortcut, &'static str);

#[rustfmt::skip]
const COMMANDS: [Row; 32] = [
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
    (Command::Lock(Along::Width), "→", key(Key::ArrowRight), "Hold the next point to this axis"),
    (Command::Lock(Along::Depth), "←", key(Key::ArrowLeft), "Hold the next point to this axis"),
    (Command::Lock(Along::Height), "↑", key(Key::ArrowUp), "Hold the next point plumb"),
    (Command::Flat, "Flat in plans and elevations", key(Key::ArrowDown), "Measure as on a drawing, without the depth that it does not show"),
    (Command::Finish, "Finish", key(Key::Enter), "End the path or the polygon"),
    (Command::Undo, "Undo", ctrl(Key::Z), "Take back the last click, or the last change to the measurements"),
    (Command::Redo, "Redo", ctrl(Key::Y), "Repeat what was undone"),
    (Command::DeleteMeasurement, "Delete", key(Key::Delete), "Drop the last click, or else the chosen or the newest measurement"),
    (Command::ClearMeasurements, "Clear", ctrl(Key::Delete), "Remove all measurements"),
    (Command::CopyTable, "Copy table", key(Key::T), "Copy the measurements, to paste into a spreadsheet"),
    (Command::Cancel, "Deselect", key(Key::Escape), "Drop an unfinished measurement, or the selection"),
];

impl Command {
    pub(crate) fn label(self) -> &'static str {
        let (_, label, ..) = self.row();
        label
    }

    pub(crate) fn tip(self, context: &egui::Context) -> String {
        let (.., shortcut, tip) = self.row();
        format!("{tip} ({})", context.format_shortcut(shortcut))
    }

    fn row(self) -> &'static Row {
        COMMANDS.iter().find(|row| row.0 == self).expect("every command is listed")
    }
}

/// The shortcut that an event is. Shift is left out, since some keyboards need it for digits.
fn shortcut_of(event: &egui::Event) -> Option<KeyboardShortcut> {
    let &egui::Event::Key { key: pressed, pressed: true, repeat: false, modifiers, .. } = event
    else {
        return None;
    };
    Some(match pressed {
        // Those are the desktop's.
        _ if modifiers.alt => return None,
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
        // The arrows are ours, and must not also move the focus among the buttons.
        if !context.input(|input| input.key_pressed(Key::Tab)) {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        for shortcut in shortcuts {
            if let Some((command, ..)) = COMMANDS.iter().find(|row| row.2 == shortcut) {
                self.run(*command, context);
            } else if let Some(switch) = SNAP_MODES.iter().find(|row| key(row.key) == shortcut) {
                self.toggle_snap_mode(switch.mode);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::FontId;

    use super::*;

    #[test]
    fn the_fonts_have_every_sign_that_is_shown() {
        let frame = egui::Context::default().run_ui(egui::RawInput::default(), |ui| {
            let has =
                |font: FontId, text: &str| ui.fonts_mut(|fonts| fonts.has_glyphs(&font, text));
            assert!(has(FontId::default(), "Δ × Ø ² ³ ° · Süd Τοίχος Стена"));
            assert!(!has(FontId::default(), "→"), "the arrows no longer need another font");
            for (command, label, ..) in COMMANDS {
                let is_arrow = matches!(command, Command::Lock(_));
                let font = if is_arrow { FontId::monospace(14.0) } else { FontId::default() };
                assert!(has(font, label), "{label}");
            }
        });
        frame.drop_without_applying_deltas();
    }
}
