//! Sets one text's triples against its labels.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use indexmap::IndexMap;

use super::Overlap;
use crate::{Counts, Example, Fact, Labelled, Truth};

/// A triple that the model found, between two of its mentions.
pub(super) struct Found<'a> {
    pub subject: usize,
    pub relation: &'a str,
    pub object: usize,
    pub score: f32,
}

/// One text's labels and findings.
#[derive(Clone, Debug)]
pub struct Judged {
    /// The index of its example.
    pub example: usize,
    /// Each distinct triple that was labelled or found, but for those labelled unsure.
    pub triples: Vec<Outcome>,
    /// How its stated triples share their entities.
    pub overlap: Overlap,
    pub(super) entities: Counts,
}

/// A triple that was labelled, found, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The subject's name.
    pub subject: String,
    /// The relation's name.
    pub relation: String,
    /// The object's name.
    pub object: String,
    /// Its label, if it has one.
    pub truth: Option<Truth>,
    /// Its best score, if it was found.
    pub score: Option<f32>,
}

impl Outcome {
    /// Each count is 0 or 1.
    pub fn counts(&self, threshold: f32) -> Counts {
        let found = usize::from(self.score.is_some_and(|score| score > threshold));
        let [gold, ruled_out] =
            [Truth::Stated, Truth::False].map(|truth| usize::from(self.truth == Some(truth)));
        Counts { right: found * gold, found, gold, ruled_out, false_alarms: found * ruled_out }
    }
}

impl Judged {
    /// How its triples above `threshold` fare.
    pub fn counts(&self, threshold: f32) -> Counts {
        self.triples.iter().map(|triple| triple.counts(threshold)).sum()
    }

    pub(super) fn new<'a>(
        number: usize,
        example: &'a Example,
        facts: &[&'a Fact],
        mentions: &[Range<usize>],
        found: impl Iterator<Item = Found<'a>>,
    ) -> Self {
        let mut things = Things::of(example);
        let mentioned: Vec<_> =
            mentions.iter().map(|span| things.named(&example.text[span.clone()])).collect();
        let mut triples = IndexMap::<_, (Option<Truth>, Option<f32>)>::new();
        for fact in facts {
            let pair = [fact.subject, fact.object].map(|entity| things.of_entity[entity]);
            let (truth, _) = triples.entry((pair, &*fact.relation)).or_default();
            if *truth != Some(Truth::Stated) {
                *truth = Some(fact.truth);
            }
        }
        for Found { subject, relation, object, score } in found {
            let pair = [mentioned[subject], mentioned[object]];
            if example.labelled != Labelled::OnePair || things.of_entity == pair {
                let (_, best) = triples.entry((pair, relation)).or_default();
                *best = Some(best.map_or(score, |best| best.max(score)));
            }
        }
        triples.retain(|_, (truth, _)| *truth != Some(Truth::Unsure));
        let stated = triples.iter().filter(|(_, (truth, _))| *truth == Some(Truth::Stated));
        let stated: Vec<_> = stated.map(|((pair, _), _)| *pair).collect();
        let entities = match example.labelled {
            Labelled::Spans => compare(mentions, example.entities.iter().flat_map(|e| &e.mentions)),
            Labelled::Names => compare(&mentioned, &things.of_entity),
            Labelled::OnePair => Counts::default(),
        };
        let triples = triples.into_iter().map(|((pair, relation), (truth, score))| {
            let [subject, object] = pair.map(|thing| things.names[thing].to_owned());
            Outcome { subject, relation: relation.to_owned(), object, truth, score }
        });
        Self {
            example: number,
            triples: triples.collect(),
            overlap: Overlap::of(&stated),
            entities,
        }
    }
}

fn compare<T: Eq + Hash>(
    found: impl IntoIterator<Item = T>,
    gold: impl IntoIterator<Item = T>,
) -> Counts {
    let (found, gold) = (HashSet::<T>::from_iter(found), HashSet::from_iter(gold));
    let right = found.intersection(&gold).count();
    Counts { right, found: found.len(), gold: gold.len(), ..Counts::default() }
}

/// Numbers what a text names: its labelled entities, and then whatever else is found in it.
#[derive(Default)]
struct Things<'a> {
    names: Vec<&'a str>,
    by_key: HashMap<String, usize>,
    of_entity: Vec<usize>,
}

