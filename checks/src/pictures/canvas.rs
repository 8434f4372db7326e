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
/// What an answer lies on.
pub(super) const SUPPORT: Color = Color::new(245.0, 150.0, 20.0);
const PAPER: Color = Color::splat(255.0);
const EDGE: Color = Color::new(20.0, 30.0, 60.0);

/// The outline of a mouse pointer, in pixels from its tip.
const POINTER: [[f64; 2]; 8] = [
    [0.0, 0.0],
    [0.0, 36.0],
    [8.5, 28.0],
    [14.5, 41.0],
    [20.5, 38.0],
    [14.5, 25.5],
    [25.5, 25.5],
    [0.0, 0.0],
];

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
        // An edge is one sample wide, which would vanish where the manual shows a picture small.
        let is_near_edge = |sample: UVec2| {
            grid(UVec2::splat(3))
                .map(|offset| (sample + offset).saturating_sub(UVec2::ONE))
                .any(|near| image.is_edge(near.into()))
        };
        let color = |sample: UVec2| match image.normal(sample.into()) {
            _ if is_near_edge(sample) => EDGE,
            Some(normal) => Color::splat(190.0 + 55.0 * normal.dot(DVec3::new(-0.35, 0.8, 0.5))),
            None => PAPER,
        };
        Ok(Self { view: view.clone(), samples: grid(image.size().into()).map(color).collect() })
    }

    /// Nothing hides it, nor any other mark.
    pub(super) fn line(&mut self, points: &[DVec3], color: Color) {
        for ends in points.array_windows() {
            if let [Some(from), Some(to)] = ends.map(|end| self.view.project(end)) {
                self.stroke([from, to], 2.2, color);
            }
        }
    }

    pub(super) fn dot(&mut self, point: DVec3, color: Color) {
        if let Some(px) = self.view.project(point) {
            self.stroke([px; 2], 10.5, PAPER);
            self.stroke([px; 2], 8.5, color);
        }
    }

    pub(super) fn pointer(&mut self, tip_px: DVec2) {
        let outline = POINTER.map(|corner| tip_px + DVec2::from(corner));
        let bounds = outline.iter().fold(tip_px, |most, &corner| most.max(corner));
        // By the even-odd rule, along a ray to the right.
        let is_inside = |px: DVec2| {
            let crosses = |[a, b]: &&[DVec2; 2]| {
                (a.y > px.y) != (b.y > px.y) && px.x < a.lerp(*b, (px.y - a.y) / (b.y - a.y)).x
            };
            outline.array_windows().filter(crosses).count() % 2 == 1
        };
        self.fill([tip_px, bounds], PAPER, is_inside);
        outline.array_windows().for_each(|&ends| self.stroke(ends, 1.2, EDGE));
    }

    fn stroke(&mut self, [from, to]: [DVec2; 2], radius_px: f64, color: Color) {
        self.fill([from.min(to) - radius_px, from.max(to) + radius_px], color, |px| {
            let along = (px - from).dot((to - from).normalize_or_zero()).max(0.0);
            px.distance(from.move_towards(to, along)) <= radius_px
        });
    }

    fn fill(&mut self, [min_px, max_px]: [DVec2; 2], color: Color, covers: impl Fn(DVec2) -> bool) {
        let size = UVec2::from(SIZE) * SAMPLES;
        let sample_at = |px: DVec2| (px * f64::from(SAMPLES)).as_uvec2().min(size);
        let (first, last) = (sample_at(min_px), sample_at(max_px + 1.0));
        for sample in grid(last - first).map(|offset| first + offset) {
            if covers((sample.as_dvec2() + 0.5) / f64::from(SAMPLES)) {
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
