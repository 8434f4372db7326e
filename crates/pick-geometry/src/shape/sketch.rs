//! Loose segments and points, before they are joined into curves.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::edge::{OpenBorder, SurfaceKind};
use super::faces::{Faces, NO_FACE};
use super::rules::{Method, Rules};
use super::topology::Topology;
use super::weld::Side;
use crate::surface::Surface;
use crate::tolerance::{CREASE_COSINE_MARGIN, FLAT_COSINE};
use crate::triangle::Sides;

/// The front normals of the triangles at something. It is drawn if one faces the eye, or it has none.
pub(super) type Fronts = SmallVec<[Vec3; 2]>;

/// What the faces at a segment tell of the curve that it is a piece of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Course {
    /// Between planes, or along a ruling.
    Straight,
    /// Around a cylinder, a cone, a sphere or a torus.
    Round,
    /// On a freeform face.
    Free,
    /// They tell nothing: it is drawn, or is the open border of a plane.
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub(super) ends: [DVec3; 2],
    /// To either side, the lesser first. On an open border or a section they are the same.
    pub(super) faces: [u32; 2],
    pub(super) course: Course,
    pub(super) fronts: Fronts,
    pub(super) border: Option<OpenBorder>,
}

impl Segment {
    pub(super) fn drawn(ends: [DVec3; 2]) -> Self {
        Self {
            ends,
            faces: [NO_FACE; 2],
            course: Course::Unknown,
            fronts: Fronts::new(),
            border: None,
        }
    }

    /// One that lies on these triangles.
    pub(super) fn on(ends: [DVec3; 2], triangles: [u32; 2], faces: &Faces, rules: &Rules) -> Self {
        let mut numbers = triangles.map(|triangle| faces.of_triangle(triangle).unwrap_or(NO_FACE));
        numbers.sort_unstable();
        let course = course(ends, numbers.map(|face| faces.surface(face)), rules);
        Self { faces: numbers, course, ..Self::drawn(ends) }
    }
}

fn course(ends: [DVec3; 2], surfaces: [&Surface; 2], rules: &Rules) -> Course {
    /// A segment that leaves a ruling at a greater sine is none, however short.
    const MAX_RULING_SINE: f64 = 0.1;
    let (step, length) = (ends[1] - ends[0], ends[0].distance(ends[1]));
    let goes_round = |surface: &&Surface| match surface.taper() {
        Some(taper) => {
            let around = taper.axis.around(ends[0].midpoint(ends[1]));
            step.dot(around).abs() > (2.0 * rules.tolerance(length)).min(MAX_RULING_SINE * length)
        }
        None => matches!(surface, Surface::Sphere { .. } | Surface::Torus(_)),
    };
    let is_ruling = surfaces.iter().any(|surface| surface.taper().is_some());
    match () {
        () if rules.method == Method::Angle => Course::Unknown,
        () if surfaces.iter().any(goes_round) => Course::Round,
        () if is_ruling || !surfaces.contains(&&Surface::Freeform) => Course::Straight,
        () => Course::Free,
    }
}

/// What [`Features`](super::Features) are traced from.
#[derive(Debug, Default)]
pub struct Sketch {
    pub(super) segments: Vec<Segment>,
    pub(super) points: Vec<(DVec3, Fronts)>,
}

