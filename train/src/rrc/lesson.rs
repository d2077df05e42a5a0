//! A labelled text as the network meets it: one window, with its mentions and triples in tokens.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result};
use relata::features::{Opens, Tokenizer, Window, Windows};
use relata::format::RrcSettings;
use relata_eval::{Example, Fact, Labelled, Truth};

pub struct Lesson {
    /// What the window's spans are bytes of.
    pub text: Rc<str>,
    pub window: Window,
    /// In the order of the text. They do not overlap.
    pub mentions: Vec<Mention>,
    pub labels: Vec<Label>,
    pub reach: Reach,
}

#[derive(Clone)]
pub struct Mention {
    pub tokens: Range<usize>,
    pub entity: usize,
    pub kind: usize,
}

pub struct Label {
    pub subject: usize,
    pub relation: usize,
    pub object: usize,
    pub truth: Truth,
}

/// What it means that a triple has no label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It is false.
    Full,
    /// It may have been missed.
    Partial,
    /// Nobody looked, unless it is from entity 0 to entity 1.
    OnePair,
}

/// Cuts examples into lessons.
pub struct Reader {
    pub tokenizer: Tokenizer,
    pub settings: RrcSettings,
    pub relations: HashMap<String, usize>,
    pub types: HashMap<String, usize>,
    /// The type of an entity that the data gives none.
    pub untyped: usize,
}

impl Reader {
    /// The lessons in the bytes `excerpt` of the example's text.
    pub fn lessons(
        &self,
        example: &Example,
        excerpt: Range<usize>,
        is_partial: bool,
    ) -> Result<Vec<Lesson>> {
        let text: Rc<str> = example.text[excerpt.clone()].into();
        let reach = match example.labelled {
            Labelled::OnePair => Reach::OnePair,
            _ if is_partial => Reach::Partial,
            _ => Reach::Full,
        };
        let lesson = |window: relata::Result<Window>| {
            let window = window.with_context(|| example.source.clone())?;
            let seen = excerpt.start + window.bytes.start..excerpt.start + window.bytes.end;
            let mentions = self.mentions(example, &window, &seen, excerpt.start);
            let label = |fact: &Fact| {
                let is_here = |entity| mentions.iter().any(|mention| mention.entity == entity);
                let (relation, truth) =
                    (*self.relations.get(&fact.relation)?, truth_within(example, fact, &seen));
                (is_here(fact.subject) && is_here(fact.object)).then_some(Label {
                    subject: fact.subject,
                    relation,
                    object: fact.object,
                    truth,
                })
            };
            let labels = example.facts.iter().filter_map(label).collect();
            Ok(Lesson { text: text.clone(), window, mentions, labels, reach })
        };
        Windows::new(&self.tokenizer, &text, &self.settings).map(lesson).collect()
    }

    /// Those that BIO tags can express: whole words, none inside another. Where two overlap, the
    /// one in a triple wins, and then the longer.
    fn mentions(
        &self,
        example: &Example,
        window: &Window,
        seen: &Range<usize>,
        shift: usize,
    ) -> Vec<Mention> {
        let is_edge =
            |token: usize| window.tokens.get(token).is_none_or(|t| t.opens != Opens::Nothing);
        let mut candidates = Vec::new();
        for (entity, named) in example.entities.iter().enumerate() {
            let kind = named.kind.as_ref().map_or(self.untyped, |kind| self.types[kind]);
            for span in named.mentions.iter().filter(|span| holds(seen, span)) {
                let span = span.start - shift..span.end - shift;
                let tokens = window.tokens_of(&span);
                if !tokens.is_empty()
                    && is_edge(tokens.start)
                    && is_edge(tokens.end)
                    && holds(&span, &window.span_of(&tokens))
                {
                    candidates.push(Mention { tokens, entity, kind });
                }
            }
        }
        let is_related =
            |entity| example.facts.iter().any(|f| f.subject == entity || f.object == entity);
        candidates
            .sort_by_cached_key(|m| std::cmp::Reverse((is_related(m.entity), m.tokens.len())));
        let mut mentions: Vec<Mention> = Vec::new();
        for candidate in candidates {
            if !mentions.iter().any(|kept| overlap(&kept.tokens, &candidate.tokens)) {
                mentions.push(candidate);
            }
        }
        mentions.sort_by_key(|mention| mention.tokens.start);
        mentions
    }
}

/// A part of a document may name both entities of a fact and not state it.
fn truth_within(example: &Example, fact: &Fact, seen: &Range<usize>) -> Truth {
    let is_seen = |sentence: &Range<usize>| overlap(seen, sentence);
    let has_evidence = !fact.evidence.is_empty()
        && fact
            .evidence
            .iter()
            .all(|&sentence| example.sentences.get(sentence).is_some_and(is_seen));
    match fact.truth {
        Truth::Stated if !has_evidence && !example.sentences.iter().all(is_seen) => Truth::Unsure,
        truth => truth,
    }
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
