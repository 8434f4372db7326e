//! From culled geometry in f64 to a draw list in f32, without losing what decides a pixel.
//!
//! f32 has seven digits, and a viewer may look at a millimetre from 100 km. So no large number is
//! handed to the GPU where a small difference matters. This is relative-to-centre rendering (Cozzi and
//! Ring, *3D Engine Design for Virtual Globes*, 2011), with centres that follow the eye:
//!
//! - Each instance gets an **anchor**, the point of its box nearest the eye. The shader subtracts it
//!   from the vertices, which is exact or nearly so, and the anchor's own place in the window is
//!   found here in f64.
//! - Each window gets a **depth origin**, the depth of its nearest anchor or stroke. The depth test
//!   compares depths past that, so its precision follows the depth of what is in the window and not
//!   the eye's distance.

use std::sync::Mutex;

use glam::{DAffine3, DVec2, DVec3, UVec2, Vec3};
use pick_core::pixel::{IdPixel, Kind};
use pick_core::{Plane, Window, WindowPoint, rank};
use pick_geometry::bits::set_bits;
use pick_geometry::{projected, segment};
use pick_scene::stage::{self, Placed, frontmost_stroke, strokes_in};

use crate::GpuError;
use crate::clusters::Clusters;
use crate::context::Context;
use crate::cull::{CLUSTER_TRIANGLES, Culled, CulledInstance};
use crate::draw_list::DrawList;
use crate::job::Job;
use crate::layout::{Draw, Frame, Stroke};
use crate::lock::lock;

/// The clusters' lock is taken for this many at a time, under half a megabyte, so that an image's
/// upload lets a hover's through.
const CLUSTERS_PER_UPLOAD: usize = 256;
/// The share of its depth by which a snap's edge competes as if nearer. Its pixel lies up to half a
/// pixel off it, where its own face may be nearer. These pixels are only hints.
const EDGE_BIAS: f64 = 5e-4;

/// What all draws of a job share.
pub(crate) fn frame(job: &Job<'_>, serial: u32) -> Frame {
    /// Above 0, which means orthographic.
    const LEAST_CLIP_DEPTH: f32 = 1e-20;
    let mut clip_depth = 0.0;
    if job.view.is_perspective() {
        let nears = (0..job.window_count()).map(|index| job.window(index).depth_range()[0]);
        clip_depth = (nears.fold(f64::from(f32::MAX), f64::min) as f32 / 2.0).max(LEAST_CLIP_DEPTH);
    }
    let half_size_px = (job.size_px / 2.0).as_vec2().into();
    Frame { half_size_px, size_texels: job.size_texels.into(), clip_depth, serial, padding: [0; 2] }
}

/// Culls a job, uploads what is missing, and lists what is to be drawn.
pub(crate) fn draw_list(
    context: &Context,
    clusters: &Mutex<Clusters>,
    job: &Job<'_>,
    host_draws: bool,
) -> Result<DrawList, GpuError> {
    let culled = Culled::of(job);
    let strokes: Vec<Vec<Stroke>> = (0..job.window_count()).map(|i| strokes(job, i)).collect();
    // The host's shader counts depth from the eye, and shares the depth test.
    let origins =
        if host_draws { vec![0.0; strokes.len()] } else { depth_origins(job, &culled, &strokes) };
    let mut list = DrawList::new(context.max_binding_bytes);
    for batch in culled.clusters.chunks(CLUSTERS_PER_UPLOAD) {
        let wanted = batch.iter().map(|c| (&culled.instances[c.instance].placed, c.index));
        let uploads = lock(clusters).upload_missing(context, wanted)?;
        for (cluster, uploaded) in batch.iter().zip(uploads) {
            let (instance, part) = (&culled.instances[cluster.instance], list.part());
            let origin = origins[instance.window as usize];
            part.set_instance(cluster.instance, || {
                draw(&job.window(instance.window), instance, origin)
            });
            let first_primitive = (cluster.index * CLUSTER_TRIANGLES) as u32;
            let triangles =
                set_bits(cluster.mask).map(|i| (uploaded.first_triangle + i, first_primitive + i));
            part.add_triangles(instance.window, &uploaded.page, triangles);
        }
    }
    for ((window, strokes), depth_origin) in (0..).zip(strokes).zip(origins) {
        for stroke in strokes {
            list.part().add_stroke(window, Stroke { depth_origin, ..stroke });
        }
    }
    Ok(list)
}

/// In the mesh's frame, and exact in f32.
fn anchor(window: &Window<'_>, placed: &Placed<'_>) -> Vec3 {
    let (world_from_mesh, bounds) = (placed.world_from_mesh(), placed.bounds());
    let eye = world_from_mesh.matrix3.inverse() * (window.axis().0 - world_from_mesh.translation);
    eye.clamp(bounds.min, bounds.max).as_vec3()
}

