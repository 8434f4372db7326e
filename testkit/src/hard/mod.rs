//! Eight generated scenes on which a hover is slow unless its work is bounded.
//!
//! ```
//! use snappick::{Picker, Snap};
//! use snappick_testkit::hard::Hard;
//!
//! let small = Hard::Duplicates.generate(1, 0.01);
//! let snap = Snap::at(small.cursors(1)[0]);
//! assert!(Picker::cpu().query_blocking(&small.scene, &small.camera.view(), &snap)?.is_some());
//! # Ok::<(), snappick::Error>(())
//! ```

mod glb;
mod parts;
mod recipes;

use snappick::{Loader, Scene};

use self::recipes::Size;
use crate::{LookAt, Random};

/// A kind of hard scene. The counts are those at full size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hard {
    /// A basement under 2 M triangles of smooth ground, so every edge is hidden by many small triangles.
    Buried,
    /// 5 M triangles, so noisy that most of their sides are edges.
    RoughScan,
    /// One tree of 5,000 leaves, stretched to 200 heights.
    Forest,
    /// 50 storeys in one mesh, some 25 px high.
    FarTower,
    /// A level cut through a scan of 2 M triangles.
    CutScan,
    /// 100,000 long diagonal triangles, whose boxes all overlap.
    Slivers,
    /// 2,000 cubes in one place, with the cursors at a corner on their silhouette.
    Duplicates,
    /// The 8,640 bars of a wall's reinforcement, from afar.
    Cage,
}

/// A hard scene, and where it is hard.
#[derive(Clone, Debug)]
pub struct HardScene {
    /// A binary glTF.
    pub file: Vec<u8>,
    /// One model, read from that file as a user's would be.
    pub scene: Scene,
    /// With any clip plane.
    pub camera: LookAt,
    area_px: [[f64; 2]; 2],
    random: Random,
}

impl Hard {
    /// Every kind.
    pub const ALL: [Self; 8] = [
        Self::Buried,
        Self::RoughScan,
        Self::Forest,
        Self::FarTower,
        Self::CutScan,
        Self::Slivers,
        Self::Duplicates,
        Self::Cage,
    ];

    /// In snake case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Buried => "buried",
            Self::RoughScan => "rough_scan",
            Self::Forest => "forest",
            Self::FarTower => "far_tower",
            Self::CutScan => "cut_scan",
            Self::Slivers => "slivers",
            Self::Duplicates => "duplicates",
            Self::Cage => "cage",
        }
    }

    /// The scene with about `size` times its triangles, so 1 is in full and 0.001 suits a test. The
    /// seed moves the noise and the cursors.
    #[expect(clippy::missing_panics_doc, reason = "the generated file is known to be valid")]
    pub fn generate(self, seed: u64, size: f64) -> HardScene {
        let recipe = match self {
            Self::Buried => recipes::buried,
            Self::RoughScan => recipes::rough_scan,
            Self::Forest => recipes::forest,
            Self::FarTower => recipes::far_tower,
            Self::CutScan => recipes::cut_scan,
            Self::Slivers => recipes::slivers,
            Self::Duplicates => recipes::duplicates,
            Self::Cage => recipes::cage,
        };
        let mut random = Random(seed.rotate_left(8) ^ self as u64);
        let recipe = recipe(&mut random, Size(size));
        let (file, mut scene) = (recipe.file.to_glb(), Scene::new());
        Loader::new().add_bytes(&mut scene, &file).expect("the file is valid");
        let camera = LookAt { far: 1e5, ..recipe.camera };
        HardScene { file, scene, camera, area_px: recipe.area_px, random }
    }
}

impl HardScene {
    /// Random cursors in the part of the view that is hard. A longer list starts with a shorter one.
    pub fn cursors(&self, count: usize) -> Vec<[f64; 2]> {
        let ([min, max], mut random) = (self.area_px, self.random.clone());
        (0..count).map(|_| [0, 1].map(|axis| random.between(min[axis], max[axis]))).collect()
    }
}

#[cfg(test)]
mod tests {
    use snappick::{PickBatch, Picker};

    use super::*;

    #[test]
    fn a_seed_repeats_a_scene_whose_cursors_meet_it() {
        for kind in Hard::ALL {
            let picks = |seed: u64| {
                let small = kind.generate(seed, 0.01);
                let batch = PickBatch::at(small.cursors(400));
                Picker::cpu().query_blocking(&small.scene, &small.camera.view(), &batch).unwrap()
            };
            let first = picks(1);
            assert!(first.iter().any(Option::is_some), "{}", kind.name());
            assert!(first == picks(1) && first != picks(2), "{}", kind.name());
        }
    }
}
