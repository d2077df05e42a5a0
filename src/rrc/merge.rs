//! Joins the findings of a text's windows into one result.

use foldhash::HashMap;

use super::mentions::Mention;
use super::{Entity, Extraction, Triple};
use crate::collapse_spaces;
use crate::text::Window;

/// What one or more windows found. The same mention may be here once for each window that held it.
#[derive(Default)]
pub(super) struct Findings {
    /// Each with its distance from its window's edge.
    pub entities: Vec<(Entity, usize)>,
    pub triples: Vec<Triple>,
}

impl Findings {
    /// Repeated triples go at once, so that a repetitive text holds few of them.
    pub fn of_window(
        text: &str,
        window: &Window,
        mentions: Vec<Mention>,
        triples: Vec<Triple>,
    ) -> Self {
        let triples = distinct(text, mentions.iter().map(|mention| &mention.entity), triples);
        let entities = mentions.into_iter().map(|m| (m.entity, window.margin(&m.tokens))).collect();
        Self { entities, triples }
    }

    pub fn append(&mut self, other: Self) {
        let shift = self.entities.len();
        self.entities.extend(other.entities);
        self.triples.extend(other.triples.into_iter().map(|triple| Triple {
            subject: triple.subject + shift,
            object: triple.object + shift,
            ..triple
        }));
    }

    /// Where windows disagree on a mention, the one that saw more of its context wins.
    pub fn resolve(self, text: &str) -> Extraction {
        let mut order: Vec<_> = (0..self.entities.len()).collect();
        order.sort_by_key(|&found| self.entities[found].0.span.start);
        let mut kept: Vec<&(Entity, usize)> = Vec::new();
        let mut kept_as = vec![0; order.len()];
        for found in order {
            let candidate @ (entity, margin) = &self.entities[found];
            match kept.last_mut() {
                Some(last) if entity.span.start < last.0.span.end => {
                    if *margin > last.1 {
                        *last = candidate;
                    }
                }
                _ => kept.push(candidate),
            }
            kept_as[found] = kept.len() - 1;
        }
        let entities: Vec<_> = kept.into_iter().map(|(entity, _)| entity.clone()).collect();
        let mut triples = self.triples;
        // Two mentions that turn out to be one are not related.
        triples.retain(|t| t.subject == t.object || kept_as[t.subject] != kept_as[t.object]);
        let triples = renumbered(triples, &kept_as);
        Extraction { triples: distinct(text, entities.iter(), triples), entities }
    }
}

pub(super) fn renumbered(mut triples: Vec<Triple>, number: &[usize]) -> Vec<Triple> {
    for triple in &mut triples {
        (triple.subject, triple.object) = (number[triple.subject], number[triple.object]);
    }
    triples
}

/// Each (subject text, relation, object text) once, at its best score, in the order of the text.
fn distinct<'a>(
    text: &str,
    entities: impl Iterator<Item = &'a Entity>,
    mut triples: Vec<Triple>,
) -> Vec<Triple> {
    let mut first_with_name = HashMap::default();
    let name = |(number, entity): (usize, &Entity)| {
        *first_with_name.entry(collapse_spaces(&text[entity.span.clone()])).or_insert(number)
    };
    let names: Vec<_> = entities.enumerate().map(name).collect();
    let fact = |triple: &Triple| (names[triple.subject], names[triple.object], triple.relation);
    let place = |triple: &Triple| (triple.subject, triple.object, triple.relation);
    triples.sort_unstable_by(|a, b| {
        fact(a).cmp(&fact(b)).then(b.score.total_cmp(&a.score)).then(place(a).cmp(&place(b)))
    });
    triples.dedup_by_key(|triple| fact(triple));
    triples.sort_unstable_by_key(place);
    triples
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(spans: [(std::ops::Range<usize>, usize); 2], score: f32) -> Findings {
        let entities = spans.map(|(span, margin)| (Entity::tagged(span, 0, 1.0), margin));
        let triples = vec![Triple { subject: 0, relation: 7, object: 1, score }];
        Findings { entities: entities.into(), triples }
    }

    #[test]
    fn a_name_cut_by_one_window_is_taken_from_the_other_and_its_fact_counts_once() {
        let text = "Ines left New York. Ines left New\nYork.";
        let mut findings = window([(0..4, 3), (10..13, 0)], 0.9);
        findings.append(window([(0..4, 0), (10..18, 2)], 0.6));
        findings.append(window([(20..24, 5), (30..38, 5)], 0.8));
        let found = findings.resolve(text);
        let spans: Vec<_> = found.entities.iter().map(|entity| entity.span.clone()).collect();
        assert_eq!(spans, [0..4, 10..18, 20..24, 30..38]);
        assert_eq!(found.triples, [Triple { subject: 0, relation: 7, object: 1, score: 0.9 }]);
    }
}
