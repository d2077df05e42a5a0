//! Measures a CGRE model by how it ranks the relations of bags.

mod ranking;

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
pub use ranking::{Bag, Ranking};
use relata::{Model, Options};

use crate::{Error, Example, Pair, Result, pairs, unknown_relations};

/// Scores every bag of the examples' [`pairs`]. A relation or type that the model lacks is an error.
pub fn score(model: &Model, examples: &[Example]) -> Result<Ranking> {
    rank(model, examples, 1, usize::MAX)
}

/// Scores only the bags of several sentences, each cut to its first `sentences`.
pub fn score_several(model: &Model, examples: &[Example], sentences: usize) -> Result<Ranking> {
    rank(model, examples, 2, sentences.max(1))
}

/// How many instances each relation has, for [`Ranking::hits`].
pub fn instance_counts(examples: &[Example]) -> HashMap<&str, usize> {
    let pairs = examples.iter().flat_map(|example| example.pairs(0));
    pairs.flat_map(|pair| pair.relations).counts()
}

fn rank(model: &Model, examples: &[Example], least: usize, most: usize) -> Result<Ranking> {
    let mut scorer = model.bags(&Options::default())?;
    let relations = model.relations();
    if let Some(unknown) = unknown_relations(examples, relations).first() {
        return Err(match unknown.nearest {
            Some(_) => Error::data(unknown.source, unknown),
            None => Error::data(unknown.source, format!("{unknown}; it has {relations:?}")),
        });
    }
    let pairs = pairs(examples);
    let mut bags = IndexMap::<_, Vec<&Pair<'_>>>::new();
    for pair in &pairs {
        bags.entry(pair.bag()).or_default().push(pair);
    }
    bags.retain(|_, pairs| pairs.len() >= least);
    let mut instances = Vec::new();
    for ([head, tail], pairs) in &bags {
        for pair in pairs.iter().take(most) {
            let mut instance = pair.instance();
            (instance.head.id, instance.tail.id) = (Some(&**head), Some(&**tail));
            instances.push(instance);
        }
    }
    if let Some((example, cause)) = scorer.add(&instances)?.first() {
        return Err(Error::data(&examples[*example as usize].source, cause));
    }
    let ids =
        |names: Vec<&str>| relations.iter().positions(|own| names.contains(&&**own)).collect();
    let bags = bags.values().zip(scorer.scores()).map(|(pairs, scored)| {
        Ok(Bag {
            example: pairs[0].example,
            names: pairs[0].names().map(str::to_owned),
            gold: ids(pairs.iter().flat_map(|pair| pair.relations.iter().copied()).collect()),
            unsure: ids(pairs.iter().flat_map(|pair| pair.unsure.iter().copied()).collect()),
            scores: scored?.scores,
        })
    });
    Ok(Ranking::new(relations.to_vec(), bags.collect::<Result<_>>()?))
}
