//! Draws a name of each class in `names.txt`.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use relata_eval::{Entity, Example};

use crate::Result;

#[derive(Default)]
struct Class {
    kind: String,
    /// Each list is as likely as the others.
    lists: Vec<Vec<String>>,
}

pub struct Names(HashMap<String, Class>);

impl Names {
    pub fn new(table: &str, documents: &[Example]) -> Result<Self> {
        let mut classes = HashMap::<_, Class>::new();
        for line in table.lines() {
            let (head, list) = line.split_once(": ").ok_or(line)?;
            let (name, kind) = head.split_once(' ').ok_or(line)?;
            let list: Vec<_> = match found_in(documents, list, kind) {
                Some(found) => found.into_iter().map(str::to_owned).collect(),
                None => list.split(" | ").map(str::to_owned).collect(),
            };
            let class = classes.entry(name.to_owned()).or_default();
            class.kind = kind.to_owned();
            class.lists.push(list);
        }
        Ok(Self(classes))
    }

    /// A name and its entity type.
    pub fn draw(&self, class: &str, rng: &mut Rng) -> Result<(String, &str)> {
        let Class { kind, lists } = self.0.get(class).ok_or_else(|| format!("no class {class}"))?;
        let pattern = rng
            .choice(lists)
            .and_then(|list| rng.choice(list))
            .ok_or_else(|| format!("no {class}"))?;
        let mut name = String::new();
        for (number, part) in pattern.split(['{', '}']).enumerate() {
            name += &if number % 2 == 0 { part.to_owned() } else { self.draw(part, rng)?.0 };
        }
        Ok((name, kind))
    }
}

/// The names in the documents that `sources` stands for, unless it is a list of its own.
fn found_in<'a>(documents: &'a [Example], sources: &str, kind: &str) -> Option<BTreeSet<&'a str>> {
    let is_plain = |name: &&str| {
        let is_clean = name.chars().all(|c| c.is_alphanumeric() || c == ' ');
        is_clean
            && name.starts_with(char::is_uppercase)
            && name.len() > 2
            && name.split(' ').count() < 6
    };
    let name = |entity: &'a Entity| {
        Some(&*entity.name).filter(|name| entity.kind.as_deref() == Some(kind) && is_plain(name))
    };
    let people = documents
        .iter()
        .flat_map(|d| &d.entities)
        .filter_map(name)
        .filter_map(|name| name.split_once(' '));
    let people =
        people.filter(|(first, last)| first.len() > 2 && is_plain(last) && !last.contains(' '));
    let mut names = BTreeSet::new();
    for source in sources.split("; ") {
        match source.split_once(" of ")? {
            ("first words", "people") => names.extend(people.clone().map(|(first, _)| first)),
            ("last words", "people") => names.extend(people.clone().map(|(_, last)| last)),
            (side @ ("subjects" | "objects"), relation) => {
                for document in documents {
                    let facts = document.facts.iter().filter(|fact| fact.relation == relation);
                    let entities = facts
                        .map(|fact| if side == "subjects" { fact.subject } else { fact.object });
                    names.extend(entities.filter_map(|entity| name(&document.entities[entity])));
                }
            }
            _ => return None,
        }
    }
    Some(names)
}
