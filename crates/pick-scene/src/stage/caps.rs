//! Caps: the flat faces that close a solid where clip planes cut it.
//!
//! A ray needs no polygon. It meets a cap if the solid holds the point at which it enters what the
//! planes keep, and a winding number tells that. So dragging a plane builds and caches nothing. The
//! point is taken just behind the plane, so rounding does not decide where a face lies in that.

use glam::{DVec3, Vec3};
use pick_core::{Plane, Ray, View, Window};
use pick_geometry::bvh::{Beam, Branch, Line, Next, OnPlane, Probe};
use pick_geometry::clip::{Clip, Wall};
use pick_geometry::order::sort_rising;
use pick_geometry::polygon::{self, Polygon};
use pick_geometry::shape::{Region, cap_regions};
use pick_geometry::tolerance::FLAT_COSINE;
use pick_geometry::{segment, triangle, winding};

use super::budget::{Budget, Work};
use super::clipping::Ranges;
use super::placed::Placed;

/// Where a ray meets a cap.
#[derive(Clone, Copy, Debug)]
pub(super) struct CapHit {
    /// In the world.
    pub(super) plane: Plane,
    pub(super) distance: f64,
    /// Along the ray, how far before the plane a face may be that lies in it.
    pub(super) depth: f64,
    /// Any triangle of the solid.
    pub(super) triangle: u32,
}

