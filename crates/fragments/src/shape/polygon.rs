//! Triangulates one face of a shell.
//!
//! A face that is not flat has a different surface for each way of cutting it, so the cuts
//! follow those of the Fragments viewer wherever they stay inside the face. Every point of the
//! face is a corner of the triangles around it, so that snapping meets no false boundary.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

use super::{ears, seams};

/// Up to this size our quadratic clipper is as quick as `earcut`, and leaves fewer slivers.
const SMALL_FACE_POINTS: usize = 64;
/// Past this size a warped face is left to `earcut` too, since our clipper would be slow.
const LARGEST_WARPED_FACE_POINTS: usize = 1024;
/// A face within this distance of its plane, in metres, is the same however it is cut.
const FLAT_DISTANCE: f64 = 1e-5;
/// A triangle under this share of its quadrilateral is three points in a row, rounded to f32.
const SLIVER_SHARE: f64 = 1e-5;
/// Triangles may cover this much more or less than the face, as a share of its bounding
/// rectangle's squared diagonal, before the face counts as tangled. Rounding alone gives 1e-7.
const TANGLED_AREA_SHARE: f64 = 1e-3;
/// The same share, within which our clipper's result is trusted.
const EXACT_AREA_SHARE: f64 = 1e-9;
/// So many sides of a large face are tested for crossings.
const SAMPLED_SIDES: usize = 16;
/// A side that crosses this many others is more than a slip of an exporter.
const SCRIBBLE_CROSSINGS: usize = 8;

/// Whether the triangles cover what the loops enclose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Sound,
    /// The loops cross, so there is no right answer; any triangles are a best effort.
    Tangled,
}

/// Holds the buffers that triangulation reuses from face to face.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    /// The face, projected so that its outline runs counter-clockwise.
    flat: Vec<DVec2>,
    ring: Vec<u32>,
    /// Indices into `flat`, three per triangle.
    corners: Vec<u32>,
}

impl Triangulator {
    /// Appends the triangles of the face whose loops are `indices`, split at `hole_starts`.
    /// Each loop has three or more indices of finite `points`.
    pub(crate) fn fill(
        &mut self,
        points: &[Vec3],
        indices: &[u32],
        hole_starts: &[u32],
        triangles: &mut Vec<[u32; 3]>,
    ) -> Fill {
        if let [a, b, c] = *indices {
            triangles.push([a, b, c]);
            return Fill::Sound;
        }
        let point = |index: u32| points[index as usize].as_dvec3();
        if let [a, b, c, d] = *indices
            && let Some(halves) = cut_quad([a, b, c, d].map(point))
        {
            triangles.extend(halves.map(|half| half.map(|corner| indices[corner])));
            return Fill::Sound;
        }

        let outline = &indices[..hole_starts.first().map_or(indices.len(), |&end| end as usize)];
        let origin = point(outline[0]);
        let normal = normal_of(outline.iter().map(|&index| point(index) - origin));
        let [u, v] = plane_axes(normal);
        self.flat.clear();
        self.flat.extend(indices.iter().map(|&i| DVec2::new(point(i)[u], point(i)[v])));
        let is_warped = || {
            let unit = normal.normalize_or_zero();
            indices.iter().any(|&index| (point(index) - origin).dot(unit).abs() > FLAT_DISTANCE)
        };

        let cover = Cover::new(&self.flat, hole_starts);
        let in_viewer_order = (hole_starts.is_empty() && indices.len() <= SMALL_FACE_POINTS)
            || (indices.len() <= LARGEST_WARPED_FACE_POINTS && is_warped());
        let mut fill = Fill::Sound;
        if !(in_viewer_order
            && ears::clip(&self.flat, hole_starts, &mut self.ring, &mut self.corners)
            && cover.is_met(&self.flat, &self.corners, EXACT_AREA_SHARE))
        {
            if indices.len() > SMALL_FACE_POINTS && is_scribble(&self.flat, hole_starts) {
                return Fill::Tangled;
            }
            let flat = self.flat.iter().map(DVec2::to_array);
            self.earcut.earcut(flat, hole_starts, &mut self.corners);
            if !cover.is_met(&self.flat, &self.corners, TANGLED_AREA_SHARE) {
                fill = Fill::Tangled;
            }
        }
        if fill == Fill::Sound {
            seams::close(&self.flat, hole_starts, &mut self.corners);
        }
        let cut = self.corners.as_chunks::<3>().0;
        triangles.extend(cut.iter().map(|triangle| triangle.map(|i| indices[i as usize])));
        fill
    }
}

