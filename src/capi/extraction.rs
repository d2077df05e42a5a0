//! Extracting triples from a batch of documents.

use std::ffi::c_char;

use super::error::Outcomes;
use super::guard::{guard, guard_free, guard_new, guard_value};
use super::model::type_named_by;
use super::pointers::{array, lend, parts, required, span};
use super::types::typed_by;
use super::{relata_error, relata_model, relata_options, relata_status};
use crate::{Document, GivenEntity, Result};

/// Where one document's records are in a result's arrays. A document that failed has none.
#[repr(C)]
pub struct relata_document {
    /// An index into relata_extraction_entities.
    pub first_entity: u64,
    /// The number of its entities.
    pub entity_count: u64,
    /// An index into relata_extraction_triples.
    pub first_triple: u64,
    /// The number of its triples.
    pub triple_count: u64,
}

/// One mention of an entity.
#[repr(C)]
pub struct relata_entity {
    /// Where it starts, from the start of its document.
    pub start: u32,
    /// Just past its end.
    pub end: u32,
    /// The index of its type. In a given entity, RELATA_NONE has it looked up.
    pub type_index: u32,
    /// From 0 to 1. It is not read from a given entity.
    pub score: f32,
}

/// A part of a document.
#[repr(C)]
pub struct relata_span {
    /// Where it starts, from the start of its document.
    pub start: u32,
    /// Just past its end.
    pub end: u32,
}

/// A relation between two mentions.
#[repr(C)]
pub struct relata_triple {
    /// Counted from its document's first entity.
    pub subject: u32,
    /// The index of its relation.
    pub relation: u32,
    /// Counted from its document's first entity.
    pub object: u32,
    /// From 0 to 1.
    pub score: f32,
}

/// The result of extracting from a batch. One thread at a time may use it. Each call that is given
/// it replaces its contents and reuses its memory, which ends the life of the arrays it returned.
#[derive(Default)]
pub struct relata_extraction {
    outcomes: Outcomes,
    documents: Vec<relata_document>,
    entities: Vec<relata_entity>,
    byte_spans: Vec<relata_span>,
    typed_by: Vec<u32>,
    triples: Vec<relata_triple>,
}

impl relata_extraction {
    fn cleared(result: Option<&mut Self>) -> Result<&mut Self> {
        let result = required(result, "result")?;
        result.outcomes.reset(0);
        result.documents.clear();
        result.entities.clear();
        result.byte_spans.clear();
        result.typed_by.clear();
        result.triples.clear();
        Ok(result)
    }

    fn fill(
        &mut self,
        model: &relata_model,
        documents: &[Document<'_>],
        options: Option<&relata_options>,
    ) -> Result<()> {
        let options = relata_options::or_defaults(options);
        let results = model.inner.extract_batch(documents, &options)?;
        self.outcomes.reset(results.len());
        for (index, found) in results.into_iter().enumerate() {
            let found = found.and_then(|found| {
                Ok((documents[index].byte_spans(&found.entities, options.offsets)?, found))
            });
            let (byte_spans, found) =
                found.inspect_err(|error| self.outcomes.fail(index, error)).unwrap_or_default();
            self.documents.push(relata_document {
                first_entity: self.entities.len() as u64,
                entity_count: found.entities.len() as u64,
                first_triple: self.triples.len() as u64,
                triple_count: found.triples.len() as u64,
            });
            self.entities.extend(found.entities.iter().map(|entity| relata_entity {
                start: entity.span.start as u32,
                end: entity.span.end as u32,
                type_index: entity.kind as u32,
                score: entity.score,
            }));
            self.byte_spans.extend(
                byte_spans
                    .iter()
                    .map(|span| relata_span { start: span.start as u32, end: span.end as u32 }),
            );
            self.typed_by.extend(found.entities.iter().map(|entity| typed_by(entity.typed_by)));
            self.triples.extend(found.triples.iter().map(|triple| relata_triple {
                subject: triple.subject as u32,
                relation: triple.relation as u32,
                object: triple.object as u32,
                score: triple.score,
            }));
        }
        Ok(())
    }
}

/// Finds the entities and triples of `count` documents, each of any length up to 64 MiB. Needs an
/// RRC model, or a tagger for the entities alone.
///
/// Document i is the UTF-8 from `text + offsets[i]` up to `text + offsets[i + 1]`. A bad document
/// gets its own status, and the call still succeeds. If the call fails, `result` is left empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_extract(
    model: Option<&relata_model>,
    text: *const c_char,
    text_size: usize,
    offsets: *const u64,
    count: usize,
    options: Option<&relata_options>,
    result: Option<&mut relata_extraction>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let result = relata_extraction::cleared(result)?;
            let texts =
                parts(array(text.cast::<u8>(), text_size, "text")?, offsets, count, "offsets")?;
            let documents: Vec<_> = texts.into_iter().map(Document::new).collect();
            result.fill(required(model, "model")?, &documents, options)
        })
    }
}

