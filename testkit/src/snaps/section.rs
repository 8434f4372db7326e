//! What a clip plane leaves of a figure, and the outline that it cuts, face by face.

use snappick::glam::DVec3;

use super::Standing;
use super::figure::{Circle, Edge, Figure};
use crate::polygon::sides;

/// A degree short of the default crease angle. Where the outline of a round wall turns by more it
/// may have a corner, although the wall has no edge there.
const SHARP_DEGREES: f64 = 34.0;
/// The fewest whole chords that make an arc.
const ARC_CHORDS: usize = 3;
/// Radii that differ by less than this share are equal but for f32.
const EXACTLY_ROUND_SHARE: f64 = 1e-6;
/// A closed loop whose radii differ by 1 % has a centre. This is a little more.
const NEARLY_ROUND_SHARE: f64 = 0.012;
/// A plane that is tilted by more than 60° cuts no circle from any of the round walls.
const ACROSS_COSINE: f64 = 0.5;
/// The centre of a section lies this near its plane, in the scene's units, at map coordinates too.
const IN_PLANE: f64 = 1e-7;

/// Keeps the points where `normal · point + offset` is not negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub(super) normal: DVec3,
    pub(super) offset: f64,
}

impl Cut {
    fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) + self.offset
    }

    fn keeps(self, point: DVec3) -> bool {
        self.height(point) >= 0.0
    }

    /// Whether a point lies in the plane.
    pub(super) fn holds(self, point: DVec3) -> bool {
        self.height(point).abs() <= IN_PLANE
    }

    /// Whether a point is cut away, and by more than rounding.
    pub(super) fn removes(self, point: DVec3) -> bool {
        self.height(point) < -IN_PLANE
    }

    /// Where the line through two points meets the plane: to the bit the same in either order.
    fn meet(self, [a, b]: [DVec3; 2]) -> DVec3 {
        let [a, b] = if self.height(a) < self.height(b) { [a, b] } else { [b, a] };
        a + (b - a) * (self.height(a) / (self.height(a) - self.height(b)))
    }

    fn crossing(self, ends: [DVec3; 2]) -> Option<DVec3> {
        (self.keeps(ends[0]) != self.keeps(ends[1])).then(|| self.meet(ends))
    }

    fn kept_part(self, ends: [DVec3; 2]) -> Option<[DVec3; 2]> {
        let kept = ends.map(|end| if self.keeps(end) { end } else { self.meet(ends) });
        ends.iter().any(|&end| self.keeps(end)).then_some(kept)
    }

    /// What is drawn of a whole figure.
    pub(super) fn apply(self, figure: &Figure) -> Figure {
        let outline = self.outline(figure);
        // A face stays whole, since a foot on it is tried against the plane.
        let mut left =
            Figure { faces: figure.faces.clone(), axis: figure.axis, ..Figure::default() };
        left.corners.extend(figure.corners.iter().filter(|(point, _)| self.keeps(*point)));
        left.corners.extend(sharp_joints(&outline).into_iter().map(|at| (at, Standing::Doubtful)));
        for edge in &figure.edges {
            left.edges.extend(self.kept_part(edge.ends).map(|ends| Edge { ends, ..*edge }));
            left.corners.extend(self.crossing(edge.ends).map(|end| (end, Standing::Required)));
        }
        left.circles.extend(figure.circles.iter().map(|circle| self.kept_arc(circle)));
        let across =
            |[a, b]: &[DVec3; 2]| (b - a).normalize().dot(self.normal).abs() > ACROSS_COSINE;
        left.circles.extend(
            figure.axis.filter(across).and_then(|axis| circle_of(&outline, self.meet(axis))),
        );
        left.edges.extend(outline);
        left
    }

    fn outline(self, figure: &Figure) -> Vec<Edge> {
        let mut outline = Vec::new();
        for face in &figure.faces {
            let mut crossings: Vec<DVec3> =
                sides(&face.corners).filter_map(|(a, b)| self.crossing([a, b])).collect();
            // They lie on one line, which enters and leaves the face by turns.
            if let [first, second, ..] = crossings[..] {
                let along = |point: &DVec3| (*point - first).dot(second - first);
                crossings.sort_by(|a, b| along(a).total_cmp(&along(b)));
            }
            for &ends in crossings.as_chunks().0 {
                // A round wall that is cut along its length has a straight outline.
                let middle = Standing::doubtful_if(face.is_facet);
                outline.push(Edge { ends, is_chord: face.is_facet, middle });
            }
        }
        outline
    }

    fn kept_arc(self, circle: &Circle) -> Circle {
        let whole = circle.chords.iter().filter(|ends| ends.iter().all(|&end| self.keeps(end)));
        Circle {
            chords: circle.chords.iter().filter_map(|&ends| self.kept_part(ends)).collect(),
            standing: Standing::doubtful_if(whole.count() < ARC_CHORDS),
            ..*circle
        }
    }
}

fn sharp_joints(outline: &[Edge]) -> Vec<DVec3> {
    let mut joints = Vec::new();
    let ways = || outline.iter().flat_map(|&Edge { ends: [a, b], .. }| [[a, b], [b, a]]);
    for [from, joint] in ways() {
        for [_, to] in ways().filter(|&[start, to]| start == joint && to != from) {
            if (joint - from).angle_between(to - joint) > SHARP_DEGREES.to_radians() {
                joints.push(joint);
            }
        }
    }
    joints
}

/// The circle that the chords of an outline make around `centre`, unless they make an ellipse.
fn circle_of(outline: &[Edge], centre: DVec3) -> Option<Circle> {
    let chords: Vec<[DVec3; 2]> =
        outline.iter().filter(|edge| edge.is_chord).map(|edge| edge.ends).collect();
    let radii = || chords.as_flattened().iter().map(|end| end.distance(centre));
    let radius = radii().reduce(f64::max)?;
    let spread = radius / radii().reduce(f64::min)? - 1.0;
    let is_closed = chords.len() == outline.len();
    let standing = Standing::doubtful_if(spread > EXACTLY_ROUND_SHARE || !is_closed);
    let limit = if is_closed { NEARLY_ROUND_SHARE } else { EXACTLY_ROUND_SHARE };
    (spread <= limit).then_some(Circle { centre, chords, is_closed, standing })
}
