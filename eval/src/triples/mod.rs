//! Measures an RRC model by the distinct triples that it finds in each text.

mod judge;
mod overlap;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use judge::Found;
pub use judge::{Judged, Outcome};
pub use overlap::Overlap;
use relata::{Document, Model, Options};

pub use crate::Counts;
use crate::curve::{best_first, curve};
use crate::{Error, Example, Fact, Labelled, Point, Result, Truth};

/// What a model found in some examples, set against their labels.
#[derive(Clone, Debug)]
pub struct Predictions {
    texts: Vec<Judged>,
}

/// Extracts the triples above `threshold`. A relation that the model lacks is missed.
pub fn predict(model: &Model, examples: &[Example], threshold: f32) -> Result<Predictions> {
    let texts: IndexSet<_> = examples.iter().map(|example| example.text.as_str()).collect();
    let documents: Vec<_> = texts.iter().map(|&text| Document::new(text)).collect();
    let results = model.extract_batch(&documents, Options::default().threshold(threshold))?;
    let judge = |(number, facts): (usize, Vec<&Fact>)| {
        let example = &examples[number];
        let result = &results[texts.get_index_of(&*example.text).expect("every text was read")];
        let extraction = result.as_ref().map_err(|cause| Error::data(&example.source, cause))?;
        let mentions: Vec<_> = extraction.entities.iter().map(|e| e.span.clone()).collect();
        let found = extraction.triples.iter().map(|triple| Found {
            subject: triple.subject,
            relation: &model.relations()[triple.relation],
            object: triple.object,
            // The model compares logits, so rounding may leave a score on the threshold.
            score: triple.score.max(threshold.next_up()),
        });
        Ok(Judged::new(number, example, &facts, &mentions, found))
    };
    Ok(Predictions { texts: labels(examples).map(judge).collect::<Result<_>>()? })
}

/// Each example's index and facts. A pair with two relations takes two records, which are joined.
fn labels(examples: &[Example]) -> impl Iterator<Item = (usize, Vec<&Fact>)> {
    let mut joined = IndexMap::new();
    for (number, example) in examples.iter().enumerate() {
        let key = match example.labelled {
            Labelled::OnePair => (
                None,
                Some((&example.text, example.entities.iter().map(|e| &e.name).collect_vec())),
            ),
            Labelled::Spans | Labelled::Names => (Some(number), None),
        };
        joined.entry(key).or_insert((number, Vec::new())).1.extend(&example.facts);
    }
    joined.into_values()
}

impl Predictions {
    /// Each text's part, in the order of the examples.
    pub fn texts(&self) -> &[Judged] {
        &self.texts
    }

    /// How the triples above `threshold` fare. It should not be below the one predicted at.
    pub fn counts(&self, threshold: f32) -> Counts {
        self.texts.iter().map(|text| text.counts(threshold)).sum()
    }

    /// The same, for each relation that was labelled or found.
    pub fn by_relation(&self, threshold: f32) -> BTreeMap<&str, Counts> {
        let counted = self.outcomes().map(|triple| (&*triple.relation, triple.counts(threshold)));
        (counted.filter(|(_, counts)| *counts != Counts::default()).into_group_map().into_iter())
            .map(|(relation, counts)| (relation, counts.into_iter().sum()))
            .collect()
    }

    /// How the entities fare, whatever their types. Examples of one pair are left out.
    pub fn entities(&self) -> Counts {
        self.texts.iter().map(|text| text.entities).sum()
    }

    /// A point for each distinct score, the highest first.
    pub fn curve(&self) -> Vec<Point> {
        let is_stated = |triple: &Outcome| triple.truth == Some(Truth::Stated);
        let found = self.outcomes().filter_map(|triple| Some((triple.score?, is_stated(triple))));
        let gold = self.outcomes().filter(|triple| is_stated(triple)).count();
        curve(&best_first(found), gold).collect()
    }

    fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.texts.iter().flat_map(|text| &text.triples)
    }
}
