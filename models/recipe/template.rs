//! Fills one template with names and wordings.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Result;
use crate::names::Names;

const FOLLOWS: &str = include_str!("follows.txt");
const TITLE_CASED: f32 = 0.5;

/// In the form that `relata extract` writes.
#[derive(Default, serde::Serialize)]
pub struct Record {
    pub text: String,
    entities: Vec<Value>,
    triples: Vec<Value>,
}

pub struct Template<'a> {
    text: &'a str,
    is_headline: bool,
    /// Each (slot, relation, slot), and whether it is sure.
    facts: BTreeMap<[&'a str; 3], bool>,
}

impl<'a> Template<'a> {
    pub fn parse(line: &'a str, is_headline: bool, relations: &HashSet<&str>) -> Result<Self> {
        let (text, listed) = line.rsplit_once(" =>").ok_or("it has no =>")?;
        let mut facts = BTreeMap::new();
        let mut add =
            |fact: [&'a str; 3], is_sure: bool| *facts.entry(fact).or_default() |= is_sure;
        for (fact, is_sure) in items(listed) {
            let (subject, rest) = fact.split_once(' ').ok_or(fact)?;
            let (relation, object) = rest.rsplit_once(' ').ok_or(fact)?;
            add([subject, relation, object], is_sure);
            let follows =
                FOLLOWS.lines().find_map(|line| line.strip_prefix(relation)?.strip_prefix(" =>"));
            for (next, follows_surely) in items(follows.unwrap_or_default()) {
                let reversed = next.strip_suffix(" reversed").map(|next| [object, next, subject]);
                add(reversed.unwrap_or([subject, next, object]), is_sure && follows_surely);
            }
        }
        match facts.keys().find(|fact| !relations.contains(fact[1])) {
            Some(fact) => Err(format!("unknown relation {}", fact[1]).into()),
            None => Ok(Self { text, is_headline, facts }),
        }
    }

    /// Whether it is one short sentence, which can be a clause of a longer one.
    pub fn is_clause(&self) -> bool {
        let wording = self.text.split(['{', '}']).step_by(2).collect::<String>();
        let is_one =
            wording.strip_suffix('.').is_some_and(|rest| !rest.contains(['.', ';', '"', '?', ':']));
        is_one && !self.is_headline && self.text.matches('{').count() <= 3
    }

    /// Adds a wording of the template, with names that the record does not have yet.
    pub fn fill(&self, record: &mut Record, names: &Names, rng: &mut Rng) -> Result<()> {
        let choose = |(number, part): (usize, &'a str)| match number % 2 {
            0 => part,
            _ => rng.choice(part.split('|').collect::<Vec<_>>()).unwrap_or_default(),
        };
        let worded: String = self.text.split(['<', '>']).enumerate().map(choose).collect();
        let mut worded = worded.trim().replace("  ", " ");
        if !record.text.is_empty() && !record.text.ends_with(". ") {
            worded.get_mut(..1).map(str::make_ascii_lowercase);
        }
        let is_title = self.is_headline && rng.f32() < TITLE_CASED;
        let (mut drawn, mut mentions) = (BTreeMap::<&str, (String, &str)>::new(), Vec::new());
        for (number, part) in worded.split(['{', '}']).enumerate() {
            if number % 2 == 0 {
                part.chars().for_each(|letter| push(&mut record.text, letter, is_title));
                continue;
            }
            let (slot, form) = part.split_once('.').unwrap_or((part, ""));
            while !drawn.contains_key(slot) {
                let new = names.draw(slot.trim_end_matches(char::is_numeric), rng)?;
                if !record.text.contains(&new.0) {
                    drawn.insert(slot, new);
                }
            }
            let (name, kind) = &drawn[slot];
            let shown = match form {
                "first" => name.split(' ').next(),
                "last" => name.rsplit(' ').next(),
                _ => None,
            };
            let (start, shown) = (record.text.len(), shown.unwrap_or(name));
            record.text += shown;
            mentions.push((slot, shown.len(), record.entities.len()));
            record.entities.push(json!({"start": start, "end": record.text.len(), "type": kind}));
        }
        record.triples.extend(self.triples(&mentions));
        Ok(())
    }

    /// A fact is sure of an entity's fullest name, and arguable of its short forms.
    fn triples(&self, mentions: &[(&str, usize, usize)]) -> Vec<Value> {
        let forms = |slot: &str| {
            let own = mentions.iter().filter(|mention| mention.0 == slot);
            let by_length: BTreeMap<_, _> =
                own.map(|&(_, length, number)| (length, number)).collect();
            by_length.into_values().rev().enumerate().collect::<Vec<_>>()
        };
        let mut triples = Vec::new();
        for (&[subject, relation, object], &is_sure) in &self.facts {
            for ((head_rank, subject), (tail_rank, object)) in
                itertools::iproduct!(forms(subject), forms(object))
            {
                let unsure = !is_sure || head_rank + tail_rank > 0;
                triples.push(json!({"subject": subject, "relation": relation, "object": object, "unsure": unsure}));
            }
        }
        triples
    }
}

/// The items between semicolons, each with whether it lacks a `?`.
fn items(list: &str) -> impl Iterator<Item = (&str, bool)> {
    let items = list.split(';').map(str::trim).filter(|item| !item.is_empty());
    items.map(|item| item.strip_prefix('?').map_or((item, true), |item| (item, false)))
}

fn push(text: &mut String, letter: char, is_title: bool) {
    let opens_word = text.is_empty() || text.ends_with(' ');
    text.push(if is_title && opens_word { letter.to_ascii_uppercase() } else { letter });
}
