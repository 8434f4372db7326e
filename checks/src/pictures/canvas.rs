//! An image of a scene, and marks on it.

use anyhow::Result;
use snappick::glam::{DVec2, DVec3, UVec2};
use snappick::{Picker, Render, Scene, View, Viewport};

/// Of a finished picture, in pixels.
pub(crate) const SIZE: [u32; 2] = [480, 270];
/// Along each side of a pixel.
const SAMPLES: u32 = 2;

/// Red, green and blue, to 255.
pub(super) type Color = DVec3;
pub(super) const ANSWER: Color = Color::new(225.0, 60.0, 20.0);
pub(super) const GIVEN: Color = Color::new(20.0, 100.0, 220.0);
const PAPER: Color = Color::splat(255.0);
const EDGE: Color = Color::new(20.0, 30.0, 60.0);

/// That of a canvas's view.
pub(super) fn viewport() -> Viewport {
    Viewport::from(SIZE.map(f64::from)).with_scale_factor(SAMPLES.into())
}

pub(super) struct Canvas {
    view: View,
    /// Row after row.
    samples: Vec<Color>,
}

impl Canvas {
    /// Shaded facets, with the edges that a snap finds.
    pub(super) fn of(scene: &Scene, view: &View) -> Result<Self> {
        let image = Picker::cpu().query_blocking(scene, view, &Render::new().with_edges(true))?;
        let color = |sample: UVec2| match image.normal(sample.into()) {
            _ if image.is_edge(sample.into()) => EDGE,
            Some(normal) => Color::splat(190.0 + 55.0 * normal.dot(DVec3::new(-0.35, 0.8, 0.5))),
            None => PAPER,
        };
        Ok(Self { view: view.clone(), samples: grid(image.size().into()).map(color).collect() })
    }

    pub(super) fn line(&mut self, points: &[DVec3], color: Color) {
        points.array_windows().for_each(|&ends| self.stroke(ends, 1.6, color));
    }

    pub(super) fn dot(&mut self, point: DVec3, color: Color) {
        self.stroke([point; 2], 7.5, PAPER);
        self.stroke([point; 2], 6.0, color);
    }

    /// Nothing hides it.
    fn stroke(&mut self, ends: [DVec3; 2], radius_px: f64, color: Color) {
        let [Some(from), Some(to)] = ends.map(|end| self.view.project(end)) else { return };
        let size = UVec2::from(SIZE) * SAMPLES;
        let sample_at = |px: DVec2| (px * f64::from(SAMPLES)).as_uvec2().min(size);
        let (first, last) =
            (sample_at(from.min(to) - radius_px), sample_at(from.max(to) + radius_px + 1.0));
        for sample in grid(last - first).map(|offset| first + offset) {
            let px = (sample.as_dvec2() + 0.5) / f64::from(SAMPLES);
            let along = (px - from).dot((to - from).normalize_or_zero()).max(0.0);
            if px.distance(from.move_towards(to, along)) <= radius_px {
                self.samples[(sample.y * size.x + sample.x) as usize] = color;
            }
        }
    }

    pub(super) fn to_rgba(&self) -> Vec<u8> {
        let mean = |pixel: UVec2| {
            let own = grid(UVec2::splat(SAMPLES)).map(|offset| pixel * SAMPLES + offset);
            let sum: Color =
                own.map(|at| self.samples[(at.y * SIZE[0] * SAMPLES + at.x) as usize]).sum();
            (sum / f64::from(SAMPLES * SAMPLES)).round().as_u8vec3().extend(u8::MAX).to_array()
        };
        grid(SIZE.into()).flat_map(mean).collect()
    }
}

fn grid(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
