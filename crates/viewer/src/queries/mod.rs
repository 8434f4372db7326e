//! What the viewer asks the picker.

mod answers;
mod asker;

use eframe::egui;
use snappick::glam::{DVec2, DVec3};
use snappick::{
    Channel, Drill, Feature, Hit, HitOn, Image, Pick, PickRadius, Picker, Render, Ruler, Scene,
    Select, SelectFeatures, Snap, SnapHit, SnapMode, Target, View,
};

pub(crate) use self::answers::Answer;
pub(crate) use self::asker::Asker;
use self::asker::Lane;
use crate::app::App;
use crate::commands::Tool;
use crate::document::Part;
use crate::measuring::{Aim, Gauge, Guide, Reading};
use crate::section::{Facing, is_parallel};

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
            Self::Snap(reading) => Some((reading.part()?, reading.snap.point)),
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
            // A section is aimed as a measurement's first click is.
            Tool::Section if self.settings.facing == Facing::Face => Gauge::GAP,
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
        let (modes, datum) = (self.settings.snap_modes.clone(), self.document.datum);
        Some(Aim { gauge, modes, earlier, guide, datum })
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
        let (scene, view) = (self.document.scene().clone(), self.view.clone());
        let finish = move |hit: Option<Hit>| {
            let on_cap = hit.filter(|hit| hit.is_cap);
            match on_cap.or_else(|| on_section_outline(&scene, &view, cursor)).or(hit) {
                Some(hit) => Answer::Picked(purpose, Some(hit)),
                None => Answer::Missed(purpose, cursor),
            }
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
}

/// In a plan a thin door is only its outline, and a pick beside that would take the floor.
fn on_section_outline(scene: &Scene, view: &View, cursor: DVec2) -> Option<Hit> {
    const REGION_PX: u32 = 7;
    let plane = view.clip_planes().first()?;
    let snap = Snap::at(cursor).with_modes([SnapMode::Edge]).with_region(REGION_PX, REGION_PX);
    let snap = Picker::cpu().query_blocking(scene, view, &snap).ok()??;
    let depth = view.depth_of(snap.point);
    let mut hit = Hit::new(snap.target, HitOn::Line, snap.point, depth);
    hit.feature_id = snap.feature_id;
    (plane.distance(snap.point).abs() < 0.01 * view.world_per_px(depth)).then_some(hit)
}
