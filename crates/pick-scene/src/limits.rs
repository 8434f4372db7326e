//! Bounds on what a file may ask of the machine.

use std::fmt;

use pick_core::memory::{has_room_for, mebibytes};

/// The most memory that an instance takes while its model is read and indexed.
const PEAK_BYTES_PER_INSTANCE: u64 = 512;
/// In the bytes of its corners: what a mesh keeps, and what more it takes while it is built.
const KEPT_PER_CORNER_BYTE: u64 = 2;
const PASSING_PER_CORNER_BYTE: u64 = 4;

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// See [`Limits::inflated_bytes`].
    InflatedBytes,
    /// See [`Limits::triangles`].
    Triangles,
    /// See [`Limits::instances`].
    Instances,
    /// See [`Limits::polygon_points`].
    PolygonPoints,
    /// See [`Limits::nesting`].
    Nesting,
    /// See [`Limits::tiles`].
    Tiles,
}

impl Limit {
    /// The name of its field in [`Limits`].
    pub const fn name(self) -> &'static str {
        match self {
            Self::InflatedBytes => "inflated_bytes",
            Self::Triangles => "triangles",
            Self::Instances => "instances",
            Self::PolygonPoints => "polygon_points",
            Self::Nesting => "nesting",
            Self::Tiles => "tiles",
        }
    }
}

/// A file went past one of the [`Limits`], or there is no memory for what that limit allows it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct LimitError {
    /// Which one.
    pub limit: Limit,
    /// Its value.
    pub allowed: u64,
    /// If the file is within the limit: about how much memory it needs, which the process cannot have.
    pub needed_bytes: Option<u64>,
}

impl fmt::Display for LimitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, allowed) = (self.limit.name(), self.allowed);
        match self.needed_bytes.map(mebibytes) {
            None => write!(
                f,
                "the file passes the limit `{name}` of {allowed}; raise the limit if you trust the file"
            ),
            Some(needed) => write!(
                f,
                "the file is within the limit `{name}`, but needs about {needed} MiB, more memory \
                 than there is; split the model"
            ),
        }
    }
}

/// What a reader accepts from one file. The defaults are well above what real projects bring.
///
/// ```
/// # use {pick_core::*, pick_scene::*};
/// let for_uploads = Limits::default()
///     .with_inflated_bytes(100 << 20)
///     .with_triangles(5_000_000)
///     .with_instances(100_000)
///     .with_polygon_points(10_000)
///     .with_nesting(32)
///     .with_tiles(1_000);
/// let refusal = for_uploads.check(Limit::Tiles, 1_001).unwrap_err();
/// assert_eq!(refusal.limit.name(), "tiles");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes after inflating or decoding. 1 GiB.
    pub inflated_bytes: u64,
    /// Triangles after instancing. 500 million.
    pub triangles: u64,
    /// Placements of meshes. 10 million.
    pub instances: u64,
    /// Points in one polygon, its holes included. 100,000.
    pub polygon_points: u64,
    /// Depth of nodes in nodes, or tiles in tiles. 256.
    pub nesting: u64,
    /// Tiles in a tileset, nested tilesets included. 1 million.
    pub tiles: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            inflated_bytes: 1 << 30,
            triangles: 500_000_000,
            instances: 10_000_000,
            polygon_points: 100_000,
            nesting: 256,
            tiles: 1_000_000,
        }
    }
}

macro_rules! setters {
    ($($setter:ident $field:ident,)*) => {$(
        #[doc = concat!("Sets [`Limits::", stringify!($field), "`].")]
        #[must_use]
        pub const fn $setter(self, $field: u64) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl Limits {
    /// What a decoded triangle counts against [`Limits::inflated_bytes`]: its three corners. A few
    /// bytes can stand for thousands of triangles, so a file's size alone does not bound memory.
    #[doc(hidden)]
    pub const BYTES_PER_TRIANGLE: u64 = 36;

    setters! {
        with_inflated_bytes inflated_bytes,
        with_triangles triangles,
        with_instances instances,
        with_polygon_points polygon_points,
        with_nesting nesting,
        with_tiles tiles,
    }

    /// Holds `value` against a limit.
    ///
    /// # Errors
    /// If it is greater.
    pub const fn check(&self, limit: Limit, value: u64) -> Result<(), LimitError> {
        let allowed = self.allowed(limit);
        if value > allowed {
            Err(LimitError { limit, allowed, needed_bytes: None })
        } else {
            Ok(())
        }
    }

    /// Refuses some instances, and meshes whose corners take so many bytes each, if building them
    /// would run out of memory.
    ///
    /// # Errors
    /// With the limit that counts the greater part.
    #[doc(hidden)]
    pub fn check_room(
        &self,
        instances: u64,
        corner_bytes: impl IntoIterator<Item = u64>,
        threads: usize,
    ) -> Result<(), LimitError> {
        let add = |(all, most): (u64, u64), own: u64| (all.saturating_add(own), most.max(own));
        let (all, largest) = corner_bytes.into_iter().fold((0, 0), add);
        let built_at_once = all.min(largest.saturating_mul(threads as u64));
        let for_meshes = (all.saturating_mul(KEPT_PER_CORNER_BYTE))
            .saturating_add(built_at_once.saturating_mul(PASSING_PER_CORNER_BYTE));
        let for_instances = instances.saturating_mul(PEAK_BYTES_PER_INSTANCE);
        let limit =
            if for_instances > for_meshes { Limit::Instances } else { Limit::InflatedBytes };
        self.check_bytes_fit(limit, for_meshes.saturating_add(for_instances))
    }

    /// Refuses what is within a limit, if there is not this much memory for it.
    ///
    /// # Errors
    /// With that limit.
    #[doc(hidden)]
    pub fn check_bytes_fit(&self, limit: Limit, bytes: u64) -> Result<(), LimitError> {
        let refusal = LimitError { limit, allowed: self.allowed(limit), needed_bytes: Some(bytes) };
        if has_room_for(bytes) { Ok(()) } else { Err(refusal) }
    }

    const fn allowed(&self, limit: Limit) -> u64 {
        match limit {
            Limit::InflatedBytes => self.inflated_bytes,
            Limit::Triangles => self.triangles,
            Limit::Instances => self.instances,
            Limit::PolygonPoints => self.polygon_points,
            Limit::Nesting => self.nesting,
            Limit::Tiles => self.tiles,
        }
    }
}
