//! The training and dev data, before either model has looked at it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::slice;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use relata_eval::{Example, Labelled, nearest};

use crate::options::DataOptions;
use crate::rules::Rules;
use crate::tell;

/// More would only slow each epoch's test.
const MOST_HELD_OUT: usize = 5000;
/// The share of true triples that partly labelled data is taken to have, with nothing to compare.
const ASSUMED_COVERAGE: f32 = 0.5;
const LEAST_COVERAGE: f32 = 0.03;
const SHOWN: usize = 5;

pub struct Data {
    pub sources: Vec<Source>,
    /// Each is scored by itself, and counts the same.
    pub dev: Vec<Vec<Example>>,
    /// Those of the training data, held-out records included, with their numbers of triples.
    pub relations: BTreeMap<String, usize>,
    pub types: BTreeSet<String>,
}

pub struct Source {
    pub path: PathBuf,
    pub examples: Vec<Example>,
    pub is_partial: bool,
    /// How often an epoch uses each example.
    pub weight: f32,
}

impl Data {
    pub fn read(options: &DataOptions, rng: &mut Rng) -> Result<Self> {
        let read = |path: &PathBuf| relata_eval::read(slice::from_ref(path));
        let paths = options
            .train
            .iter()
            .map(|path| (path, false))
            .chain(options.partly_labelled.iter().map(|path| (path, true)));
        let source = |(path, is_partial): (&PathBuf, bool)| {
            let weight =
                options.weight.iter().rfind(|(named, _)| named == path).map_or(1.0, |w| w.1);
            Ok(Source { path: path.clone(), examples: read(path)?, is_partial, weight })
        };
        let sources = paths.map(source).collect::<Result<Vec<_>>>()?;
        if let Some((path, _)) =
            options.weight.iter().find(|(named, _)| sources.iter().all(|s| s.path != *named))
        {
            bail!("--weight names {}, which is not training data", path.display());
        }
        let dev = options.dev.iter().map(read).collect::<Result<_, _>>()?;
        let mut data = Self { sources, dev, relations: BTreeMap::new(), types: BTreeSet::new() };
        for example in data.sources.iter().flat_map(|source| &source.examples) {
            stated(example)
                .for_each(|name| *data.relations.entry(name.to_owned()).or_default() += 1);
            data.types.extend(example.entities.iter().filter_map(|entity| entity.kind.clone()));
        }
        ensure!(!data.relations.is_empty(), "the training data has no relation labels");
        data.check_dev_relations()?;
        if options.dev.is_empty() {
            data.hold_out(options.hold_out, rng);
        }
        data.describe();
        data.complete();
        Ok(data)
    }

    pub fn examples(&self) -> impl Iterator<Item = &Example> + Clone {
        self.sources.iter().flat_map(|source| &source.examples)
    }

    /// For each relation, how likely a true triple in the partly labelled data is to be labelled.
    pub fn coverage(&self, relations: &[String]) -> Vec<f32> {
        let [full, partial] = [false, true].map(|is_partial| {
            let (mut counts, mut bytes) = (BTreeMap::<_, f32>::new(), 0.0);
            for example in self.comparable(is_partial) {
                bytes += example.text.len() as f32;
                stated(example).for_each(|relation| *counts.entry(relation).or_default() += 1.0);
            }
            move |relation: &str| counts.get(relation).map_or(0.0, |count| count / bytes)
        });
        let of = |relation: &String| match full(relation) {
            0.0 => ASSUMED_COVERAGE,
            // Labellers skip some kinds of fact altogether, so trust silence less than the ratio does.
            rate => (partial(relation) / rate).powf(1.5).clamp(LEAST_COVERAGE, 1.0),
        };
        relations.iter().map(of).collect()
    }

    /// The partly labelled examples, or the fully labelled ones that are of the same form.
    fn comparable(&self, is_partial: bool) -> impl Iterator<Item = &Example> {
        let form = |example: &Example| (example.labelled, example.sentences.is_empty());
        let model = self
            .sources
            .iter()
            .find(|source| source.is_partial)
            .and_then(|s| s.examples.first())
            .map(form);
        let sources = self.sources.iter().filter(move |source| source.is_partial == is_partial);
        sources
            .flat_map(|source| &source.examples)
            .filter(move |example| Some(form(example)) == model)
    }

    /// Adds to the partly labelled data what the fully labelled data shows to follow from it.
    fn complete(&mut self) {
        let rules = Rules::learn(self.comparable(false));
        let partial = self.sources.iter_mut().flat_map(|source| {
            let is_partial = source.is_partial;
            source
                .examples
                .iter_mut()
                .filter(move |e| is_partial || e.labelled == Labelled::OnePair)
        });
        let added: usize = partial.map(|example| rules.complete(example)).sum();
        if added > 0 {
            tell(&format!(
                "{added} triples were added to the partly labelled data, by rules that hold in the rest"
            ));
        }
    }

