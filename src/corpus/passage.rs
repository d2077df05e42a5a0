//! A place where a document names two entities.

use std::ops::Range;
use std::sync::Arc;

use crate::{EntityType, collapse_spaces};

/// A sentence, or the stretch of text around a pair that no one sentence holds well.
pub struct Passage {
    /// The id of its document.
    pub document: Arc<str>,
    /// As the document has it.
    pub text: Arc<str>,
    /// Its first byte in the document.
    pub(crate) start: u32,
    /// The same in UTF-16 units.
    pub(crate) utf16_start: u32,
    /// Of its words, however they are spaced. Saved bags hold these, so it must never change.
    pub hash: u64,
    /// Whether an extractor looked for triples in it.
    pub(crate) was_extracted: bool,
}

impl Passage {
    pub(crate) fn new(
        document: Arc<str>,
        text: Arc<str>,
        [start, utf16_start]: [u32; 2],
        was_extracted: bool,
    ) -> Self {
        let hash = twox_hash::XxHash3_64::oneshot(collapse_spaces(&text).as_bytes());
        Self { document, text, start, utf16_start, hash, was_extracted }
    }
}

/// An ordered pair of entities in a passage.
#[derive(Clone)]
pub struct Sighting {
    /// Shared with its other pairs.
    pub passage: Arc<Passage>,
    pub(crate) spans: [Range<u32>; 2],
    /// The head's and the tail's.
    pub types: [EntityType; 2],
    /// The usual names that the document gives them.
    pub(crate) names: [Arc<str>; 2],
}

impl Sighting {
    /// The head's and the tail's bytes in the passage.
    pub fn spans(&self) -> [Range<usize>; 2] {
        self.spans.each_ref().map(|span| span.start as usize..span.end as usize)
    }

    /// Which of two sightings of a sentence is kept. It does not depend on which came first.
    pub(crate) fn precedence(&self) -> impl Ord {
        let Passage { document, start, was_extracted, text, .. } = &*self.passage;
        let spans = self.spans.each_ref().map(|span| [span.start, span.end]);
        (!was_extracted, document, start, self.types, spans, &self.names, text)
    }
}
