//! The options of a snap.

use snappick::glam::DVec3;
use snappick::{Lock, Snap, SnapHit, SnapMode};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::{self, take};

/// A snap being put together.
#[wasm_bindgen]
pub struct SnapRequest(pub(crate) Snap);

#[wasm_bindgen]
impl SnapRequest {
    /// The default snap at a cursor.
    #[wasm_bindgen(constructor)]
    pub fn new(x: f64, y: f64) -> Self {
        Self(Snap::at([x, y]))
    }

    /// The modes, by name.
    pub fn modes(&mut self, names: Vec<String>) -> Result<()> {
        let modes =
            names.iter().map(|name| Ok(name.parse()?)).collect::<Result<Vec<SnapMode>>>()?;
        self.edit(|snap| snap.with_modes(modes));
        Ok(())
    }

    /// The region.
    pub fn region(&mut self, width_px: u32, height_px: u32) {
        self.edit(|snap| snap.with_region(width_px, height_px));
    }

    /// The anchor.
    pub fn anchor(&mut self, x: f64, y: f64, z: f64) {
        self.edit(|snap| snap.with_anchor([x, y, z]));
    }

    /// Into how many parts an edge is divided.
    pub fn divisions(&mut self, divisions: u32) {
        self.edit(|snap| snap.with_divisions(divisions));
    }

    /// A point, and the direction of a line or the normal of a plane.
    pub fn lock(&mut self, is_line: bool, mut numbers: &[f64]) -> Result<()> {
        let (point, direction) = (take::<3>(&mut numbers)?, take::<3>(&mut numbers)?);
        let lock =
            if is_line { Lock::line(point, direction) } else { Lock::plane(point, direction) };
        self.edit(|snap| snap.with_lock(lock));
        Ok(())
    }

    /// The crease angle.
    pub fn crease(&mut self, degrees: f64) {
        self.edit(|snap| snap.with_crease_degrees(degrees));
    }

    /// How much nearer a later mode's target must be.
    pub fn priority(&mut self, priority_px: f64) {
        self.edit(|snap| snap.with_priority_px(priority_px));
    }

    /// Whether only a file's own edges count.
    pub fn authored(&mut self, only: bool) {
        self.edit(|snap| snap.with_authored_edges_only(only));
    }

    /// Whether the work budget is lifted.
    pub fn exhaustive(&mut self, exhaustive: bool) {
        self.edit(|snap| snap.with_exhaustive(exhaustive));
    }

    /// Whether surfaces take part, and whether the answer has the outline of its face.
    pub fn faces(&mut self, surfaces: bool, outline: bool) {
        self.edit(|snap| snap.with_surfaces(surfaces).with_face_outline(outline));
    }

    /// The previous snap: its target, point and place on screen, and the ends of any edge.
    pub fn previous(&mut self, kind: &str, mut numbers: &[f64], margin_px: f64) -> Result<()> {
        let numbers = &mut numbers;
        let (target, point, screen) = (take(numbers)?, take::<3>(numbers)?, take::<2>(numbers)?);
        let mut previous =
            SnapHit::new(numbers::target(target), kind.parse()?, point.into(), screen.into());
        if let [a, b] = numbers.as_chunks().0 {
            previous.edge = Some([*a, *b].map(DVec3::from_array));
        }
        self.edit(|snap| snap.with_previous(&previous, margin_px));
        Ok(())
    }
}

impl SnapRequest {
    fn edit(&mut self, edit: impl FnOnce(Snap) -> Snap) {
        self.0 = edit(self.0.clone());
    }
}
