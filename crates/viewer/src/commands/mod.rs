//! What buttons and keys do.

mod keys;

use std::collections::BTreeSet;

use eframe::egui;
use snappick::{Channel, SnapMode};

pub(crate) use self::keys::SNAP_MODES;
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

impl App {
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
            Command::Open => self.intake.dialog.is_none(),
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
            Command::ClearMeasurements | Command::CopyTable => !measuring.list.is_empty(),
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
            Command::Open => self.intake.dialog = Some(Dialog::open(context.clone())),
            Command::Use(tool) => {
                self.settings.tool = tool;
                self.work.clicks.clear();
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
            Command::Cut => self.work.section = Some(self.middle_section()),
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
            Command::DeleteMeasurement => self.work.measuring.delete(),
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
        self.work.selection.retain(|part| self.document.scene().is_visible(part.item));
        self.work.layers.clear();
    }

    /// A new section plane through the middle of the scene.
    pub(crate) fn middle_section(&self) -> Section {
        Section::new(&self.document.site, self.settings.facing, self.camera.axes().z_axis)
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
