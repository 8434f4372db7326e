//! The queries.

use snappick::glam::DVec3;
use snappick::{
    Channel, Drill, Hit, HitOn, Image, Pick, PickBatch, PickRadius, Ranking, Ray, Render,
    ReportedSnap, Select, SelectFeatures, Target,
};
use wasm_bindgen::prelude::*;

use crate::ask::Route;
use crate::inputs::Input;
use crate::numbers::take;
use crate::snap_request::SnapRequest;
use crate::{Result, World, heap, results};

#[wasm_bindgen]
impl World {
    /// A hit or `null`.
    pub fn pick(&self, x: f64, y: f64, route: Option<Route>) -> Result<JsValue> {
        let query = |filter| Pick::at([x, y]).with_filter(filter);
        self.ask(route, query, results::hit_or_null)
    }

    /// A hit or `null` for each cursor that is lent.
    pub fn pick_many(&self, route: Option<Route>) -> Result<JsValue> {
        let query = |filter| {
            PickBatch::at(Input::Numbers.wide().as_chunks::<2>().0.iter().copied())
                .with_filter(filter)
        };
        self.ask(route, query, |scene, hits| {
            results::list(hits, |hit| results::hit_or_null(scene, hit))
        })
    }

    /// Hits, best first.
    pub fn pick_radius(
        &self,
        x: f64,
        y: f64,
        radius_px: f64,
        thin_first: bool,
        route: Option<Route>,
    ) -> Result<JsValue> {
        let ranking = if thin_first { Ranking::ThinFirst } else { Ranking::NearestCursor };
        let query =
            |filter| PickRadius::at([x, y], radius_px).with_ranking(ranking).with_filter(filter);
        self.ask(route, query, results::hits)
    }

    /// Hits, nearest first.
    pub fn drill(&self, x: f64, y: f64, limit: usize) -> Result<JsValue> {
        let query = |filter| Drill::at([x, y]).with_limit(limit).with_filter(filter);
        self.ask(None, query, results::hits)
    }

    /// A snap or `null`, and whether it is complete.
    pub fn snap(&self, request: SnapRequest, route: Option<Route>) -> Result<JsValue> {
        let query = |filter| ReportedSnap(request.0.with_filter(filter));
        self.ask(route, query, results::snap_report)
    }

    /// Targets or features, sorted. Two corners are a marquee.
    pub fn select(
        &self,
        corners: &[f64],
        mode: &str,
        names_features: bool,
        route: Option<Route>,
    ) -> Result<JsValue> {
        let select = match corners.as_chunks::<2>().0 {
            [from, to] => Select::marquee(*from, *to),
            polygon => Select::lasso(polygon.iter().copied()),
        };
        let select = select.with_mode(mode.parse()?);
        if names_features {
            return self.ask(
                route,
                |filter| SelectFeatures(select.with_filter(filter)),
                results::features,
            );
        }
        self.ask(
            route,
            |filter| select.with_filter(filter),
            |scene, targets| results::list(targets, |target| results::target(scene, target)),
        )
    }

    /// A picture of one channel.
    pub fn render(&self, channel: &str, route: Option<Route>) -> Result<JsValue> {
        let channel: Channel = channel.parse()?;
        let query =
            |filter| Render::new().with_edges(channel == Channel::Edges).with_filter(filter);
        self.ask(route, query, move |_, image: Image| {
            let [width, height] = image.size();
            results::new_picture(width, height, &image.to_rgba(channel))
        })
    }

    /// The nearest hit or `null`, or `all` hits, along an origin, a direction and a range, and then the
    /// normal of any face that the ray starts on.
    pub fn cast(&self, mut ray: &[f64], all: bool) -> Result<JsValue> {
        let (origin, direction) = (take::<3>(&mut ray)?, take::<3>(&mut ray)?);
        let [near, far] = take(&mut ray)?;
        let start = match ray.first_chunk::<3>() {
            Some(&normal) => {
                let mut face = Hit::new(Target::Nothing, HitOn::Surface, origin.into(), 0.0);
                face.normal = DVec3::from(normal).try_normalize();
                near.max(Ray::from_hit(&face, direction)?.range()[0])
            }
            None => near,
        };
        let ray = Ray::new(origin, direction)?.with_range(start, far)?;
        let (scene, filter) = (&self.scene, &self.filter);
        Ok(heap::attempt(|| {
            if all {
                results::hits(scene, snappick::cast_all(scene, &ray, filter))
            } else {
                results::hit_or_null(scene, snappick::cast(scene, &ray, filter))
            }
        }))
    }
}
