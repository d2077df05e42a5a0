//! Writes a file whole or not at all.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A file that is not yet in its place. Dropping it leaves what was there.
pub struct Draft {
    /// None for a pipe or a device, which must be written into and never replaced.
    file: Option<NamedTempFile>,
    path: PathBuf,
}

impl Draft {
    /// Fails at once if a file could not be put at `path`. A link is followed, and stays a link.
    pub fn new(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::at(path, "this is a folder"));
        }
        if (path.exists() || path.is_symlink()) && !path.is_file() {
            return Ok(Self { file: None, path: path.into() });
        }
        let path = if path.is_symlink() { path.canonicalize() } else { Ok(path.into()) }
            .map_err(|error| Error::at(path, error))?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // `File::create` gives the permissions of any other new file, where `tempfile` would give 0600.
        let file = tempfile::Builder::new()
            .prefix(".relata-")
            .make_in(folder.unwrap_or(".".as_ref()), |path| File::create_new(path));
        Ok(Self { file: Some(file.map_err(|error| Error::at(&path, error))?), path })
    }

    /// Fills it, and puts it in its place.
    pub fn finish(self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let Self { file, path } = self;
        let place = || {
            let Some(mut file) = file else { return write(&mut File::create(&path)?) };
            write(file.as_file_mut())?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop)?)
        };
        place().map_err(|error| Error::at(&path, error))
    }
}
