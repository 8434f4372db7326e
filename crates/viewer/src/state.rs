//! What the user has chosen and done.

use std::collections::{BTreeSet, VecDeque};

use eframe::egui;
use snappick::glam::DVec2;
use snappick::{Channel, Hit, SelectMode, SnapMode};

use crate::commands::Tool;
use crate::document::Part;
use crate::measuring::{Gauge, Measuring, Reading, Takes};
use crate::pointer::Drag;
use crate::queries::{Hover, OnShow, Probe};
use crate::render::Marks;
use crate::section::{Facing, Section};
use crate::units::Units;

/// The choices that outlast a scene.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
    pub(crate) gauge: Gauge,
    /// In a plan or an elevation, points are held to the plane of the first.
    pub(crate) measures_flat: bool,
    pub(crate) units: Units,
    /// In order of priority.
    pub(crate) snap_modes: Vec<SnapMode>,
    pub(crate) select_mode: SelectMode,
    pub(crate) facing: Facing,
    pub(crate) overlay: Option<Channel>,
    pub(crate) lod: bool,
    pub(crate) smooth: bool,
}

/// What the user has made of one scene.
#[derive(Default)]
pub(crate) struct Work {
    pub(crate) selection: BTreeSet<Part>,
    /// Everything under the last click, nearest first.
    pub(crate) layers: Vec<Hit>,
    pub(crate) measuring: Measuring,
    /// Where each measurement's label was in the last frame, by its index in the list.
    pub(crate) labels: Vec<(usize, egui::Rect)>,
    /// Clicks that wait for the answer to an earlier one, each with whether it adds to the selection.
    pub(crate) clicks: VecDeque<(DVec2, bool)>,
    pub(crate) section: Option<Section>,
    /// Where the section was when it was turned off.
    pub(crate) last_section: Option<Section>,
    /// The text of the section's position, while the user types it.
    pub(crate) typed_position: Option<String>,
    pub(crate) drag: Option<Drag>,
    pub(crate) hover: Hover,
    pub(crate) hover_asked: Option<Probe>,
    pub(crate) overlay: Option<(OnShow, Channel, egui::TextureHandle)>,
    pub(crate) overlay_asked: Option<(OnShow, Channel)>,
}

impl Work {
    pub(crate) fn reading(&self) -> Option<&Reading> {
        match &self.hover {
            Hover::Snap(reading) => Some(reading),
            _ => None,
        }
    }

    /// For a move to another place, of which it would cut all away, or none.
    pub(crate) const fn drop_section(&mut self) {
        (self.section, self.last_section) = (None, None);
    }

    /// What is lit besides the selection: the hovered item, or the faces being measured.
    pub(crate) fn marks(&self) -> Marks {
        let clicked = self.measuring.clicks.iter().map(|click| &click.reading);
        let readings: Vec<&Reading> = clicked.chain(self.reading()).collect();
        let whole_items = (readings.iter().filter(|reading| reading.gauge.takes == Takes::Items))
            .filter_map(|reading| reading.part());
        let hovered = match &self.hover {
            Hover::Hit(hit) => Part::of(hit).into_iter().collect(),
            _ => whole_items.collect(),
        };
        // A point that is done with needs no face.
        let lit_faces = match self.reading().filter(|last| last.gauge.takes == Takes::Points) {
            Some(last) => last.lit.triangles.clone(),
            None => readings.iter().flat_map(|reading| &reading.lit.triangles).copied().collect(),
        };
        Marks { selection: self.selection.clone(), hovered, lit_faces }
    }
}
