//! Meshes, each made together with its figure. All lie within 1 of the Z axis, from z = 0 to 1.

use std::f64::consts::TAU;
use std::sync::Arc;

use snappick::Mesh;
use snappick::glam::{DVec3, Vec3};

use super::Standing;
use super::figure::{Face, Figure};
use crate::Random;
use crate::polygon::sides;
use crate::scenes::{quad, soup};

const STROKE_PX: f32 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) mesh: Arc<Mesh>,
    pub(super) figure: Figure,
    /// Whether X and Y may be scaled apart, which would flatten a polygon's corner or a circle.
    pub(super) may_stretch: bool,
}

/// A counter-clockwise loop at z = 0 that is wholly in sight of the origin.
struct Outline {
    corners: Vec<DVec3>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Square,
    Polygon,
    Circle,
    Ellipse,
}

/// A point of an ellipse as a mesh stores it, so that the figure lies exactly on the mesh.
fn around(turns: f64, [radius_x, radius_y]: [f64; 2]) -> DVec3 {
    let (sine, cosine) = (turns * TAU).sin_cos();
    DVec3::new(radius_x * cosine, radius_y * sine, 0.0).as_vec3().as_dvec3()
}

impl Outline {
    fn regular(count: u8, radii: [f64; 2], kind: Kind) -> Self {
        let corner = |i: u8| around((f64::from(i) + 0.5) / f64::from(count), radii);
        Self { corners: (0..count).map(corner).collect(), kind }
    }

    /// Its inner corners turn by 47° or more, and its arms hide each other.
    fn star(random: &mut Random) -> Self {
        let radii = [1.0, random.between(0.25, 0.4)];
        let corner = |i: u8| around(f64::from(i) / 8.0, [radii[usize::from(i % 2)]; 2]);
        Self { corners: (0..8).map(corner).collect(), kind: Kind::Polygon }
    }

    fn random(random: &mut Random) -> Self {
        let round_sides = *random.pick(&[16, 17, 24, 32]);
        match random.between(0.0, 9.0) as u8 {
            0..2 => Self::regular(4, [1.0; 2], Kind::Square),
            2 => Self::regular(*random.pick(&[3, 5, 6]), [1.0; 2], Kind::Polygon),
            3..5 => Self::star(random),
            5..8 => Self::regular(round_sides, [1.0; 2], Kind::Circle),
            _ => Self::regular(round_sides, [1.0, random.between(0.7, 0.9)], Kind::Ellipse),
        }
    }

    fn is_round(&self) -> bool {
        matches!(self.kind, Kind::Circle | Kind::Ellipse)
    }

    fn closed_at(&self, z: f64) -> Vec<DVec3> {
        self.corners.iter().chain(&self.corners[..1]).map(|corner| corner.with_z(z)).collect()
    }

    fn add_rim(&self, figure: &mut Figure, z: f64) {
        if self.is_round() {
            let centre = (self.kind == Kind::Circle).then_some(DVec3::Z * z);
            figure.add_curve(&self.closed_at(z), centre);
        } else {
            figure.add_path(&self.closed_at(z));
        }
    }

    /// Adds the face that it bounds, and returns its triangles, which face +Z: a fan, cut into rings.
    fn add_cap(&self, figure: &mut Figure, z: f64, rings: u8) -> Vec<[Vec3; 3]> {
        self.add_rim(figure, z);
        let at = |corner: DVec3, ring: u8| {
            (corner * (f64::from(ring) / f64::from(rings))).with_z(z).as_vec3()
        };
        let mut triangles = Vec::new();
        for (a, b) in sides(&self.corners) {
            let band =
                |ring: u8| quad([at(a, ring), at(a, ring + 1), at(b, ring + 1), at(b, ring)]);
            triangles.push([at(a, 0), at(a, 1), at(b, 1)]);
            triangles.extend((1..rings).flat_map(band));
        }
        let corners = self.corners.iter().map(|corner| corner.with_z(z)).collect();
        figure.faces.push(Face { corners, is_facet: false });
        triangles
    }
}

