//! Primitive modes: from a list of vertex indices to points, segments and triangles.

use crate::error::{Result, invalid};
use crate::json::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    pub(super) fn from_gltf(code: Option<Int>) -> Result<Self> {
        Ok(match code.map_or(4, |code| code.0) {
            0 => Self::Points,
            1 => Self::Lines,
            2 => Self::LineLoop,
            3 => Self::LineStrip,
            4 => Self::Triangles,
            5 => Self::TriangleStrip,
            6 => Self::TriangleFan,
            code => return Err(invalid!("mode {code} is unknown")),
        })
    }

    /// The vertices in one element: 1 for a point, 2 for a segment, 3 for a triangle.
    pub(super) fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines | Self::LineLoop | Self::LineStrip => 2,
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan => 3,
        }
    }

    pub(super) fn is_list(self) -> bool {
        matches!(self, Self::Points | Self::Lines | Self::Triangles)
    }

    /// The elements that an unbroken run of indices makes.
    pub(super) fn element_count(self, indices: usize) -> usize {
        match self {
            Self::Points | Self::Lines | Self::Triangles => indices / self.corners(),
            Self::LineLoop if indices > 2 => indices,
            _ => indices.saturating_sub(self.corners() - 1),
        }
    }

    /// The vertices of all elements, [`Mode::corners`] for each. `restart` breaks a strip, a fan
    /// or a loop, as it does in WebGL 2 and WebGPU.
    pub(super) fn to_list(self, mut indices: Vec<u32>, restart: Option<u32>) -> Vec<u32> {
        if self.is_list() {
            indices.truncate(self.element_count(indices.len()) * self.corners());
            return indices;
        }
        let mut list = Vec::new();
        for run in indices.split(|&index| Some(index) == restart) {
            for i in 0..self.element_count(run.len()) {
                match self {
                    Self::TriangleStrip => {
                        list.extend([run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]])
                    }
                    Self::TriangleFan => list.extend([run[i + 1], run[i + 2], run[0]]),
                    _ => list.extend([run[i], run[(i + 1) % run.len()]]),
                }
            }
        }
        list
    }
}
