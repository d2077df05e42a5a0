//! Saved bags: a header, these records in postcard's encoding, and a checksum. `docs/format.md`
//! describes them. Users keep such files, so a change to a record needs a new format.

mod read;
mod write;

pub(super) use read::read;
use serde::{Deserialize, Serialize};
pub(super) use write::write;

const MAGIC: &[u8] = b"relata bags\n";
const VERSION: u32 = 1;

fn checksum(bytes: &[u8]) -> [u8; 8] {
    twox_hash::XxHash3_64::oneshot(bytes).to_le_bytes()
}

/// What the bags that follow it share.
#[derive(Serialize, Deserialize)]
struct Head<'a> {
    fingerprint: &'a str,
    types: Vec<&'a str>,
    /// Each with whether an extractor that read the documents knows it.
    relations: Vec<(&'a str, bool)>,
    /// The ids of documents and entities, and entities' names.
    strings: Vec<&'a str>,
    passages: Vec<Passage<'a>>,
    bags: usize,
}

#[derive(Serialize, Deserialize)]
struct Passage<'a> {
    document: usize,
    text: &'a str,
    /// In bytes, and in UTF-16 units.
    starts: [u32; 2],
    was_extracted: bool,
}

#[derive(Serialize, Deserialize)]
struct Bag {
    ids: [usize; 2],
    sightings: Vec<Sighting>,
    dropped: Vec<[u8; 8]>,
    /// Each a relation, a score and a place.
    claims: Vec<(usize, f32, Sighting)>,
    rows: Vec<(Instance, Vec<f32>)>,
    /// The number of its instances, and a record for each relation.
    pooled: Option<(u64, Vec<Attended>)>,
}

#[derive(Serialize, Deserialize)]
struct Sighting {
    passage: usize,
    spans: [[u32; 2]; 2],
    types: [Type; 2],
    names: [usize; 2],
}

#[derive(Serialize, Deserialize)]
struct Instance(u64, [Type; 2]);

/// An index into the file's types, and where it came from.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Type(usize, crate::TypedBy);

#[derive(Serialize, Deserialize)]
struct Attended {
    heaviest: Vec<(f32, Instance)>,
    total_weight: f64,
    weighted_logits: Vec<f64>,
}
