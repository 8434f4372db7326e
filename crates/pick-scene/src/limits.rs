//! Bounds on what a file may ask of the machine.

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

/// A file went past one of the [`Limits`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the file passes the limit `{}` of {allowed}; raise the limit if you trust the file", limit.name())]
#[non_exhaustive]
pub struct LimitError {
    /// Which one.
    pub limit: Limit,
    /// Its value.
    pub allowed: u64,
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
        let allowed = match limit {
            Limit::InflatedBytes => self.inflated_bytes,
            Limit::Triangles => self.triangles,
            Limit::Instances => self.instances,
            Limit::PolygonPoints => self.polygon_points,
            Limit::Nesting => self.nesting,
            Limit::Tiles => self.tiles,
        };
        if value > allowed { Err(LimitError { limit, allowed }) } else { Ok(()) }
    }
}