impl Shape {
    /// Its caps have this many `rings` of triangles.
    pub(super) fn random(random: &mut Random, rings: u8) -> Self {
        let outline = Outline::random(random);
        match random.between(0.0, 10.0) as u8 {
            0..5 => Self::prism(&outline, rings),
            5 => Self::plate(&outline, rings),
            6 => Self::drawn_loop(&outline),
            7 => Self::drawn_arc(random),
            8 => Self::drawn_zigzag(random),
            _ => Self::drawn_points(random),
        }
    }

    pub(super) fn cuboid(rings: u8) -> Self {
        Self::prism(&Outline::regular(4, [1.0; 2], Kind::Square), rings)
    }

    /// Every other wall is made of two storeys, which gives flat seams and T-junctions.
    fn prism(outline: &Outline, rings: u8) -> Self {
        let mut figure = Figure::default();
        let mut triangles = outline.add_cap(&mut figure, 1.0, rings);
        triangles
            .extend(outline.add_cap(&mut figure, 0.0, rings).iter().map(|&[a, b, c]| [a, c, b]));
        for (index, (a, b)) in sides(&outline.corners).enumerate() {
            let wall = |low, high| [a.with_z(low), b.with_z(low), b.with_z(high), a.with_z(high)];
            let levels: &[f64] = if index % 2 == 0 { &[0.0, 1.0] } else { &[0.0, 0.375, 1.0] };
            for storey in levels.windows(2) {
                triangles.extend(quad(wall(storey[0], storey[1]).map(DVec3::as_vec3)));
            }
            figure
                .faces
                .push(Face { corners: wall(0.0, 1.0).into(), is_facet: outline.is_round() });
            if !outline.is_round() {
                figure.add_path(&[a, a.with_z(1.0)]);
            }
        }
        figure.axis = outline.is_round().then_some([DVec3::ZERO, DVec3::Z]);
        let may_stretch = outline.kind == Kind::Square;
        Self { mesh: Arc::new(soup(&triangles)), figure, may_stretch }
    }

    fn plate(outline: &Outline, rings: u8) -> Self {
        let mut figure = Figure::default();
        let triangles = outline.add_cap(&mut figure, 0.0, rings);
        Self::open(soup(&triangles), figure)
    }

    fn drawn_loop(outline: &Outline) -> Self {
        let mut figure = Figure::default();
        outline.add_rim(&mut figure, 0.0);
        Self::drawn_line(&outline.closed_at(0.0), figure)
    }

    /// From 45° to 300°, in chords of 15°.
    fn drawn_arc(random: &mut Random) -> Self {
        let chords = random.between(3.0, 21.0) as u8;
        let points: Vec<DVec3> =
            (0..=chords).map(|i| around(f64::from(i) / 24.0, [1.0; 2])).collect();
        let mut figure = Figure::default();
        figure.add_curve(&points, Some(DVec3::ZERO));
        Self::drawn_line(&points, figure)
    }

    /// Its first and last strokes cross, and each stroke is drawn in two pieces.
    fn drawn_zigzag(random: &mut Random) -> Self {
        let corners = [0.0, 0.4, 0.8, 0.2]
            .map(|turns| around(turns + random.between(0.0, 0.1), [random.between(0.8, 1.0); 2]));
        let mut points = vec![corners[0]];
        for stroke in corners.windows(2) {
            points.extend([stroke[0].lerp(stroke[1], random.between(0.2, 0.8)), stroke[1]]);
        }
        let mut figure = Figure::default();
        figure.add_path(&corners);
        Self::drawn_line(&points, figure)
    }

    fn drawn_points(random: &mut Random) -> Self {
        let points = [0.0, 0.0, 0.5, 1.0].map(|z| random.point(0.7).with_z(z).as_vec3());
        let corners = points.map(|point| (point.as_dvec3(), Standing::Required)).into();
        let mesh = Mesh::points(&points, STROKE_PX).expect("finite points");
        Self::open(mesh, Figure { corners, ..Figure::default() })
    }

    fn drawn_line(points: &[DVec3], figure: Figure) -> Self {
        let points: Vec<Vec3> = points.iter().map(|point| point.as_vec3()).collect();
        Self::open(Mesh::line_strip(&points, STROKE_PX).expect("finite points"), figure)
    }

    fn open(mesh: Mesh, figure: Figure) -> Self {
        Self { mesh: Arc::new(mesh), figure, may_stretch: false }
    }
}
