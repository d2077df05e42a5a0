//! Reads a model file, and refuses a damaged one.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{Read, Seek, SeekFrom};

use zip::{CompressionMethod, ZipArchive};

use super::format::{self, Manifest};
use crate::{Error, ErrorKind, Result, stored};

/// A model file whose checksums and manifest have been checked.
pub struct ModelFile {
    /// What it says about itself.
    pub manifest: Manifest,
    entries: HashMap<String, Vec<u8>>,
}

pub(crate) fn damaged(cause: impl Display) -> Error {
    ErrorKind::Model.error(format_args!("not a relata model, or a damaged one: {cause}"))
}

impl ModelFile {
    /// Reads the whole file.
    pub fn read(source: impl Read + Seek) -> Result<Self> {
        let entries = read_entries(source)?;
        let manifest = parse_manifest(find(&entries, format::MANIFEST)?)?;
        // Names have no checksum, and a damaged one would hide an optional entry.
        match entries.keys().find(|name| !format::is_entry(name)) {
            Some(name) => Err(damaged(format_args!("it has the unknown entry {name:?}"))),
            None => Ok(Self { manifest, entries }),
        }
    }

    /// The bytes of one entry.
    pub fn entry(&self, name: &str) -> Result<&[u8]> {
        find(&self.entries, name)
    }
}

fn find<'a>(entries: &'a HashMap<String, Vec<u8>>, name: &str) -> Result<&'a [u8]> {
    entries.get(name).map(Vec::as_slice).ok_or_else(|| damaged(format_args!("it has no {name}")))
}

/// Reads every entry, so that each one's checksum is checked.
fn read_entries(mut source: impl Read + Seek) -> Result<HashMap<String, Vec<u8>>> {
    let mut unread = source.seek(SeekFrom::End(0)).map_err(|error| ErrorKind::Io.error(error))?;
    let mut archive = ZipArchive::new(source).map_err(damaged)?;
    let mut entries = HashMap::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        // Entries that are compressed, or share bytes, could unpack to far more than the file.
        if entry.compression() != CompressionMethod::Stored || entry.compressed_size() > unread {
            return Err(damaged(format_args!("{name} is compressed, or larger than the file")));
        }
        unread -= entry.compressed_size();
        let mut bytes = Vec::with_capacity(entry.compressed_size() as usize);
        entry.read_to_end(&mut bytes).map_err(|error| damaged(format_args!("{name}: {error}")))?;
        entries.insert(name, bytes);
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
