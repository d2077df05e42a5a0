//! Writes a file whole or not at all.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A file that is not yet in its place. Dropping it leaves what was there.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// Fails at once if `path` could not be written.
    pub fn new(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // `File::create` gives the permissions of any other new file, where `tempfile` would give 0600.
        let file = tempfile::Builder::new()
            .prefix(".relata-")
            .make_in(folder.unwrap_or(".".as_ref()), |path| File::create_new(path));
        match file {
            Ok(_) if path.is_dir() => Err(Error::at(path, "this is a folder")),
            Ok(file) => Ok(Self { file, path: path.into() }),
            Err(error) => Err(Error::at(path, error)),
        }
    }

    /// Fills it, and puts it in its place.
    pub fn finish(mut self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let written = write(self.file.as_file_mut()).and_then(|()| self.file.as_file().sync_all());
        let placed = written.and_then(|()| Ok(self.file.persist(&self.path)?));
        placed.map(drop).map_err(|error| Error::at(&self.path, error))
    }
}
