//! Which processor answers.

use crate::Error;

/// Which processor answers. Picks, snaps and drills give the same answers on both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The CPU for single cursors, a hardware GPU for images and large batches, and the CPU after any
    /// failure of the GPU. See [`Picker::engine_for`](crate::Picker::engine_for).
    #[default]
    Auto,
    /// Any wgpu adapter, a software one too. Without one it is an error, never a fallback.
    Gpu,
    /// f64 rays.
    Cpu,
}

impl Engine {
    /// `auto`, `gpu` or `cpu`, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
        }
    }
}

impl std::str::FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::error::parse_name("engine", text, &[Self::Auto, Self::Gpu, Self::Cpu], Self::name)
    }
}
