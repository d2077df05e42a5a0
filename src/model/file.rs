//! Reads a model file, and refuses a damaged one.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use zip::{CompressionMethod, ZipArchive};

use super::format::{self, Manifest};
use crate::{Error, ErrorKind, Result, stored};

/// A model file whose checksums and manifest have been checked.
pub struct ModelFile<'a> {
    /// What it says about itself.
    pub manifest: Manifest,
    entries: Entries<'a>,
}

type Entries<'a> = HashMap<String, &'a [u8]>;

pub(crate) fn damaged(cause: impl Display) -> Error {
    ErrorKind::Model.error(format_args!("not a relata model, or a damaged one: {cause}"))
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| ErrorKind::Io.error(error);
    let file = File::open(path).map_err(unreadable)?;
    if path.is_dir() {
        return Err(ErrorKind::Io
            .error("this is a folder; `relata export` makes a model file of a checkpoint"));
    }
    // Some other large file is refused before it is in memory.
    ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    std::fs::read(path).map_err(unreadable)
}

impl<'a> ModelFile<'a> {
    /// The entries stay where they lie in `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let entries = checked_entries(bytes)?;
        let manifest = parse_manifest(find(&entries, format::MANIFEST)?)?;
        // Names have no checksum, and a damaged one would hide an optional entry.
        match entries.keys().find(|name| !format::is_entry(name)) {
            Some(name) => Err(damaged(format_args!("it has the unknown entry {name:?}"))),
            None => Ok(Self { manifest, entries }),
        }
    }

    /// The bytes of one entry.
    pub fn entry(&self, name: &str) -> Result<&'a [u8]> {
        find(&self.entries, name)
    }
}

fn find<'a>(entries: &Entries<'a>, name: &str) -> Result<&'a [u8]> {
    entries.get(name).copied().ok_or_else(|| damaged(format_args!("it has no {name}")))
}

fn checked_entries(file: &[u8]) -> Result<Entries<'_>> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let (mut entries, mut unread) = (HashMap::new(), file.len() as u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        // Entries that share bytes could take far longer to check than the file's size suggests.
        if entry.compression() != CompressionMethod::Stored || entry.size() > unread {
            return Err(damaged(format_args!("{name} is compressed, or larger than the file")));
        }
        unread -= entry.size();
        let place = stored::place_of(&entry, file);
        let place = place.ok_or_else(|| damaged(format_args!("{name} fails its checksum")))?;
        entries.insert(name, &file[place]);
    }
    Ok(entries)
}

fn parse_manifest(json: &[u8]) -> Result<Manifest> {
    let invalid = |cause: &dyn Display| damaged(format_args!("{}: {cause}", format::MANIFEST));
    let format = stored::format_of(json).map_err(|error| invalid(&error))?;
    stored::check_format("the model", format, format::VERSION, ErrorKind::Model)?;
    let manifest: Manifest = serde_json::from_slice(json).map_err(|error| invalid(&error))?;
    manifest.check().map_err(|rule| invalid(&rule))?;
    Ok(manifest)
}
