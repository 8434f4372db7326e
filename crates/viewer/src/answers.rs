//! What the viewer asks the picker, and what it does with the answers.

use eframe::egui;
use snappick::glam::{DVec2, DVec3};
use snappick::{
    Channel, Drill, Hit, Image, Pick, PickRadius, Render, Select, Snap, SnapHit, SnapMode, Target,
    View,
};

use crate::app::App;
use crate::asking::Lane;
use crate::commands::Tool;
use crate::document::Part;
use crate::section::{Facing, Section};

/// How much nearer another target must be before the marker leaves the one it is on.
const STICKY_PX: f64 = 3.0;
/// A pick that misses looks this far around, or nobody could hit a distant sign or a thin line.
const REACH_PX: f64 = 5.0;

/// Tells whether what is on show has changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OnShow {
    pub(crate) view: View,
    revision: u64,
}

/// All that a hover's answer depends on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Probe {
    on_show: OnShow,
    cursor: DVec2,
    /// `None` for a plain pick.
    snap_modes: Option<Vec<SnapMode>>,
}

#[derive(Debug, Default)]
pub(crate) enum Hover {
    #[default]
    Nothing,
    Hit(Hit),
    Snap(Box<SnapHit>),
}

impl Hover {
    pub(crate) fn part_and_point(&self) -> Option<(Part, DVec3)> {
        match self {
            Self::Nothing => None,
            Self::Hit(hit) => Some((Part::of(hit)?, hit.point)),
            Self::Snap(snap) => Some((Part::whole(snap.target.item()?), snap.point)),
        }
    }
}

/// What a pick is for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    Hover,
    Click { adds: bool },
}

impl Purpose {
    const fn lane(self) -> Lane {
        match self {
            Self::Hover => Lane::Hover,
            Self::Click { .. } => Lane::Click,
        }
    }
}

pub(crate) enum Answer {
    Picked(Purpose, Option<Hit>),
    /// Nothing is right under this cursor.
    Missed(Purpose, DVec2),
    Snapped(Option<SnapHit>),
    Layers(Vec<Hit>),
    Enclosed {
        targets: Vec<Target>,
        adds: bool,
    },
    Measured(Option<SnapHit>),
    CutAt(Option<SnapHit>),
    Overlay(OnShow, Channel, egui::ColorImage),
}

impl App {
    pub(crate) fn on_show(&self) -> OnShow {
        OnShow { view: self.view.clone(), revision: self.document.revision() }
    }

    /// The modes that can apply now.
    fn snap_modes(&self) -> Vec<SnapMode> {
        let applies =
            |mode: &SnapMode| *mode != SnapMode::Perpendicular || self.work.anchor.is_some();
        let modes: Vec<SnapMode> =
            self.settings.snap_modes.iter().copied().filter(applies).collect();
        if modes.is_empty() { vec![SnapMode::Face] } else { modes }
    }

    fn snap_at(&self, cursor: DVec2) -> Snap {
        let mut snap = Snap::at(cursor).with_modes(self.snap_modes()).with_filter(self.filter());
        if let Some(anchor) = self.work.anchor {
            snap = snap.with_anchor(anchor);
        }
        match self.work.snap() {
            Some(previous) => snap.with_previous(previous, STICKY_PX),
            None => snap,
        }
    }

    /// Keeps one hover in flight, so that a fast cursor builds no queue.
    pub(crate) fn ask_hover(&mut self) {
        let Some(cursor) = self.cursor.filter(|_| self.work.drag.is_none()) else {
            (self.work.hover, self.work.hover_asked) = (Hover::Nothing, None);
            return;
        };
        let snaps = matches!(self.settings.tool, Tool::Measure | Tool::Section);
        let probe =
            Probe { on_show: self.on_show(), cursor, snap_modes: snaps.then(|| self.snap_modes()) };
        if self.asker.is_busy(Lane::Hover) || self.work.hover_asked.as_ref() == Some(&probe) {
            return;
        }
        self.work.hover_asked = Some(probe);
        if snaps {
            let about = (self.document.scene(), &self.view);
            self.asker.ask(Lane::Hover, about, self.snap_at(cursor), Answer::Snapped);
        } else {
            self.ask_pick(Purpose::Hover, cursor);
        }
    }

    fn ask_pick(&mut self, purpose: Purpose, cursor: DVec2) {
        let pick = Pick::at(cursor).with_filter(self.filter());
        let finish = move |hit| match hit {
            Some(_) => Answer::Picked(purpose, hit),
            None => Answer::Missed(purpose, cursor),
        };
        self.asker.ask(purpose.lane(), (self.document.scene(), &self.view), pick, finish);
    }

