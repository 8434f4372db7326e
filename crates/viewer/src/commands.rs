//! What buttons and keys do.

use std::collections::BTreeSet;

use eframe::egui::{self, Key};
use snappick::{Channel, SnapMode};

use crate::app::App;
use crate::camera::Side;
use crate::document::Part;
use crate::section::Section;

/// What the left button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Select,
    Marquee,
    Lasso,
    Measure,
    Section,
}

/// Points before lines before faces, or the wider target would always win. Likewise a centre comes
/// before the midpoints of its circle's facets.
pub(crate) const SNAP_MODES: [(SnapMode, Key); 7] = [
    (SnapMode::Vertex, Key::F1),
    (SnapMode::Intersection, Key::F2),
    (SnapMode::Center, Key::F3),
    (SnapMode::Midpoint, Key::F4),
    (SnapMode::Perpendicular, Key::F5),
    (SnapMode::Edge, Key::F6),
    (SnapMode::Face, Key::F7),
];

pub(crate) const OVERLAYS: [Option<Channel>; 5] =
    [None, Some(Channel::Id), Some(Channel::Depth), Some(Channel::Normal), Some(Channel::Edges)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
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
    ClearMeasurements,
    Cancel,
}

/// Each command's label, key and tooltip.
#[rustfmt::skip]
const COMMANDS: [(Command, &str, Key, &str); 22] = [
    (Command::Use(Tool::Select), "Select", Key::S, "Click an item"),
    (Command::Use(Tool::Marquee), "Marquee", Key::B, "Select with a rectangle"),
    (Command::Use(Tool::Lasso), "Lasso", Key::L, "Select with a free outline"),
    (Command::Use(Tool::Measure), "Measure", Key::M, "Measure between two snapped points"),
    (Command::Use(Tool::Section), "Section", Key::C, "Cut the model open"),
    (Command::Look(Side::Corner), "3D", Key::Num1, "Look from above a corner"),
    (Command::Look(Side::Plan), "Plan", Key::Num2, "Look from above"),
    (Command::Look(Side::Front), "Front", Key::Num3, "Front elevation"),
    (Command::Look(Side::Right), "Right", Key::Num4, "Right elevation"),
    (Command::Look(Side::Back), "Back", Key::Num5, "Back elevation"),
    (Command::Look(Side::Left), "Left", Key::Num6, "Left elevation"),
    (Command::Fit, "Fit", Key::F, "Fill the view with the selection, or with everything"),
    (Command::Orthographic, "Orthographic", Key::P, "Switch between perspective and orthographic"),
    (Command::Hide, "Hide", Key::H, "Hide the selection"),
    (Command::Isolate, "Isolate", Key::I, "Hide everything but the selection"),
    (Command::ShowAll, "Show all", Key::A, "Show what was hidden"),
    (Command::Rooms, "Rooms", Key::R, "Show the volumes of rooms"),
    (Command::NextBehind, "Next behind", Key::N, "Select the next item under the last click"),
    (Command::Cut, "Section cut", Key::X, "Turn the section plane on or off"),
    (Command::NextOverlay, "Overlay", Key::V, "Show what the picker sees at each pixel"),
    (Command::ClearMeasurements, "Clear", Key::Delete, "Remove all measurements"),
    (Command::Cancel, "Deselect", Key::Escape, "Drop the selection or an unfinished measurement"),
];

impl Command {
    pub(crate) fn label_and_tip(self) -> (&'static str, String) {
        let (_, label, key, tip) =
            COMMANDS.iter().find(|row| row.0 == self).expect("every command is listed");
        (label, format!("{tip} ({})", key.name()))
    }
}

impl App {
    pub(crate) fn follow_keys(&mut self, context: &egui::Context) {
        if context.text_edit_focused() {
            return;
        }
        let pressed = |event: &egui::Event| match event {
            egui::Event::Key { key, pressed: true, repeat: false, modifiers, .. }
                if !modifiers.command =>
            {
                Some(*key)
            }
            _ => None,
        };
        for key in
            context.input(|input| input.events.iter().filter_map(pressed).collect::<Vec<_>>())
        {
            if let Some((command, ..)) = COMMANDS.iter().find(|row| row.2 == key) {
                self.run(*command);
            } else if let Some((mode, _)) = SNAP_MODES.iter().find(|row| row.1 == key) {
                self.toggle_snap_mode(*mode);
            }
        }
    }

    pub(crate) fn toggle_snap_mode(&mut self, toggled: SnapMode) {
        let is_on = |mode: &SnapMode| self.settings.snap_modes.contains(mode) != (*mode == toggled);
        self.settings.snap_modes = SNAP_MODES.iter().map(|(mode, _)| *mode).filter(is_on).collect();
    }

    pub(crate) fn can_run(&self, command: Command) -> bool {
        match command {
            Command::Hide | Command::Isolate => !self.work.selection.is_empty(),
            Command::ShowAll => self.document.has_hidden(),
            Command::Rooms => self.document.shows_rooms().is_some(),
            Command::NextBehind => self.work.layers.len() > 1,
            Command::ClearMeasurements => !self.work.measurements.is_empty(),
            _ => true,
        }
    }

    pub(crate) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Use(tool) => self.settings.tool == tool,
            Command::Orthographic => self.camera.is_orthographic,
            Command::Rooms => self.document.shows_rooms() == Some(true),
            Command::Cut => self.work.section.is_some(),
            _ => false,
        }
    }

    pub(crate) fn run(&mut self, command: Command) {
        if !self.can_run(command) {
            return;
        }
        let (is_on, mut edit) = (self.is_on(command), Ok(()));
        match command {
            Command::Use(tool) => {
                (self.settings.tool, self.work.anchor) = (tool, None);
                if tool == Tool::Section && self.work.section.is_none() {
                    self.run(Command::Cut);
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
            Command::Hide => edit = self.document.hide(&std::mem::take(&mut self.work.selection)),
            Command::Isolate => edit = self.document.isolate(&self.work.selection),
            Command::ShowAll => edit = self.document.show_all(),
            Command::Rooms => edit = self.document.show_rooms(!is_on),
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
            Command::ClearMeasurements => self.work.measurements.clear(),
            Command::Cancel => {
                self.errors.clear();
                if self.work.anchor.take().is_none() {
                    self.work.selection.clear();
                }
            }
        }
        if matches!(command, Command::Hide | Command::Isolate | Command::Rooms | Command::Cancel) {
            self.work.layers.clear();
        }
        self.check(edit);
    }

    /// Puts a new section plane through the middle of the scene.
    pub(crate) fn cut(&mut self) {
        self.work.section = Some(Section::new(
            &self.document.site,
            self.settings.facing,
            self.camera.axes().z_axis,
        ));
    }

    /// Fits the camera to what is shown, without its outskirts.
    pub(crate) fn fit_core(&mut self) {
        let outline = self.document.outline(&BTreeSet::new(), &self.view);
        self.camera.fit(&self.document.site.core(&outline), self.aspect());
    }
}
