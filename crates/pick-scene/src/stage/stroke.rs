//! Lines, points, sprites and wires: whatever is a rectangle on screen around a segment.

use std::ops::Range;

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use pick_core::pixel::Kind;
use pick_core::rank::{self, TIE_PX};
use pick_core::{Hit, Window, WindowPoint};
use pick_geometry::bvh::{Beam, Probe};
use pick_geometry::clip::Clip;
use pick_geometry::tolerance::POINT_LIKE_PX;
use pick_geometry::{projected, segment};

use super::placed::Placed;
use super::walk::Stage;
use crate::{MeshKind, SpriteSize};

/// One line, point, sprite or wire, clipped and in window space.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Equal for a point or sprite.
    pub ends: [WindowPoint; 2],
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
    /// Its ends as offsets from the window's centre, and the unit vector along it.
    fn on_screen(&self, window: &Window<'_>) -> ([DVec2; 2], DVec2) {
        let [a, b] = self.ends.map(|end| window.offset_px(end));
        let length_px = a.distance(b);
        ([a, b], if length_px < POINT_LIKE_PX { DVec2::X } else { (b - a) / length_px })
    }

    /// Whether its rectangle holds the window's centre.
    pub fn covers_centre(&self, window: &Window<'_>) -> bool {
        let ([a, b], axis) = self.on_screen(window);
        let middle = a.midpoint(b);
        middle.dot(axis).abs() <= a.distance(b) / 2.0 + self.half_size_px.x
            && middle.perp_dot(axis).abs() <= self.half_size_px.y
    }

    /// The cursors at the corners of its rectangle.
    pub fn corners_px(&self, window: &Window<'_>) -> [DVec2; 4] {
        let ([a, b], axis) = self.on_screen(window);
        let (along, across) = (axis * self.half_size_px.x, axis.perp() * self.half_size_px.y);
        [a - along - across, b + along - across, b + along + across, a - along + across]
            .map(|offset| offset + window.center_px())
    }

    /// The depth of its point that appears nearest to the window's centre.
    fn depth_at_centre(&self, window: &Window<'_>) -> f64 {
        segment::point_at(self.ends, projected::nearest(window, self.ends, DVec2::ZERO)).depth
    }

    /// The answer for a cursor at the window's centre. `placed` is the instance that it is of.
    pub fn hit(&self, placed: &Placed<'_>, window: &Window<'_>) -> Hit {
        let [start, end] = self.span;
        let share = start + (end - start) * projected::nearest(window, self.ends, DVec2::ZERO);
        let point = if placed.mesh().kind() == MeshKind::Sprites && !placed.is_wire() {
            window.view().unproject(window.center_px(), self.ends[0].depth)
        } else {
            let ends = ends_in_mesh(placed, self.primitive as usize);
            placed.world_from_mesh().transform_point3(segment::point_at(ends, share))
        };
        let ray = window.ray(DVec2::ZERO);
        let from_origin = point - ray.origin();
        let distance = from_origin.length().copysign(from_origin.dot(ray.direction()));
        let mut hit = Hit::new(placed.target(), self.kind.hit_on(), point, distance);
        (hit.instance, hit.primitive) =
            (placed.key().instance, placed.source_index(self.primitive));
        hit.feature_id = placed.feature_id(Some(self.primitive));
        if !placed.is_wire() && !placed.shows_edges_only {
            hit.barycentrics = Some(DVec3::new(1.0 - share, share, 0.0));
        }
        hit
    }
}

/// The strokes of one instance, in one window.
#[derive(Debug)]
pub struct Strokes<'s> {
    placed: &'s Placed<'s>,
    window: &'s Window<'s>,
    kind: Kind,
    size: SpriteSize,
    window_from_mesh: DAffine3,
    /// In the mesh's frame.
    clip: Clip,
}

impl<'s> Strokes<'s> {
    /// `None` if it is drawn as triangles, or the clip planes leave nothing.
    pub fn of(placed: &'s Placed<'s>, window: &'s Window<'s>) -> Option<Self> {
        let (kind, size) = match placed.mesh().kind() {
            _ if placed.is_wire() => {
                (Kind::Wire, SpriteSize::Pixels([placed.owner.model.lod_rule()?.wire_width_px; 2]))
            }
            _ if placed.shows_edges_only => {
                (Kind::Line, SpriteSize::Pixels([window.view().wireframe_px()?; 2]))
            }
            MeshKind::Triangles => return None,
            MeshKind::Lines => (Kind::Line, placed.mesh().size),
            MeshKind::Points | MeshKind::Sprites => (Kind::Point, placed.mesh().size),
        };
        let window_from_mesh = window.window_from(placed.world_from_mesh());
        Some(Self { placed, window, kind, size, window_from_mesh, clip: placed.clip_in_mesh()? })
    }

    /// Visits those that may show in the window.
    pub fn in_window(&self, mut visit: impl FnMut(Stroke)) {
        self.before(&mut { f64::INFINITY }, |stroke, _| visit(stroke));
    }

    /// Likewise before a depth, which the visitor may lower.
    fn before(&self, far: &mut f64, mut visit: impl FnMut(Stroke, &mut f64)) {
        if self.placed.is_wire() {
            // Wires are few, and have no BVH.
            return self.all().for_each(|stroke| visit(stroke, far));
        }
        let (mesh, world_from_mesh) = (self.placed.mesh(), self.placed.world_from_mesh());
        // A point's square is never turned. Of a dense cloud, the ring beyond it would hold millions.
        let grown = self.window.grown(match (mesh.kind(), self.size) {
            (MeshKind::Points, SpriteSize::Pixels([side_px, _])) => {
                f64::from(side_px) / 2.0 + TIE_PX
            }
            _ => self.size.reach_px().into(),
        });
        let (beam, [near, end]) =
            (Beam::of(&grown).transformed(&world_from_mesh.inverse()), grown.depth_range());
        mesh.tree.walk(&beam, [near, end.min(*far)], |run, end| {
            self.run(run).for_each(|stroke| visit(stroke, far));
            *end = end.min(*far);
        });
    }

