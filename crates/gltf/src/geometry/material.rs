//! What picking needs of a material: its sides, whether it is glass or a mask, and a colour.

use crate::error::Result;
use crate::json::{Int, Part};
use crate::schema::{Document, Material, TextureUse};

/// Less is a translucent plastic or a leaf.
const MIN_GLASS_TRANSMISSION: f64 = 0.5;
const DEFAULT_CUTOFF: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Look {
    /// sRGB, with alpha below 255 exactly when the material is glass.
    pub(super) color: [u8; 4],
    pub(super) two_sided: bool,
}

/// What a `MASK` material cuts by.
pub(super) struct Masking<'a> {
    pub(super) texture: Option<&'a Part<TextureUse>>,
    pub(super) factor: f64,
    pub(super) cutoff: f64,
}

impl Material {
    /// Its linear colour and alpha, and the texture that multiplies them.
    fn base_color(&self) -> ([f64; 4], Option<&Part<TextureUse>>) {
        let glossy = self.extensions.ok().and_then(|own| own.specular_glossiness.as_ref());
        let metallic =
            self.metallic_roughness.ok().map(|own| (&own.factor[..], own.texture.as_ref()));
        let (factor, texture) = glossy
            .map(|own| (&own.factor[..], own.texture.as_ref()))
            .or(metallic)
            .unwrap_or_default();
        ([0, 1, 2, 3].map(|i| factor.get(i).copied().flatten().unwrap_or(1.0)), texture)
    }

    fn has_alpha_mode(&self, mode: &str) -> bool {
        self.alpha_mode.ok().is_some_and(|own| own.as_str() == mode)
    }

    pub(super) fn masking(&self) -> Option<Masking<'_>> {
        let ([.., factor], texture) = self.base_color();
        let cutoff = self.alpha_cutoff.ok().copied().flatten().unwrap_or(DEFAULT_CUTOFF);
        self.has_alpha_mode("MASK").then_some(Masking { texture, factor, cutoff })
    }
}

impl Look {
    pub(super) fn of(document: &Document, index: Option<Int>) -> Result<Self> {
        let default = Material::default();
        let material =
            index.map_or(Ok(&default), |index| document.materials.at(index, "material"))?;
        let ([r, g, b, a], _) = material.base_color();
        let transmission = material.extensions.ok().map_or(0.0, |own| own.transmission.factor);
        let alpha = if transmission >= MIN_GLASS_TRANSMISSION {
            // Wholly clear glass must still show in a host that only blends.
            to_byte(1.0 - 0.7 * transmission)
        } else if material.has_alpha_mode("BLEND") {
            // The factor is often 1, with the transparency in a texture.
            to_byte(a).min(254)
        } else {
            255
        };
        let [r, g, b] = [r, g, b].map(|linear| to_byte(srgb_from_linear(linear)));
        let two_sided = material.double_sided.0
            || material.extensions.ok().is_some_and(|own| own.common.double_sided.0);
        Ok(Self { color: [r, g, b, alpha], two_sided })
    }

    pub(super) fn is_glass(self) -> bool {
        self.color[3] < 255
    }
}

fn srgb_from_linear(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn to_byte(unit: f64) -> u8 {
    (unit * 255.0).round() as u8
}