/// One for each window, exact in f32. That of an empty window is infinite, and never used.
fn depth_origins(job: &Job<'_>, culled: &Culled<'_>, strokes: &[Vec<Stroke>]) -> Vec<f32> {
    let nearest_end = |stroke: &Stroke| stroke.a[2].min(stroke.b[2]);
    let mut origins: Vec<f32> = strokes
        .iter()
        .map(|in_window| in_window.iter().map(nearest_end).fold(f32::INFINITY, f32::min))
        .collect();
    for instances in culled.instances.chunk_by(|a, b| a.window == b.window) {
        let window = job.window(instances[0].window);
        let depths = instances.iter().map(|CulledInstance { placed, .. }| {
            let anchor = anchor(&window, placed).as_dvec3();
            job.view.depth_of(placed.world_from_mesh().transform_point3(anchor))
        });
        // An anchor may lie before the near plane, or even behind the eye, where nothing is drawn.
        let nearest = depths.fold(f64::INFINITY, f64::min).max(window.depth_range()[0]);
        let origin = &mut origins[instances[0].window as usize];
        *origin = origin.min(nearest as f32);
    }
    origins
}

/// An instance in a window, and its clip as `planes` in `surface.wgsl` has it.
fn draw<'a>(
    window: &Window<'_>,
    CulledInstance { placed, clip, .. }: &'a CulledInstance<'_>,
    depth_origin: f32,
) -> (Draw, impl Iterator<Item = [f32; 4]> + use<'a>) {
    let anchor = anchor(window, placed);
    let mesh_from_anchored = DAffine3::from_translation(anchor.as_dvec3());
    let window_from_anchored = window.window_from(placed.world_from_mesh()) * mesh_from_anchored;
    let anchor_depth = window_from_anchored.translation.z;
    // The fragment shader works in *relative space*: window space with depths counted from the anchor's.
    let translation = window_from_anchored.translation.with_z(0.0);
    let anchored_from_relative = DAffine3 { translation, ..window_from_anchored }.inverse();

    // Only the normals' direction matters, so they are scaled into the range of f32.
    let normals = placed.world_from_mesh().matrix3.inverse().transpose();
    let normals = normals * normals.abs().to_cols_array().into_iter().fold(0.0, f64::max).recip();
    let draw = Draw {
        window_from_anchored: rows(&window_from_anchored),
        anchored_from_relative: rows(&anchored_from_relative),
        world_from_mesh_normal: [0, 1, 2].map(|column| vec4(normals.col(column), 0.0)),
        anchor: anchor.into(),
        anchor_past_origin: (anchor_depth - f64::from(depth_origin)) as f32,
        id: placed.pixel(Kind::Surface, 0).encode(),
        plane_range: [0; 2],
        cutaway_sizes: [0; 2],
    };
    let mesh_from_relative = mesh_from_anchored * anchored_from_relative;
    let in_f32 = move |plane: &Plane| {
        // Scaled to give distances in the mesh's units, in which its rounding is known.
        let (relative, scale) =
            (plane.in_frame(&mesh_from_relative), plane.normal().length_recip());
        vec4(relative.normal() * scale, (relative.offset() + plane.slack()) * scale)
    };
    let cutaways = clip.cutaways.iter().flatten();
    let in_first = clip.cutaways.first().map_or(0, |cutaway| cutaway.len());
    let cutaway_sizes = [in_first, cutaways.clone().count() - in_first].map(|size| size as u32);
    (Draw { cutaway_sizes, ..draw }, cutaways.chain(&clip.planes).map(in_f32))
}

fn vec4(xyz: DVec3, w: f64) -> [f32; 4] {
    xyz.extend(w).as_vec4().to_array()
}

fn rows(transform: &DAffine3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| vec4(transform.matrix3.row(row), transform.translation[row]))
}

/// A window's lines, points and wires, or for a snap its edges. They have no depth origin yet.
fn strokes(job: &Job<'_>, window_index: u32) -> Vec<Stroke> {
    let (window, mut strokes) = (job.window(window_index), Vec::new());
    let mut add = |ends: [WindowPoint; 2], half_size_px: DVec2, id: IdPixel, bias: f64| {
        // Ends far off the window would leave f32 too few digits for the part that shows.
        let reach = window.grown(half_size_px.length() + 1.0);
        let Some(span) = projected::clip(&reach, ends) else { return };
        let [a, b] = segment::part(ends, span).map(|end| end.xy.extend(end.depth).as_vec3().into());
        let [half_length_px, half_width_px] = half_size_px.as_vec2().into();
        let (id, bias, depth_origin, padding) = (id.encode(), bias as f32, 0.0, [0; 2]);
        strokes.push(Stroke {
            a,
            half_length_px,
            b,
            half_width_px,
            id,
            bias,
            depth_origin,
            padding,
        });
    };
    if let Some(region) = job.region {
        for edge in &region.edges {
            add(edge.ends.map(|end| window.in_window(end)), DVec2::splat(0.5), edge.id, EDGE_BIAS);
        }
        return strokes;
    }
    let mut add = |placed: &Placed<'_>, stroke: &stage::Stroke| {
        let id = placed.pixel(stroke.kind, stroke.primitive);
        add(stroke.ends, stroke.half_size_px, id, rank::STROKE_BIAS);
    };
    if job.size_texels == UVec2::ONE {
        // Of the millions of points that may be on one texel, those surely behind another stay here.
        frontmost_stroke(&job.stage, &window, f64::INFINITY, |placed, stroke| {
            add(placed, stroke);
            true
        });
    } else {
        strokes_in(&job.stage, &window, f64::INFINITY, add);
    }
    strokes
}
