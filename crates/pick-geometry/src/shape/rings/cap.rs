//! The flat face that closes a solid where a plane cuts it.
//!
//! Each cut triangle gives a side of the cap, with the solid on its left. Sides are chained into loops,
//! a loop that turns against the cap is a hole in the one around it, and ear clipping fills them.

use earcut::Earcut;
use glam::{DVec2, DVec3};

use super::{Region, chained, largest_first};
use crate::clip::Wall;
use crate::polygon::{self, Polygon};
use crate::segment;
use crate::shape::rules::Rules;
use crate::shape::straighten::straight_ring;
use crate::shape::weld::{Side, Welded};

/// The parts of the cap of a solid on a wall. Their front is outside.
///
/// `triangles` are those of its closed shells that may meet the plane, each counter-clockwise from
/// outside. A corner in the plane counts as cut away, so the cap is that of the solid just behind the
/// plane: a face in the plane is part of it if the solid is kept there, and has none if it is not.
pub fn cap_regions(
    triangles: impl Iterator<Item = [DVec3; 3]>,
    wall: &Wall,
    rules: &Rules,
) -> Vec<Region> {
    let rings = largest_first(chained(rim(triangles, wall, rules)));
    let Some(origin) = rings.first().map(|ring| ring[0]) else { return Vec::new() };
    let outward = -wall.plane.normal().normalize();
    let x = outward.any_orthonormal_vector();
    let flatten =
        |point: &DVec3| DVec2::new(x.dot(*point - origin), outward.cross(x).dot(*point - origin));
    let loops: Vec<Loop> =
        rings.into_iter().filter_map(|ring| Loop::new(ring, flatten, rules.rounding)).collect();
    let mut regions = Vec::new();
    for loops in with_holes(&loops) {
        let triangles = fill(&loops, flatten).into_iter();
        let mut pieces: Vec<Polygon> = triangles.flat_map(|own| wall.bounds.pieces(&own)).collect();
        if wall.bounds.is_empty() {
            regions.push(Region {
                pieces,
                rings: loops.iter().map(|own| own.corners.clone()).collect(),
            });
            continue;
        }
        // Points in a row give ears of no width, whose sides would close the rim beside them.
        pieces.retain(|piece| !polygon::is_narrower(piece, rules.rounding));
        while !pieces.is_empty() {
            regions.push(Region::take_from(&mut pieces, rules.rounding));
        }
    }
    regions.retain(|region| !region.rings.is_empty());
    regions
}

/// Sides that two touching solids share are left out, so that those have one cap.
fn rim(triangles: impl Iterator<Item = [DVec3; 3]>, wall: &Wall, rules: &Rules) -> Vec<[DVec3; 2]> {
    let mut welded = Welded::default();
    for corners in triangles {
        let heights = corners.map(|corner| wall.plane.distance(corner));
        // The point on the side that goes from the kept part into the plane, or the other way.
        let crossing = |is_leaving: bool| {
            let mut sides = [[0, 1], [1, 2], [2, 0]].into_iter();
            let [a, b] = sides.find(|&[a, b]| {
                (heights[a] > 0.0, heights[b] > 0.0) == (is_leaving, !is_leaving)
            })?;
            let [kept, cut] = if is_leaving { [a, b] } else { [b, a] };
            Some(if heights[cut] == 0.0 {
                corners[cut]
            } else {
                segment::crossing([corners[kept], corners[cut]], [heights[kept], heights[cut]])
            })
        };
        if let (Some(from), Some(to)) = (crossing(false), crossing(true)) {
            let [from, to] = [from, to].map(|point| welded.point(point));
            welded.sides.push(Side { from, to, face: 0 });
        }
    }
    welded.join_loose_ends(rules.slack);
    let net = |sides: &[Side]| {
        let (along, against): (Vec<&Side>, Vec<&Side>) =
            sides.iter().partition(|side| side.from == sides[0].from);
        let (more, fewer) =
            if along.len() > against.len() { (along, against) } else { (against, along) };
        vec![welded.ends(more[0]); more.len() - fewer.len()]
    };
    welded.edges().flat_map(net).collect()
}

struct Loop {
    /// Each point at which the plane cuts an edge of the mesh.
    points: Vec<DVec3>,
    /// Those at which it turns.
    corners: Vec<DVec3>,
    /// These in the cap's plane.
    flat: Vec<DVec2>,
    bounds: [DVec2; 2],
    /// 1 if it runs counter-clockwise, and else −1.
    turn: i32,
}

impl Loop {
    /// `None` if a ring, which has its first point again at the end, is no wider than the rounding.
    fn new(
        mut points: Vec<DVec3>,
        flatten: impl Fn(&DVec3) -> DVec2,
        rounding: f64,
    ) -> Option<Self> {
        let corners = Some(straight_ring(points.clone(), rounding)).filter(|own| own.len() >= 3)?;
        points.pop();
        let flat: Vec<DVec2> = corners.iter().map(flatten).collect();
        let doubled_area: f64 =
            flat.array_windows().map(|[a, b]| (*a - flat[0]).perp_dot(*b - flat[0])).sum();
        let turn = if doubled_area > 0.0 { 1 } else { -1 };
        Some(Self { points, corners, bounds: polygon::bounds(&flat), flat, turn })
    }

    /// Most of a few corners decide, since a hole may touch the loop around it.
    fn holds(&self, inner: &Self) -> bool {
        const MAX_SAMPLES: usize = 9;
        let ([min, max], [inner_min, inner_max]) = (self.bounds, inner.bounds);
        let samples = inner.flat.iter().step_by(inner.flat.len().div_ceil(MAX_SAMPLES));
        min.cmple(inner_min).all()
            && max.cmpge(inner_max).all()
            && 2 * samples.clone().filter(|&&point| polygon::holds(&self.flat, point)).count()
                > samples.count()
    }
}

/// Each outer loop, followed by its holes. The loops must come with the largest first. One that has
/// solid on both sides, since another solid holds its own, is left out.
fn with_holes(loops: &[Loop]) -> Vec<Vec<&Loop>> {
    let mut polygons: Vec<Vec<&Loop>> = Vec::new();
    // For each loop: the winding number just inside it, and the polygon that is filled there.
    let mut insides: Vec<(i32, usize)> = Vec::new();
    for (index, own) in loops.iter().enumerate() {
        let around = (0..index).rev().find(|&larger| loops[larger].holds(own));
        let (winding, mut polygon) = around.map_or((0, 0), |around| insides[around]);
        if winding == 0 && own.turn > 0 {
            polygon = polygons.len();
            polygons.push(vec![own]);
        } else if winding == 1 && own.turn < 0 {
            polygons[polygon].push(own);
        }
        insides.push(((winding + own.turn).max(0), polygon));
    }
    polygons
}

/// A hole may touch its outer loop between two corners. Ear clipping needs a point of both there.
fn fill(loops: &[&Loop], flatten: impl Fn(&DVec3) -> DVec2) -> Vec<[DVec3; 3]> {
    let (mut points, mut hole_starts) = (Vec::<DVec3>::new(), Vec::new());
    for own in loops {
        hole_starts.extend((!points.is_empty()).then_some(points.len() as u32));
        points.extend(if loops.len() > 1 { &own.points } else { &own.corners });
    }
    let mut corners: Vec<u32> = Vec::new();
    Earcut::new().earcut(
        points.iter().map(|point| flatten(point).to_array()),
        &hole_starts,
        &mut corners,
    );
    corners.as_chunks().0.iter().map(|own: &[u32; 3]| own.map(|i| points[i as usize])).collect()
}
