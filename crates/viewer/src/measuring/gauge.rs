//! The measuring tools: what each measures, and what is clicked for it.

use snappick::{Measure, SnapMode};

use crate::units::Quantity;

/// What a click stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Takes {
    Points,
    Edges,
    Faces,
    EdgesOrFaces,
    ArcsOrFaces,
    Items,
}

impl Takes {
    /// `None` for points, which snap as the user has chosen.
    pub(crate) const fn modes(self) -> Option<&'static [SnapMode]> {
        match self {
            Self::Points => None,
            Self::Edges => Some(&[SnapMode::Edge]),
            Self::EdgesOrFaces | Self::ArcsOrFaces => Some(&[SnapMode::Edge, SnapMode::Face]),
            Self::Faces | Self::Items => Some(&[SnapMode::Face]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clicks {
    Exactly(usize),
    /// The user says when it is done.
    AtLeast(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gauge {
    pub(crate) name: &'static str,
    pub(crate) measure: Measure,
    pub(crate) takes: Takes,
    pub(crate) clicks: Clicks,
    pub(crate) prompt: &'static str,
}

const fn gauge(
    name: &'static str,
    measure: Measure,
    (takes, clicks): (Takes, Clicks),
    prompt: &'static str,
) -> Gauge {
    Gauge { name, measure, takes, clicks, prompt }
}

#[rustfmt::skip]
pub(crate) const GAUGES: [Gauge; 18] = {
    use {Clicks::*, Measure as M, Takes::*};
    [
        gauge("Distance", M::Distance, (Points, Exactly(2)), "Click two points"),
        gauge("Path", M::Distance, (Points, AtLeast(2)), "Click points, then press Enter"),
        gauge("Edge", M::Length, (Edges, Exactly(1)), "Click an edge or an arc"),
        gauge("Radius", M::Radius, (ArcsOrFaces, Exactly(1)), "Click an arc, a cylinder or a sphere"),
        gauge("Diameter", M::Diameter, (ArcsOrFaces, Exactly(1)), "Click an arc, a cylinder or a sphere"),
        gauge("Thickness", M::Thickness, (Faces, Exactly(1)), "Click a face, to measure through its item"),
        gauge("Angle", M::Angle, (EdgesOrFaces, Exactly(2)), "Click two edges, or two faces for the angle of their normals"),
        gauge("3-point angle", M::Angle, (Points, Exactly(3)), "Click an arm, the apex and the other arm"),
        gauge("Slope", M::Slope, (EdgesOrFaces, Exactly(1)), "Click a face or an edge"),
        gauge("Gap", M::Gap, (Faces, Exactly(2)), "Click two parallel faces"),
        gauge("Clearance", M::Clear, (Faces, Exactly(1)), "Click a face, to measure to the next surface"),
        gauge("Cover", M::Cover, (Faces, Exactly(2)), "Click a bar or pipe, and a face or another bar along it"),
        gauge("Area", M::Area, (Faces, Exactly(1)), "Click a face"),
        gauge("Polygon", M::Area, (Points, AtLeast(3)), "Click the corners of an area, then press Enter"),
        gauge("Perimeter", M::Perimeter, (Faces, Exactly(1)), "Click a face"),
        gauge("Volume", M::Volume, (Items, Exactly(1)), "Click an item"),
        gauge("Surface", M::SurfaceArea, (Items, Exactly(1)), "Click an item, for the area of all its faces"),
        gauge("Shortest", M::Least, (Items, Exactly(2)), "Click two items, for the least distance between them"),
    ]
};

impl Gauge {
    pub(crate) const DISTANCE: Self = GAUGES[0];
    pub(crate) const GAP: Self = GAUGES[9];

    pub(crate) const fn least_clicks(&self) -> usize {
        let (Clicks::Exactly(count) | Clicks::AtLeast(count)) = self.clicks;
        count
    }

    pub(crate) const fn quantity(&self) -> Quantity {
        match self.measure {
            Measure::Angle | Measure::Slope => Quantity::Angle,
            Measure::Area | Measure::SurfaceArea => Quantity::Area,
            Measure::Volume => Quantity::Volume,
            _ => Quantity::Length,
        }
    }

    /// What stands before the value on a drawing.
    pub(crate) const fn prefix(&self) -> &'static str {
        match self.measure {
            Measure::Radius => "R ",
            Measure::Diameter => "Ø ",
            _ => "",
        }
    }
}
