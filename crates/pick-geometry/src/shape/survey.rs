//! What a few samples tell of a mesh, before all of it is read.
//!
//! They show in how its triangles *fold*: how far the narrower of two neighbours leaves the other's
//! plane. Designed surfaces are flat, or are curved in flat strips, so that across some edges they do
//! not fold at all and across others plainly. On a grid the flat ones fold by a part of a step. A scan
//! folds a little everywhere.

use glam::DVec3;

use super::rules::Rules;
use super::topology::Topology;
use super::weld::Side;
use crate::lattice;
use crate::triangle::Sides;

const SAMPLES: usize = 16;
const TRIANGLES_PER_SAMPLE: usize = 64;
/// A smaller mesh is searched for faces in any case.
const MIN_ROUGH_TRIANGLES: usize = 16_384;
/// So many samples that look designed make the search worth while.
const MIN_DESIGNED_SAMPLES: usize = 4;
/// In the mesh's noise. A fold of this height is plain.
const PLAIN_FOLD_NOISES: f64 = 20.0;
/// Of a sample's edges. A designed one has as many that are flat, and as many that fold plainly.
const MIN_SHARE: f64 = 0.15;
/// A grid folds one in ten of a plane's edges by more than two thirds of a step.
const STEPS_PER_FOLD: f64 = 1.5;
/// A narrow triangle may fold by less than the slack although it stands at an angle.
const MAX_FLAT_SINE: f64 = 0.03;
/// Fewer may be chance.
const MIN_FOLDS_IN_PLANES: usize = 12;
/// And so may a smaller part than one in this many.
const FOLDS_PER_FOLD_IN_PLANE: usize = 32;

/// What a mesh seems to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Survey {
    /// The step of a grid that it was rounded to, up to the [slack](Rules::slack). 0 if it shows none.
    pub grid_step: f64,
    /// Whether it is a scan or terrain, with no faces to find.
    pub is_rough: bool,
}

struct Fold {
    height: f64,
    /// Whether it is the middle one of three in a row that are flat within the slack. A pair of
    /// triangles on a curved face often is that flat, but four seldom are.
    is_in_plane: bool,
}

impl Survey {
    /// The triangles must be stored with neighbours together. `rules` say what is known already.
    pub fn of(count: usize, triangle: impl Fn(usize) -> [DVec3; 3], rules: &Rules) -> Self {
        let (samples, size) = if count > SAMPLES * TRIANGLES_PER_SAMPLE {
            (SAMPLES, TRIANGLES_PER_SAMPLE)
        } else {
            (1, count)
        };
        let (mut points, mut folds) = (Vec::new(), Vec::new());
        for first in (0..samples).map(|sample| count / samples * sample) {
            let topology = Topology::new(
                (first..first + size).map(|index| (triangle(index), Sides::ALL)),
                rules,
            );
            folds.push(folds_of(&topology, rules));
            points.extend(topology.welded.points);
        }
        // A mesh that was turned after it was rounded shows its grid only by its folds.
        let on_lattice = lattice::fine_step(&points, rules.rounding / 4.0, rules.slack);
        let grid_step = Some(on_lattice.unwrap_or_else(|| step_by_folds(&folds, rules)))
            .filter(|&step| step > 2.0 * rules.noise);

        let designed = folds.iter().filter(|folds| look_designed(folds, rules.noise));
        let is_rough = count >= MIN_ROUGH_TRIANGLES && designed.count() < MIN_DESIGNED_SAMPLES;
        Self { grid_step: grid_step.unwrap_or(0.0), is_rough }
    }
}

fn folds_of(topology: &Topology, rules: &Rules) -> Vec<Fold> {
    let measure = |pair: &[Side; 2]| {
        let [a, b] = pair.each_ref().map(|side| topology.triangle(side));
        let sine = a.normal.cross(b.normal).length();
        let height = sine * a.width.min(b.width);
        let is_flat = height <= rules.slack && sine <= MAX_FLAT_SINE;
        (pair.map(|side| side.face as usize), height, is_flat)
    };
    let pairs: Vec<([usize; 2], f64, bool)> =
        topology.welded.edges().filter_map(|sides| sides.as_array()).map(measure).collect();
    let mut flat_sides = vec![0_u32; topology.triangles.len()];
    for (triangles, ..) in pairs.iter().filter(|(.., is_flat)| *is_flat) {
        triangles.iter().for_each(|&triangle| flat_sides[triangle] += 1);
    }
    let fold = |(triangles, height, is_flat): ([usize; 2], f64, bool)| Fold {
        height,
        is_in_plane: is_flat && triangles.iter().all(|&triangle| flat_sides[triangle] >= 2),
    };
    pairs.into_iter().map(fold).collect()
}

/// The step of a grid that has folded the flat faces, or else 0.
fn step_by_folds(folds: &[Vec<Fold>], rules: &Rules) -> f64 {
    let in_planes = folds.iter().flatten().filter(|fold| fold.is_in_plane);
    let mut heights: Vec<f64> = in_planes.map(|fold| fold.height).collect();
    heights.sort_unstable_by(f64::total_cmp);
    let at = |tenths: usize| heights[heights.len() * tenths / 10];
    let count = folds.iter().map(Vec::len).sum::<usize>();
    let enough = MIN_FOLDS_IN_PLANES.max(count / FOLDS_PER_FOLD_IN_PLANE);
    // A fine tessellation has slight folds too, but only rounding leaves hardly any exactly flat.
    let flat = folds.iter().flatten().filter(|fold| fold.height <= rules.noise).count();
    if heights.len() >= enough && at(3) > rules.noise && (flat as f64) < MIN_SHARE * count as f64 {
        (STEPS_PER_FOLD * at(9)).min(rules.slack)
    } else {
        0.0
    }
}

fn look_designed(folds: &[Fold], noise: f64) -> bool {
    let flat = folds.iter().filter(|fold| fold.height <= noise).count();
    let plain = folds.iter().filter(|fold| fold.height >= PLAIN_FOLD_NOISES * noise).count();
    flat == folds.len() || flat.min(plain) as f64 >= MIN_SHARE * folds.len() as f64
}
