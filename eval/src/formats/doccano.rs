//! doccano's JSONL export of a project with relations.

use serde::Deserialize;

use super::entity_with_id;
use super::spans::{self, Mark, Unit};
use crate::{Example, Fact};

#[derive(Deserialize)]
pub(super) struct Record {
    text: String,
    entities: Vec<Span>,
    relations: Vec<Relation>,
}

#[derive(Deserialize)]
struct Span {
    id: u64,
    label: Option<String>,
    start_offset: usize,
    end_offset: usize,
}

#[derive(Deserialize)]
struct Relation {
    from_id: u64,
    #[serde(rename = "type")]
    name: String,
    to_id: u64,
}

pub(super) fn example(Record { text, entities, relations }: Record) -> Result<Example, String> {
    let mark = |Span { id, label, start_offset, end_offset }| {
        (id, Mark { span: start_offset..end_offset, quote: None, kind: label })
    };
    let (ids, marks): (Vec<_>, Vec<_>) = entities.into_iter().map(mark).unzip();
    let entities = spans::entities(&text, &marks, &[Unit::Characters, Unit::Utf16])?;
    let fact = |Relation { from_id, name, to_id }| {
        Ok(Fact::new(entity_with_id(&ids, &from_id)?, name, entity_with_id(&ids, &to_id)?))
    };
    let facts = relations.into_iter().map(fact).collect::<Result<_, String>>()?;
    Ok(Example { text, entities, facts, ..Example::default() })
}
