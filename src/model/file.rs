//! Reads a model file, and refuses a damaged one.

use std::fmt::Display;
use std::io::{Read, Seek};

use super::format::{self, Manifest};
use crate::stored::{self, Entries};
use crate::{Error, ErrorKind, Result};

/// A model file whose checksums and manifest have been checked.
pub struct ModelFile {
    /// What it says about itself.
    pub manifest: Manifest,
    entries: Entries,
}

pub(crate) fn damaged(cause: impl Display) -> Error {
    ErrorKind::Model.error(format_args!("not a relata model, or a damaged one: {cause}"))
}

impl ModelFile {
    /// Reads the whole file.
    pub fn read(source: impl Read + Seek) -> Result<Self> {
        let entries = Entries::read(source).map_err(damaged)?;
        let manifest = parse_manifest(entries.get(format::MANIFEST).map_err(damaged)?)?;
        // Names have no checksum, and a damaged one would hide an optional entry.
        if let Some(name) = entries.names().find(|name| !format::is_entry(name)) {
            return Err(damaged(format_args!("it has the unknown entry {name:?}")));
        }
        Ok(Self { manifest, entries })
    }

    /// The bytes of one entry.
    pub fn entry(&self, name: &str) -> Result<&[u8]> {
        self.entries.get(name).map_err(damaged)
    }
}

fn parse_manifest(json: &[u8]) -> Result<Manifest> {
    let invalid = |cause: &dyn Display| damaged(format_args!("{}: {cause}", format::MANIFEST));
    let format = stored::format_of(json).map_err(|error| invalid(&error))?;
    stored::check_format("the model", format, format::VERSION, ErrorKind::Model)?;
    let manifest: Manifest = serde_json::from_slice(json).map_err(|error| invalid(&error))?;
    manifest.check().map_err(|rule| invalid(&rule))?;
    Ok(manifest)
}
