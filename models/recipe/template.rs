//! Fills one template with names and wordings.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Result;
use crate::names::Names;

const FOLLOWS: &str = include_str!("follows.txt");
const EMOJI: [&str; 8] = ["🦊 ", "🎉 ", "👉", "🔥 ", " 😀", "❤️", " 🚀", " ⚽"];
const WITH_EMOJI: f32 = 0.015;
const TITLE_CASED: f32 = 0.5;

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
        let mut add = |fact: [&'a str; 3], is_sure: bool| *facts.entry(fact).or_default() |= is_sure;
        for (fact, is_sure) in items(listed) {
            let (subject, rest) = fact.split_once(' ').ok_or(fact)?;
            let (relation, object) = rest.rsplit_once(' ').ok_or(fact)?;
            add([subject, relation, object], is_sure);
            let follows = FOLLOWS.lines().find_map(|line| line.strip_prefix(relation)?.strip_prefix(" =>"));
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

    /// A record in the form that `relata extract` writes.
    pub fn fill(&self, names: &Names, rng: &mut Rng) -> Result<Value> {
        let choose = |(number, part): (usize, &'a str)| match number % 2 {
            0 => part,
            _ => rng.choice(part.split('|').collect::<Vec<_>>()).unwrap_or_default(),
        };
        let worded: String = self.text.split(['<', '>']).enumerate().map(choose).collect();
        let is_title = self.is_headline && rng.f32() < TITLE_CASED;
        let (mut text, mut entities, mut mentions) = (String::new(), Vec::new(), Vec::new());
        let mut drawn = BTreeMap::<&str, (String, &str)>::new();
        for (number, part) in worded.trim().replace("  ", " ").split(['{', '}']).enumerate() {
            if number % 2 == 0 {
                part.chars().for_each(|c| push(&mut text, c, is_title));
                continue;
            }
            let at = self.text.find(part).ok_or("a slot is split by a choice")?;
            let (slot, form) = self.text[at..at + part.len()].split_once('.').unwrap_or((&self.text[at..at + part.len()], ""));
            while !drawn.contains_key(slot) {
                let new = names.draw(slot.trim_end_matches(char::is_numeric), rng)?;
                if drawn.values().all(|(name, _)| *name != new.0) {
                    drawn.insert(slot, new);
                }
            }
            let (name, kind) = &drawn[slot];
            let shown = match form {
                "first" => name.split(' ').next(),
                "last" => name.rsplit(' ').next(),
                _ => None,
            };
            let emoji = rng.choice(EMOJI).filter(|_| rng.f32() < WITH_EMOJI).unwrap_or_default();
            let is_before = EMOJI[..EMOJI.len() / 2].contains(&emoji);
            text += if is_before { emoji } else { "" };
            let (start, shown) = (text.len(), shown.unwrap_or(name));
            text += shown;
            entities.push(json!({"start": start, "end": text.len(), "type": kind}));
            text += if is_before { "" } else { emoji };
            mentions.push((slot, shown.len()));
        }
        Ok(json!({"text": text, "entities": entities, "triples": self.triples(&mentions)}))
    }

    /// A fact is sure of an entity's fullest name, and arguable of its short forms.
    fn triples(&self, mentions: &[(&str, usize)]) -> Vec<Value> {
        let forms = |slot: &str| {
            let own = mentions.iter().enumerate().filter(|(_, mention)| mention.0 == slot);
            let by_length: BTreeMap<_, _> = own.map(|(number, mention)| (mention.1, number)).collect();
            by_length.into_values().rev().enumerate().collect::<Vec<_>>()
        };
        let mut triples = Vec::new();
        for (&[subject, relation, object], &is_sure) in &self.facts {
            for ((head_rank, subject), (tail_rank, object)) in itertools::iproduct!(forms(subject), forms(object)) {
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