    /// All of them, on screen or off.
    pub fn all(&self) -> impl Iterator<Item = Stroke> {
        let mesh = self.placed.mesh();
        let wires = mesh.lod().filter(|_| self.placed.is_wire());
        self.run(0..wires.map_or(mesh.len(), |lod| lod.wires().len()))
    }

    fn run(&self, primitives: Range<usize>) -> impl Iterator<Item = Stroke> {
        primitives.flat_map(move |primitive| {
            let whole = ends_in_mesh(self.placed, primitive);
            self.clip
                .spans(whole)
                .into_iter()
                .filter_map(move |span| self.piece(primitive, whole, span))
        })
    }

    fn piece(&self, primitive: usize, whole: [DVec3; 2], span: [f64; 2]) -> Option<Stroke> {
        let ends = segment::part(whole, span).map(|p| WindowPoint::of(&self.window_from_mesh, p));
        if !ends.iter().all(|end| self.window.is_ahead(*end)) {
            return None;
        }
        let half_size_px = self.size_px(ends[0].depth) / 2.0;
        Some(Stroke { ends, half_size_px, kind: self.kind, primitive: primitive as u32, span })
    }

    fn size_px(&self, depth: f64) -> DVec2 {
        match self.size {
            SpriteSize::Pixels(size) => Vec2::from(size).as_dvec2(),
            SpriteSize::World(size) => {
                let m = &self.placed.world_from_mesh().matrix3;
                let scale = m.x_axis.length().min(m.y_axis.length()).min(m.z_axis.length());
                Vec2::from(size).as_dvec2() * scale / self.window.view().world_per_px(depth)
            }
        }
    }
}

fn ends_in_mesh(placed: &Placed<'_>, primitive: usize) -> [DVec3; 2] {
    let mesh = placed.mesh();
    let ends: [Vec3; 2] = match (mesh.lod().filter(|_| placed.is_wire()), mesh.kind()) {
        (Some(lod), _) => lod.wires()[primitive],
        (None, MeshKind::Lines) => mesh.vertices.as_chunks().0[primitive],
        (None, _) => [mesh.vertices[primitive]; 2],
    };
    ends.map(Vec3::as_dvec3)
}

/// Visits every line, point, sprite and wire that may show in the window before `far`.
#[inline]
pub fn strokes_in<'a>(
    stage: &Stage<'a>,
    window: &Window<'_>,
    far: f64,
    mut visit: impl FnMut(&Placed<'a>, &Stroke),
) {
    let Some(reach_px) = stage.stroke_reach_px() else { return };
    stage.within(&window.grown(reach_px), far, |placed| {
        if let Some(strokes) = Strokes::of(placed, window) {
            strokes.in_window(|stroke| visit(placed, &stroke));
        }
    });
}

/// The stroke that is drawn at a window's centre before a depth, of those that are `wanted`. That is
/// asked of every stroke which is not known to be behind another.
pub fn frontmost_stroke<'a>(
    stage: &Stage<'a>,
    window: &Window<'_>,
    mut depth: f64,
    mut wanted: impl FnMut(&Placed<'a>, &Stroke) -> bool,
) -> Option<(Placed<'a>, Stroke)> {
    /// A flat cloud can have millions of points on one pixel, all at about one depth. After so many,
    /// those that are nearer by less than a tie are no longer sought.
    const MAX_COMPARED: usize = 1 << 12;
    let grown = window.grown(stage.stroke_reach_px()?);
    let ([near, end], mut frontmost, mut compared) = (grown.depth_range(), None, 0);
    stage.walk(&Beam::of(&grown), [near, end.min(rank::stroke_reach(depth))], |placed, far| {
        let Some(strokes) = Strokes::of(placed, window) else { return };
        strokes.before(far, |stroke, far| {
            if wanted(placed, &stroke) && stroke.covers_centre(window) {
                let own_depth = stroke.depth_at_centre(window);
                if rank::stroke_depth(own_depth) < depth {
                    (depth, frontmost) = (rank::stroke_depth(own_depth), Some((*placed, stroke)));
                    *far = far.min(rank::stroke_reach(depth));
                }
                compared += 1;
                if compared > MAX_COMPARED {
                    *far = far.min(own_depth - TIE_PX * window.view().world_per_px(own_depth));
                }
            }
        });
    });
    frontmost
}

/// Of an instance's lines or points in a window, the one nearest to a point of the world.
pub fn nearest_stroke(
    placed: &Placed<'_>,
    window: &Window<'_>,
    depths: [f64; 2],
    point: DVec3,
) -> Option<u32> {
    debug_assert!(!placed.is_wire(), "wires are not in the mesh's BVH");
    let mut nearest: Option<(f64, usize)> = None;
    placed.runs(window, depths, |run| {
        for primitive in run {
            let ends = ends_in_mesh(placed, primitive);
            let ends = ends.map(|end| placed.world_from_mesh().transform_point3(end));
            let candidate = (segment::distance(ends, point), primitive);
            if nearest.is_none_or(|least| candidate < least) {
                nearest = Some(candidate);
            }
        }
    });
    nearest.map(|(_, primitive)| primitive as u32)
}
