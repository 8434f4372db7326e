//! Where the bytes of referenced files come from.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::error::Outside;

/// Supplies the files that a glTF or a tileset refers to.
///
/// Closures `|path: &str| -> io::Result<Vec<u8>>` are resolvers too. Calls may come from several
/// threads at once.
pub trait Resolver: Sync {
    /// The bytes at `path`, which is relative to the top file's folder and percent-decoded.
    ///
    /// Its parts are joined by `/`. It is never a URL, and has `..` only at its start.
    ///
    /// # Errors
    ///
    /// When the file is missing or not allowed. The message reaches the user after the path.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// How many bytes [`Resolver::read`] would give, if that is known without reading them. A file
    /// that passes a limit is then refused unread.
    fn byte_len(&self, _path: &str) -> Option<u64> {
        None
    }

    /// If so, [`Resolver::read`] gets whole URIs in place of paths, as a web server wants them:
    /// percent-encoded, with their query, and absolute where the file has them so.
    fn takes_uris(&self) -> bool {
        false
    }
}

impl<F: Fn(&str) -> io::Result<Vec<u8>> + Sync> Resolver for F {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// A resolver that has no files, for input that is complete in itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoResolver;

impl Resolver for NoResolver {
    fn read(&self, _path: &str) -> io::Result<Vec<u8>> {
        let advice = "only the top file's bytes were given; load it by path or with a resolver";
        Err(io::Error::new(ErrorKind::NotFound, advice))
    }
}

/// Reads regular files in one folder and below it. It never uses the network.
#[derive(Clone, Debug)]
pub struct FileResolver {
    folder: PathBuf,
    outside_allowed: bool,
}

impl FileResolver {
    /// A resolver for a model that lies in `folder`. An empty path is the current folder.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { folder: Path::new(".").join(folder), outside_allowed: false }
    }

    /// Whether `..` and symbolic links may lead out of the folder. By default they may not.
    #[must_use]
    pub fn with_outside_allowed(mut self, allowed: bool) -> Self {
        self.outside_allowed = allowed;
        self
    }

    /// Where a file is, if it may be read.
    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        let refuse =
            |cause: &'static str| Err(io::Error::new(ErrorKind::PermissionDenied, Outside(cause)));
        let parts = || Path::new(path).components();
        // On Windows even a look at `\\host\share` would go to the network.
        if parts().any(|part| matches!(part, Component::Prefix(_) | Component::RootDir)) {
            return refuse("it is not a relative path");
        }
        let folder = self.folder.canonicalize()?;
        let file = folder.join(path).canonicalize();
        let outside = match &file {
            Ok(file) => !file.starts_with(&folder),
            // The message must not tell which files exist out there.
            Err(_) => parts().any(|part| part == Component::ParentDir),
        };
        if outside && !self.outside_allowed {
            return refuse(
                "it lies outside the model's folder; move it in, or allow outside files",
            );
        }
        let file = file?;
        // A pipe or a device could be read for ever.
        if !file.is_file() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is not a regular file"));
        }
        Ok(file)
    }
}

impl Resolver for FileResolver {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(self.locate(path)?)
    }

    fn byte_len(&self, path: &str) -> Option<u64> {
        Some(self.locate(path).and_then(fs::metadata).ok()?.len())
    }
}
