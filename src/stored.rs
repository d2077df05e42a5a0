//! What relata's files share: an uncompressed zip, and a format version.

use std::io::{self, Read, Write};
use std::ops::Range;

use serde::Deserialize;
use zip::read::ZipFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::{ErrorKind, Result};

const ENTRY_ALIGNMENT: u16 = 64;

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

/// Where an uncompressed entry lies in `file`, if it is whole and passes its checksum.
pub(crate) fn place_of(entry: &ZipFile<'_, impl Read>, file: &[u8]) -> Option<Range<usize>> {
    let start = usize::try_from(entry.data_start()?).ok()?;
    let place = start..start.checked_add(entry.size().try_into().ok()?)?;
    (crc32fast::hash(file.get(place.clone())?) == entry.crc32()).then_some(place)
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
