//! What relata's files share: an uncompressed zip, and a format version.

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::Deserialize;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::{ErrorKind, Result};

const ENTRY_ALIGNMENT: u16 = 64;

/// A zip's entries, whose checksums have been checked.
pub(crate) struct Entries(HashMap<String, Vec<u8>>);

impl Entries {
    pub fn read(mut source: impl Read + Seek) -> io::Result<Self> {
        let mut unread = source.seek(SeekFrom::End(0))?;
        let mut archive = ZipArchive::new(source)?;
        let mut entries = HashMap::new();
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            // Entries that are compressed, or share bytes, could unpack to far more than the file.
            if entry.compression() != CompressionMethod::Stored || entry.compressed_size() > unread
            {
                return Err(io::Error::other(format!(
                    "{name} is compressed, or larger than the file"
                )));
            }
            unread -= entry.compressed_size();
            let mut bytes = Vec::with_capacity(entry.compressed_size() as usize);
            let read = entry.read_to_end(&mut bytes);
            read.map_err(|error| io::Error::other(format!("{name}: {error}")))?;
            entries.insert(name, bytes);
        }
        Ok(Self(entries))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str) -> Result<&[u8], String> {
        self.0.get(name).map(Vec::as_slice).ok_or_else(|| missing(name))
    }

    pub fn take(&mut self, name: &str) -> Result<Vec<u8>, String> {
        self.0.remove(name).ok_or_else(|| missing(name))
    }
}

fn missing(name: &str) -> String {
    format!("it has no {name}")
}

/// The same entries give the same bytes.
pub fn write_zip<'a>(
    mut to: impl Write,
    entries: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> io::Result<()> {
    // The writer prints on standard error if it is dropped after a failure, so it gets no file.
    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::default())
            .with_alignment(ENTRY_ALIGNMENT)
            .large_file(bytes.len() >= u32::MAX as usize);
        zip.start_file(name, options)?;
        zip.write_all(bytes)?;
    }
    to.write_all(zip.finish()?.get_ref())
}

/// The `format` of a JSON manifest, whatever else it has.
pub(crate) fn format_of(manifest: &[u8]) -> serde_json::Result<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    serde_json::from_slice(manifest).map(|Versioned { format }| format)
}

/// Refuses what a later release wrote.
pub(crate) fn check_format(what: &str, format: u32, newest: u32, kind: ErrorKind) -> Result<()> {
    if format > newest {
        return Err(kind.error(format_args!(
            "{what} has format {format}, and relata {} reads up to format {newest}: upgrade relata",
            crate::VERSION
        )));
    }
    Ok(())
}
