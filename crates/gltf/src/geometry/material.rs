//! What picking needs of a material: its sides, whether it is glass, and a colour.

use crate::error::Result;
use crate::json::Int;
use crate::schema::{Document, Material};

/// Less is a translucent plastic or a leaf.
const MIN_GLASS_TRANSMISSION: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Look {
    /// sRGB, with alpha below 255 exactly when the material is glass.
    pub(super) color: [u8; 4],
    pub(super) two_sided: bool,
}

impl Look {
    pub(super) fn of(document: &Document, index: Option<Int>) -> Result<Self> {
        let default = Material::default();
        let material = index.map_or(Ok(&default), |i| i.of(&document.materials, "material"))?;
        let base = material.extensions.specular_glossiness.as_ref();
        let factor = &base.unwrap_or(&material.pbr_metallic_roughness).factor;
        let [r, g, b, a] = [0, 1, 2, 3].map(|i| factor.get(i).copied().flatten().unwrap_or(1.0));
        let transmission = material.extensions.transmission.factor.unwrap_or(0.0);
        let alpha = match material.alpha_mode.as_deref() {
            // Wholly clear glass must still show in a host that only blends.
            _ if transmission >= MIN_GLASS_TRANSMISSION => to_byte(1.0 - 0.7 * transmission),
            // The factor is often 1, with the transparency in a texture.
            Some("BLEND") => to_byte(a).min(254),
            _ => 255,
        };
        let [r, g, b] = [r, g, b].map(|linear| to_byte(srgb_from_linear(linear)));
        Ok(Self { color: [r, g, b, alpha], two_sided: material.double_sided })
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
