//! What the shaders are told. Matrices are composed in f64, and only then rounded.

use bytemuck::{Pod, Zeroable};
use snappick::glam::{DMat4, DVec3, Mat4, Vec2, Vec4};

use super::Picture;
use super::pipelines::Look;
use super::tiles::GpuTile;

/// In view space: above and to the left of the eye.
const SUN: DVec3 = DVec3::new(-0.42, 0.84, 0.34);
/// In a plan or a section, what lies beyond the cut is paler, so that the cut stands out.
const BEYOND_CUT_FADE: f32 = 0.5;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrameUniform {
    clip_from_view: Mat4,
    sun: Vec4,
    height: Vec4,
    half_size_px: Vec2,
    fade: f32,
    padding: f32,
}

/// Padded to the alignment of dynamic offsets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TileUniform {
    view_from_tile: Mat4,
    section: Vec4,
    stroke_size_px: Vec4,
    padding: [Vec4; 10],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ComposeUniform {
    depth_per_sample: Vec2,
    samples_across: u32,
    line_samples: u32,
}

/// A plane in view space, from its normal in the world and its value at the eye.
fn in_view(picture: &Picture, normal: DVec3, at_eye: f64) -> Vec4 {
    (picture.camera.axes().transpose() * normal).extend(at_eye).as_vec4()
}

impl FrameUniform {
    pub(super) fn new(picture: &Picture, has_profile: bool) -> Self {
        let (camera, size_px) = (&picture.camera, picture.on_show.view.viewport().size_px());
        let (up, bounds) = (camera.site.axes.y_axis, camera.site.core_bounds);
        let rise = bounds.size().y.max(1e-6 * camera.site.diagonal());
        Self {
            clip_from_view: camera.clip_from_view(size_px.x / size_px.y).as_mat4(),
            sun: SUN.extend(0.0).as_vec4(),
            height: in_view(picture, up / rise, (up.dot(camera.eye()) - bounds.min.y) / rise),
            half_size_px: size_px.as_vec2() / 2.0,
            fade: if has_profile && camera.is_orthographic { BEYOND_CUT_FADE } else { 0.0 },
            padding: 0.0,
        }
    }
}

impl TileUniform {
    pub(super) fn of_each(picture: &Picture, tiles: &[&GpuTile]) -> impl Iterator<Item = Self> {
        let view_from_world = picture.camera.world_from_view().inverse();
        let section = (picture.on_show.view.clip_planes().first())
            .map(|plane| in_view(picture, plane.normal(), plane.distance(picture.camera.eye())));
        tiles.iter().map(move |tile| {
            // What lies in the plane must not be cut away by its own rounding.
            let is_profile = matches!(tile.look, Look::Cap | Look::Outline);
            Self {
                view_from_tile: DMat4::from(view_from_world * tile.world_from_tile).as_mat4(),
                section: section.filter(|_| !is_profile).unwrap_or(Vec4::W),
                stroke_size_px: Vec4::splat(tile.stroke_size_px),
                ..Zeroable::zeroed()
            }
        })
    }
}

impl ComposeUniform {
    pub(super) fn new(picture: &Picture, samples_across: u32) -> Self {
        let view = &picture.on_show.view;
        let samples_per_px = view.viewport().scale_factor() * f64::from(samples_across);
        let sample_size = (view.world_per_px(1.0) / samples_per_px) as f32;
        let depth_per_sample = if view.is_perspective() {
            Vec2::X * sample_size
        } else {
            Vec2::Y * sample_size * picture.camera.clip_from_view(1.0).z_axis.z as f32
        };
        Self {
            depth_per_sample,
            samples_across,
            line_samples: (samples_per_px / 2.0).ceil() as u32,
        }
    }
}