impl Placed<'_> {
    /// Whether it has caps where it is closed and cut.
    #[inline]
    pub fn may_have_caps(&self) -> bool {
        self.view.is_some_and(View::has_caps)
            && self.has_clip_planes()
            && !self.triangles().is_empty()
    }

    /// The first cap in some ranges of a ray, or so little past one that it stands for a face there.
    pub(super) fn first_cap(&self, ray: &Ray, ranges: &Ranges, rounding: DVec3) -> Option<CapHit> {
        let mut first: Option<CapHit> = None;
        let mut try_plane = |plane: &Plane, cutaway: &[Plane]| {
            let (plane, rate) = (plane.for_rounding(rounding), plane.normal().dot(ray.direction()));
            let (distance, depth) =
                (plane.crossing(ray.origin(), ray.direction()), 2.0 * plane.slack() / rate.abs());
            let is_on_wall =
                |point: DVec3| cutaway.iter().all(|other| other.distance(point) <= plane.slack());
            if (rate > 0.0 || rate < 0.0 && self.two_sided)
                && ranges.iter().any(|[from, to]| (*from..=to + depth).contains(&distance))
                && first.is_none_or(|first| distance < first.distance)
                && is_on_wall(ray.at(distance))
                && let Some(triangle) = self.solid_behind(ray.at(distance), &[plane])
            {
                first = Some(CapHit { plane, distance, depth, triangle });
            }
        };
        for (planes, cutaway) in self.split_planes() {
            planes.iter().for_each(|plane| try_plane(plane, &[]));
            cutaway.iter().for_each(|plane| try_plane(plane, cutaway));
        }
        first
    }

    /// A triangle of the solid that is just behind a point in some planes, all in the world.
    pub fn solid_behind(&self, point: DVec3, planes: &[Plane]) -> Option<u32> {
        let (mesh, triangles) = (self.mesh(), self.triangles());
        let behind: DVec3 = planes.iter().map(|plane| plane.normal() * plane.slack()).sum();
        let from_origin = point - self.world_from_mesh.translation + behind;
        let point = self.world_from_mesh.matrix3.inverse() * from_origin;
        if !mesh.bounds().holds(point) || (!mesh.solid.is_made() && self.is_under_open_sky(point)) {
            return None;
        }
        let solid = Some(mesh.solid()).filter(|solid| solid.has_closed_shells())?;
        let count = winding::at(triangles, &mesh.tree, |triangle| solid.sign(triangle), point);
        Some(count.exit.filter(|_| count.winding > 0)?.0)
    }

    /// Whether some way from a point of the mesh's frame passes no leaf of its tree. That spares
    /// terrain and most scans the search for closed shells.
    fn is_under_open_sky(&self, origin: DVec3) -> bool {
        let mut ways = winding::DIRECTIONS.into_iter().flat_map(|step| [step, -step]);
        ways.any(|step| {
            !self.mesh().tree.meets(&Line { origin, step }, [0.0, f64::INFINITY], |_| true)
        })
    }

    /// The parts of its cap on one wall of its [clip](Placed::clip_of_box), all in the world.
    pub fn cap_on(&self, wall: &Wall) -> Vec<Region> {
        let (mesh, world_from_mesh) = (self.mesh(), &self.world_from_mesh);
        let bounds = wall.bounds.clone().in_frame(world_from_mesh);
        let (wall, mut cut) =
            (Wall { plane: wall.plane.in_frame(world_from_mesh), bounds }, Vec::new());
        if self.triangles().is_empty() {
            return Vec::new();
        }
        mesh.tree.walk(&OnPlane(wall.plane), [0.0; 2], |run, _| cut.extend(run));
        let outward = cut.into_iter().filter_map(|index| {
            let [a, b, c] = self.triangles()[index].map(Vec3::as_dvec3);
            let sign = mesh.solid().sign(index as u32);
            (sign != 0).then_some(if sign > 0 { [a, b, c] } else { [a, c, b] })
        });
        let regions = cap_regions(outward, &wall, &mesh.known_rules());
        regions.into_iter().map(|region| region.transformed(world_from_mesh)).collect()
    }

    /// The parts of all its caps, each with its plane.
    pub fn caps(&self) -> Vec<(Plane, Region)> {
        let on_wall = |wall: Wall| self.cap_on(&wall).into_iter().map(move |own| (wall.plane, own));
        self.clip_of_box().unwrap_or_default().walls().flat_map(on_wall).collect()
    }

    /// The clip plane that a point of a cap lies in, which has this normal on one side.
    pub fn plane_of_cap(&self, point: DVec3, normal: DVec3) -> Option<Plane> {
        let holds = |plane: &&Plane| {
            plane.distance(point).abs() <= self.slack()
                && plane.normal().dot(normal).abs() >= FLAT_COSINE
        };
        let clip = self.clip_of_box()?;
        let away = |plane: &Plane| plane.distance(point).abs();
        clip.all_planes().filter(holds).min_by(|a, b| away(a).total_cmp(&away(b))).copied()
    }

    /// The part of that cap which is nearest the point.
    pub fn cap_near(&self, point: DVec3, normal: DVec3) -> Option<Region> {
        let wall = self.clip_of_box()?.wall(self.plane_of_cap(point, normal)?);
        let parts = self.cap_on(&wall).into_iter().map(|own| (own.distance(point), own));
        Some(parts.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    /// A convex part of the cap in a plane, around one of its points and within a window: the cell of
    /// a binary space partition by the cap's sides, the nearest first.
    pub(super) fn cell_of_cap(
        &self,
        plane: &Plane,
        point: DVec3,
        window: &Window<'_>,
        budget: &Budget,
    ) -> Polygon {
        let mut bounds = self.clip_in_view().unwrap_or_default().wall(*plane).bounds;
        bounds.planes.extend(window.side_planes());
        let square = polygon::square_in(plane, point, self.block().bounds().size().length());
        let mut cell = bounds.piece_around(&square, point);

        let mut sides = self.cut_sides(plane, window, budget);
        sort_rising(&mut sides, |&side| segment::distance(side, point));
        for side @ [from, to] in sides {
            budget.spend(Work::Placing, 1);
            let inside = |ends: [DVec3; 2]| {
                let inward = plane.normal().cross(ends[1] - ends[0]);
                side.map(|end| inward.dot(end - ends[0]))
            };
            let rim = cell.iter().zip(cell.iter().cycle().skip(1)).map(|(a, b)| inside([*a, *b]));
            if segment::kept_span(rim).is_some() {
                let across = plane.normal().cross(to - from);
                let across = across * across.dot(point - from).signum();
                cell = polygon::clip_by(&cell, |corner| across.dot(corner - from));
            }
        }
        cell
    }

    /// The segments that a plane cuts from its triangles in a window, in the world.
    fn cut_sides(&self, plane: &Plane, window: &Window<'_>, budget: &Budget) -> Vec<[DVec3; 2]> {
        let beam = Beam::of(window).transformed(&self.world_from_mesh.inverse());
        let (in_mesh, mut sides) = (plane.in_frame(&self.world_from_mesh), Vec::new());
        let touches = |[least, greatest]: [f64; 2]| least <= 0.0 && greatest >= 0.0;
        _ = self.mesh().tree.descend(&beam, window.depth_range(), |branch| {
            budget.spend(Work::Branch, 1);
            match branch {
                Branch::Node(block) if !touches(block.span(&in_mesh)) => return Next::Skip,
                Branch::Node(_) => {}
                Branch::Leaf(run) => sides.extend(run.filter_map(|index| {
                    let corners = self.world_triangle(index as u32);
                    // As in the cap itself, a corner in the plane is cut away.
                    triangle::cut(corners, corners.map(|corner| -plane.distance(corner)))
                })),
            }
            Next::Onward
        });
        sides
    }

    /// In the mesh's frame: where two of its caps meet, of the lines between walls that are `wanted`.
    pub(super) fn cap_creases(
        &self,
        clip: &Clip,
        budget: &Budget,
        mut wanted: impl FnMut([DVec3; 2]) -> bool,
    ) -> Vec<[DVec3; 2]> {
        let (block, mesh_from_world) = (self.block(), self.world_from_mesh.inverse());
        let (walls, mut creases): (Vec<Wall>, _) = (clip.walls().collect(), Vec::new());
        for (index, wall) in walls.iter().enumerate() {
            budget.spend(Work::Branch, walls.len());
            let square =
                polygon::square_in(&wall.plane, block.centre, block.bounds().size().length());
            for piece in wall.bounds.pieces(&square) {
                for ends in piece.iter().zip(piece.iter().cycle().skip(1)).map(|(a, b)| [*a, *b]) {
                    let holds = |other: &&Wall| {
                        ends.iter().all(|&end| other.plane.distance(end) == 0.0)
                            && other.bounds.keeps(ends[0].midpoint(ends[1]))
                    };
                    let in_mesh = ends.map(|end| mesh_from_world.transform_point3(end));
                    if let Some(other) =
                        walls[..index].iter().find(holds).filter(|_| wanted(in_mesh))
                    {
                        budget.spend(Work::Ray, 4);
                        creases.extend(self.parts_in_solid(in_mesh, [wall.plane, other.plane]));
                    }
                }
            }
        }
        creases
    }

    /// Of a segment in the mesh's frame that lies in two planes of the world.
    fn parts_in_solid(&self, ends: [DVec3; 2], planes: [Plane; 2]) -> Vec<[DVec3; 2]> {
        let (line, mut stops) = (Line { origin: ends[0], step: ends[1] - ends[0] }, vec![0.0, 1.0]);
        winding::each_crossing(self.triangles(), &self.mesh().tree, &line, [0.0, 1.0], |_, met| {
            stops.push(met.t)
        });
        stops.sort_unstable_by(f64::total_cmp);
        let is_inside = |[from, to]: &[DVec3; 2]| {
            from != to
                && self
                    .solid_behind(
                        self.world_from_mesh.transform_point3(from.midpoint(*to)),
                        &planes,
                    )
                    .is_some()
        };
        stops.array_windows().map(|&span| segment::part(ends, span)).filter(is_inside).collect()
    }
}
