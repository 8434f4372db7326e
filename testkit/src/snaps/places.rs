//! Where the targets of the modes that snap to single points are, whether in sight or not.

use std::f64::consts::PI;

use snappick::Target;
use snappick::glam::DVec3;

use super::sight::doubtful_gaps;
use super::{Sample, Standing};
use crate::polygon::sides;

/// A foot within this share of its edge's length from an end may round to either side of it.
const ON_END_SHARE: f64 = 1e-5;
/// Edges at a smaller angle run together. Up to the second they may, or may cross.
const PARALLEL_DEGREES: [f64; 2] = [0.1, 1.0];

/// A point of an item, and whether it would be a target if it were in sight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) item: Target,
    pub(super) point: DVec3,
    pub(super) standing: Standing,
}

/// The foot of the perpendicular from a point on a line, from 0 to 1 between its two ends.
pub(super) fn foot([a, b]: [DVec3; 2], point: DVec3) -> f64 {
    (point - a).dot(b - a) / a.distance_squared(b)
}

/// The point from 0 to 1 along a segment, or else its nearer end.
pub(super) fn along([a, b]: [DVec3; 2], share: f64) -> DVec3 {
    a + (b - a) * share.clamp(0.0, 1.0)
}

impl Sample {
    pub(super) fn corners(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for &(item, ref figure) in &self.figures {
            for &(point, standing) in &figure.corners {
                places.push(Place { item, point, standing });
            }
        }
        places
    }

    pub(super) fn midpoints(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (item, edge) in self.edges().filter(|(_, edge)| edge.middle != Standing::Forbidden) {
            places.push(Place { item, point: along(edge.ends, 0.5), standing: edge.middle });
        }
        places
    }

    pub(super) fn feet(&self, anchor: DVec3) -> Vec<Place> {
        let mut places = Vec::new();
        for (item, edge) in self.edges() {
            let share = foot(edge.ends, anchor);
            let standing = Standing::by(share.min(1.0 - share), ON_END_SHARE);
            if standing != Standing::Forbidden {
                places.push(Place { item, point: along(edge.ends, share), standing });
            }
        }
        places
    }

    /// Of edges in two divisions.
    pub(super) fn keypoints(&self) -> Vec<Place> {
        let straight = self.edges().filter(|(_, edge)| edge.middle != Standing::Forbidden);
        // An end is drawn with its edge, which may be culled although another that ends there is not.
        let ends = straight.flat_map(|(item, edge)| {
            edge.ends.map(|point| Place { item, point, standing: Standing::Doubtful })
        });
        ends.chain(self.midpoints()).collect()
    }

    /// On a round wall, the foot is that on its true cylinder or on a facet, as its face was recovered.
    pub(super) fn feet_on_faces(&self, anchor: DVec3) -> Vec<Place> {
        let mut places = Vec::new();
        for &(item, ref figure) in &self.figures {
            for face in figure.faces.iter().filter(|face| face.corners.len() >= 3) {
                let corner = face.corners[0];
                let normal = sides(&face.corners)
                    .map(|(a, b)| (a - corner).cross(b - corner))
                    .sum::<DVec3>()
                    .normalize();
                let point = anchor - normal * normal.dot(anchor - corner);
                if self.camera.world_per_px(point) <= 0.0 {
                    continue;
                }
                let turn: f64 = sides(&face.corners)
                    .map(|(a, b)| {
                        (a - point).cross(b - point).dot(normal).atan2((a - point).dot(b - point))
                    })
                    .sum();
                let to_rim = sides(&face.corners)
                    .map(|(a, b)| point.distance(along([a, b], foot([a, b], point))))
                    .fold(f64::INFINITY, f64::min);
                let inside = Standing::by(
                    if turn.abs() > PI { to_rim } else { -to_rim },
                    doubtful_gaps(&self.camera, point)[1],
                );
                let is_cut = self.cut.is_some_and(|cut| cut.removes(point));
                if inside != Standing::Forbidden && !is_cut {
                    places.push(Place {
                        item,
                        point,
                        standing: inside.min(Standing::doubtful_if(face.is_facet)),
                    });
                }
            }
        }
        places
    }

    /// Each crossing twice, once on each of its edges, with the item of the other.
    pub(super) fn intersections(&self) -> Vec<(Place, Target)> {
        let mut places = Vec::new();
        for (item, edge) in self.edges() {
            for (other_item, other) in self.edges() {
                if let Some((point, standing)) = self.crossing(edge.ends, other.ends) {
                    places.push((Place { item, point, standing }, other_item));
                }
            }
        }
        places
    }

    /// Where `other` crosses `edge`. Two that share an end do not cross, and one that ends on the
    /// other may be said to.
    fn crossing(&self, edge: [DVec3; 2], other: [DVec3; 2]) -> Option<(DVec3, Standing)> {
        let [way, other_way] = [edge, other].map(|[a, b]| (b - a).normalize());
        let across = way.cross(other_way);
        let [parallel_sine, crossing_sine] = PARALLEL_DEGREES.map(|angle| angle.to_radians().sin());
        if across.length() < parallel_sine {
            return None;
        }
        // A line comes nearest another where it passes the plane through that and their common normal.
        let nearest = |[a, b]: [DVec3; 2], through: DVec3, way: DVec3| {
            let normal = way.cross(across);
            along([a, b], (through - a).dot(normal) / (b - a).dot(normal))
        };
        let points = [nearest(edge, other[0], other_way), nearest(other, edge[0], way)];
        let gap = points[0].distance(points[1]);
        let to_ends = [(edge, points[0]), (other, points[1])]
            .map(|([a, b], point)| point.distance(a).min(point.distance(b)));

        let [flush, apart] = doubtful_gaps(&self.camera, points[0]);
        if gap > apart || to_ends.iter().all(|&to_end| to_end < flush) {
            return None;
        }
        let is_doubtful = gap > flush
            || across.length() < crossing_sine
            || to_ends.iter().any(|&to_end| to_end < apart);
        Some((points[0], Standing::doubtful_if(is_doubtful)))
    }
}
