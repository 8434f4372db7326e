//! An instance's recovered faces, in the world.

use glam::DVec3;
use pick_geometry::moments::Moments;
use pick_geometry::polygon::Polygon;
use pick_geometry::shape::Region;
use pick_geometry::surface::{Axis, Surface, Taper};
use pick_geometry::{polygon, segment};

use super::budget::Work;
use super::features::InstanceFeatures;
use super::placed::Placed;
use super::tracer::{Placement, Tracer};

/// A facet of a tube whose normal has a greater cosine with the axis closes its end.
const MAX_TUBE_SIDE_COSINE: f64 = 0.7;

/// The middle of a flat face.
#[derive(Clone, Copy, Debug)]
pub struct FaceCentre {
    /// The centroid of what the clip planes leave.
    pub point: DVec3,
    /// One of the face's.
    pub triangle: u32,
}

impl<'a> Tracer<'a> {
    fn shape_with_faces(&self, placed: &Placed<'a>, triangle: u32) -> Option<Placement<'a>> {
        self.has_faces(placed).then(|| self.shape(placed, Self::scope_of(placed, triangle)))
    }

    /// Whether a triangle of an instance is part of a flat face.
    pub(super) fn is_on_plane(&self, placed: &Placed<'a>, triangle: u32) -> bool {
        self.shape_with_faces(placed, triangle)
            .is_some_and(|own| own.shape.surface_under(triangle).is_plane())
    }

    /// What a triangle of an instance lies on.
    pub fn surface_under(&self, placed: &Placed<'a>, triangle: u32) -> Surface {
        if let Some((surface, _)) = tube_surface(placed, triangle) {
            return surface;
        }
        self.shape_with_faces(placed, triangle).map_or(Surface::Freeform, |own| {
            own.shape.surface_under(triangle).transformed(&own.world_from_shape)
        })
    }

    /// Likewise if that is round. Nothing is traced where it cannot be.
    pub fn round_surface_under(&self, placed: &Placed<'a>, triangle: u32) -> Option<Surface> {
        let may_be_round = match placed.mesh().parts() {
            _ if placed.tube().is_some() => true,
            Some(parts) => parts.may_be_round_at(triangle),
            None => placed.may_be_round(),
        };
        may_be_round.then(|| self.surface_under(placed, triangle)).filter(Surface::is_round)
    }

    /// Whether two triangles of an instance are of one face, or may be as it has none.
    pub fn share_a_face(&self, placed: &Placed<'a>, [first, second]: [u32; 2]) -> bool {
        self.shape_with_faces(placed, first)
            .is_none_or(|own| own.shape.face_of(first) == own.shape.face_of(second))
    }

    /// The triangles of the face that one is part of, that one first. Empty if it has none.
    fn triangles_of_face(&self, placed: &Placed<'a>, seed: u32) -> Vec<u32> {
        let Some(Placement { shape, .. }) = self.shape_with_faces(placed, seed) else {
            return Vec::new();
        };
        let Some(face) = shape.face_of(seed) else { return Vec::new() };
        let others =
            shape.triangles_with_faces().filter(|&(triangle, own)| own == face && triangle != seed);
        [seed].into_iter().chain(others.map(|(triangle, _)| triangle)).collect()
    }

    /// What the clip planes leave of the face around a point on a triangle. `None` if its mesh has no
    /// faces, as a scan has not.
    pub fn face_region(&self, placed: &Placed<'a>, seed: u32, point: DVec3) -> Option<Region> {
        let world_from_mesh = placed.world_from_mesh();
        let clip = placed.clip_of_box()?.in_frame(world_from_mesh);
        let (primitives, mut triangles) =
            (placed.mesh().traceable(), self.triangles_of_face(placed, seed));
        if let Some((surface, ends)) = tube_surface(placed, seed) {
            let is_own = |&other: &u32| {
                other != seed
                    && tube_surface(placed, other).is_some_and(|(own, own_ends)| {
                        own_ends == ends
                            && (own == surface
                                || own.is_plane()
                                    && surface.is_plane()
                                    && own.normal(point).dot(surface.normal(point)) > 0.0)
                    })
            };
            triangles = [seed]
                .into_iter()
                .chain((0..primitives.triangles.len() as u32).filter(is_own))
                .collect();
        }
        let facing = primitives.corners(seed);
        let is_flat = self.surface_under(placed, seed).is_plane();
        let mut pieces: Vec<Polygon> = Vec::new();
        for mut corners in triangles.into_iter().map(|triangle| primitives.corners(triangle)) {
            // Triangles may be wound either way, and the rim is told from their sides' directions.
            if is_flat && polygon::area_normal(&corners).dot(polygon::area_normal(&facing)) < 0.0 {
                corners.reverse();
            }
            pieces.extend(clip.pieces(&corners));
        }
        let (in_mesh, crack) =
            (world_from_mesh.inverse().transform_point3(point), placed.mesh().known_rules().noise);
        let distances = pieces.iter().map(|piece| polygon::distance(piece, in_mesh));
        let (nearest, _) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        pieces.swap(0, nearest);
        Some(Region::take_from(&mut pieces, crack).transformed(world_from_mesh))
    }

    /// From end to end of a triangle's face, if that is a cylinder or a cone: its axis.
    pub fn axis_of_face(&self, placed: &Placed<'a>, triangle: u32) -> Option<[DVec3; 2]> {
        if let Some((surface, ends)) = tube_surface(placed, triangle) {
            return surface.taper().map(|_| ends);
        }
        let axis = self.round_surface_under(placed, triangle)?.taper()?.axis;
        let triangles = self.triangles_of_face(placed, triangle);
        self.budget.spend(Work::Glance, triangles.len());
        let corners = triangles.into_iter().flat_map(|triangle| placed.world_triangle(triangle));
        let span = corners
            .map(|corner| axis.height(corner))
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[from, to], height| {
                [from.min(height), to.max(height)]
            });
        Some(span.map(|height| axis.at(height)))
    }

