//! The cull's result as the shaders read it: a list of triangles and strokes, composed in f64.

use std::ops::Range;

use bytemuck::Pod;
use glam::{DAffine3, DVec2, DVec3};
use pick_core::pixel::{IdPixel, Kind};
use pick_core::{Window, rank};
use pick_scene::cull::{CLUSTER_TRIANGLES, Placed, Planes};

use crate::Job;
use crate::clusters::Clusters;
use crate::device::Context;
use crate::layout::{Draw, Frame, Listed, Stroke};
use crate::sieve::Sieve;

/// One draw call.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) window: u32,
    /// The page of its triangles; `None` for strokes.
    pub(crate) page: Option<u64>,
    pub(crate) primitives: Range<u32>,
}

/// As much of a pass as fits one binding. Nearly every pass is one part.
#[derive(Debug, Default)]
pub(crate) struct Part {
    draws: Vec<Draw>,
    listed: Vec<Listed>,
    planes: Vec<[f32; 4]>,
    strokes: Vec<Stroke>,
    pub(crate) calls: Vec<Call>,
}

/// Appends at a multiple of the element's size, so that the whole buffer can be bound as an array
/// of it, and returns the index of the first.
fn append<T: Pod>(bytes: &mut Vec<u8>, elements: &[T]) -> u32 {
    let first = bytes.len().div_ceil(size_of::<T>());
    bytes.resize(first * size_of::<T>(), 0);
    bytes.extend_from_slice(bytemuck::cast_slice(elements));
    first as u32
}

impl Part {
    fn byte_len(&self) -> u64 {
        (size_of_val(&*self.draws)
            + size_of_val(&*self.listed)
            + size_of_val(&*self.planes)
            + size_of_val(&*self.strokes)) as u64
    }

    fn extend_call(&mut self, window: u32, page: Option<u64>, primitives: Range<u32>) {
        match self.calls.last_mut() {
            Some(call) if (call.window, call.page) == (window, page) => {
                call.primitives.end = primitives.end
            }
            _ => self.calls.push(Call { window, page, primitives }),
        }
    }

    /// Lays the part out in one buffer, and makes its indices count from that buffer's start.
    pub(crate) fn pack(&mut self, frame: &Frame, bytes: &mut Vec<u8>) {
        bytes.clear();
        append(bytes, &[*frame]);
        let first_plane = append(bytes, &self.planes);
        self.draws
            .iter_mut()
            .for_each(|draw| draw.plane_range = draw.plane_range.map(|i| i + first_plane));
        let first_draw = append(bytes, &self.draws);
        self.listed.iter_mut().for_each(|listed| listed.draw += first_draw);
        let first_listed = append(bytes, &self.listed);
        let first_stroke = append(bytes, &self.strokes);
        for call in &mut self.calls {
            let first = if call.page.is_some() { first_listed } else { first_stroke };
            call.primitives = first + call.primitives.start..first + call.primitives.end;
        }
    }
}

/// Kept between requests for its capacity.
#[derive(Debug, Default)]
pub(crate) struct DrawList {
    pub(crate) parts: Vec<Part>,
}

impl DrawList {
    pub(crate) fn triangle_count(&self) -> u64 {
        self.parts.iter().map(|part| part.listed.len() as u64).sum()
    }

    pub(crate) fn clear(&mut self) {
        /// A pick or snap needs less; an image's lists are not worth keeping.
        const KEPT_BYTES: u64 = 1 << 20;
        self.parts.truncate(1);
        match self.parts.first_mut().filter(|part| part.byte_len() <= KEPT_BYTES) {
            Some(Part { draws, listed, planes, strokes, calls }) => {
                draws.clear();
                listed.clear();
                planes.clear();
                strokes.clear();
                calls.clear();
            }
            None => self.parts = vec![Part::default()],
        }
    }

    pub(crate) fn fill(&mut self, context: &Context, clusters: &mut Clusters, job: &Job<'_>) {
        self.clear();
        for (index, &centre) in (0..).zip(job.centres_px) {
            let window = Window::new(job.view, centre, job.size_px);
            let mut builder = Builder { list: self, context, window, job, index };
            let [near, far] = window.depth_range();
            let add = |placed: &Placed<'_>| {
                builder.add_surfaces(clusters, placed, [near, far.min(job.far)])
            };
            match job.surfaces {
                Some(surfaces) => surfaces.iter().for_each(add),
                None => job.stage.within(&window, job.far, add),
            }
            match job.edges {
                Some(edges) => edges.iter().for_each(|edge| {
                    let ends = edge.ends.map(|end| window.in_window(end));
                    builder.add_stroke(ends, DVec2::splat(0.5), edge.id, rank::EDGE_BIAS as f32);
                }),
                None => job.stage.strokes(&window, job.far, |placed, stroke| {
                    let id = placed.pixel(stroke.kind, stroke.primitive);
                    builder.add_stroke(
                        stroke.ends,
                        stroke.half_size_px,
                        id,
                        rank::STROKE_BIAS as f32,
                    );
                }),
            }
        }
    }
}

