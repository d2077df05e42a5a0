//! Scores bags, a round at a time.

use super::attention::{Attention, Origin, Source};
use super::{Bag, Bags, Pair};
use crate::cgre::{Packing, Prepared, Sentence};
use crate::corpus::Sighting;
use crate::options::Selection;
use crate::workers::rounds;
use crate::{Cancel, Evidence, Model, Result, ScoredBag};

const NA: usize = 0;
/// Bags are reported after so many of the scorer's rounds, which overlap each other.
const ROUNDS_PER_REPORT: usize = 4;

/// A bag with the scorer's view of it.
pub(super) struct Scored<'a> {
    pub pair: &'a Pair,
    pub bag: &'a Bag,
    /// None if it has no sentence.
    pub attention: Option<Attention>,
    /// Those of its sightings, end to end.
    pub rows: Vec<f32>,
}

impl Bags {
    /// What `report` makes of each of `bags`, in rounds.
    pub(super) fn report<'a, T: Send>(
        &'a self,
        bags: impl IntoIterator<Item = (&'a Pair, &'a Bag)>,
        report: impl Fn(Scored<'_>) -> T + Sync,
    ) -> impl Iterator<Item = Result<Vec<T>>> {
        let (workers, width) = (self.model.workers(), 2 * self.model.relations().len());
        let cost = |(_, bag): &(_, &Bag)| bag.held().len().max(1);
        let round = self.model.scorer().map_or(1, |scorer| scorer.round(workers));
        rounds(bags, ROUNDS_PER_REPORT * round, cost).map(move |round| {
            self.options.cancel.check()?;
            let held = round.iter().flat_map(|(_, bag)| bag.held());
            let rows = rows(&self.model, held, &self.options.cancel)?;
            let mut rest = &rows[..];
            let mut take = |count: usize| rest.split_off(..count * width).unwrap_or_default();
            let round: Vec<_> =
                round.into_iter().map(|(pair, bag)| (pair, bag, take(bag.held().len()))).collect();
            workers.map_light(&round, |&(pair, bag, rows)| report(self.score(pair, bag, rows)))
        })
    }

    fn score<'a>(&self, pair: &'a Pair, bag: &'a Bag, rows: &[f32]) -> Scored<'a> {
        let relations = self.model.relations().len();
        let counts = bag.sightings.as_ref().map(|own| own.counts(rows)).unwrap_or_default();
        let mut rows = rows.to_vec();
        let mut more = Vec::with_capacity(counts.len());
        for (place, row) in rows.chunks_mut(2 * relations).enumerate() {
            let types = bag.held()[place].types;
            self.filter().apply(row, types);
            if counts[place] > 0.0 {
                more.push((
                    Source { origin: Origin::Sighting(place), types },
                    &*row,
                    counts[place],
                ));
            }
        }
        Scored { pair, bag, attention: bag.instances.attend(&more, relations), rows }
    }
}

/// The rows of sightings, end to end.
pub(super) fn rows<'a>(
    model: &Model,
    sightings: impl Iterator<Item = &'a Sighting>,
    cancel: &Cancel,
) -> Result<Vec<f32>> {
    let (scorer, sightings) = (model.scorer()?, sightings.collect::<Vec<_>>());
    let (workers, mut rows) = (model.workers(), Vec::new());
    let prepare = |sighting: &&Sighting| {
        let sentence = Sentence::from_raw(&sighting.passage.text, sighting.spans());
        Ok(Prepared { tokens: scorer.tokens(&sentence)?, types: sighting.types })
    };
    let rounds = sightings.chunks(scorer.round(workers));
    workers.pipeline(
        rounds.map(|round| workers.map_light(round, prepare)?.into_iter().collect()),
        |prepared| scorer.rows(prepared, Packing::Tiled, workers, cancel),
        |more| more.iter().for_each(|row| rows.extend_from_slice(row)),
    )?;
    Ok(rows)
}

impl Scored<'_> {
    pub fn into_scores(self, selection: &Selection) -> Option<ScoredBag> {
        let (attention, [head, tail]) = (self.attention?, self.pair.ids().map(str::to_owned));
        let notable = notable(&attention.scores, selection);
        let types = attention.heaviest(notable.first().map_or(NA, |&best| best))[0].0.types;
        let evidence = notable.into_iter().flat_map(|relation| {
            attention.heaviest(relation).into_iter().filter_map(move |(source, weight)| {
                let Origin::Instance(source) = source.origin else { return None };
                Some(Evidence { relation, source, weight })
            })
        });
        let (evidence, sentences) = (evidence.collect(), self.bag.sentences());
        Some(ScoredBag { head, tail, types, sentences, scores: attention.scores, evidence })
    }
}

/// The relations that get evidence, the best first.
fn notable(scores: &[f32], selection: &Selection) -> Vec<usize> {
    let by_score = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]);
    let wanted = (NA + 1..scores.len()).filter(|&relation| selection.wanted[relation]);
    let best = wanted.clone().min_by(by_score);
    let mut notable: Vec<_> =
        wanted.filter(|&r| scores[r] > selection.threshold || Some(r) == best).collect();
    notable.sort_by(by_score);
    notable
}
