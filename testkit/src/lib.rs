//! Brute-force answers and scenes for tests, comparisons and benchmarks.
//!
//! The answers share no geometry code with the engines: they have their own camera, triangle test
//! and clipping, and look at every instance.

pub mod brute;
mod camera;
pub mod city;
pub mod clouds;
pub mod hard;
pub mod house;
mod lasso;
mod oracle;
mod polygon;
pub mod scenes;
pub mod snaps;
pub mod solids;

use snappick::glam::DVec3;

pub use camera::{Lens, LookAt};
pub use oracle::{Crossing, Oracle};

/// A small seeded generator, so that every run sees the same cursors.
#[derive(Clone, Debug)]
pub struct Random(pub u64);

impl Random {
    /// Uniform from `min` to `max`.
    pub fn between(&mut self, min: f64, max: f64) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let mixed = (self.0 ^ self.0 >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        min + (max - min) * (mixed >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// `true` this share of the time.
    pub fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    /// One of `choices`.
    ///
    /// # Panics
    /// If there is none.
    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.between(0.0, choices.len() as f64) as usize]
    }

    /// A point of the cube from `-reach` to `reach`.
    pub fn point(&mut self, reach: f64) -> DVec3 {
        [(); 3].map(|()| self.between(-reach, reach)).into()
    }

    /// A point whose coordinates have the standard normal distribution, by Box and Muller's method.
    pub fn normal_point(&mut self) -> DVec3 {
        let normal = |()| {
            let radius = (-2.0 * (1.0 - self.between(0.0, 1.0)).ln()).sqrt();
            radius * self.between(0.0, std::f64::consts::TAU).cos()
        };
        [(); 3].map(normal).into()
    }

    /// Puts `values` in a random order.
    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in 1..values.len() {
            values.swap(last, self.between(0.0, (last + 1) as f64) as usize);
        }
    }

    /// A cursor anywhere in a viewport.
    pub fn cursor(&mut self, [width, height]: [f64; 2]) -> [f64; 2] {
        [self.between(0.0, width), self.between(0.0, height)]
    }

    /// A polygon of 3 to 9 corners in any order, so often concave or self-crossing, and sometimes
    /// partly off the screen.
    pub fn lasso(&mut self, size: [f64; 2]) -> Vec<[f64; 2]> {
        let (centre, reach) = (self.cursor(size), self.between(0.03, 0.5) * size[0]);
        let corners = self.between(3.0, 10.0) as usize;
        (0..corners).map(|_| centre.map(|c| c + self.between(-reach, reach))).collect()
    }
}

/// The value below which `share` of `values` lie. 0 if there are none.
pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
        .get(((sorted.len() as f64 * share) as usize).min(sorted.len().saturating_sub(1)))
        .copied()
        .unwrap_or(0.0)
}

// Doc tests run in this package's folder, where a link stands in for `fixtures`.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