impl Sketch {
    /// The open borders and creases of some triangles, and by [`Method::Faces`] the borders between
    /// their faces and the tips of their cones. Those on a triangle that `is_mute` are left out.
    ///
    /// Each triangle comes with those of its sides that may be edges. Faces need all of them.
    pub fn of_triangles(
        triangles: impl ExactSizeIterator<Item = ([DVec3; 3], Sides)>,
        rules: &Rules,
        is_mute: impl Fn(u32) -> bool,
    ) -> (Self, Faces) {
        let mut topology = Topology::new(triangles, rules);
        let (faces, tips) = match rules.method {
            Method::Faces => Faces::recover(&mut topology, rules),
            Method::Freeform | Method::Angle => Default::default(),
        };
        let mut segments = Vec::new();
        for sides in topology.welded.edges() {
            if is_edge(sides, &topology, &faces, rules)
                && !sides.iter().any(|side| is_mute(side.face))
            {
                segments.push(segment(sides, &topology, &faces, rules));
            }
        }
        let mut fans: FxHashMap<u32, Fronts> = FxHashMap::default();
        for side in topology
            .welded
            .sides
            .iter()
            .filter(|side| tips.contains(&side.from) && !is_mute(side.face))
        {
            fans.entry(side.from).or_default().push(topology.triangle(side).normal.as_vec3());
        }
        let points =
            fans.into_iter().map(|(tip, fronts)| (topology.welded.points[tip as usize], fronts));
        (Self { segments, points: points.collect() }, faces)
    }

    /// Adds lines that are drawn or authored.
    pub fn add_lines(&mut self, lines: impl IntoIterator<Item = [DVec3; 2]>) {
        self.segments.extend(lines.into_iter().map(Segment::drawn));
    }

    /// Drops the segments whose ends fail a test.
    pub fn retain(&mut self, keeps: impl Fn([DVec3; 2]) -> bool) {
        self.segments.retain(|segment| keeps(segment.ends));
    }
}

fn is_edge(sides: &[Side], topology: &Topology, faces: &Faces, rules: &Rules) -> bool {
    let face = |side: &Side| faces.of_triangle(side.face);
    if sides.iter().any(|side| face(side) != face(&sides[0])) {
        // Where a fitted face runs into another tangentially, the fold may be lost in rounding, and in
        // an S there is none. Any other border that does not fold has come about by chance.
        let mut surfaces = sides.iter().map(|side| faces.surface_under(side.face));
        let is_fitted = surfaces.clone().all(|surface| *surface != Surface::Freeform)
            && surfaces.any(|surface| !surface.is_plane());
        return is_fitted || !topology.is_smooth(sides, FLAT_COSINE);
    }
    // A torus has thin triangles at any angle.
    let is_askew = |side: &Side| {
        topology.triangle(side).is_askew
            || matches!(faces.surface_under(side.face), Surface::Torus(_))
    };
    !(topology.is_smooth(sides, rules.smooth_cosine)
        || (sides.len() == 2 && sides.iter().any(is_askew)))
}

fn segment(sides: &[Side], topology: &Topology, faces: &Faces, rules: &Rules) -> Segment {
    let (first, face) = (&sides[0], |side: &Side| faces.of_triangle(side.face));
    let second = sides.iter().find(|side| face(side) != face(first)).unwrap_or(first);
    let mut segment =
        Segment::on(topology.welded.ends(first), [first.face, second.face], faces, rules);
    segment.fronts = sides.iter().map(|side| topology.triangle(side).normal.as_vec3()).collect();

    let surface = SurfaceKind::of(faces.surface_under(first.face));
    // Two faces that lie back to back are one sheet, and no more tell its outline than one face does.
    let is_sheet = sides
        .iter()
        .all(|side| topology.inward(side).dot(topology.inward(first)) > 1.0 - CREASE_COSINE_MARGIN);
    if is_sheet && surface == SurfaceKind::Flat {
        segment.course = Course::Unknown;
    }
    if is_sheet && rules.method != Method::Angle {
        let inward = topology.inward(first).as_vec3();
        let (own, middle) =
            (faces.surface_under(first.face), segment.ends[0].midpoint(segment.ends[1]));
        let curvature = (own.normal(middle) / own.spoke(middle).length()).as_vec3();
        let is_round = surface == SurfaceKind::Round && curvature.is_finite();
        let curvature = if is_round { curvature } else { Vec3::ZERO };
        segment.border = Some(OpenBorder { inward, surface, curvature, reach: rules.slack as f32 });
    }
    segment
}
