//! Sweeps a ring along a centre line, giving the very triangles that the Fragments viewer draws.
//!
//! Ordinary rebar is a hexagon, and a pick on a true cylinder would be up to a millimetre off
//! what is on screen. Each part has flat caps, unless it meets its neighbour and one of the two
//! is an arc; then their rings are stitched.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

/// A ring has this many corners per metre of radius, within [`RING_CORNERS`].
const RING_CORNERS_PER_METRE: f64 = 200.0;
const RING_CORNERS: [f64; 2] = [6.0, 30.0];
/// An arc has this many rings per metre of length, within [`ARC_RINGS`].
const ARC_RINGS_PER_METRE: f64 = 4.0;
const ARC_RINGS: [f64; 2] = [4.0, 32.0];
/// Parts whose ends are nearer than this, in metres, meet.
const JOINT_DISTANCE: f64 = 1e-4;
/// Where 1 + cos is smaller, a direction counts as opposite to +Z and has no shortest rotation.
const OPPOSITE_GAP: f64 = 1e-8;

/// One piece of a tube's centre line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TubePart {
    /// A straight piece between two points.
    Segment([Vec3; 2]),
    /// Straight pieces through two or more points.
    Polyline(Vec<Vec3>),
    /// A piece of a circle.
    Arc {
        /// The centre of the circle.
        center: Vec3,
        /// The unit normal of its plane, about which the arc turns right-handed.
        normal: Vec3,
        /// The unit direction from the centre to the start.
        to_start: Vec3,
        /// The radius of the circle, not of the tube.
        radius: f32,
        /// How far the arc turns.
        angle_radians: f32,
    },
}

impl TubePart {
    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Segment(ends) => ends.iter().all(|end| end.is_finite()),
            Self::Polyline(points) => points.len() >= 2 && points.iter().all(|p| p.is_finite()),
            Self::Arc { center, normal, to_start, radius, angle_radians } => {
                [center, normal, to_start].iter().all(|v| v.is_finite())
                    && radius.is_finite()
                    && angle_radians.is_finite()
            }
        }
    }

    /// Caps have fewer triangles than the band that may take their place.
    pub(crate) fn most_triangles(&self, tube_radius: f64) -> u64 {
        let bands = match *self {
            Self::Segment(_) => 2,
            Self::Polyline(ref points) => 2 * (points.len() - 1),
            Self::Arc { radius, angle_radians, .. } => arc_rings(radius, angle_radians),
        };
        bands as u64 * 2 * u64::from(ring_corners(tube_radius))
    }

    fn center_line(&self) -> Vec<DVec3> {
        match *self {
            Self::Segment(ends) => ends.iter().map(|end| end.as_dvec3()).collect(),
            Self::Polyline(ref points) => points.iter().map(|point| point.as_dvec3()).collect(),
            Self::Arc { center, normal, to_start, radius, angle_radians } => {
                let chords = arc_rings(radius, angle_radians) - 1;
                let point = |step: usize| {
                    let angle = f64::from(angle_radians) * step as f64 / chords as f64;
                    let (sin, cos) = (angle / 2.0).sin_cos();
                    let turned = rotate(to_start.as_dvec3(), normal.as_dvec3() * sin, cos);
                    turned * f64::from(radius) + center.as_dvec3()
                };
                (0..=chords).map(point).collect()
            }
        }
    }
}

fn ring_corners(radius: f64) -> u32 {
    (radius * RING_CORNERS_PER_METRE).round().clamp(RING_CORNERS[0], RING_CORNERS[1]) as u32
}

fn arc_rings(radius: f32, angle_radians: f32) -> usize {
    let length = f64::from(angle_radians) * f64::from(radius);
    (length * ARC_RINGS_PER_METRE).round().clamp(ARC_RINGS[0], ARC_RINGS[1]) as usize
}

/// Rotates by the quaternion with vector part `xyz`. Stored normals are rounded, so it may not
/// be unit, which glam's quaternions would answer with another point than the viewer's.
fn rotate(v: DVec3, xyz: DVec3, w: f64) -> DVec3 {
    let t = 2.0 * xyz.cross(v);
    v + w * t + xyz.cross(t)
}

/// The triangles of one or more swept axes.
#[derive(Debug, Default)]
pub(crate) struct TubeSurface {
    pub(crate) points: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The centre lines, arcs as chords.
    pub(crate) axis: Vec<[Vec3; 2]>,
    /// The largest radius swept.
    pub(crate) radius: f32,
}

/// A ring: the index of its first corner in `points`.
type Ring = u32;

/// The end of the previous part, which is not yet capped.
struct OpenEnd {
    ring: Ring,
    center: DVec3,
    is_arc: bool,
}

