//! The CasRel format: a text, and its triples by name.

use indexmap::IndexSet;
use serde::Deserialize;

use super::names::occurrences;
use crate::{Entity, Example, Fact, Labelled, Truth};

#[derive(Deserialize)]
pub(super) struct Record {
    text: String,
    triple_list: Vec<[String; 3]>,
    #[serde(default)]
    false_list: Vec<[String; 3]>,
}

pub(super) fn example(Record { text, triple_list, false_list }: Record) -> Example {
    let (mut names, mut facts) = (IndexSet::new(), Vec::new());
    for (triples, truth) in [(triple_list, Truth::Stated), (false_list, Truth::False)] {
        for [subject, relation, object] in triples {
            let [subject, object] = [subject, object].map(|name| names.insert_full(name).0);
            facts.push(Fact { truth, ..Fact::new(subject, relation, object) });
        }
    }
    let entity =
        |name: String| Entity { mentions: occurrences(&text, &name), name, ..Entity::default() };
    let entities = names.into_iter().map(entity).collect();
    Example { text, entities, facts, labelled: Labelled::Names, ..Example::default() }
}
