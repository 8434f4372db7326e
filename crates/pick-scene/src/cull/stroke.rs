//! Lines, points, sprites and wires: whatever is a rectangle on screen around a segment.

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use pick_core::pixel::Kind;
use pick_core::{Hit, Plane, Window};

use super::Placed;
use super::polygon::segment_distance;
use crate::{MeshKind, SpriteSize};

/// Shorter than this on screen, a stroke lies along the screen's x axis. The shader agrees.
const POINT_LIKE_PX: f64 = 1e-3;

/// One line, point, sprite or wire, clipped and in window space.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Equal for a point or sprite.
    pub ends: [DVec3; 2],
    /// How far it reaches past each end, and to each side.
    pub half_size_px: DVec2,
    /// A line, a point or a wire.
    pub kind: Kind,
    /// Among the mesh's primitives or its wires.
    pub primitive: u32,
    /// The part of the primitive that the clip planes leave.
    span: [f64; 2],
}

impl Stroke {
    /// Whether it covers an offset from the window's centre.
    pub fn covers(&self, window: &Window<'_>, offset_px: DVec2) -> bool {
        let [a, b] = self.ends.map(|end| window.offset_px(end));
        let length = a.distance(b);
        let axis = if length < POINT_LIKE_PX { DVec2::X } else { (b - a) / length };
        let from_middle = offset_px - a.midpoint(b);
        from_middle.dot(axis).abs() <= length / 2.0 + self.half_size_px.x
            && from_middle.perp_dot(axis).abs() <= self.half_size_px.y
    }

    /// Its rectangle, as offsets from the window's centre.
    pub fn corners_px(&self, window: &Window<'_>) -> [DVec2; 4] {
        let [a, b] = self.ends.map(|end| window.offset_px(end));
        let axis = if a.distance(b) < POINT_LIKE_PX { DVec2::X } else { (b - a).normalize() };
        let (along, across) = (axis * self.half_size_px.x, axis.perp() * self.half_size_px.y);
        [a - along - across, b + along - across, b + along + across, a - along + across]
    }

    /// The depth of its point nearest to an offset.
    pub fn depth_near(&self, window: &Window<'_>, offset_px: DVec2) -> f64 {
        let [a, b] = self.ends;
        a.z + (b.z - a.z) * window.nearest_on_segment(self.ends, offset_px)
    }
}

/// What all the strokes of an instance share.
struct Pen {
    kind: Kind,
    size: SpriteSize,
    window_from_mesh: DAffine3,
    planes: super::Planes,
}

