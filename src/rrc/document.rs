//! What goes into the extractor and what comes out.

use std::ops::Range;

use crate::text::{checked_text, spans_to_bytes};
use crate::{Offsets, Result, TypedBy};

/// A text to extract from.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) entities: Option<&'a [GivenEntity<'a>]>,
    pub(crate) ids: &'a [Option<&'a str>],
    /// The bytes of names that a table has found, to join the model's own. In order, and apart.
    pub(crate) listed: &'a [Range<usize>],
}

impl<'a> Document<'a> {
    /// A text whose entities the model finds. Bytes that are not UTF-8 fail this document alone.
    pub fn new(text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { text: text.as_ref(), entities: None, ids: &[], listed: &[] }
    }

    /// Relates these entities in place of the model's own. They must not overlap. The result lists
    /// them in the same order, so a triple's indices lead back to the caller's ids.
    pub fn with_entities(self, entities: &'a [GivenEntity<'a>]) -> Self {
        Self { entities: Some(entities), ..self }
    }

    /// Gives each of the [given entities](Self::with_entities) an id, or none, for
    /// [`Bags::add_documents`](crate::Bags::add_documents).
    pub fn with_ids(self, ids: &'a [Option<&'a str>]) -> Self {
        Self { ids, ..self }
    }

    /// The bytes of entities that were found in it, and whose spans count `unit`.
    pub(crate) fn byte_spans(&self, found: &[Entity], unit: Offsets) -> Result<Vec<Range<usize>>> {
        let spans: Vec<_> = found.iter().map(|entity| entity.span.clone()).collect();
        match unit {
            Offsets::Bytes => Ok(spans),
            Offsets::Utf16 => spans_to_bytes(checked_text(self.text)?, &spans, unit),
        }
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Document<'a> {
    fn from(text: &'a T) -> Self {
        Self::new(text)
    }
}

/// An entity that the caller has already found.
#[derive(Clone, Debug)]
pub struct GivenEntity<'a> {
    /// Its place in the text, in the call's [`Offsets`](crate::Offsets).
    pub span: Range<usize>,
    /// One of the model's types, or none to have it looked up.
    pub kind: Option<&'a str>,
}

/// The entities and triples of one text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Extraction {
    /// Every mention, in the order of the text. They do not overlap.
    pub entities: Vec<Entity>,
    /// Each (subject text, relation, object text) once, at its best-scoring mentions.
    pub triples: Vec<Triple>,
}

/// One mention of an entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// Its place in the text, in the call's [`Offsets`](crate::Offsets).
    pub span: Range<usize>,
    /// An index into [`Model::types`](crate::Model::types).
    pub kind: usize,
    /// The lowest probability among its words' tags, or 1 for a given entity.
    pub score: f32,
    /// Where its type came from.
    pub typed_by: TypedBy,
}

impl Entity {
    pub(crate) fn tagged(span: Range<usize>, kind: usize, score: f32) -> Self {
        Self { span, kind, score, typed_by: TypedBy::Tagger }
    }
}

/// A relation between two mentions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triple {
    /// An index into [`Extraction::entities`].
    pub subject: usize,
    /// An index into [`Model::relations`](crate::Model::relations).
    pub relation: usize,
    /// An index into [`Extraction::entities`].
    pub object: usize,
    /// From 0 to 1.
    pub score: f32,
}
