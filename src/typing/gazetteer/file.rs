//! A built gazetteer: an uncompressed zip of its arrays. `docs/format.md` describes it.

use std::fmt::Display;
use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

use super::{Gazetteer, Names};
use crate::stored::{self, Entries};
use crate::{Error, ErrorKind, Result};

const VERSION: u32 = 1;
const MANIFEST: &str = "gazetteer.json";
const ARRAYS: [&str; 5] = ["names.fst", "ids.fst", "senses.bin", "sense_ids.bin", "aliases.bin"];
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
    let Gazetteer { types, names, ids, senses, sense_ids, aliases } = gazetteer;
    let manifest = Manifest { format: VERSION, types: types.clone().into_iter().collect() };
    let manifest = serde_json::to_vec(&manifest)?;
    let [names, ids] = [names, ids].map(|keys| keys.automaton().as_bytes());
    let arrays = ARRAYS.into_iter().zip([names, ids, senses, sense_ids, aliases]);
    stored::write_zip(to, [(MANIFEST, &manifest[..])].into_iter().chain(arrays))
}

pub(super) fn read(source: impl Read + Seek) -> Result<Gazetteer> {
    let mut entries = Entries::read(source).map_err(damaged)?;
    let manifest = entries.get(MANIFEST).map_err(damaged)?;
    let format = stored::format_of(manifest).map_err(damaged)?;
    stored::check_format("the gazetteer", format, VERSION, ErrorKind::Input)?;
    let Manifest { types, .. } = serde_json::from_slice(manifest).map_err(damaged)?;
    let [names, ids, senses, sense_ids, aliases] =
        ARRAYS.map(|name| entries.take(name).map_err(damaged));
    let [names, ids] = [names?, ids?].map(|bytes| fst::Map::new(bytes).map(Names).map_err(damaged));
    let gazetteer = Gazetteer {
        types: types.into_iter().collect(),
        names: names?,
        ids: ids?,
        senses: senses?,
        sense_ids: sense_ids?,
        aliases: aliases?,
    };
    let kinds = gazetteer.senses.as_chunks().0.iter().map(|&s| super::Sense(u16::from_le_bytes(s)));
    match kinds.map(super::Sense::kind).max() {
        Some(kind) if kind >= gazetteer.types.len() => Err(damaged("a type is missing")),
        _ => Ok(gazetteer),
    }
}

fn damaged(cause: impl Display) -> Error {
    ErrorKind::Input.error(format_args!(
        "neither a TSV or CSV table nor a built gazetteer, or a damaged one: {cause}"
    ))
}