struct Builder<'a> {
    list: &'a mut DrawList,
    context: &'a Context,
    window: Window<'a>,
    job: &'a Job<'a>,
    index: u32,
}

impl Builder<'_> {
    /// The part to add to, and how many there are.
    fn part(&mut self) -> (&mut Part, usize) {
        // The other half is room for the next addition, and for rounding the buffer's size up.
        let limit = self.context.max_binding_bytes.min(64 << 20) / 2;
        let parts = &mut self.list.parts;
        if parts.last().is_none_or(|part| part.byte_len() >= limit) {
            parts.push(Part::default());
        }
        let count = parts.len();
        (&mut parts[count - 1], count)
    }

    fn add_surfaces(&mut self, clusters: &mut Clusters, placed: &Placed<'_>, depths: [f64; 2]) {
        let triangles = placed.triangles();
        let Some(planes) = placed.cutting_planes().filter(|_| !triangles.is_empty()) else {
            return;
        };
        let (context, window, index) = (self.context, self.window, self.index);
        let sieve = Sieve::new(&window, self.job, placed, &planes);
        let mut drawn_in_part = 0;
        let mut last = None;
        placed.runs(&window, depths, |run| {
            for primitive in run.filter(|&primitive| sieve.passes(&triangles[primitive])) {
                let cluster = primitive / CLUSTER_TRIANGLES;
                let place = match last {
                    Some((known, place)) if known == cluster => place,
                    _ => last.insert((cluster, clusters.place(context, placed, cluster))).1,
                };
                let (part, part_number) = self.part();
                if std::mem::replace(&mut drawn_in_part, part_number) != part_number {
                    push_draw(part, &window, placed, &planes);
                }
                let triangle = place.first_triangle + (primitive % CLUSTER_TRIANGLES) as u32;
                let draw = part.draws.len() as u32 - 1;
                part.listed.push(Listed { triangle, draw, primitive: primitive as u32 });
                let end = part.listed.len() as u32;
                part.extend_call(index, Some(place.page), end - 1..end);
            }
        });
    }

    fn add_stroke(&mut self, ends: [DVec3; 2], half_size_px: DVec2, id: IdPixel, bias: f32) {
        // Far-off ends would leave f32 too few digits for the part that shows.
        let reach = self.window.grown(half_size_px.length() + 1.0);
        let Some(span) = reach.clip_segment(ends) else { return };
        let [a, b] = span.map(|s| ends[0].lerp(ends[1], s).as_vec3().into());
        let [half_length_px, half_width_px] = half_size_px.as_vec2().into();
        let index = self.index;
        let (part, _) = self.part();
        part.strokes.push(Stroke {
            a,
            half_length_px,
            b,
            half_width_px,
            id: id.encode(),
            bias,
            padding_0: 0,
            padding_1: [0; 2],
        });
        let end = part.strokes.len() as u32;
        part.extend_call(index, None, end - 1..end);
    }
}

fn push_draw(part: &mut Part, window: &Window<'_>, placed: &Placed<'_>, planes: &Planes) {
    let world_from_mesh = placed.world_from_mesh();
    let mesh_from_world = world_from_mesh.matrix3.inverse();
    let bounds = placed.bounds();
    let eye = mesh_from_world * (window.axis().0 - world_from_mesh.translation);
    let anchor = eye.clamp(bounds.min, bounds.max).as_vec3();
    let mesh_from_anchored = DAffine3::from_translation(anchor.as_dvec3());
    let window_from_mesh = window.window_from(world_from_mesh) * mesh_from_anchored;

    let translation = window_from_mesh.translation.with_z(0.0);
    let mesh_from_window = DAffine3 { translation, ..window_from_mesh }.inverse();

    let normals = mesh_from_world.transpose();
    let scale = 1.0 / normals.abs().to_cols_array().into_iter().fold(0.0, f64::max);
    let vec4 = |v: DVec3, w: f64| v.extend(w).as_vec4().to_array();
    let rows = |m: DAffine3| [0, 1, 2].map(|i| vec4(m.matrix3.row(i), m.translation[i]));
    part.draws.push(Draw {
        window_from_mesh: rows(window_from_mesh),
        mesh_from_window: rows(mesh_from_window),
        world_from_mesh_normal: [0, 1, 2].map(|i| vec4(normals.col(i) * scale, 0.0)),
        anchor: anchor.into(),
        padding_0: 0,
        id: placed.pixel(Kind::Surface, 0).encode(),
        plane_range: [0, planes.len()].map(|i| (part.planes.len() + i) as u32),
        padding_1: [0; 2],
    });
    part.planes.extend(planes.iter().map(|plane| {
        let in_window = plane.in_frame(&(mesh_from_anchored * mesh_from_window));
        let scale = plane.normal().length_recip();
        vec4(in_window.normal() * scale, in_window.offset() * scale)
    }));
}