/// Like relata_model_extract, but relates the caller's entities in place of the model's own.
///
/// Document i has the entities from `entity_offsets[i]` up to `entity_offsets[i + 1]`, which must
/// not overlap. The result lists them in the same order, so its triples lead back to the caller's
/// ids. `entities` must not be an array of `result`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_relate(
    model: Option<&relata_model>,
    text: *const c_char,
    text_size: usize,
    offsets: *const u64,
    count: usize,
    entities: *const relata_entity,
    entity_count: usize,
    entity_offsets: *const u64,
    options: Option<&relata_options>,
    result: Option<&mut relata_extraction>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let (result, model) = (relata_extraction::cleared(result)?, required(model, "model")?);
            let texts =
                parts(array(text.cast::<u8>(), text_size, "text")?, offsets, count, "offsets")?;
            let given = |entity: &relata_entity| GivenEntity {
                span: span(entity.start, entity.end),
                kind: type_named_by(&model.inner, entity.type_index),
            };
            let entities: Vec<_> =
                array(entities, entity_count, "entities")?.iter().map(given).collect();
            let entities = parts(&entities, entity_offsets, count, "entity_offsets")?;
            let documents: Vec<_> = texts
                .into_iter()
                .zip(entities)
                .map(|(t, e)| Document::new(t).with_entities(e))
                .collect();
            result.fill(model, &documents, options)
        })
    }
}

/// An empty result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_extraction_new() -> Option<Box<relata_extraction>> {
    guard_new()
}

/// The status of each document.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_extraction_statuses(
    result: Option<&relata_extraction>,
    count: *mut usize,
) -> *const relata_status {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.outcomes.statuses[..]), count) }
}

/// Why a document failed, or NULL if it did not.
#[unsafe(no_mangle)]
pub extern "C" fn relata_extraction_message(
    result: Option<&relata_extraction>,
    document: usize,
) -> *const c_char {
    guard_value(|| result?.outcomes.message(document))
}

/// A record for each document, in the order given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_extraction_documents(
    result: Option<&relata_extraction>,
    count: *mut usize,
) -> *const relata_document {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.documents[..]), count) }
}

/// The entities of all documents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_extraction_entities(
    result: Option<&relata_extraction>,
    count: *mut usize,
) -> *const relata_entity {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.entities[..]), count) }
}

/// For each of those entities, its span in bytes, whatever the unit of the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_extraction_byte_spans(
    result: Option<&relata_extraction>,
    count: *mut usize,
) -> *const relata_span {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.byte_spans[..]), count) }
}

/// For each of those entities, where its type came from: one of RELATA_TYPED_BY_*.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_extraction_typed_by(
    result: Option<&relata_extraction>,
    count: *mut usize,
) -> *const u32 {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.typed_by[..]), count) }
}

/// The triples of all documents. A document has each (subject text, relation, object text) once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_extraction_triples(
    result: Option<&relata_extraction>,
    count: *mut usize,
) -> *const relata_triple {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.triples[..]), count) }
}

/// Frees a result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_extraction_free(result: Option<Box<relata_extraction>>) {
    guard_free(result);
}
