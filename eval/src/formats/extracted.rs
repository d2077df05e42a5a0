//! What `relata extract` writes, with the text added.

use indexmap::IndexMap;
use serde::Deserialize;

use super::entity_index;
use super::spans::{self, Mark, Unit};
use crate::{Entity, Example, Fact, Truth};

#[derive(Deserialize)]
pub(super) struct Record {
    text: String,
    entities: Vec<Mention>,
    triples: Vec<Triple>,
}

#[derive(Deserialize)]
struct Mention {
    text: Option<String>,
    start: usize,
    end: usize,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Triple {
    subject: usize,
    relation: String,
    object: usize,
    #[serde(default)]
    unsure: bool,
}

/// Mentions with the same text are one entity, because `extract` reports their triple only once.
pub(super) fn example(Record { text, entities, triples }: Record) -> Result<Example, String> {
    let mark = |Mention { text, start, end, kind }| Mark { span: start..end, quote: text, kind };
    let marks: Vec<_> = entities.into_iter().map(mark).collect();
    let mentions = spans::entities(&text, &marks, &[Unit::Bytes, Unit::Characters, Unit::Utf16])?;
    let (mut by_name, mut entity_of) = (IndexMap::<String, Entity>::new(), Vec::new());
    for mention in mentions {
        let entry = by_name.entry(mention.name.clone());
        entity_of.push(entry.index());
        entry
            .and_modify(|entity| entity.mentions.extend_from_slice(&mention.mentions))
            .or_insert(mention);
    }
    let mut entities: Vec<_> = by_name.into_values().collect();
    for entity in &mut entities {
        entity.mentions.sort_by_key(|span| span.start);
        entity.mentions.dedup();
    }
    let entity = |mention| entity_index(mention, entity_of.len()).map(|at| entity_of[at]);
    let fact = |Triple { subject, relation, object, unsure }| {
        let truth = if unsure { Truth::Unsure } else { Truth::Stated };
        Ok(Fact { truth, ..Fact::new(entity(subject)?, relation, entity(object)?) })
    };
    let facts = triples.into_iter().map(fact).collect::<Result<_, String>>()?;
    Ok(Example { text, entities, facts, ..Example::default() })
}
