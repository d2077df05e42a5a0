//! Bags: what is known of each ordered pair of entities, from documents or from instances.
//!
//! An instance is scored as it is added, and leaves a row of logits. A document's sentences are
//! kept as text and scored when the bags are ranked: a sentence is far smaller than the rows of
//! its pairs, a repeat is dropped before it costs anything, and any later model can read it.

mod attention;
mod fact;
mod filter;
mod instances;
mod pair;
mod rank;
mod saved;
mod scored;
mod sightings;

use attention::Rows;
pub use fact::{Fact, Party, Quote};
use filter::Filter;
use indexmap::{IndexMap, IndexSet};
use pair::Pair;
use sightings::Sightings;

use crate::cgre::Packing;
use crate::corpus::{Claim, Reader, Sighting};
use crate::model::ample_bytes;
use crate::options::Selection;
use crate::workers::rounds;
use crate::{Document, Error, ErrorKind, Instance, Model, Options, Result, ScoredBag};

/// Counted for each document, so that empty ones fill a round too.
const DOCUMENT_BYTES: usize = 64;

/// Bags that grow as documents or instances are added, and that can be saved, merged and ranked.
/// Their memory follows the number of entity pairs.
pub struct Bags {
    model: Model,
    options: Options,
    selection: Selection,
    bags: IndexMap<Pair, Bag, foldhash::fast::RandomState>,
    /// For each relation, whether an extractor that read the documents knows it.
    extracted: Vec<bool>,
}

#[derive(Clone, Default)]
struct Bag {
    instances: Rows,
    sightings: Option<Box<Sightings>>,
}

impl Bags {
    pub(crate) fn new(model: Model, options: &Options) -> Result<Self> {
        let selection = selection(&model, options)?;
        let extracted = vec![false; model.relations().len()];
        Ok(Self {
            model,
            options: options.clone(),
            selection,
            bags: IndexMap::default(),
            extracted,
        })
    }

    /// Replaces the options that the bags were started with, for the calls that follow.
    pub fn set_options(&mut self, options: &Options) -> Result<()> {
        self.selection = selection(&self.model, options)?;
        self.options = options.clone();
        Ok(())
    }

    /// The model that scores them.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The number of ordered pairs of entities.
    pub fn len(&self) -> usize {
        self.bags.len()
    }

    /// Whether no pair has been added.
    pub fn is_empty(&self) -> bool {
        self.bags.is_empty()
    }

    /// The number of instances and distinct sentences, summed over the bags.
    pub fn sentences(&self) -> u64 {
        self.bags.values().map(Bag::sentences).sum()
    }

    /// Adds each instance to its bag. Returns those that were left out, each one's
    /// [`source`](Instance::source) and why. If the call itself fails, some may have been added.
    pub fn add(&mut self, instances: &[Instance<'_>]) -> Result<Vec<(u64, Error)>> {
        let Self { model, options, bags, .. } = self;
        let (scorer, workers, mut rejected) = (model.scorer()?, model.workers(), Vec::new());
        let rounds = instances.chunks(scorer.round(workers));
        workers.pipeline(
            rounds.map(|round| instances::prepare(model, options, round)),
            |(prepared, round)| {
                Ok((scorer.rows(prepared, Packing::Tight, workers, &options.cancel)?, round))
            },
            |(rows, round)| {
                rejected.extend(round.rejected);
                for ((pair, source), mut row) in round.places.into_iter().zip(rows) {
                    Filter::new(model, options).apply(&mut row, source.types);
                    bags.entry(pair).or_default().instances.add(source, row.into());
                }
            },
        )?;
        Ok(rejected)
    }

    /// Finds the entities of raw documents, each after its id, and adds each pair that shares a
    /// sentence. A sentence that a bag already has counts once. Returns the documents that were
    /// left out, each one's index and why. If the call itself fails, it is safe to repeat.
    pub fn add_documents(
        &mut self,
        documents: &[(&str, Document<'_>)],
    ) -> Result<Vec<(usize, Error)>> {
        let (model, options) = (self.model.clone(), self.options.clone());
        let reader = Reader::new(model.typing(), model.relations(), model.workers(), &options)?;
        let (mut rejected, mut done) = (Vec::new(), 0);
        let size = |(_, document): &(_, Document<'_>)| document.text.len() + DOCUMENT_BYTES;
        let enough = ample_bytes(model.device(), model.threads());
        for round in rounds(documents.iter().copied(), enough, size) {
            reader.extracted().for_each(|relation| self.extracted[relation] = true);
            let mut grown = IndexSet::new();
            for (index, reading) in (done..).zip(reader.read(&round)?) {
                let reading = reading.unwrap_or_else(|error| {
                    rejected.push((index, error));
                    <_>::default()
                });
                for (ids, sighting) in reading.pairs {
                    let (place, own) = self.sightings_of(&ids);
                    own.add(sighting);
                    grown.extend(own.is_crowded().then_some(place));
                }
                for (ids, claim) in reading.claims {
                    self.sightings_of(&ids).1.claim(claim);
                }
            }
            self.thin(grown)?;
            done += round.len();
        }
        Ok(rejected)
    }

    /// Adds what `other` holds, as if its input had been added here. It must be of the same model.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if other.model.fingerprint() != self.model.fingerprint() {
            return Err(ErrorKind::Argument.error("the bags to merge are of another model"));
        }
        self.absorb(
            other.bags.iter().map(|(pair, bag)| (pair.clone(), bag.clone())),
            &other.extracted,
        )
    }

    /// The bags as bytes, which [`load`](Self::load) reads in this release and every later one.
    pub fn save(&self) -> Vec<u8> {
        saved::write(self, self.bags.iter())
    }

    /// The same in so many parts. A pair is in the same part whichever bags it is saved from, so
    /// machines can each merge one part of everyone's bags, and rank it.
    pub fn save_parts(&self, parts: std::num::NonZero<usize>) -> impl Iterator<Item = Vec<u8>> {
        let mut places: Vec<_> = self.bags.keys().map(|pair| pair.part(parts)).zip(0..).collect();
        places.sort_unstable();
        let mut places = places.into_iter().peekable();
        (0..parts.get()).map(move |part| {
            let own = std::iter::from_fn(|| places.next_if(|&(own, _)| own == part));
            saved::write(self, own.filter_map(|(_, place)| self.bags.get_index(place)))
        })
    }

    /// Merges saved bags into these. Bytes that are refused change nothing.
    ///
    /// Any model that has their types and relations can load bags of documents. Bags of instances
    /// need the model that made them.
    pub fn load(&mut self, saved: &[u8]) -> Result<()> {
        let (bags, extracted) = saved::read(&self.model, saved)?;
        self.absorb(bags.into_iter(), &extracted)
    }

    /// The facts that score above the threshold, the best first. More can be added afterwards.
    pub fn rank(&self) -> Result<Vec<Fact>> {
        self.rank_telling(|_, _| {})
    }

    /// Like [`rank`](Self::rank), and tells `progress` how many bags it has scored, and of how many.
    pub fn rank_telling(&self, mut progress: impl FnMut(usize, usize)) -> Result<Vec<Fact>> {
        let hopeful: Vec<_> = self.hopeful().collect();
        let (mut facts, mut done, all) = (Vec::new(), 0, hopeful.len());
        for round in self.report(hopeful, |scored| self.facts_of(&scored)) {
            let round = round?;
            done += round.len();
            facts.extend(round.into_iter().flatten());
            progress(done, all);
        }
        facts.sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then_with(|| a.key().cmp(&b.key()))
        });
        Ok(facts)
    }

