//! A table of names by their 64-bit hashes, which is ready to use as it lies in a file.
//!
//! An automaton would be smaller, but takes a step for each byte: several times too slow for a scan.

use super::hash::Hash;
use super::{Bytes, Sense};

const ENTRIES_PER_BUCKET: usize = 4;

pub(super) struct Index {
    /// Where each bucket starts in `entries`, and where the last one ends.
    pub buckets: Bytes,
    /// The low 48 bits of a name's hash, above a [`Sense`]. Its high bits chose the bucket.
    pub entries: Bytes,
}

fn entry_of(Hash(hash): Hash, Sense(sense): Sense) -> u64 {
    hash << 16 | u64::from(sense)
}

impl Index {
    /// `senses` are in the order of their hashes.
    pub fn new(senses: impl ExactSizeIterator<Item = (Hash, Sense)>) -> Self {
        let (count, mut starts, mut entries) = (senses.len(), Vec::new(), Vec::new());
        let buckets = count.div_ceil(ENTRIES_PER_BUCKET);
        for (place, (hash, sense)) in (0_u32..).zip(senses) {
            starts.resize(hash.place_among(buckets) + 1, place);
            entries.extend(entry_of(hash, sense).to_le_bytes());
        }
        starts.resize(buckets + 1, count as u32);
        let buckets = Vec::from_iter(starts.into_iter().flat_map(u32::to_le_bytes));
        Self { buckets: buckets.into(), entries: entries.into() }
    }

    /// A name's senses in the order of the table, each after its place among the entries.
    pub fn senses(&self, hash: Hash) -> impl Iterator<Item = (usize, Sense)> {
        let starts = self.buckets.as_chunks().0;
        let bucket = hash.place_among(starts.len().saturating_sub(1));
        let start = |bucket| starts.get(bucket).map_or(0, |&at| u32::from_le_bytes(at) as usize);
        let places = start(bucket)..start(bucket + 1);
        let entries = self.entries.as_chunks().0.get(places.clone()).unwrap_or_default();
        let own = move |(place, &entry)| {
            let entry = u64::from_le_bytes(entry);
            let sense = Sense(entry as u16);
            (entry_of(hash, sense) == entry).then_some((place, sense))
        };
        places.zip(entries).filter_map(own)
    }
}
