//! Recognises each record's format by its fields, and parses it.

mod brat;
mod casrel;
mod doccano;
mod docred;
mod extracted;
mod files;
mod label_studio;
mod names;
mod one_pair;
mod spans;
mod spert;
mod tokens;

use std::collections::BTreeMap;

pub use files::sources;
use indicatif::ProgressBar;
pub use one_pair::PairRecord;
pub(crate) use one_pair::is_no_relation;
use serde::de::IgnoredAny;

use crate::Example;
use crate::input::Source;
use crate::input::records::{elements_or_lines, parse_json};

/// A parsed record.
pub enum Record {
    /// Of the CGRE, OpenNRE or Riedel format.
    Pair(PairRecord),
    /// Of any other. Its `source` is not filled in.
    Text(Example),
}

impl Record {
    /// The size of its text.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Pair(record) => record.bytes(),
            Self::Text(example) => example.text.len(),
        }
    }

    pub(crate) fn into_example(self) -> Result<Example, String> {
        match self {
            Self::Pair(record) => record.into_example(),
            Self::Text(example) => Ok(example),
        }
    }
}

/// Takes each record, after its line or element from 1. What concerns a whole file has no number,
/// and its error names the file.
pub type Sink<'a, E> = dyn FnMut(Option<usize>, Result<Record, String>) -> Result<(), E> + 'a;

/// Streams the records of one of [`sources`].
pub fn read<E>(source: &Source, progress: &ProgressBar, sink: &mut Sink<'_, E>) -> Result<(), E> {
    let named = |cause: String| format!("{}: {cause}", source.name);
    if let Some(annotations) = source.path.as_deref().filter(|path| brat::is_annotations(path)) {
        return sink(None, brat::read(annotations, progress).map(Record::Text).map_err(named));
    }
    let relation_names = docred::RelationNames::beside(source);
    match source.open(progress) {
        Ok(reader) => elements_or_lines(reader, &mut |record| {
            let parsed = record.bytes.and_then(|bytes| parse(&bytes, &relation_names));
            parsed.transpose().map_or(Ok(()), |parsed| sink(Some(record.number), parsed))
        }),
        Err(error) => sink(None, Err(named(error.to_string()))),
    }
}

/// None for a task that nobody has labelled yet.
fn parse(record: &[u8], relation_names: &docred::RelationNames) -> Result<Option<Record>, String> {
    if !record.trim_ascii_start().starts_with(b"{") {
        return Ok(Some(Record::Pair(PairRecord::from_riedel(record)?)));
    }
    // These come by the million, so they are parsed only once.
    let not_a_pair = match PairRecord::from_json(record) {
        Ok(pair) => return Ok(Some(Record::Pair(pair))),
        Err(error) => error,
    };
    let fields: BTreeMap<String, IgnoredAny> = parse_json(record)?;
    let has = |field: &str| fields.contains_key(field);
    let example = if ["sub", "obj", "h", "t"].into_iter().any(has) {
        return Err(not_a_pair);
    } else if has("triple_list") {
        Some(casrel::example(parse_json(record)?))
    } else if has("vertexSet") {
        Some(docred::example(parse_json(record)?, relation_names)?)
    } else if has("triples") {
        Some(extracted::example(parse_json(record)?)?)
    } else if has("tokens") && has("entities") {
        Some(spert::example(parse_json(record)?)?)
    } else if has("text") && has("entities") {
        Some(doccano::example(parse_json(record)?)?)
    } else if has("data") && has("annotations") {
        label_studio::example(parse_json(record)?)?
    } else {
        return Err(format!("no known format has the fields {:?}", fields.keys()));
    };
    Ok(example.map(Record::Text))
}

/// Checks an index that a label gives into a record's `count` entities.
fn entity_index(index: usize, count: usize) -> Result<usize, String> {
    match index < count {
        true => Ok(index),
        false => Err(format!("a label refers to entity {index}, but there are only {count}")),
    }
}

/// Finds an id that a label gives among those of a record's entities.
fn entity_with_id<T: PartialEq + std::fmt::Display>(ids: &[T], id: &T) -> Result<usize, String> {
    let index = ids.iter().position(|own| own == id);
    index.ok_or_else(|| format!("a relation refers to {id}, which is not the id of an entity"))
}
