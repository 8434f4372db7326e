//! Files of any format into a scene, recognised by their content.

use std::io::Read;
use std::path::Path;

#[cfg(feature = "fragments")]
use crate::fragments::{FragError, FragFile};
#[cfg(feature = "gltf")]
use crate::gltf::{self, FileResolver, NoResolver, Resolver, TilesetOptions};
use crate::{Error, Limit, Limits, ModelId, Scene, Warning};

/// What one file added to a scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// One model, or for a tileset one for each content.
    pub models: Vec<ModelId>,
    /// Everything that was left out.
    pub warnings: Vec<Warning>,
}

/// Adds `.frag`, glTF and 3D Tiles files to scenes. After an error the scene is as it was.
///
/// A `.frag` delta whose parent is in the scene is added as its delta.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    limits: Limits,
    #[cfg(feature = "gltf")]
    tiles: TilesetOptions,
    #[cfg(feature = "gltf")]
    outside_allowed: bool,
}

/// Stops at the limit, since a path may name a device that never ends.
pub(crate) fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, Error> {
    let (file, mut bytes) = (std::fs::File::open(path).map_err(Error::Io)?, Vec::new());
    let stated_len = file.metadata().map_or(0, |metadata| metadata.len());
    limits.check(Limit::InflatedBytes, stated_len)?;
    bytes.reserve(stated_len as usize);
    file.take(limits.inflated_bytes.saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(Error::Io)?;
    limits.check(Limit::InflatedBytes, bytes.len() as u64)?;
    Ok(bytes)
}

/// Names the files that people take for a model that is read here.
fn not_read(bytes: &[u8]) -> Error {
    const KNOWN: [(&[u8], &str); 8] = [
        (b"\x1f\x8b", "the file is gzip-compressed; unpack it first"),
        (b"PK\x03\x04", "this is a ZIP archive; unpack it first"),
        (b"version https://git-lfs", "this is a Git LFS pointer, not the file; run `git lfs pull`"),
        (b"\xff\xfe{\0", "this JSON is UTF-16; save it as UTF-8"),
        (b"\xfe\xff\0{", "this JSON is UTF-16; save it as UTF-8"),
        (b"i3dm", "i3dm content is not read; convert it to glTF"),
        (b"pnts", "pnts content is not read; convert it to glTF"),
        (b"cmpt", "cmpt content is only read as part of a tileset; give its tileset.json"),
    ];
    let known = KNOWN.iter().find(|(start, _)| bytes.starts_with(start));
    known.map_or(Error::UnknownFormat, |(_, cause)| Error::UnreadFormat(cause))
}

impl Loader {
    /// A loader with the default [`Limits`].
    pub fn new() -> Self {
        Self::default()
    }

    /// What is accepted from one file.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn example() -> Result<(), Error> {
    /// let careful = Loader::new().with_limits(Limits::default().with_triangles(5_000_000));
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Reads a file from disk, and the files beside it that it refers to.
    ///
    /// ```no_run
    /// let mut scene = snappick::Scene::new();
    /// let loaded = snappick::Loader::new().add_file(&mut scene, "building.frag")?;
    /// loaded.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    /// # Ok::<(), snappick::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::File`], which names the file and the cause.
    pub fn add_file(&self, scene: &mut Scene, path: impl AsRef<Path>) -> Result<Loaded, Error> {
        let path = path.as_ref();
        let loaded = read_file(path, &self.limits).and_then(|bytes| {
            #[cfg(feature = "gltf")]
            {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
                let files = FileResolver::new(folder.unwrap_or(Path::new(".")));
                self.add_bytes_with(
                    scene,
                    &bytes,
                    &files.with_outside_allowed(self.outside_allowed),
                )
            }
            #[cfg(not(feature = "gltf"))]
            self.add_bytes(scene, &bytes)
        });
        loaded.map_err(|error| error.in_file(path))
    }

    /// Reads a file that refers to no other.
    ///
    /// ```
    /// let mut scene = snappick::Scene::new();
    /// assert!(snappick::Loader::new().add_bytes(&mut scene, b"no model").is_err());
    /// ```
    ///
    /// # Errors
    /// If the file is refused.
    pub fn add_bytes(&self, scene: &mut Scene, bytes: &[u8]) -> Result<Loaded, Error> {
        #[cfg(feature = "gltf")]
        return self.add_bytes_with(scene, bytes, &NoResolver);
        #[cfg(not(feature = "gltf"))]
        self.add_frag(scene, bytes)
    }

    #[cfg(feature = "fragments")]
    fn add_frag(&self, scene: &mut Scene, bytes: &[u8]) -> Result<Loaded, Error> {
        let file = FragFile::open(bytes, &self.limits).map_err(|error| match error {
            FragError::NotFrag => not_read(bytes),
            error => error.into(),
        })?;
        let is_parent = |model: &crate::Model| file.is_delta() && model.guid() == Some(file.guid());
        let parent = scene.models().filter(|(_, model)| is_parent(model)).last();
        let (id, model) = match parent {
            Some((parent_id, parent)) => {
                let delta = file.read_delta(parent)?;
                (scene.add_delta(parent_id, delta.clone())?, delta)
            }
            None => {
                let model = file.read()?;
                (scene.add_model(model.clone()), model)
            }
        };
        Ok(Loaded { models: vec![id], warnings: model.warnings().to_vec() })
    }
}

#[cfg(feature = "gltf")]
impl Loader {
    /// Which tiles of a tileset are loaded.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn example(view: View) -> Result<(), Error> {
    /// let within_16_px = gltf::TilesetOptions::default().with_view(view, 16.0);
    /// let loader = Loader::new().with_tileset_options(within_16_px);
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn with_tileset_options(self, tiles: TilesetOptions) -> Self {
        Self { tiles, ..self }
    }

    /// Lets [`Loader::add_file`] follow references out of the file's folder.
    ///
    /// ```no_run
    /// # use snappick::*;
    /// // Its contents are in `../tiles`.
    /// Loader::new().with_outside_allowed(true).add_file(&mut Scene::new(), "east/tileset.json")?;
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn with_outside_allowed(self, outside_allowed: bool) -> Self {
        Self { outside_allowed, ..self }
    }

    /// Reads a file, and those that it refers to from `resolver`.
    ///
    /// ```no_run
    /// # use snappick::*;
    /// # let (mut scene, tileset) = (Scene::new(), Vec::new());
    /// Loader::new().add_bytes_with(&mut scene, &tileset, &gltf::FileResolver::new("tiles"))?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file is refused, or one that it needs cannot be had.
    pub fn add_bytes_with(
        &self,
        scene: &mut Scene,
        bytes: &[u8],
        resolver: &dyn Resolver,
    ) -> Result<Loaded, Error> {
        let (models, warnings) = if gltf::is_tileset(bytes) {
            let tileset = gltf::read_tileset(bytes, resolver, &self.tiles, &self.limits)?;
            (tileset.models, tileset.warnings)
        } else if gltf::is_gltf(bytes) {
            let model = gltf::read(bytes, resolver, &self.limits)?;
            (vec![model.clone()], model.warnings().to_vec())
        } else {
            #[cfg(feature = "fragments")]
            return self.add_frag(scene, bytes);
            #[cfg(not(feature = "fragments"))]
            return Err(not_read(bytes));
        };

        Ok(Loaded {
            models: models.into_iter().map(|model| scene.add_model(model)).collect(),
            warnings,
        })
    }
}
