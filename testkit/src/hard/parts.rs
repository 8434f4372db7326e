//! The indexed meshes that the hard scenes are made of, in metres with Y up.

use std::f64::consts::TAU;

use snappick::glam::DVec3;

use crate::Random;

/// The side of the square of ground.
const GROUND_METRES: f64 = 50.0;
/// Those of a whole storey, which has as many mullions.
pub(super) const ROOMS: u32 = 96;

#[derive(Clone, Default)]
pub(super) struct Part {
    pub(super) positions: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
}

impl Part {
    pub(super) fn moved(mut self, place: impl FnMut(DVec3) -> DVec3) -> Self {
        self.positions = self.positions.into_iter().map(place).collect();
        self
    }

    /// Triangles that share no vertex.
    pub(super) fn soup(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        triangles
            .map(|corners| Self { positions: corners.into(), triangles: vec![[0, 1, 2]] })
            .collect()
    }

    /// A closed solid that a convex ring sweeps. The ring runs counter-clockwise about `along`.
    fn swept(ring: &[DVec3], along: DVec3) -> Self {
        let n = ring.len() as u32;
        let walls = (0..n).flat_map(|i| {
            let next = (i + 1) % n;
            [[i, next, n + next], [i, n + next, n + i]]
        });
        let caps = (2..n).flat_map(|i| [[0, i, i - 1], [n, n + i - 1, n + i]]);
        let far_ring = ring.iter().map(|corner| corner + along);
        Self {
            positions: ring.iter().copied().chain(far_ring).collect(),
            triangles: walls.chain(caps).collect(),
        }
    }

    pub(super) fn cuboid(min: [f64; 3], [width, height, depth]: [f64; 3]) -> Self {
        let ring = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        Self::swept(&ring.map(|[x, y]| DVec3::from(min) + DVec3::new(x, y, 0.0)), DVec3::Z * depth)
    }

    /// A round bar or column.
    pub(super) fn bar(start: [f64; 3], along: DVec3, radius: f64, sides: u32) -> Self {
        let axis = along.normalize();
        let across = axis.any_orthonormal_vector();
        let corner = |i: u32| {
            let (sin, cos) = (TAU * f64::from(i) / f64::from(sides)).sin_cos();
            DVec3::from(start) + radius * (cos * across + sin * axis.cross(across))
        };
        Self::swept(&(0..sides).map(corner).collect::<Vec<DVec3>>(), along)
    }

    /// A square grid about the origin, with the height that each x and z has.
    pub(super) fn ground(triangles: u32, height: impl Fn(f64, f64) -> f64) -> Self {
        let cells = cells_per_side(triangles);
        let row = cells + 1;
        let vertex = |index: u32| {
            let [x, z] = [index % row, index / row]
                .map(|i| GROUND_METRES * (f64::from(i) / f64::from(cells) - 0.5));
            DVec3::new(x, height(x, z), z)
        };
        let first_corners = (0..cells * cells).map(|cell| cell + cell / cells);
        Self {
            positions: (0..row * row).map(vertex).collect(),
            triangles: first_corners
                .flat_map(|i| [[i, i + row, i + 1], [i + 1, i + row, i + row + 1]])
                .collect(),
        }
    }

    /// Hilly ground whose heights have a standard deviation of `noise_steps` steps of its grid.
    pub(super) fn scan(random: &mut Random, triangles: u32, noise_steps: f64) -> Self {
        let hills =
            |x: f64, z: f64| 2.0 * (x / 5.0).sin() * (z / 7.0).cos() + 0.4 * (1.3 * x + z).sin();
        let step = GROUND_METRES / f64::from(cells_per_side(triangles));
        let noise = noise_steps * step * DVec3::new(0.3, 1.0, 0.3);
        Self::ground(triangles, hills).moved(|vertex| vertex + noise * random.normal_point())
    }

    /// A floor of 60 × 40 m without its slab: mullions along two sides, and rooms of two walls, a
    /// round column and a desk. `count` of its 96 rooms are there, evenly spread.
    pub(super) fn storey(count: u32) -> Self {
        let mullion = |i: u32| {
            let z = if i.is_multiple_of(2) { -0.15 } else { 40.0 };
            Self::cuboid([1.25 * f64::from(i / 2), 0.2, z], [0.05, 2.8, 0.1])
        };
        let room = |i: u32| {
            let corner = 5.0 * DVec3::new((i / 8).into(), 0.0, (i % 8).into());
            let leg = |[x, z]: [f64; 2]| Self::bar([x, 0.2, z], DVec3::Y * 0.7, 0.02, 8);
            let legs = [[1.05, 2.05], [1.05, 2.75], [2.55, 2.05], [2.55, 2.75]].map(leg);
            let rest = [
                Self::cuboid([0.1, 0.2, 0.0], [3.8, 2.8, 0.1]),
                Self::cuboid([0.0, 0.2, 0.0], [0.1, 2.8, 5.0]),
                Self::bar([4.5, 0.2, 4.5], DVec3::Y * 2.8, 0.2, 16),
                Self::cuboid([1.0, 0.9, 2.0], [1.6, 0.04, 0.8]),
            ];
            rest.into_iter().chain(legs).collect::<Self>().moved(|vertex| vertex + corner)
        };
        let spread = (0..count).map(|i| i * ROOMS / count);
        spread.flat_map(|i| [mullion(i), room(i)]).collect()
    }
}

fn cells_per_side(triangles: u32) -> u32 {
    (triangles / 2).isqrt().max(1)
}

/// Merges parts into one mesh.
impl FromIterator<Self> for Part {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut whole = Self::default();
        for part in parts {
            let first = whole.positions.len() as u32;
            whole.triangles.extend(part.triangles.iter().map(|corners| corners.map(|i| first + i)));
            whole.positions.extend(part.positions);
        }
        whole
    }
}