impl TubeSurface {
    /// Adds one axis, whose parts are all sound.
    pub(crate) fn sweep(&mut self, radius: f64, parts: &[TubePart]) {
        self.radius = self.radius.max(radius as f32);
        let corners = ring_corners(radius);
        let profile = (0..corners)
            .map(|corner| (TAU * f64::from(corner) / f64::from(corners)).sin_cos())
            .map(|(sin, cos)| DVec3::new(sin, cos, 0.0) * radius)
            .collect();
        let mut sweep = Sweep { surface: self, profile, corners, open_end: None };
        for part in parts {
            let line = part.center_line();
            let chords = line.array_windows().map(|ends: &[DVec3; 2]| ends.map(|p| p.as_vec3()));
            sweep.surface.axis.extend(chords.filter(|[start, end]| start != end));
            if matches!(part, TubePart::Arc { .. }) {
                sweep.arc(&line);
            } else {
                line.array_windows().for_each(|&ends| sweep.prism(ends));
            }
        }
        if let Some(end) = sweep.open_end.take() {
            sweep.cap(end.ring, Facing::Forward);
        }
    }
}

#[derive(Clone, Copy)]
enum Facing {
    Backward,
    Forward,
}

struct Sweep<'a> {
    surface: &'a mut TubeSurface,
    /// The ring around +Z, clockwise seen from ahead.
    profile: Vec<DVec3>,
    corners: u32,
    open_end: Option<OpenEnd>,
}

impl Sweep<'_> {
    fn prism(&mut self, [start, end]: [DVec3; 2]) {
        let first = self.ring(start, end - start);
        self.begin(&OpenEnd { ring: first, center: start, is_arc: false });
        let last = self.ring(end, end - start);
        self.band(first, last, 0);
        self.open_end = Some(OpenEnd { ring: last, center: end, is_arc: false });
    }

    fn arc(&mut self, line: &[DVec3]) {
        let mut previous = self.ring(line[0], line[1] - line[0]);
        self.begin(&OpenEnd { ring: previous, center: line[0], is_arc: true });
        let last = line.len() - 1;
        for at in 1..=last {
            let ring = self.ring(line[at], line[last.min(at + 1)] - line[at - 1]);
            self.stitch(previous, ring);
            previous = ring;
        }
        self.open_end = Some(OpenEnd { ring: previous, center: line[last], is_arc: true });
    }

    /// Joins a part's first ring to the part before it, or caps both.
    fn begin(&mut self, start: &OpenEnd) {
        if let Some(end) = self.open_end.take() {
            if (end.is_arc || start.is_arc) && end.center.distance(start.center) < JOINT_DISTANCE {
                return self.stitch(end.ring, start.ring);
            }
            self.cap(end.ring, Facing::Forward);
        }
        self.cap(start.ring, Facing::Backward);
    }

    /// Adds the profile, turned by the shortest rotation from +Z to `direction`.
    fn ring(&mut self, center: DVec3, direction: DVec3) -> Ring {
        let direction = direction.normalize_or_zero();
        let (xyz, w) = match 1.0 + direction.z {
            gap if gap < OPPOSITE_GAP => (DVec3::NEG_Y, 0.0),
            gap => (DVec3::Z.cross(direction), gap),
        };
        let scale = (xyz.length_squared() + w * w).sqrt().recip();
        let corner = |&p: &DVec3| (rotate(p, xyz * scale, w * scale) + center).as_vec3();
        let ring = self.surface.points.len() as Ring;
        self.surface.points.extend(self.profile.iter().map(corner));
        ring
    }

    fn cap(&mut self, ring: Ring, facing: Facing) {
        self.surface.triangles.extend((ring + 1..ring + self.corners - 1).map(|at| match facing {
            Facing::Backward => [ring, at, at + 1],
            Facing::Forward => [ring, at + 1, at],
        }));
    }

    /// Joins corner `i` of `to` with corner `i + twist` of `from`.
    fn band(&mut self, from: Ring, to: Ring, twist: u32) {
        for i in 0..self.corners {
            let [a, b] = [i, i + 1].map(|i| from + (i + twist) % self.corners);
            let [c, d] = [i, i + 1].map(|i| to + i % self.corners);
            self.surface.triangles.extend([[c, d, a], [a, d, b]]);
        }
    }

    /// Joins rings that are turned against each other: each corner of `to` is matched with a
    /// side of `from`, by the shift that brings them nearest, and joined to that side's end.
    fn stitch(&mut self, from: Ring, to: Ring) {
        let point =
            |ring: Ring, i: u32| self.surface.points[(ring + i % self.corners) as usize].as_dvec3();
        let mut best = (f64::INFINITY, 0);
        for shift in 0..self.corners {
            let mut total = 0.0;
            for i in 0..self.corners {
                let side = [point(from, i + shift), point(from, i + shift + 1)];
                total += distance_to_side(point(to, i), side);
                if total >= best.0 {
                    break;
                }
            }
            if total < best.0 {
                best = (total, shift);
            }
        }
        self.band(from, to, best.1 + 1);
    }
}

fn distance_to_side(point: DVec3, [start, end]: [DVec3; 2]) -> f64 {
    let along = end - start;
    let share = (along.dot(point - start) / along.length_squared()).clamp(0.0, 1.0);
    point.distance(along * share + start)
}
