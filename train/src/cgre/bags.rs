//! Groups the training data's sentences by their pair of entities.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use relata::Offsets;
use relata::features::{Sentence, Tokens};
use relata_eval::{Pair, pairs};

use super::labels::{Labels, NA};
use crate::data::{Data, Source, report};

#[derive(Clone)]
pub struct Instance {
    pub tokens: Tokens,
    pub types: [usize; 2],
}

#[derive(Clone)]
pub struct Bag {
    pub instances: Vec<Instance>,
    /// NA alone if there is no other.
    pub relations: BTreeSet<usize>,
    pub is_partial: bool,
}

/// For each word, the number of distinct sentences that have it.
pub fn count_words(data: &Data) -> HashMap<String, usize> {
    let (mut seen, mut counts) = (HashSet::new(), HashMap::<String, usize>::new());
    let mut numbers = HashMap::new();
    for pair in data.sources.iter().flat_map(|source| pairs(&source.examples)) {
        let instance = pair.instance();
        let Ok(sentence) = Sentence::new(&instance, Offsets::Bytes) else { continue };
        // The same sentence comes once for each pair in it, with other names joined.
        let next = numbers.len();
        let number = *numbers.entry(instance.text.replace('_', " ")).or_insert(next);
        for word in sentence.words {
            if seen.insert((number, word.to_string())) {
                *counts.entry(word.into_owned()).or_default() += 1;
            }
        }
    }
    counts
}

/// A sentence that is repeated for each of its pair's relations counts once.
pub fn gather(
    source: &Source,
    labels: &Labels,
    hard_filter: bool,
    read: impl Fn(&Sentence<'_>) -> relata::Result<Tokens>,
) -> Result<Vec<Bag>> {
    let id = |names: &[String], name: &str| {
        names.iter().position(|known| known == name).expect("the labels cover the data")
    };
    let (mut bags, mut places, mut seen) = (Vec::<Bag>::new(), HashMap::new(), HashSet::new());
    let (mut unreadable, mut filtered) = (Vec::new(), Vec::new());
    // A pair that may or may not be related is no example of NA.
    let is_sure = |pair: &Pair<'_>| pair.unsure.is_empty() || !pair.relations.is_empty();
    for pair in pairs(&source.examples).into_iter().filter(is_sure) {
        let (instance, origin) = (pair.instance(), &source.examples[pair.example].source);
        let sentence = match Sentence::new(&instance, Offsets::Bytes) {
            Ok(sentence) => sentence,
            Err(error) => {
                unreadable.push(format!("{origin}: {error}"));
                continue;
            }
        };
        let sides = [&instance.head, &instance.tail];
        let types = sides.map(|side| id(&labels.types, side.kind.unwrap_or_default()));
        let mut relations: BTreeSet<_> =
            pair.relations.iter().map(|name| id(&labels.relations, name)).collect();
        relations.retain(|&relation| !hard_filter || labels.constraints.allows(relation, types));
        if relations.is_empty() && !pair.relations.is_empty() {
            filtered.push(origin.clone());
            continue;
        }
        let key = pair.bag().map(String::from);
        let place = *places.entry(key).or_insert(bags.len());
        if place == bags.len() {
            bags.push(Bag {
                instances: Vec::new(),
                relations: BTreeSet::new(),
                is_partial: source.is_partial,
            });
        }
        bags[place].relations.extend(relations);
        let tokens = read(&sentence)?;
        if seen.insert((place, tokens.ids.clone(), tokens.entities)) {
            bags[place].instances.push(Instance { tokens, types });
        }
    }
    report("instances cannot be read, and are left out", unreadable);
    report("instances break their constraints, and are left out", filtered);
    bags.iter_mut()
        .filter(|bag| bag.relations.is_empty())
        .for_each(|bag| bag.relations = [NA].into());
    Ok(bags)
}