    /// The middles of the flat faces of what was sighted.
    pub fn face_centres(&self, features: &InstanceFeatures<'a>) -> Vec<FaceCentre> {
        let (placed, surfaces) = (&features.placed, features.shape.surfaces());
        let mut faces: Vec<(Moments, u32)> = vec![Default::default(); surfaces.len()];
        let flat = features
            .shape
            .triangles_with_faces()
            .filter(|&(_, face)| surfaces[face as usize].is_plane());
        for (triangle, face) in flat {
            self.budget.spend(Work::Branch, 1);
            let (moments, kept) = &mut faces[face as usize];
            for piece in features.clip.pieces(&placed.world_triangle(triangle)) {
                moments.add_surface(&piece);
                *kept = triangle;
            }
        }
        let centre = |(moments, triangle): (Moments, u32)| {
            Some(FaceCentre { point: moments.centroid()?, triangle })
        };
        faces.into_iter().filter_map(centre).collect()
    }
}

/// If an instance is a tube: what a triangle lies on, and the piece of the axis that it goes around.
fn tube_surface(placed: &Placed<'_>, triangle: u32) -> Option<(Surface, [DVec3; 2])> {
    let (axis, radius) = placed.tube()?;
    let (point, normal) =
        (polygon::inner_point(&placed.world_triangle(triangle)), placed.front_normal(triangle));
    let ends =
        axis.min_by(|a, b| segment::distance(*a, point).total_cmp(&segment::distance(*b, point)))?;
    let axis = Axis { origin: ends[0], direction: (ends[1] - ends[0]).try_normalize()? };
    let is_side = axis.direction.dot(normal).abs() <= MAX_TUBE_SIDE_COSINE;
    Some((
        if is_side {
            Surface::Cylinder(Taper { axis, radius, slope: 0.0 })
        } else {
            Surface::Plane { point, normal }
        },
        ends,
    ))
}
