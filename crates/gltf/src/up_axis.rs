//! The turn from the frame of a glTF to the Z-up frame of 3D Tiles.

use glam::{DMat3, DVec3};

/// Which way is up in a tileset's glTF. Only files from before 3D Tiles 1.0 may choose.
#[derive(Clone, Copy)]
pub(crate) enum UpAxis {
    X,
    Y,
    Z,
}

impl UpAxis {
    pub(crate) fn z_up_from_gltf(self) -> DMat3 {
        match self {
            Self::X => DMat3::from_cols(DVec3::Z, DVec3::Y, DVec3::NEG_X),
            Self::Y => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
            Self::Z => DMat3::IDENTITY,
        }
    }
}
