//! The alpha mask of one primitive: its texture, and what each vertex brings to it.

use glam::{DAffine2, DVec2, Vec3};
use pick_scene::{AlphaTexture, Wrap};

use super::images::Images;
use super::material::Masking;
use super::source::Source;
use crate::data::Array;
use crate::error::{GltfError, Result};
use crate::json::Int;
use crate::schema::{Document, Sampler, TextureUse};

pub(super) const MASK_LOST: &str = "its alpha mask is left out, so its surface is solid";

pub(super) struct Mask<'a> {
    /// `None` if there is none, or if it is opaque throughout.
    pub(super) texture: Option<AlphaTexture>,
    pub(super) cutoff: f64,
    coordinates: Option<Array<'a>>,
    texture_from_coordinates: DAffine2,
    colors: Option<Array<'a>>,
    factor: f64,
}

impl<'a> Mask<'a> {
    pub(super) fn new(source: &Source<'a>, masking: &Masking<'_>, images: &Images) -> Result<Self> {
        let mut mask = Self {
            texture: None,
            // Rounded as the corners are, so that a factor which equals it stays solid.
            cutoff: (masking.cutoff as f32).into(),
            coordinates: None,
            texture_from_coordinates: DAffine2::IDENTITY,
            colors: if source.width_of("COLOR_0")? == Some(4) {
                source.attribute("COLOR_0", 4)?
            } else {
                None
            },
            factor: masking.factor,
        };
        if let Some(used) = masking.texture {
            let TextureUse { index, set, extensions } = used.get()?;
            let transform = &extensions.transform;
            mask.texture = texture(source.data.document, *index, images)?;
            mask.coordinates =
                source.attribute(&format!("TEXCOORD_{}", transform.set.unwrap_or(*set)), 2)?;
            // v points down, so the turn that looks counter-clockwise is the negative one.
            mask.texture_from_coordinates = DAffine2::from_scale_angle_translation(
                transform.scale.map_or(DVec2::ONE, DVec2::from),
                -transform.rotation,
                transform.offset.into(),
            );
        }
        Ok(mask)
    }

    /// u, v, and the factor on the texture's alpha.
    pub(super) fn at(&self, vertex: u32) -> Vec3 {
        let coordinates =
            self.coordinates.as_ref().and_then(|array| array.get(vertex)).unwrap_or([0.0; 2]);
        let [.., alpha] =
            self.colors.as_ref().and_then(|array| array.get(vertex)).unwrap_or([1.0; 4]);
        self.texture_from_coordinates
            .transform_point2(coordinates.into())
            .extend(self.factor * alpha)
            .as_vec3()
    }
}

fn texture(document: &Document, index: Int, images: &Images) -> Result<Option<AlphaTexture>> {
    const NEAREST: Int = Int(9728);
    let texture = document.textures.get()?.at(index, "texture")?;
    let unread =
        || GltfError::Unsupported(format!("texture {index} has no PNG, WebP or JPEG image"));
    let image =
        images.get(texture.source.or(texture.extensions.webp.source).ok_or_else(unread)?)?;
    let default = Sampler::default();
    let sampler =
        texture.sampler.map_or(Ok(&default), |own| document.samplers.get()?.at(own, "sampler"))?;
    let wraps = [sampler.wrap_s, sampler.wrap_t].map(|code| match code.0 {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Ok(image.map(|(size, texels)| AlphaTexture {
        texels,
        size,
        wraps,
        is_bilinear: sampler.mag_filter != NEAREST,
    }))
}
