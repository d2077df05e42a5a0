//! A built gazetteer: an uncompressed zip of its arrays. `docs/format.md` describes it.

use std::fmt::Display;
use std::io::{self, Cursor, Write};

use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::{Bytes, Filters, Gazetteer, Index};
use crate::{Error, ErrorKind, Result, stored};

const VERSION: u32 = 1;
const MANIFEST: &str = "gazetteer.json";
const ARRAYS: [&str; 7] = [
    "words.bin",
    "phrases.bin",
    "buckets.bin",
    "entries.bin",
    "entry_ids.bin",
    "ids.fst",
    "aliases.tsv",
];
const ZIP: &[u8] = b"PK\x03\x04";
pub(super) const START_BYTES: u64 = ZIP.len() as u64;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    types: Vec<(String, usize)>,
}

pub(super) fn is_built(start: &[u8]) -> bool {
    start.starts_with(ZIP)
}

pub(super) fn write(gazetteer: &Gazetteer, to: impl Write) -> io::Result<()> {
    let Gazetteer { types, filters, index, ids, entry_ids, aliases } = gazetteer;
    let (Filters { words, phrases }, Index { buckets, entries }) = (filters, index);
    let manifest = Manifest { format: VERSION, types: types.clone().into_iter().collect() };
    let manifest = serde_json::to_vec(&manifest)?;
    let arrays = [words, phrases, buckets, entries, entry_ids, ids.as_fst().as_inner(), aliases];
    let arrays = ARRAYS.into_iter().zip(arrays.map(|array| &array[..]));
    stored::write_zip(to, [(MANIFEST, &manifest[..])].into_iter().chain(arrays))
}

/// The arrays stay where they lie in `file`.
pub(super) fn read(file: &Bytes) -> Result<Gazetteer> {
    let mut zip = ZipArchive::new(Cursor::new(&file[..])).map_err(damaged)?;
    let mut entry = |name: &str| {
        let entry = zip.by_name(name).map_err(|_| damaged(format_args!("it has no {name}")))?;
        let bytes = stored::place_of(&entry, file).and_then(|place| file.part(place));
        bytes.ok_or_else(|| damaged(format_args!("{name} fails its checksum")))
    };
    let manifest = entry(MANIFEST)?;
    let format = stored::format_of(&manifest).map_err(damaged)?;
    stored::check_format("the gazetteer", format, VERSION, ErrorKind::Input)?;
    let Manifest { types, .. } = serde_json::from_slice(&manifest).map_err(damaged)?;
    let [words, phrases, buckets, entries, entry_ids, ids, aliases] = ARRAYS.map(entry);
    Ok(Gazetteer {
        types: types.into_iter().collect(),
        filters: Filters { words: words?, phrases: phrases? },
        index: Index { buckets: buckets?, entries: entries? },
        ids: fst::Map::new(ids?).map_err(damaged)?,
        entry_ids: entry_ids?,
        aliases: aliases?,
    })
}

fn damaged(cause: impl Display) -> Error {
    ErrorKind::Input.error(format_args!(
        "neither a TSV or CSV table nor a built gazetteer, or a damaged one: {cause}"
    ))
}
