//! The queries.

use snappick::glam::DVec3;
use snappick::{
    Drill, Filter, Hit, HitOn, Lock, Pick, PickBatch, PickRadius, Ranking, Ray, ReportedSnap,
    Select, SelectFeatures, Snap, SnapHit, SnapMode, Target,
};
use wasm_bindgen::prelude::*;

use crate::ask::{Ask, run};
use crate::numbers::{self, take};
use crate::{Result, World, results};

/// A snap being put together.
#[wasm_bindgen]
pub struct SnapRequest(Snap);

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

#[wasm_bindgen]
impl World {
    /// A hit or `null`.
    pub fn pick(&self, view: &[f64], x: f64, y: f64, ask: Option<Ask>) -> Result<JsValue> {
        let query = |filter| Pick::at([x, y]).with_filter(filter);
        run(&self.scene, view, ask, query, results::hit_or_null)
    }

    /// A hit or `null` for each cursor.
    pub fn pick_many(&self, view: &[f64], cursors: &[f64], ask: Option<Ask>) -> Result<JsValue> {
        let cursors = cursors.as_chunks::<2>().0.iter().copied();
        let query = |filter| PickBatch::at(cursors).with_filter(filter);
        run(&self.scene, view, ask, query, |scene, hits| {
            results::list(hits, |hit| results::hit_or_null(scene, hit))
        })
    }

    /// Hits, best first.
    pub fn pick_radius(
        &self,
        view: &[f64],
        x: f64,
        y: f64,
        radius_px: f64,
        thin_first: bool,
        ask: Option<Ask>,
    ) -> Result<JsValue> {
        let ranking = if thin_first { Ranking::ThinFirst } else { Ranking::NearestCursor };
        let query =
            |filter| PickRadius::at([x, y], radius_px).with_ranking(ranking).with_filter(filter);
        run(&self.scene, view, ask, query, results::hits)
    }

    /// Hits, nearest first.
    pub fn drill(
        &self,
        view: &[f64],
        x: f64,
        y: f64,
        limit: usize,
        ask: Option<Ask>,
    ) -> Result<JsValue> {
        let query = |filter| Drill::at([x, y]).with_limit(limit).with_filter(filter);
        run(&self.scene, view, ask, query, results::hits)
    }

    /// A snap or `null`.
    pub fn snap(&self, view: &[f64], request: SnapRequest, ask: Option<Ask>) -> Result<JsValue> {
        run(&self.scene, view, ask, |filter| request.0.with_filter(filter), results::snap_or_null)
    }

    /// A snap or `null`, and whether it is complete.
    pub fn snap_report(
        &self,
        view: &[f64],
        request: SnapRequest,
        ask: Option<Ask>,
    ) -> Result<JsValue> {
        let query = |filter| ReportedSnap(request.0.with_filter(filter));
        run(&self.scene, view, ask, query, results::snap_report)
    }

    /// Targets or features, sorted. Two corners are a marquee.
    pub fn select(
        &self,
        view: &[f64],
        corners: &[f64],
        mode: &str,
        names_features: bool,
        ask: Option<Ask>,
    ) -> Result<JsValue> {
        let select = match corners.as_chunks::<2>().0 {
            [from, to] => Select::marquee(*from, *to),
            polygon => Select::lasso(polygon.iter().copied()),
        };
        let select = select.with_mode(mode.parse()?);
        if names_features {
            return run(
                &self.scene,
                view,
                ask,
                |filter| SelectFeatures(select.with_filter(filter)),
                results::features,
            );
        }
        run(
            &self.scene,
            view,
            ask,
            |filter| select.with_filter(filter),
            |scene, targets| results::list(targets, |target| results::target(scene, target)),
        )
    }

    /// The nearest hit or `null`, or `all` hits, along an origin, a direction and a range, and then the
    /// normal of any face that the ray starts on.
    pub fn cast(&self, mut ray: &[f64], all: bool, ask: Option<Ask>) -> Result<JsValue> {
        let (origin, direction) = (take::<3>(&mut ray)?, take::<3>(&mut ray)?);
        let [near, far] = take(&mut ray)?;
        let start = match take::<3>(&mut ray) {
            Ok(normal) => {
                let mut face = Hit::new(Target::Nothing, HitOn::Surface, origin.into(), 0.0);
                face.normal = DVec3::from(normal).try_normalize();
                near.max(Ray::from_hit(&face, direction)?.range()[0])
            }
            Err(_) => near,
        };
        let ray = Ray::new(origin, direction)?.with_range(start, far)?;
        let (scene, filter) = (&self.scene, ask.map_or_else(Filter::default, |ask| ask.filter));
        Ok(if all {
            results::hits(scene, snappick::cast_all(scene, &ray, &filter))
        } else {
            results::hit_or_null(scene, snappick::cast(scene, &ray, &filter))
        })
    }
}
