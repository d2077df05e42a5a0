//! Files of saved bags.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use relata::{Bags, Model, Options};
use relata_export::parts::Draft;

/// The file that a run adds to.
pub struct Store<'a>(&'a Path);

pub fn load(path: &Path, bags: &mut Bags) -> Result<()> {
    let mut load = || anyhow::Ok(bags.load(&fs::read(path)?)?);
    load().with_context(|| path.display().to_string())
}

impl<'a> Store<'a> {
    /// Fails now, and not after the corpus has been read, if the file cannot be added to.
    pub fn check(path: &'a Path, model: &Model) -> Result<Self> {
        Draft::new(path)?;
        if path.exists() {
            load(path, &mut model.bags(&Options::default())?)?;
        }
        Ok(Self(path))
    }

    /// Merges the file into `bags`, and saves the sum in its place.
    pub fn add(self, bags: &mut Bags) -> Result<()> {
        let path = self.0.canonicalize().or_else(|_| std::path::absolute(self.0))?;
        // Runs that add to one file take turns. The file itself is replaced, so cannot hold a lock.
        let _turn = path.parent().map(|folder| File::open(folder).inspect(|own| drop(own.lock())));
        let mut permissions = None;
        if path.exists() {
            let added = bags.len();
            load(&path, bags)?;
            if added == 0 {
                return Ok(());
            }
            permissions = Some(path.metadata()?.permissions());
        }
        Ok(Draft::new(&path)?.finish(|file| {
            permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            file.write_all(&bags.save())
        })?)
    }
}