/// The viewer cuts from corner 1 to corner 3, also where that diagonal lies outside the face.
/// `None` leaves the face to the ear clipper, as the viewer does.
fn cut_quad([a, b, c, d]: [DVec3; 4]) -> Option<[[usize; 3]; 2]> {
    let (abc, acd) = ((b - a).cross(c - a), (c - a).cross(d - a));
    if abc.dot(acd) <= 0.0 {
        return None;
    }
    let normal = abc + acd;
    let share_of_abd = (b - a).cross(d - a).dot(normal) / normal.length_squared();
    Some(if (SLIVER_SHARE..=1.0 - SLIVER_SHARE).contains(&share_of_abd) {
        [[0, 1, 3], [3, 1, 2]]
    } else {
        [[0, 1, 2], [0, 2, 3]]
    })
}

/// Newell's normal of a loop that starts at the origin. If the loop's lobes cancel, as in a bow
/// tie, that of its largest corner, which still gives the plane.
fn normal_of(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let (mut sum, mut largest, mut previous) = (DVec3::ZERO, DVec3::ZERO, DVec3::ZERO);
    for point in points {
        let corner = previous.cross(point);
        sum += corner;
        if corner.length_squared() > largest.length_squared() {
            largest = corner;
        }
        previous = point;
    }
    if sum == DVec3::ZERO { largest } else { sum }
}

/// The two axes that remain when the largest one of `normal` is dropped (z before y before x),
/// in the order that keeps the winding.
fn plane_axes(normal: DVec3) -> [usize; 2] {
    let size = normal.abs();
    let dropped = (0..3).rev().find(|&axis| size[axis] == size.max_element()).unwrap_or(2);
    let (u, v) = ((dropped + 1) % 3, (dropped + 2) % 3);
    if normal[dropped] > 0.0 { [u, v] } else { [v, u] }
}

/// Whether the loops cross all over. Such a face has no meaning, and ear clipping can take
/// minutes over it.
fn is_scribble(flat: &[DVec2], hole_starts: &[u32]) -> bool {
    let sides = || {
        ears::loops(flat.len(), hole_starts)
            .flat_map(|range| flat[range.start as usize..range.end as usize].array_windows())
    };
    let straddles = |&[a, b]: &[DVec2; 2], &[p, q]: &[DVec2; 2]| {
        ears::turn(a, b, p) * ears::turn(a, b, q) < 0.0
    };
    let is_crossed = |side: &&[DVec2; 2]| {
        let crossing = sides().filter(|other| straddles(side, other) && straddles(other, side));
        crossing.take(SCRIBBLE_CROSSINGS).count() == SCRIBBLE_CROSSINGS
    };
    sides().step_by(flat.len() / SAMPLED_SIDES).filter(is_crossed).count() >= SAMPLED_SIDES / 4
}

/// The area that a face's triangles must cover, doubled.
struct Cover {
    area: f64,
    diagonal_squared: f64,
}

impl Cover {
    fn new(flat: &[DVec2], hole_starts: &[u32]) -> Self {
        let mut areas = ears::loops(flat.len(), hole_starts)
            .map(|range| ears::doubled_area(&flat[range.start as usize..range.end as usize]).abs());
        let area = areas.next().unwrap_or(0.0) - areas.sum::<f64>();
        let (min, max) =
            flat.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        Self { area, diagonal_squared: min.distance_squared(max) }
    }

    fn is_met(&self, flat: &[DVec2], corners: &[u32], share: f64) -> bool {
        let triangles = corners.as_chunks::<3>().0.iter();
        let covered: f64 =
            triangles.map(|t| ears::doubled_area(&t.map(|i| flat[i as usize])).abs()).sum();
        (covered - self.area).abs() <= share * self.diagonal_squared
    }
}