impl<'a> Things<'a> {
    fn of(example: &'a Example) -> Self {
        let mut things = Self::default();
        let names = example.entities.iter().map(|entity| entity.name.as_str());
        if example.coreference {
            things.names.extend(names);
            things.of_entity.extend(0..things.names.len());
        } else {
            things.of_entity = names.map(|name| things.named(name)).collect();
        }
        // A text that mentions two entities stands for the later.
        for (entity, &thing) in example.entities.iter().zip(&things.of_entity) {
            let keys = entity.mentions.iter().map(|span| key(&example.text[span.clone()]));
            things.by_key.extend(keys.map(|key| (key, thing)));
        }
        things
    }

    fn named(&mut self, name: &'a str) -> usize {
        *self.by_key.entry(key(name)).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }
}

fn key(name: &str) -> String {
    name.to_lowercase().replace(char::is_whitespace, "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entity;

    const TEXT: &str = "Ines Vaz left Porto. VAZ saw Oslo, Porto, Rome.";
    /// Ines Vaz, Porto, VAZ, Oslo, Porto, Rome.
    const MENTIONS: [Range<usize>; 6] = [0..8, 14..19, 21..24, 29..33, 35..40, 42..46];

    fn judge(
        labelled: Labelled,
        entities: &[&[usize]],
        facts: &[Fact],
        found: &[(usize, &str, usize, f32)],
    ) -> Judged {
        let entity = |mentions: &&[usize]| Entity {
            name: TEXT[MENTIONS[mentions[0]].clone()].into(),
            mentions: mentions.iter().map(|&mention| MENTIONS[mention].clone()).collect(),
            ..Entity::default()
        };
        let entities = entities.iter().map(entity).collect();
        let example = Example { text: TEXT.into(), entities, labelled, ..Example::default() };
        let found = (found.iter()).map(|&(subject, relation, object, score)| Found {
            subject,
            relation,
            object,
            score,
        });
        Judged::new(0, &example, &Vec::from_iter(facts), &MENTIONS, found)
    }

    #[test]
    fn any_mention_stands_for_its_entity_and_a_triple_counts_once() {
        let facts = [Fact::new(0, "left", 1), Fact::new(0, "left", 2), Fact::new(0, "saw", 3)];
        let found = [(0, "left", 1, 0.6), (2, "left", 4, 0.9), (2, "saw", 5, 0.7)];
        let judged = judge(Labelled::Spans, &[&[0, 2], &[1], &[4], &[3]], &facts, &found);
        let counts = |right, found, gold| Counts { right, found, gold, ..Counts::default() };
        assert_eq!(
            [0.5, 0.8, 0.9].map(|t| judged.counts(t)),
            [counts(1, 2, 2), counts(1, 1, 2), counts(0, 0, 2)]
        );
        assert_eq!(judged.entities, counts(5, 6, 5));
    }

    #[test]
    fn unsure_triples_count_neither_way_and_false_ones_are_alarms() {
        let fact = |relation, truth| Fact { truth, ..Fact::new(0, relation, 1) };
        let facts = [
            fact("a", Truth::Unsure),
            fact("b", Truth::Unsure),
            fact("c", Truth::False),
            fact("d", Truth::False),
        ];
        let judged =
            judge(Labelled::Names, &[&[0], &[1]], &facts, &[(0, "a", 1, 0.9), (0, "c", 1, 0.9)]);
        assert_eq!(
            judged.counts(0.5),
            Counts { right: 0, found: 1, gold: 0, ruled_out: 2, false_alarms: 1 }
        );
    }

    #[test]
    fn of_one_pair_only_that_pair_is_judged() {
        let found =
            [(0, "left", 1, 0.9), (0, "saw", 1, 0.9), (1, "left", 0, 0.9), (0, "saw", 3, 0.9)];
        let counts =
            judge(Labelled::OnePair, &[&[0], &[1]], &[Fact::new(0, "left", 1)], &found).counts(0.5);
        assert_eq!((counts.precision(), counts.recall(), counts.f1()), (0.5, 1.0, 2.0 / 3.0));
    }
}
