//! Terms for a search index, and for its queries.

use std::ffi::c_char;

use super::guard::{guard, guard_free, guard_new};
use super::pointers::{self, array, lend, parts, required, span};
use super::{
    relata_entity, relata_error, relata_model, relata_options, relata_status, relata_triple,
};
use crate::text::checked_text;
use crate::{Entity, ErrorKind, Extraction, MAX_TERM_BYTES, Result, Term, Triple, Wanted};

/// The size of a buffer that holds any term and its NUL.
pub const RELATA_TERM_SIZE: u32 = 256;
/// A flag of a query: its subject is an id, not a name.
pub const RELATA_SUBJECT_IS_ID: u32 = 1;
/// A flag of a query: its object is an id, not a name.
pub const RELATA_OBJECT_IS_ID: u32 = 2;

const _: () = assert!(MAX_TERM_BYTES < RELATA_TERM_SIZE as usize);

/// A token for a search index.
#[repr(C)]
pub struct relata_term {
    /// Where its text starts in relata_terms_text. The text has no white space, and ends in a NUL.
    pub text_start: u64,
    /// The size of its text, without the NUL.
    pub text_size: u32,
    /// The index of its triple.
    pub triple: u32,
    /// Where its evidence starts: at the triple's first mention.
    pub start: u32,
    /// Just past the triple's last mention.
    pub end: u32,
}

/// The index terms of a document. One thread at a time may use it. Each call that is given it
/// replaces its contents and reuses its memory, which ends the life of the arrays it returned.
#[derive(Default)]
pub struct relata_terms {
    records: Vec<relata_term>,
    text: Vec<u8>,
}

impl relata_terms {
    fn push(&mut self, term: &Term) {
        self.records.push(relata_term {
            text_start: self.text.len() as u64,
            text_size: term.text.len() as u32,
            triple: term.triple as u32,
            start: term.span.start as u32,
            end: term.span.end as u32,
        });
        self.text.extend(term.text.bytes().chain([0]));
    }
}

fn extraction(entities: &[relata_entity], triples: &[relata_triple]) -> Extraction {
    let entities = entities.iter().map(|entity| {
        Entity::tagged(span(entity.start, entity.end), entity.type_index as usize, entity.score)
    });
    let triples = triples.iter().map(|triple| Triple {
        subject: triple.subject as usize,
        relation: triple.relation as usize,
        object: triple.object as usize,
        score: triple.score,
    });
    Extraction { entities: entities.collect(), triples: triples.collect() }
}

/// The terms to index one document under, from its text and its part of an extraction. Triples may
/// have been left out. Of `options`, only the unit of offsets counts.
///
/// `id_offsets` is NULL, or has `entity_count + 1` offsets into `ids` that give each entity the
/// caller's id for it; an empty id is none. If the call fails, `result` is left empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_index_terms(
    model: Option<&relata_model>,
    text: *const c_char,
    text_size: usize,
    entities: *const relata_entity,
    entity_count: usize,
    triples: *const relata_triple,
    triple_count: usize,
    ids: *const c_char,
    ids_size: usize,
    id_offsets: *const u64,
    options: Option<&relata_options>,
    result: Option<&mut relata_terms>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let result = required(result, "result")?;
            result.records.clear();
            result.text.clear();
            let text = checked_text(array(text.cast(), text_size, "text")?)?;
            let found = extraction(
                array(entities, entity_count, "entities")?,
                array(triples, triple_count, "triples")?,
            );
            let id_count = if id_offsets.is_null() { 0 } else { entity_count };
            let ids =
                parts(array(ids.cast(), ids_size, "ids")?, id_offsets, id_count, "id_offsets")?;
            let id = |(entity, id)| {
                checked_text(id).map(Some).map_err(|error| error.about(format_args!("id {entity}")))
            };
            let ids = ids.into_iter().enumerate().map(id).collect::<Result<Vec<_>>>()?;
            let options = relata_options::or_defaults(options);
            let terms =
                required(model, "model")?.inner.index_terms(text, &found, &ids, &options)?;
            terms.iter().for_each(|term| result.push(term));
            Ok(())
        })
    }
}

/// Writes the one term that finds the triples with this subject, relation and object into `term`,
/// which has RELATA_TERM_SIZE bytes. NULL stands for any, but one of the three is needed. A
/// relation that the model lacks is an error. `flags` is 0, or says which entities are ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_query_term(
    model: Option<&relata_model>,
    subject: *const c_char,
    relation: *const c_char,
    object: *const c_char,
    flags: u32,
    term: *mut c_char,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules, and no term is as long as RELATA_TERM_SIZE.
    unsafe {
        guard(error, || {
            let term = required(std::ptr::NonNull::new(term.cast::<u8>()), "term")?;
            term.write(0);
            if flags & !(RELATA_SUBJECT_IS_ID | RELATA_OBJECT_IS_ID) != 0 {
                return Err(ErrorKind::Argument.error(format_args!("{flags} has unknown flags")));
            }
            let optional = |text: *const c_char, name| {
                (!text.is_null()).then(|| pointers::string(text, name)).transpose()
            };
            let entity = |text, name, is_id| {
                let wanted = if flags & is_id == 0 { Wanted::Name } else { Wanted::Id };
                Ok(optional(text, name)?.map_or(Wanted::Any, wanted))
            };
            let text = required(model, "model")?.inner.query_term(
                entity(subject, "subject", RELATA_SUBJECT_IS_ID)?,
                optional(relation, "relation")?,
                entity(object, "object", RELATA_OBJECT_IS_ID)?,
            )?;
            term.as_ptr().copy_from_nonoverlapping(text.as_ptr(), text.len());
            term.add(text.len()).write(0);
            Ok(())
        })
    }
}

/// An empty result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_terms_new() -> Option<Box<relata_terms>> {
    guard_new()
}

/// The terms, in the order that their evidence starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_terms_records(
    result: Option<&relata_terms>,
    count: *mut usize,
) -> *const relata_term {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.records[..]), count) }
}

/// The bytes of the terms' texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_terms_text(
    result: Option<&relata_terms>,
    count: *mut usize,
) -> *const c_char {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.text[..]), count) }.cast()
}

/// Frees a result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_terms_free(result: Option<Box<relata_terms>>) {
    guard_free(result);
}
