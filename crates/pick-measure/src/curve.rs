//! The curve that a hit lies on.

use glam::DVec3;
use pick_core::{CircularArc, Spot};
use pick_geometry::segment;
use pick_geometry::shape::{Edge, polyline_through};
use pick_scene::stage::InstanceFeatures;

use crate::NoAnswer;
use crate::setting::{Setting, point_of};
use crate::site::primitives_near;

/// One curve of the shape that a mesh was tessellated from, in the world, as the clip planes leave it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Curve {
    /// A straight edge, by its ends.
    Line([DVec3; 2]),
    /// A circle, or a part of one.
    Arc(CircularArc),
    /// Any other, by the ends of its chords in order.
    Freeform(Vec<DVec3>),
}

impl Curve {
    pub(crate) fn at(setting: &Setting<'_>, spot: &Spot) -> Result<Self, NoAnswer> {
        let point = spot.edge.map_or(point_of(spot), |[from, to]| Ok(from.midpoint(to)))?;
        let found = match spot.arc {
            Some(arc) if spot.edge.is_none() => return Ok(Self::Arc(arc)),
            _ => nearest_edge(setting, spot, point)?,
        };
        // A side of a regular polygon has an arc too, but is straight.
        match (found, spot.arc, spot.edge) {
            (Some((_, edge)), _, Some(ends)) if !edge.is_chord => Ok(Self::Line(ends)),
            (_, Some(arc), _) => Ok(Self::Arc(arc)),
            (Some((features, edge)), None, _) => {
                Self::of(&features, &edge, point).ok_or(NoAnswer::NoEdge)
            }
            // An axis, or an edge between two items.
            (None, None, ends) => ends.map(Self::Line).ok_or(NoAnswer::NoEdge),
        }
    }

    /// That of which an edge is a piece, as far as the clip planes leave it around a point.
    fn of(features: &InstanceFeatures<'_>, edge: &Edge, point: DVec3) -> Option<Self> {
        let clip = &features.clip;
        if !edge.is_chord {
            return clip.part_around(edge.whole.unwrap_or(edge.ends), point).map(Self::Line);
        }
        if let Some(arc) = features.arc(edge.curve) {
            return Some(Self::Arc(clip.arc_around(&arc, point)));
        }
        let kept = |chord: Edge| {
            clip.spans(chord.ends).into_iter().map(move |span| segment::part(chord.ends, span))
        };
        polyline_through(features.chords(edge.curve).flat_map(kept), point).map(Self::Freeform)
    }
}

/// The edge of a spot's instance that passes through a point.
fn nearest_edge<'a>(
    setting: &Setting<'a>,
    spot: &Spot,
    point: DVec3,
) -> Result<Option<(InstanceFeatures<'a>, Edge)>, NoAnswer> {
    let placed = setting.instance(spot)?;
    let (mut nearest, mut least) = (None, placed.slack());
    for features in setting.tracer.features_around(&placed, &primitives_near(&placed, point, least))
    {
        for edge in features.all_edges() {
            let distance = segment::distance(edge.ends, point);
            if distance < least && features.clip.keeps_within(placed.slack(), point) {
                (nearest, least) = (Some((features.clone(), edge)), distance);
            }
        }
    }
    Ok(nearest)
}
