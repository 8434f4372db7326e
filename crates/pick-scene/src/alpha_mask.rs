//! Alpha masks: where a texture cuts holes in triangles, as in leaves and fences.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, UVec2, Vec3};

/// What a texture gives outside 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// Itself again.
    Repeat,
    /// Itself again, every other time in a mirror.
    Mirror,
    /// Its last texel.
    Clamp,
}

impl Wrap {
    fn apply(self, texel: i64, size: u32) -> usize {
        let size = i64::from(size);
        let inside = match self {
            Self::Repeat => texel.rem_euclid(size),
            Self::Mirror => {
                texel.rem_euclid(2 * size).min(2 * size - 1 - texel.rem_euclid(2 * size))
            }
            Self::Clamp => texel.clamp(0, size - 1),
        };
        inside as usize
    }
}

/// The alpha of an image, and how it is sampled. It has no mipmaps, which would move the outline.
#[derive(Clone, Debug)]
pub struct AlphaTexture {
    /// Row after row from the top.
    pub texels: Arc<[u8]>,
    /// Neither is 0.
    pub size: UVec2,
    /// Along u and v.
    pub wraps: [Wrap; 2],
    /// Whether the four nearest texels are blended, or else the nearest is taken.
    pub is_bilinear: bool,
}

impl AlphaTexture {
    fn texel(&self, at: DVec2) -> f64 {
        let [x, y] =
            [0, 1].map(|axis| self.wraps[axis].apply(at[axis].floor() as i64, self.size[axis]));
        f64::from(self.texels[y * self.size.x as usize + x]) / 255.0
    }

    fn sample(&self, coordinates: DVec2) -> f64 {
        let at = coordinates * self.size.as_dvec2();
        if !self.is_bilinear {
            return self.texel(at);
        }
        let (first, shares) = (at - 0.5, (at - 0.5).fract_gl());
        let blend = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let row = |at: DVec2| blend(self.texel(at), self.texel(at + DVec2::X), shares.x);
        blend(row(first), row(first + DVec2::Y), shares.y)
    }
}

/// Which parts of a mesh's triangles are drawn.
#[derive(Clone, Debug)]
pub struct AlphaMask {
    /// Without one, only the corners' alphas count.
    pub texture: Option<AlphaTexture>,
    /// For each triangle, in the order given: each corner's u and v, and the factor on the texture's alpha.
    pub corners: Arc<[[Vec3; 3]]>,
    /// From this alpha up it is solid.
    pub cutoff: f64,
}

/// One triangle of a mask.
#[derive(Clone, Copy, Debug)]
pub struct MaskedTriangle<'a> {
    mask: &'a AlphaMask,
    /// From barycentric weights to u, v and the factor.
    corners: DMat3,
}

impl AlphaMask {
    pub(crate) fn triangle(&self, primitive: u32) -> MaskedTriangle<'_> {
        let [a, b, c] = self.corners[primitive as usize].map(Vec3::as_dvec3);
        MaskedTriangle { mask: self, corners: DMat3::from_cols(a, b, c) }
    }
}

impl MaskedTriangle<'_> {
    /// Whether it is drawn at a point. It is where the coordinates are no numbers.
    pub fn is_solid(&self, barycentrics: DVec3) -> bool {
        // Counted from the first corner, so that a factor which all three share stays exact.
        let DMat3 { x_axis: a, y_axis: b, z_axis: c } = self.corners;
        let at = a + (b - a) * barycentrics.y + (c - a) * barycentrics.z;
        let texel = self.mask.texture.as_ref().map_or(1.0, |texture| texture.sample(at.truncate()));
        !at.is_finite() || texel * at.z >= self.mask.cutoff
    }

    /// Whether any solid piece of it passes a test, which must fail for all pieces of one that fails.
    /// It is quartered down to half a texel, and a piece is given by the weights of its corners.
    pub fn has_solid_piece(&self, passes: impl Fn([DVec3; 3]) -> bool) -> bool {
        /// So a triangle has at most 256 pieces along a side.
        const MAX_LEVELS: f64 = 8.0;
        let DMat3 { x_axis: a, y_axis: b, z_axis: c } = self.corners;
        let span = a.max(b).max(c) - a.min(b).min(c);
        let size = self.mask.texture.as_ref().map_or(UVec2::ZERO, |texture| texture.size);
        let steps = (span * size.as_dvec2().extend(255.0)).max_element();
        let mut pieces = vec![(DVec3::AXES, (2.0 * steps).log2().min(MAX_LEVELS))];
        while let Some((piece @ [a, b, c], levels)) = pieces.pop() {
            if levels > 0.0 && passes(piece) {
                let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
                let quarters = [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]];
                pieces.extend(quarters.map(|quarter| (quarter, levels - 1.0)));
            } else if levels <= 0.0 && self.is_solid((a + b + c) / 3.0) && passes(piece) {
                return true;
            }
        }
        false
    }
}
