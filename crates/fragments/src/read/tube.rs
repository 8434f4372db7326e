//! Reads a tube's axes and tessellates their sound parts.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::problems::{Problem, Tally};
use crate::schema::{self, PART_ARC, PART_POLYLINE, PART_WIRE, entries, entry};
use crate::shape::{TubePart, TubeSurface};

/// At least as many triangles as [`tessellate`] makes.
pub(super) fn count_triangles(tube: schema::Tube<'_>) -> u64 {
    let mut triangles = 0;
    for_each_axis(tube, &mut Tally::default(), |radius, parts| {
        triangles += parts.iter().map(|part| part.most_triangles(radius)).sum::<u64>();
    });
    triangles
}

pub(super) fn tessellate(tube: schema::Tube<'_>, problems: &mut Tally) -> TubeSurface {
    let mut surface = TubeSurface::default();
    for_each_axis(tube, problems, |radius, parts| surface.sweep(radius, parts));
    surface
}

fn for_each_axis(
    tube: schema::Tube<'_>,
    problems: &mut Tally,
    mut visit: impl FnMut(f64, &[TubePart]),
) {
    for (index, axis) in (0..).zip(entries(tube.axes())) {
        match entry(tube.radii(), index).filter(|&r| r > 0.0 && (r as f32).is_finite()) {
            Some(radius) => visit(radius, &sound_parts(axis, problems)),
            None => problems.add(Problem::BadTubeRadius),
        }
    }
}

fn sound_parts(axis: schema::Axis<'_>, problems: &mut Tally) -> Vec<TubePart> {
    // A part named twice adds no surface, and would let five bytes stand for a whole polyline.
    let mut seen = FxHashSet::default();
    let mut parts = Vec::new();
    for (position, index) in (0..).zip(entries(axis.order())) {
        let part = entry(axis.kinds(), position)
            .filter(|&kind| seen.insert((kind, index)))
            .and_then(|kind| read_part(axis, kind, index));
        match part.filter(TubePart::is_sound) {
            Some(part) => parts.push(part),
            None => problems.add(Problem::BadTubePart),
        }
    }
    parts
}

fn read_part(axis: schema::Axis<'_>, kind: u8, index: u32) -> Option<TubePart> {
    match kind {
        PART_WIRE => entry(axis.wires(), index)
            .map(|wire| TubePart::Segment([wire.start().into(), wire.end().into()])),
        PART_POLYLINE => entry(axis.polylines(), index)
            .map(|line| TubePart::Polyline(entries(line.points()).map(Vec3::from).collect())),
        PART_ARC => entry(axis.arcs(), index).map(|arc| TubePart::Arc {
            center: arc.center().into(),
            normal: arc.normal().into(),
            to_start: arc.to_start().into(),
            radius: arc.radius(),
            angle_radians: arc.angle(),
        }),
        _ => None,
    }
}