    fn check_dev_relations(&self) -> Result<()> {
        let known: Vec<_> = self.relations.keys().cloned().collect();
        let in_dev: BTreeSet<_> = self.dev.iter().flatten().flat_map(stated).collect();
        let unknown: Vec<_> =
            in_dev.iter().filter(|&&name| !self.relations.contains_key(name)).collect();
        ensure!(self.dev.is_empty() || !in_dev.is_empty(), "the dev data has no relation labels");
        if !unknown.is_empty() && unknown.len() == in_dev.len() {
            bail!(
                "the dev data has {}, and none of the training data's relations: {}",
                listed(unknown),
                listed(&known)
            );
        }
        for name in unknown {
            match nearest(name, &known).filter(|near| !in_dev.contains(near)) {
                Some(near) => bail!(
                    "the dev data has the relation {name:?}, but the training data has {near:?}"
                ),
                None => tell(&format!(
                    "warning: the dev data has the relation {name:?}, which the training data lacks"
                )),
            }
        }
        Ok(())
    }

    /// From the data that is labelled best. Records about the same thing stay together.
    fn hold_out(&mut self, share: f32, rng: &mut Rng) {
        fn group(example: &Example) -> &str {
            match example.entities.first() {
                Some(head) if example.labelled == Labelled::OnePair => {
                    head.id.as_ref().unwrap_or(&head.name)
                }
                _ => &example.text,
            }
        }
        let doubt =
            |source: &Source| (source.examples[0].labelled == Labelled::OnePair, source.is_partial);
        let least = self.sources.iter().map(doubt).min();
        let mut best: Vec<_> =
            self.sources.iter_mut().filter(|source| Some(doubt(source)) == least).collect();
        let groups: BTreeSet<_> =
            best.iter().flat_map(|source| &source.examples).map(group).collect();
        let count = ((groups.len() as f32 * share) as usize).min(MOST_HELD_OUT);
        let chosen: BTreeSet<_> =
            rng.choose_multiple(groups, count).into_iter().map(str::to_owned).collect();
        let is_chosen = |example: &Example| chosen.contains(group(example));
        if best
            .iter()
            .flat_map(|source| &source.examples)
            .any(|e| is_chosen(e) && stated(e).next().is_some())
        {
            let held = best.iter_mut().flat_map(|source| {
                source.examples.extract_if(.., |e| is_chosen(e)).collect::<Vec<_>>()
            });
            self.dev.push(held.collect());
        } else if share > 0.0 {
            tell("warning: there is too little data to hold any out, so nothing is measured");
        }
    }

    fn describe(&self) {
        let size = |examples: &[Example]| {
            format!(
                "{} records, {} triples",
                examples.len(),
                examples.iter().flat_map(stated).count()
            )
        };
        for source in &self.sources {
            tell(&format!("train: {} from {}", size(&source.examples), source.path.display()));
        }
        self.dev.iter().for_each(|examples| tell(&format!("dev: {}", size(examples))));
        let mut counts: Vec<_> = self.relations.iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let rare = counts.iter().filter(|&&(_, &count)| count < 10).count();
        let commonest = listed(counts.iter().map(|(name, count)| format!("{name} ({count})")));
        tell(&format!("{} relations, {rare} with under 10 triples: {commonest}", counts.len()));
        if !self.types.is_empty() {
            tell(&format!("{} entity types: {}", self.types.len(), listed(&self.types)));
        }
        let absent = self.examples().flat_map(|example| {
            let unseen = example.entities.iter().filter(|entity| entity.mentions.is_empty());
            unseen.map(|entity| format!("{:?} in {}", entity.name, example.source))
        });
        report("labelled names are not in their text", absent.collect());
    }
}

/// One epoch's share of `items`, shuffled.
pub fn draw<'a, T>(weight: f32, items: &'a [T], rng: &mut Rng) -> Vec<&'a T> {
    let mut shuffled: Vec<_> = items.iter().collect();
    rng.shuffle(&mut shuffled);
    let count = (items.len() as f64 * f64::from(weight)).ceil() as usize;
    shuffled.into_iter().cycle().take(count).collect()
}

/// The relation of each triple that the text states.
pub fn stated(example: &Example) -> impl Iterator<Item = &str> {
    example.stated().map(|fact| fact.relation.as_str())
}

/// Counts the cases of one fault, and shows the first few.
pub fn report(fault: &str, cases: Vec<String>) {
    if !cases.is_empty() {
        tell(&format!("{} {fault}: {}", cases.len(), listed(cases)));
    }
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter().map(|item| item.to_string());
    let first: Vec<_> = items.by_ref().take(SHOWN).collect();
    first.join(", ") + if items.next().is_some() { ", …" } else { "" }
}
