//! Files of any format into a scene, recognised by their content.

#[cfg(feature = "fragments")]
mod frag;

use std::io::Read;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use pick_formats::Signature;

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

/// Adds `.frag`, glTF, 3D Tiles and IFC files to scenes. After an error the scene is as it was.
///
/// A `.frag` that edits a model of the scene is added as its delta. Not every delta can be told by its
/// content, so where you know its parent, [name that](Loader::with_parent).
#[derive(Clone, Debug, Default)]
pub struct Loader {
    limits: Limits,
    progress: Option<Progress>,
    #[cfg(feature = "fragments")]
    parent: Parent,
    #[cfg(feature = "gltf")]
    tiles: TilesetOptions,
    #[cfg(feature = "gltf")]
    outside_allowed: bool,
}

/// What the host has said of a file's parent.
#[cfg(feature = "fragments")]
#[derive(Clone, Debug, Default)]
enum Parent {
    #[default]
    Unsaid,
    None,
    /// With the items that the edits have deleted.
    Named(ModelId, Vec<crate::LocalId>),
}

type OnProgress = Box<dyn Fn(f64) + Send + Sync>;

/// The wrapper keeps a [`Loader`] unwind-safe, whatever the host's function holds.
#[derive(Clone)]
struct Progress(Arc<AssertUnwindSafe<OnProgress>>);

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Progress")
    }
}

/// Stops at the limit, since a path may name a device that never ends.
pub(crate) fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, Error> {
    let (file, mut bytes) = (std::fs::File::open(path).map_err(Error::Io)?, Vec::new());
    let stated_len = file.metadata().map_or(0, |metadata| metadata.len());
    limits.check(Limit::InflatedBytes, stated_len)?;
    bytes.try_reserve_exact(stated_len as usize).map_err(|full| Error::Io(full.into()))?;
    file.take(limits.inflated_bytes.saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(Error::Io)?;
    limits.check(Limit::InflatedBytes, bytes.len() as u64)?;
    Ok(bytes)
}

/// Names the files that people take for a model that is read here.
fn not_read(bytes: &[u8]) -> Error {
    let advice = Signature::of(bytes).and_then(Signature::advice);
    advice.map_or(Error::UnknownFormat, Error::UnreadFormat)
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
    /// # std::env::set_current_dir("../../fixtures")?;
    /// let careful = Loader::new().with_limits(Limits::default().with_triangles(1_000));
    /// let refusal = careful.add_file(&mut Scene::new(), "building.frag").unwrap_err();
    /// # #[cfg(feature = "fragments")]
    /// assert!(refusal.to_string().contains("`triangles` of 1000"));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[must_use]
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Calls `progress` with the share of each file that is read, from any thread. An IFC file, which
    /// takes longest, reports as its elements are built. Any other reports only 1, when it is done.
    ///
    /// ```
    /// # std::env::set_current_dir("../../fixtures")?;
    /// let (sender, shares) = std::sync::mpsc::channel();
    /// let loader = snappick::Loader::new().with_progress(move |share| _ = sender.send(share));
    /// # #[cfg(feature = "ifc")] {
    /// loader.add_file(&mut snappick::Scene::new(), "house.ifc")?;
    /// assert_eq!(shares.try_iter().last(), Some(1.0));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Progress(Arc::new(AssertUnwindSafe(Box::new(progress))))), ..self }
    }

    /// Reads a file from disk, and the files beside it that it refers to.
    ///
    /// ```
    /// # std::env::set_current_dir("../../fixtures")?;
    /// let mut scene = snappick::Scene::new();
    /// # #[cfg(feature = "fragments")] {
    /// let loaded = snappick::Loader::new().add_file(&mut scene, "building.frag")?;
    /// assert_eq!((loaded.models.len(), loaded.warnings.len()), (1, 0));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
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
        self.add_bim(scene, bytes)
    }

    /// A `.frag` or an IFC file. The first has no signature, so its reader also says what is wrong
    /// with a file that is neither.
    #[cfg_attr(
        not(any(feature = "fragments", feature = "ifc")),
        expect(unused_variables, reason = "no reader")
    )]
    fn add_bim(&self, scene: &mut Scene, bytes: &[u8]) -> Result<Loaded, Error> {
        #[cfg(feature = "ifc")]
        if crate::ifc::is_ifc(bytes) {
            self.require_no_parent()?;
            let model =
                crate::ifc::read_with_progress(bytes, &self.limits, |share| self.report(share))?;
            let warnings = model.warnings().to_vec();
            return Ok(Loaded { models: vec![scene.add_model(model)], warnings });
        }
        #[cfg(feature = "fragments")]
        return self.add_frag(scene, bytes).inspect(|_| self.report(1.0));
        #[cfg(not(feature = "fragments"))]
        Err(not_read(bytes))
    }

    /// Only a `.frag` can be a delta.
    #[cfg(any(feature = "gltf", feature = "ifc"))]
    fn require_no_parent(&self) -> Result<(), Error> {
        #[cfg(feature = "fragments")]
        if let Parent::Named(..) = self.parent {
            let fault = "is only for a .frag delta, and this file is of another format".to_owned();
            return Err(Error::Invalid { field: "parent".to_owned(), fault });
        }
        Ok(())
    }

    fn report(&self, share: f64) {
        if let Some(Progress(progress)) = &self.progress {
            (progress.0)(share);
        }
    }
}