    /// The scorer's own scores for each bag that has a sentence, in the order that they first
    /// appeared. Only instances are given as evidence. More can be added afterwards.
    pub fn scores(&self) -> impl Iterator<Item = Result<ScoredBag>> {
        self.report(&self.bags, |scored| scored.into_scores(&self.selection)).flat_map(|round| {
            match round {
                Ok(bags) => bags.into_iter().flatten().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            }
        })
    }

    fn filter(&self) -> Filter<'_> {
        Filter::new(&self.model, &self.options)
    }

    fn sightings_of(&mut self, ids: &[impl AsRef<str>; 2]) -> (usize, &mut Sightings) {
        let entry = self.bags.entry(Pair::new(ids));
        (entry.index(), entry.or_default().sightings.get_or_insert_default())
    }

    fn absorb(
        &mut self,
        bags: impl Iterator<Item = (Pair, Bag)>,
        extracted: &[bool],
    ) -> Result<()> {
        self.options.cancel.check()?;
        self.extracted.iter_mut().zip(extracted).for_each(|(own, other)| *own |= other);
        let mut grown = Vec::new();
        for (pair, Bag { instances, sightings }) in bags {
            let entry = self.bags.entry(pair);
            let (place, own) = (entry.index(), entry.or_default());
            own.instances.merge(instances);
            if let Some(sightings) = sightings {
                let own = own.sightings.get_or_insert_default();
                own.merge(*sightings);
                grown.extend(own.is_crowded().then_some(place));
            }
        }
        self.thin(grown)
    }

    fn thin(&mut self, crowded: impl IntoIterator<Item = usize>) -> Result<()> {
        for place in crowded {
            if let Some(own) = &mut self.bags[place].sightings {
                own.thin(&scored::rows(
                    &self.model,
                    own.outside_sample().iter(),
                    &self.options.cancel,
                )?);
            }
        }
        Ok(())
    }
}

fn selection(model: &Model, options: &Options) -> Result<Selection> {
    if options.hard_filter && model.type_pairs().is_none() {
        return Err(ErrorKind::Argument.error(
            "the hard filter needs the model's constraints, which its file lacks; export it again",
        ));
    }
    options.selection(model.relations(), model.threshold())
}

impl Bag {
    fn claims(&self) -> &[Claim] {
        self.sightings.as_ref().map_or(&[], |own| &own.claims)
    }

    /// Whether an extractor has looked for its triples.
    fn was_extracted(&self) -> bool {
        !self.claims().is_empty() || self.held().iter().any(|held| held.passage.was_extracted)
    }

    fn held(&self) -> &[Sighting] {
        self.sightings.as_ref().map_or(&[], |own| &own.held)
    }

    fn sentences(&self) -> u64 {
        self.instances.sentences() + self.sightings.as_ref().map_or(0, |own| own.sentences())
    }
}
