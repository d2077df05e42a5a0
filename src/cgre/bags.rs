//! The bags of a stream of instances.

use indexmap::IndexMap;

use super::bag::Bag;
use super::{Instance, ScoredBag};
use crate::options::Selection;
use crate::{Error, Model, Options, Result};

/// Instances, or bags, that each worker takes in one round. This bounds the working memory.
const ROUND: usize = 1024;

/// Bags that grow as instances are added. Their memory follows the number of entity pairs, however
/// many sentences there are.
pub struct Bags {
    model: Model,
    options: Options,
    selection: Selection,
    bags: IndexMap<[Box<str>; 2], Bag, foldhash::fast::RandomState>,
}

impl Bags {
    pub(crate) fn new(model: Model, options: &Options) -> Result<Self> {
        let selection = options.selection(model.relations(), model.threshold())?;
        Ok(Self { model, options: options.clone(), selection, bags: IndexMap::default() })
    }

    /// Adds each instance to its bag. Returns those that were left out, each one's
    /// [`source`](Instance::source) and why. If the call itself fails, some may have been added.
    pub fn add(&mut self, instances: &[Instance<'_>]) -> Result<Vec<(u64, Error)>> {
        let (scorer, workers) = (self.model.scorer()?, self.model.workers());
        let mut rejected = Vec::new();
        for round in instances.chunks(ROUND * workers.threads()) {
            self.options.cancel.check()?;
            let prepared = workers.map_light(round, |instance| {
                scorer.prepare(instance, self.model.typing(), self.options.offsets)
            })?;
            let mut accepted = Vec::with_capacity(round.len());
            for (instance, prepared) in round.iter().zip(prepared) {
                match prepared {
                    Ok(prepared) => accepted.push(prepared),
                    Err(error) => rejected.push((instance.source, error)),
                }
            }
            let rows = scorer.rows(&accepted, workers, &self.options.cancel)?;
            let rows = rows.chunks(2 * self.model.relations().len());
            for (prepared, row) in accepted.into_iter().zip(rows) {
                self.bags.entry(prepared.ids).or_default().add(prepared.source, row);
            }
        }
        Ok(rejected)
    }

    /// Scores every bag, in the order that they first appeared. More can be added afterwards.
    pub fn scores(&self) -> impl Iterator<Item = Result<ScoredBag>> {
        let workers = self.model.workers();
        let (all, step) = (self.bags.len(), ROUND * workers.threads());
        (0..all).step_by(step).flat_map(move |first| {
            let round: Vec<_> = self.bags[first..all.min(first + step)].iter().collect();
            let score = |&([head, tail], bag): &(&[Box<str>; 2], &Bag)| {
                let (scores, evidence) = bag.score(&self.selection);
                let (head, tail) = (head.to_string(), tail.to_string());
                Ok(ScoredBag { head, tail, sentences: bag.sentences(), scores, evidence })
            };
            let scored =
                self.options.cancel.check().and_then(|()| workers.map_light(&round, score));
            scored.unwrap_or_else(|error| vec![Err(error)])
        })
    }
}
