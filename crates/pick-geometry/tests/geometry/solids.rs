//! Meshes whose faces, curves and vertices are known from their making.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec2, DVec3, Vec3};
use pick_geometry::Aabb;
use pick_geometry::bvh::Bvh;
use pick_geometry::shape::{Faces, Features, Method, Rules, Sketch, Survey};
use pick_geometry::surface::Surface;
use pick_geometry::triangle::Sides;

pub(crate) type Triangle = [DVec3; 3];

pub(crate) fn quad([a, b, c, d]: [DVec3; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

pub(crate) fn rectangle([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> [Triangle; 2] {
    quad([[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|[x, y]| DVec3::new(x, y, 0.0)))
}

/// The corner `i` of a regular polygon around the z axis.
pub(crate) fn corner(i: usize, sides: usize, z: f64) -> DVec3 {
    DVec2::from_angle(TAU * (i % sides) as f64 / sides as f64).extend(z)
}

/// The points of an arc, from one angle to another.
pub(crate) fn arc(
    centre: [f64; 2],
    radius: f64,
    [from, to]: [f64; 2],
    chords: usize,
) -> Vec<DVec2> {
    let degrees = |i: usize| from + (to - from) * i as f64 / chords as f64;
    (0..=chords)
        .map(|i| DVec2::from(centre) + radius * DVec2::from_angle(degrees(i).to_radians()))
        .collect()
}

/// A closed solid from z = 0 to z = 2. Its outline runs counter-clockwise around the origin, from
/// which all of it is in sight.
pub(crate) fn extrusion(outline: &[DVec2]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        triangles.extend(quad([a.extend(0.0), b.extend(0.0), b.extend(2.0), a.extend(2.0)]));
        triangles.push([DVec3::Z * 2.0, a.extend(2.0), b.extend(2.0)]);
        triangles.push([DVec3::ZERO, b.extend(0.0), a.extend(0.0)]);
    }
    triangles
}

/// Of radius 1.
pub(crate) fn prism(sides: usize) -> Vec<Triangle> {
    extrusion(&(0..sides).map(|i| corner(i, sides, 0.0).truncate()).collect::<Vec<DVec2>>())
}

/// A profile of radii and heights, from the bottom up, turned about the z axis.
pub(crate) fn lathe(profile: &[DVec2], sides: usize) -> Vec<Triangle> {
    let at = |point: DVec2, i: usize| (corner(i, sides, 0.0) * point.x).with_z(point.y);
    let band = |&[a, b]: &[DVec2; 2]| {
        (0..sides).flat_map(move |i| quad([at(a, i), at(a, i + 1), at(b, i + 1), at(b, i)]))
    };
    profile.array_windows().flat_map(band).collect()
}

/// Square cells over heights.
pub(crate) fn ground(cells: usize, height: impl Fn(usize, usize) -> f64) -> Vec<Triangle> {
    let at = |[x, y]: [usize; 2]| DVec3::new(x as f64, y as f64, height(x, y));
    let cell = |i: usize| {
        quad([[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, y]| at([i % cells + x, i / cells + y])))
    };
    (0..cells * cells).flat_map(cell).collect()
}

pub(crate) fn points(points: &[[f64; 2]]) -> Vec<DVec2> {
    points.iter().copied().map(DVec2::from).collect()
}

pub(crate) fn shape(triangles: &[Triangle], placement: &DAffine3) -> Shape {
    Mesh::new(triangles, placement).shape()
}

/// A block of 6 × 4 with fillets at its four uprights.
pub(crate) fn filleted_block(radius: f64, chords: usize) -> Vec<Triangle> {
    let centres = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
        .map(|[x, y]| [x * (3.0 - radius), y * (2.0 - radius)]);
    let fillet =
        |i: usize| arc(centres[i], radius, [90.0 * i as f64, 90.0 * (i + 1) as f64], chords);
    extrusion(&(0..4).flat_map(fillet).collect::<Vec<DVec2>>())
}

pub(crate) fn on_grid(triangles: &[Triangle], placement: &DAffine3, step: f64) -> Vec<Triangle> {
    triangles
        .iter()
        .map(|triangle| triangle.map(|c| (placement.transform_point3(c) / step).round() * step))
        .collect()
}

/// Triangles rounded to f32 and in the order of their tree, as a mesh stores them.
pub(crate) struct Mesh {
    pub(crate) triangles: Vec<[Vec3; 3]>,
    pub(crate) tree: Bvh,
    pub(crate) survey: Survey,
    pub(crate) rules: Rules,
}

impl Mesh {
    pub(crate) fn new(triangles: &[Triangle], placement: &DAffine3) -> Self {
        let placed: Vec<Triangle> = triangles
            .iter()
            .map(|t| t.map(|c| placement.transform_point3(c).as_vec3().as_dvec3()))
            .collect();
        let (tree, order) = Bvh::over_runs(placed.iter().map(|triangle| Aabb::around(*triangle)));
        let bounds = Aabb::around(placed.as_flattened().iter().copied());
        let rules = |grid_step: f64| Rules::new(&bounds, grid_step, 35.0, Method::Faces);
        let survey = Survey::of(placed.len(), |i| placed[order[i] as usize], &rules(0.0));
        let triangles = order.iter().map(|&i| placed[i as usize].map(DVec3::as_vec3)).collect();
        Self { triangles, tree, survey, rules: rules(survey.grid_step) }
    }

    pub(crate) fn shape(&self) -> Shape {
        let triangles =
            self.triangles.iter().map(|corners| (corners.map(Vec3::as_dvec3), Sides::ALL));
        let (sketch, faces) = Sketch::of_triangles(triangles, &self.rules, |_| false);
        Shape { features: Features::new(sketch, &faces, &self.rules), faces }
    }
}

pub(crate) struct Shape {
    pub(crate) faces: Faces,
    pub(crate) features: Features,
}

impl Shape {
    /// Of drawn lines.
    pub(crate) fn of_lines(lines: &[[DVec3; 2]]) -> Self {
        let rules = Rules::new(
            &Aabb::around(lines.as_flattened().iter().copied()),
            0.0,
            35.0,
            Method::Faces,
        );
        let (mut sketch, faces) = (Sketch::default(), Faces::default());
        sketch.add_lines(lines.iter().copied());
        Self { features: Features::new(sketch, &faces, &rules), faces }
    }

    pub(crate) fn along(polyline: &[DVec3]) -> Self {
        Self::of_lines(&polyline.array_windows().copied().collect::<Vec<[DVec3; 2]>>())
    }

    /// Planes, cylinders, cones, spheres and other faces.
    pub(crate) fn face_counts(&self) -> [usize; 5] {
        let mut counts = [0; 5];
        for surface in self.faces.surfaces() {
            counts[match surface {
                Surface::Plane { .. } => 0,
                Surface::Cylinder(_) => 1,
                Surface::Cone(_) => 2,
                Surface::Sphere { .. } => 3,
                Surface::Torus(_) | Surface::Freeform => 4,
            }] += 1;
        }
        counts
    }

    /// Straight edges, chords, vertices and arcs.
    pub(crate) fn counts(&self) -> [usize; 4] {
        let features = &self.features;
        let chords = features.edges().iter().filter(|edge| edge.is_chord).count();
        [features.edges().len() - chords, chords, features.vertices().len(), features.arcs().len()]
    }

    pub(crate) fn has_vertex(&self, point: DVec3) -> bool {
        self.features.vertices().iter().any(|known| known.distance(point) < 1e-5)
    }

    pub(crate) fn has_centre(&self, point: DVec3, tolerance: f64) -> bool {
        self.features.arcs().iter().any(|arc| arc.circle.centre.distance(point) < tolerance)
    }
}