#[cfg(feature = "gltf")]
impl Loader {
    /// Which tiles of a tileset are loaded.
    ///
    /// ```
    /// # use snappick::*;
    /// # std::env::set_current_dir("../../fixtures")?;
    /// let (eye, target) = ([6_378_138.0, 1e6, 5_000.0], [6_378_138.0, 1e6, 0.0]);
    /// let from_5_km = View::new(Camera::perspective(eye, target, [0.0, 1.0, 0.0], 1.0), [800.0; 2])?;
    /// let within_16_px = gltf::TilesetOptions::default().with_view(from_5_km, 16.0);
    ///
    /// let loader = Loader::new().with_tileset_options(within_16_px);
    /// let coarse = loader.add_file(&mut Scene::new(), "tileset.json")?;
    /// let finest = Loader::new().add_file(&mut Scene::new(), "tileset.json")?;
    /// assert_eq!((coarse.models.len(), finest.models.len()), (1, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_tileset_options(self, tiles: TilesetOptions) -> Self {
        Self { tiles, ..self }
    }

    /// Lets [`Loader::add_file`] follow references out of the file's folder.
    ///
    /// ```
    /// # use snappick::*;
    /// # let folder = tempfile::tempdir()?;
    /// # std::fs::copy("../../fixtures/square.gltf", folder.path().join("square.gltf"))?;
    /// # let text = std::fs::read_to_string("../../fixtures/tileset.json")?;
    /// # let tileset = folder.path().join("east/tileset.json");
    /// # std::fs::create_dir(folder.path().join("east"))?;
    /// # std::fs::write(&tileset, text.replace("square.gltf", "../square.gltf"))?;
    /// // The tileset's content is `../square.gltf`.
    /// assert!(Loader::new().add_file(&mut Scene::new(), &tileset).is_err());
    /// Loader::new().with_outside_allowed(true).add_file(&mut Scene::new(), &tileset)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_outside_allowed(self, outside_allowed: bool) -> Self {
        Self { outside_allowed, ..self }
    }

    /// Reads a file, and those that it refers to from `resolver`.
    ///
    /// ```
    /// # use snappick::*;
    /// # std::env::set_current_dir("../..")?;
    /// let tileset = std::fs::read("fixtures/tileset.json")?;
    /// let files = gltf::FileResolver::new("fixtures");
    /// let loaded = Loader::new().add_bytes_with(&mut Scene::new(), &tileset, &files)?;
    /// assert_eq!(loaded.models.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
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
            return self.add_bim(scene, bytes);
        };
        self.require_no_parent()?;
        self.report(1.0);

        Ok(Loaded {
            models: models.into_iter().map(|model| scene.add_model(model)).collect(),
            warnings,
        })
    }
}
