//! Bloom filters, which say in one step that most words are no part of a name.

use foldhash::HashSet;

use super::Bytes;
use super::hash::{Hash, words};

/// With three bits to a mark, under one look in a hundred is a false alarm.
const BYTES_PER_MARK: usize = 3;

pub(super) struct Filters {
    /// Of single words. It is small, since every word of a text is looked up in it.
    pub words: Bytes,
    /// Of two words or more.
    pub phrases: Bytes,
}

/// What a filter may know of a word or a phrase.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    IsName,
    /// It is a name that is listed without a capital.
    IsLowerCaseName,
    /// A longer name begins with it.
    GoesOn,
    /// It is a word of a name, and not the first.
    Follows,
}

/// What a filter knows of one hash.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    cell: u64,
    hash: Hash,
}

#[derive(Default)]
pub(super) struct FilterBuilder {
    words: HashSet<(Hash, Mark)>,
    phrases: Vec<(Hash, Mark)>,
}

impl FilterBuilder {
    pub fn add(&mut self, name: &str, is_lower_case: bool) {
        let mut words = words(name);
        let Some(first) = words.next() else { return };
        let (mut piece, mut is_phrase) = (first.piece, false);
        for word in words {
            self.mark(piece.hash(), Mark::GoesOn, is_phrase);
            self.mark(word.piece.hash(), Mark::Follows, false);
            (piece, is_phrase) = (piece.then_word(&word), true);
        }
        self.mark(piece.hash(), Mark::IsName, is_phrase);
        if is_lower_case {
            self.mark(piece.hash(), Mark::IsLowerCaseName, is_phrase);
        }
    }

    fn mark(&mut self, hash: Hash, mark: Mark, is_phrase: bool) {
        if is_phrase {
            self.phrases.push((hash, mark));
        } else {
            self.words.insert((hash, mark));
        }
    }

    pub fn finish(self) -> Filters {
        Filters { words: filter(self.words.into_iter()), phrases: filter(self.phrases.into_iter()) }
    }
}

fn filter(marks: impl ExactSizeIterator<Item = (Hash, Mark)>) -> Bytes {
    let mut cells = vec![0_u64; (marks.len() * BYTES_PER_MARK).div_ceil(8)];
    for (hash, mark) in marks {
        let place = hash.place_among(cells.len());
        cells[place] |= bits(hash, mark);
    }
    Vec::from_iter(cells.into_iter().flat_map(u64::to_le_bytes)).into()
}

#[inline]
fn bits(Hash(hash): Hash, mark: Mark) -> u64 {
    let own = 1_u64 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63);
    own.rotate_left(mark as u32 * 13)
}

impl Marks {
    #[inline]
    pub fn of(filter: &[u8], hash: Hash) -> Self {
        let cells = filter.as_chunks().0;
        let cell = cells.get(hash.place_among(cells.len()));
        Self { cell: cell.map_or(0, |&cell| u64::from_le_bytes(cell)), hash }
    }

    pub fn hash(self) -> Hash {
        self.hash
    }

    /// False is certain, and true is likely.
    #[inline]
    pub fn has(self, mark: Mark) -> bool {
        let bits = bits(self.hash, mark);
        self.cell & bits == bits
    }
}