impl Placed<'_> {
    fn pen(&self, window: &Window<'_>) -> Option<Pen> {
        let (kind, size) = match self.mesh().kind() {
            _ if self.is_wire => {
                (Kind::Wire, SpriteSize::Pixels([self.owner.model.lod_rule()?.wire_width_px; 2]))
            }
            MeshKind::Triangles => return None,
            MeshKind::Lines => (Kind::Line, self.mesh().size),
            MeshKind::Points | MeshKind::Sprites => (Kind::Point, self.mesh().size),
        };
        let window_from_mesh = window.window_from(&self.world_from_mesh);
        Some(Pen { kind, size, window_from_mesh, planes: self.cutting_planes()? })
    }

    fn stroke_ends(&self, primitive: usize) -> Option<[DVec3; 2]> {
        let mesh = self.mesh();
        let ends: [Vec3; 2] = match mesh.kind() {
            _ if self.is_wire => *mesh.lod()?.wires().get(primitive)?,
            MeshKind::Lines => *mesh.vertices.as_chunks().0.get(primitive)?,
            _ => [*mesh.vertices.get(primitive)?; 2],
        };
        Some(ends.map(Vec3::as_dvec3))
    }

    /// Of its lines or points in the window, that nearest a point of the world.
    pub fn nearest_stroke(
        &self,
        point: DVec3,
        window: &Window<'_>,
        depths: [f64; 2],
    ) -> Option<u32> {
        let mut nearest: Option<(f64, u32)> = None;
        self.runs(window, depths, |run| {
            for (primitive, ends) in run.filter_map(|i| Some((i as u32, self.stroke_ends(i)?))) {
                let [a, b] = ends.map(|end| self.world_from_mesh.transform_point3(end));
                let distance = segment_distance(point, a, b);
                if nearest.is_none_or(|least| (distance, primitive) < least) {
                    nearest = Some((distance, primitive));
                }
            }
        });
        nearest.map(|(_, primitive)| primitive)
    }

    fn draw(&self, pen: &Pen, window: &Window<'_>, primitive: usize) -> Option<Stroke> {
        let [a, b] = self.stroke_ends(primitive)?;
        let span = Plane::clip_segment(&pen.planes, [a, b])?;
        let ends = span.map(|s| pen.window_from_mesh.transform_point3(a.lerp(b, s)));
        let size_px = match pen.size {
            SpriteSize::Pixels(size) => Vec2::from(size).as_dvec2(),
            SpriteSize::World(size) => {
                let m = &self.world_from_mesh.matrix3;
                let scale = m.x_axis.length().min(m.y_axis.length()).min(m.z_axis.length());
                Vec2::from(size).as_dvec2() * scale / window.view().world_per_px(ends[0].z)
            }
        };
        let (kind, primitive) = (pen.kind, primitive as u32);
        let in_front = ends.iter().all(|end| window.w(*end) > 0.0);
        in_front.then_some(Stroke { ends, half_size_px: size_px / 2.0, kind, primitive, span })
    }

    /// Visits its strokes that may show in the window.
    pub fn strokes(&self, window: &Window<'_>, mut visit: impl FnMut(&Stroke)) {
        let Some(pen) = self.pen(window) else { return };
        let mut draw_run = |run: std::ops::Range<usize>| {
            run.filter_map(|primitive| self.draw(&pen, window, primitive)).for_each(|s| visit(&s));
        };
        if self.is_wire {
            draw_run(0..self.stroke_count());
        } else {
            let grown = window.grown(self.mesh().reach_px().into());
            self.runs(&grown, grown.depth_range(), draw_run);
        }
    }

    /// All its strokes, on screen or off, in the space of the window.
    pub fn all_strokes(&self, window: &Window<'_>) -> impl Iterator<Item = Stroke> {
        self.pen(window).into_iter().flat_map(move |pen| {
            (0..self.stroke_count()).filter_map(move |primitive| self.draw(&pen, window, primitive))
        })
    }

    fn stroke_count(&self) -> usize {
        let wires = self.mesh().lod().filter(|_| self.is_wire);
        wires.map_or(self.mesh().len(), |lod| lod.wires().len())
    }

    /// The stroke that a pixel names.
    pub fn stroke(&self, window: &Window<'_>, primitive: u32) -> Option<Stroke> {
        self.draw(&self.pen(window)?, window, primitive as usize)
    }

    /// The answer for a cursor on one of its strokes, at an offset from the window's centre.
    pub fn stroke_hit(&self, window: &Window<'_>, stroke: &Stroke, offset_px: DVec2) -> Hit {
        let [start, end] = stroke.span;
        let s = start + (end - start) * window.nearest_on_segment(stroke.ends, offset_px);
        let [a, b] =
            self.stroke_ends(stroke.primitive as usize).expect("the stroke is of this mesh");
        let point = match self.mesh().kind() {
            MeshKind::Sprites if !self.is_wire => {
                window.view().unproject(window.center_px() + offset_px, stroke.ends[0].z)
            }
            _ => self.world_from_mesh.transform_point3(a + (b - a) * s),
        };
        let ray = window.ray(offset_px);
        let from_origin = point - ray.origin();
        let distance = from_origin.length().copysign(from_origin.dot(ray.direction()));
        let mut hit = Hit::new(self.target(), stroke.kind.hit_on(), point, distance);
        (hit.instance, hit.primitive) = (self.index, stroke.primitive);
        if !self.is_wire {
            hit.primitive = self.mesh().source_index[stroke.primitive as usize];
            hit.feature_id = self.mesh().feature_id(hit.primitive);
            hit.barycentrics = Some(DVec3::new(1.0 - s, s, 0.0));
        }
        hit
    }
}
