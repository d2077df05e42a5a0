//! The SpERT format: tokens, mentions among them, and relations between mentions.

use serde::Deserialize;

use super::entity_index;
use super::tokens::Joined;
use crate::{Entity, Example, Fact};

#[derive(Deserialize)]
pub(super) struct Record {
    tokens: Vec<String>,
    entities: Vec<Mention>,
    relations: Vec<Relation>,
}

#[derive(Deserialize)]
struct Mention {
    start: usize,
    end: usize,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Relation {
    head: usize,
    #[serde(rename = "type")]
    name: String,
    tail: usize,
}

pub(super) fn example(record: Record) -> Result<Example, String> {
    let joined = Joined::new(&record.tokens);
    let entity =
        |Mention { start, end, kind }| Ok(Entity::at(&joined.text, joined.span(start..end)?, kind));
    let entities = record.entities.into_iter().map(entity).collect::<Result<Vec<_>, String>>()?;
    let index = |index| entity_index(index, entities.len());
    let fact = |Relation { head, name, tail }| Ok(Fact::new(index(head)?, name, index(tail)?));
    let facts = record.relations.into_iter().map(fact).collect::<Result<_, String>>()?;
    Ok(Example { text: joined.text, entities, facts, ..Example::default() })
}
