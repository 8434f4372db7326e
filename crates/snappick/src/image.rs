//! What a pick sees at every pixel, and pictures of that.

use glam::{DVec3, UVec2};
use pick_core::raster::{Texel, sorted_once};

use crate::Target;

/// What a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// A colour for each item and object.
    #[default]
    Id,
    /// From white at the nearest pixel to dark at the farthest.
    Depth,
    /// x, y and z from −1 to 1 as red, green and blue. Lines and points are white.
    Normal,
    /// Dark feature edges on pale surfaces. Needs [`Render::with_edges`](crate::Render::with_edges).
    Edges,
}

impl Channel {
    /// `id`, `depth`, `normal` or `edges`, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Depth => "depth",
            Self::Normal => "normal",
            Self::Edges => "edges",
        }
    }
}

impl std::str::FromStr for Channel {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, crate::Error> {
        crate::error::parse_name(
            "channel",
            text,
            &[Self::Id, Self::Depth, Self::Normal, Self::Edges],
            Self::name,
        )
    }
}

/// The answer to [`Render`](crate::Render), in physical pixels from the viewport's top left.
///
/// ```
#[doc = include_str!("example_scene.txt")]
/// let image = picker.query_blocking(&scene, &view, &Render::new().with_edges(true))?;
/// let middle = image.size().map(|side| side / 2);
/// assert_eq!((image.target(middle), image.is_edge(middle)), (Some(wall), false));
/// assert_eq!(image.depth(middle).map(f64::round), Some(10.0));
/// assert_eq!(image.normal(middle).map(|normal| normal.round()), Some(glam::DVec3::Z));
/// assert_eq!(image.targets(), [wall]);
/// let picture = image.to_rgba(Channel::Edges);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Image {
    pub(crate) size: UVec2,
    pub(crate) texels: Vec<Option<Texel>>,
}

impl Image {
    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    fn texel(&self, [x, y]: [u32; 2]) -> Option<&Texel> {
        let index = y as usize * self.size.x as usize + x as usize;
        self.texels.get(index).filter(|_| x < self.size.x)?.as_ref()
    }

    /// What is drawn at a pixel.
    pub fn target(&self, pixel: [u32; 2]) -> Option<Target> {
        Some(self.texel(pixel)?.target)
    }

    /// Its depth along the view axis, to the precision of an f32.
    pub fn depth(&self, pixel: [u32; 2]) -> Option<f64> {
        Some(self.texel(pixel)?.depth.into())
    }

    /// Its normal, to 0.01°.
    pub fn normal(&self, pixel: [u32; 2]) -> Option<DVec3> {
        self.texel(pixel)?.normal()
    }

    /// Whether it is on a feature edge.
    pub fn is_edge(&self, pixel: [u32; 2]) -> bool {
        self.texel(pixel).is_some_and(|texel| texel.is_edge)
    }

    /// Everything that shows, sorted.
    pub fn targets(&self) -> Vec<Target> {
        sorted_once(self.texels.iter().flatten().map(|texel| texel.target))
    }

    /// A picture of four bytes a pixel, row after row. Where nothing is drawn it is transparent.
    pub fn to_rgba(&self, channel: Channel) -> Vec<u8> {
        let depths = self.texels.iter().flatten().map(|texel| texel.depth);
        let (near, far) =
            depths.fold((f32::MAX, f32::MIN), |(lo, hi), depth| (lo.min(depth), hi.max(depth)));
        let color = |texel: &Texel| {
            let normal = texel.normal();
            match channel {
                Channel::Id => id_color(texel.target),
                Channel::Depth => {
                    let share = (texel.depth - near) / (far - near).max(f32::MIN_POSITIVE);
                    [(255.0 - 215.0 * share.sqrt()).round() as u8; 3]
                }
                Channel::Normal => normal
                    .map_or([255; 3], |n| n.to_array().map(|c| (128.0 + 127.0 * c).round() as u8)),
                Channel::Edges if texel.is_edge => [20, 30, 60],
                Channel::Edges => {
                    let light = normal.map_or(0.0, |normal| normal.dot(DVec3::new(0.3, 0.8, 0.5)));
                    [(215.0 + 35.0 * light).round() as u8; 3]
                }
            }
        };
        let rgba = |texel: &Option<Texel>| {
            texel.as_ref().map(color).map_or([0; 4], |[r, g, b]| [r, g, b, 255])
        };
        self.texels.iter().flat_map(rgba).collect()
    }
}

/// Neighbouring ids get unlike colours, none of them too dark to tell apart.
fn id_color(target: Target) -> [u8; 3] {
    let seed = match target.item() {
        Some(item) => u64::from(item.model.0) << 32 | u64::from(item.local_id.0),
        None => !target.object().map_or(0, |object| object.0),
    };
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [r, g, b, ..] = mix(mix(seed)).to_be_bytes();
    [r, g, b].map(|channel| 64 + channel / 4 * 3)
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image").field("size", &self.size()).finish_non_exhaustive()
    }
}