    fn ask_around(&mut self, purpose: Purpose, cursor: DVec2) {
        let around = PickRadius::at(cursor, REACH_PX).with_filter(self.filter());
        let finish = move |hits: Vec<Hit>| Answer::Picked(purpose, hits.first().copied());
        self.asker.ask(purpose.lane(), (self.document.scene(), &self.view), around, finish);
    }

    pub(crate) fn ask_click(&mut self, cursor: DVec2, adds: bool) {
        let about = (self.document.scene(), &self.view);
        match self.settings.tool {
            Tool::Measure => {
                self.asker.ask(Lane::Click, about, self.snap_at(cursor), Answer::Measured)
            }
            Tool::Section => {
                self.asker.ask(Lane::Click, about, self.snap_at(cursor), Answer::CutAt)
            }
            Tool::Select | Tool::Marquee | Tool::Lasso => {
                let drill = Drill::at(cursor).with_filter(self.filter());
                self.asker.ask(Lane::Click, about, drill, Answer::Layers);
                self.ask_pick(Purpose::Click { adds }, cursor);
            }
        }
    }

    pub(crate) fn ask_enclosed(&mut self, polygon: Vec<DVec2>, adds: bool) {
        let select =
            Select::lasso(polygon).with_mode(self.settings.select_mode).with_filter(self.filter());
        let about = (self.document.scene(), &self.view);
        self.asker
            .ask(Lane::Click, about, select, move |targets| Answer::Enclosed { targets, adds });
    }

    /// An overlay costs a pick for every pixel, so it waits for the end of a drag.
    pub(crate) fn ask_overlay(&mut self) {
        let wanted = self.settings.overlay.map(|channel| (self.on_show(), channel));
        if self.asker.is_busy(Lane::Overlay)
            || self.work.drag.is_some()
            || self.work.overlay_asked == wanted
        {
            return;
        }
        self.work.overlay_asked.clone_from(&wanted);
        let Some((on_show, channel)) = wanted else { return };
        let render = Render::new().with_filter(self.filter()).with_edges(channel == Channel::Edges);
        let finish = move |image: Image| {
            let (size, rgba) = (image.size().map(|side| side as usize), image.to_rgba(channel));
            Answer::Overlay(on_show, channel, egui::ColorImage::from_rgba_unmultiplied(size, &rgba))
        };
        self.asker.ask(Lane::Overlay, (self.document.scene(), &self.view), render, finish);
    }

    /// The overlay, unless it is of an earlier view.
    pub(crate) fn current_overlay(&self) -> Option<&egui::TextureHandle> {
        let (on_show, channel, texture) = self.work.overlay.as_ref()?;
        (self.settings.overlay == Some(*channel) && *on_show == self.on_show()).then_some(texture)
    }

    pub(crate) fn apply(&mut self, answer: Answer, context: &egui::Context) {
        let work = &mut self.work;
        match answer {
            Answer::Missed(purpose, cursor) => self.ask_around(purpose, cursor),
            Answer::Snapped(snap) => {
                work.hover = snap.map(Box::new).map_or(Hover::Nothing, Hover::Snap)
            }
            Answer::Picked(Purpose::Hover, hit) => {
                work.hover = hit.map_or(Hover::Nothing, Hover::Hit)
            }
            Answer::Picked(Purpose::Click { adds }, hit) => {
                if !adds {
                    work.selection.clear();
                }
                if let Some(part) = hit.as_ref().and_then(Part::of)
                    && !work.selection.remove(&part)
                {
                    work.selection.insert(part);
                }
            }
            Answer::Layers(layers) => work.layers = layers,
            Answer::Enclosed { targets, adds } => {
                if !adds {
                    work.selection.clear();
                }
                work.selection
                    .extend(targets.into_iter().filter_map(Target::item).map(Part::whole));
                work.layers.clear();
            }
            Answer::Measured(Some(snap)) => match work.anchor.take() {
                Some(anchor) if anchor != snap.point => {
                    work.measurements.push([anchor, snap.point])
                }
                _ => work.anchor = Some(snap.point),
            },
            Answer::CutAt(Some(snap)) => {
                let facing = self.settings.facing;
                let towards_eye = self.camera.axes().z_axis;
                let before = work
                    .section
                    .unwrap_or_else(|| Section::new(&self.document.site, facing, towards_eye));
                let outward =
                    snap.normal.filter(|_| facing == Facing::Face).unwrap_or(before.outward);
                work.section = Some(Section { point: snap.point, outward });
            }
            Answer::Measured(None) | Answer::CutAt(None) => {}
            Answer::Overlay(on_show, channel, image) => {
                let texture = context.load_texture("overlay", image, egui::TextureOptions::NEAREST);
                work.overlay = Some((on_show, channel, texture));
            }
        }
    }
}
