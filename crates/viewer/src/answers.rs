//! What the viewer asks the picker, and what it does with the answers.

use eframe::egui;
use snappick::glam::{DVec2, DVec3};
use snappick::{
    Channel, Drill, Feature, Hit, Image, Pick, PickRadius, Picker, Render, Ruler, Select,
    SelectFeatures, Snap, SnapHit, SnapMode, Target, View,
};

use crate::app::App;
use crate::asking::Lane;
use crate::commands::Tool;
use crate::document::Part;
use crate::measuring::{Aim, Gauge, Guide, Reading};
use crate::section::{Facing, Section, is_parallel};

/// A pick that misses looks this far around, or nobody could hit a distant sign or a thin line.
const REACH_PX: f64 = 5.0;

/// Tells whether what is on show has changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OnShow {
    pub(crate) view: View,
    pub(crate) revision: u64,
}

/// All that a hover's answer depends on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Probe {
    on_show: OnShow,
    cursor: DVec2,
    /// `None` for a plain pick.
    aim: Option<Aim>,
}

#[derive(Debug, Default)]
pub(crate) enum Hover {
    #[default]
    Nothing,
    Hit(Hit),
    Snap(Box<Reading>),
}

impl Hover {
    pub(crate) fn part_and_point(&self) -> Option<(Part, DVec3)> {
        match self {
            Self::Nothing => None,
            Self::Hit(hit) => Some((Part::of(hit)?, hit.point)),
            Self::Snap(reading) => Some((Part::of(&reading.snap)?, reading.snap.point)),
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
    Snapped(Option<Reading>),
    Layers(Vec<Hit>),
    Enclosed {
        parts: Vec<Part>,
        adds: bool,
    },
    Measured(Option<Reading>),
    CutAt(Option<Reading>),
    Overlay(OnShow, Channel, egui::ColorImage),
}

impl App {
    pub(crate) fn on_show(&self) -> OnShow {
        OnShow { view: self.view.clone(), revision: self.document.revision() }
    }

    /// Whether the view is a drawing: orthographic, and along an axis or square to the section.
    pub(crate) fn is_drawing(&self) -> bool {
        let axes = (0..3).map(|axis| self.document.datum.axes.col(axis));
        let mut normals = axes.chain(self.work.section.map(|section| section.outward));
        self.camera.is_orthographic
            && normals.any(|normal| is_parallel(normal, self.camera.axes().z_axis))
    }

    /// `None` if the tool picks and does not snap.
    fn aim(&self) -> Option<Aim> {
        let gauge = match self.settings.tool {
            Tool::Measure => self.settings.gauge,
            Tool::Section => Gauge::DISTANCE,
            Tool::Select | Tool::Marquee | Tool::Lasso => return None,
        };
        let guide = match self.work.measuring.locked_axis {
            Some(axis) => Some(Guide::Line { direction: self.document.datum.axes.col(axis) }),
            // A drawing shows no depth, so a measurement on it must have none.
            None => (self.settings.measures_flat && self.is_drawing())
                .then(|| Guide::Plane { normal: self.camera.axes().z_axis }),
        };
        let earlier = self.work.measuring.snaps().cloned().collect();
        Some(Aim { gauge, modes: self.settings.snap_modes.clone(), earlier, guide })
    }

    fn ask_reading(
        &mut self,
        lane: Lane,
        (aim, cursor): (Aim, DVec2),
        answer: fn(Option<Reading>) -> Answer,
    ) {
        let previous = self.work.reading().filter(|last| last.gauge == aim.gauge);
        let snap = aim.snap(cursor, previous.map(|last| &last.snap)).with_filter(self.filter());
        let (scene, view) = (self.document.scene().clone(), self.view.clone());
        let ruler = (Ruler::new(&scene).with_view(&view).with_filter(self.filter()))
            .with_up(self.document.site.axes.y_axis);
        let on_face = Snap::at(cursor).with_modes([SnapMode::Face]).with_filter(self.filter());
        let finish = move |mut snap: Option<SnapHit>| {
            if snap.as_ref().is_some_and(|snap| aim.passes_over(snap)) {
                snap = Picker::cpu().query_blocking(&scene, &view, &on_face).ok().flatten();
            }
            answer(snap.map(|snap| aim.read(snap, (&scene, &view), &ruler)))
        };
        self.asker.ask(lane, (self.document.scene(), &self.view), snap, finish);
    }

    /// Keeps one hover in flight, so that a fast cursor builds no queue.
    pub(crate) fn ask_hover(&mut self) {
        let Some(cursor) = self.cursor.filter(|_| self.work.drag.is_none()) else {
            (self.work.hover, self.work.hover_asked) = (Hover::Nothing, None);
            return;
        };
        let probe = Probe { on_show: self.on_show(), cursor, aim: self.aim() };
        if self.asker.is_busy(Lane::Hover) || self.work.hover_asked.as_ref() == Some(&probe) {
            return;
        }
        self.work.hover_asked = Some(probe.clone());
        match probe.aim {
            Some(aim) => self.ask_reading(Lane::Hover, (aim, cursor), Answer::Snapped),
            None => self.ask_pick(Purpose::Hover, cursor),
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

    /// One at a time, since a measurement's second click depends on the answer to its first.
    pub(crate) fn ask_click(&mut self) {
        let is_free = !self.asker.is_busy(Lane::Click);
        let Some((cursor, adds)) = self.work.clicks.pop_front_if(|_| is_free) else { return };
        match (self.aim(), self.settings.tool) {
            (Some(aim), Tool::Section) => {
                self.ask_reading(Lane::Click, (aim, cursor), Answer::CutAt)
            }
            (Some(aim), _) => self.ask_reading(Lane::Click, (aim, cursor), Answer::Measured),
            (None, _) => {
                let drill = Drill::at(cursor).with_filter(self.filter());
                let about = (self.document.scene(), &self.view);
                self.asker.ask(Lane::Click, about, drill, Answer::Layers);
                self.ask_pick(Purpose::Click { adds }, cursor);
            }
        }
    }

    pub(crate) fn ask_enclosed(&mut self, polygon: Vec<DVec2>, adds: bool) {
        let select =
            Select::lasso(polygon).with_mode(self.settings.select_mode).with_filter(self.filter());
        let about = (self.document.scene(), &self.view);
        // A tile's items are arbitrary lots of buildings, so there it takes features.
        if self.document.has_tiles() {
            let finish = move |features: Vec<Feature>| Answer::Enclosed {
                parts: features.into_iter().filter_map(Part::of).collect(),
                adds,
            };
            self.asker.ask(Lane::Click, about, SelectFeatures(select), finish);
        } else {
            let finish = move |targets: Vec<Target>| Answer::Enclosed {
                parts: targets.into_iter().filter_map(Target::item).map(Part::whole).collect(),
                adds,
            };
            self.asker.ask(Lane::Click, about, select, finish);
        }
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
            Answer::Snapped(reading) => {
                work.hover = reading.map(Box::new).map_or(Hover::Nothing, Hover::Snap)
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
            Answer::Enclosed { parts, adds } => {
                if !adds {
                    work.selection.clear();
                }
                work.selection.extend(parts);
                work.layers.clear();
            }
            Answer::Measured(Some(reading)) if reading.gauge == self.settings.gauge => {
                let name = Part::of(&reading.snap).map(|part| self.document.title(part));
                // The label at the cursor already says why a click has no answer.
                work.measuring.click(reading, name).ok();
            }
            Answer::CutAt(Some(Reading { snap, .. })) => {
                let facing = self.settings.facing;
                let towards_eye = self.camera.axes().z_axis;
                let before = work
                    .section
                    .unwrap_or_else(|| Section::new(&self.document.site, facing, towards_eye));
                let outward =
                    snap.normal.filter(|_| facing == Facing::Face).unwrap_or(before.outward);
                work.section = Some(Section { point: snap.point, outward });
            }
            Answer::Measured(_) | Answer::CutAt(None) => {}
            Answer::Overlay(on_show, channel, image) => {
                let texture = context.load_texture("overlay", image, egui::TextureOptions::NEAREST);
                work.overlay = Some((on_show, channel, texture));
            }
        }
    }
}
