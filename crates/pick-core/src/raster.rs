//! What is drawn at each texel of a [`Grid`](crate::grid::Grid), as either engine finds it.

use glam::{DVec2, DVec3};

use crate::pixel::{IdPixel, decode_normal, encode_normal};
use crate::{Hit, HitOn, Target, View};

/// One texel of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texel {
    /// What is drawn.
    pub target: Target,
    /// Along the view axis.
    pub depth: f32,
    /// As in the normal attachment.
    pub normal_bits: u32,
    /// Whether a feature edge was drawn over it.
    pub is_edge: bool,
}

impl Texel {
    /// What an image keeps of a hit.
    pub fn of(hit: &Hit, view: &View) -> Self {
        Self {
            target: hit.target,
            depth: view.depth_of(hit.point) as f32,
            normal_bits: hit.normal.map_or(0, encode_normal),
            is_edge: false,
        }
    }

    /// `None` on lines, points and edges.
    pub fn normal(&self) -> Option<DVec3> {
        decode_normal(self.normal_bits)
    }
}

/// The three attachments of the pass at one texel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pixel {
    /// What drew it.
    pub id: IdPixel,
    /// Along the view axis.
    pub depth: f64,
    /// 0 if there is no normal, or that attachment was not read.
    pub normal_bits: u32,
}

impl Pixel {
    /// The hit that the attachments alone give, for the cursor at the texel's centre.
    pub fn hit(&self, target: Target, view: &View, cursor: DVec2) -> Hit {
        let (ray, point) = (view.ray_anywhere(cursor), view.unproject(cursor, self.depth));
        let distance = (point - ray.origin()).dot(ray.direction());
        let mut hit = Hit::new(target, self.id.kind.hit_on(), point, distance);
        if hit.on == HitOn::Surface {
            hit.normal = decode_normal(self.normal_bits).map(|normal| ray.opposing(normal));
        }
        (hit.instance, hit.primitive) = (self.id.instance, self.id.primitive);
        hit
    }
}

/// Each of the targets or features of some texels once, sorted.
pub fn sorted_once<T: Ord>(names: impl Iterator<Item = T>) -> Vec<T> {
    // Most texels repeat their neighbour, and dropping those first leaves little to sort.
    let mut sorted: Vec<T> = Vec::new();
    for name in names {
        if sorted.last() != Some(&name) {
            sorted.push(name);
        }
    }
    sorted.sort_unstable();
    sorted.dedup();
    sorted
}
