//! Joins the scorer's view of a bag with the extractor's, and gives its facts.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use super::attention::{Attention, EVIDENCE_PER_RELATION, Origin, Source};
use super::scored::Scored;
use super::{Bag, Bags, Fact, Pair, Party, Quote};
use crate::corpus::{Claim, Passage, Sighting};
use crate::math::sigmoid;
use crate::{EntityType, Offsets};

/// A logistic model of whether a fact is true. See "Facts" in `docs/accuracy.md`.
fn blend(bag: Option<f32>, triple: Option<f32>) -> f32 {
    const NO_SENTENCE: f32 = 0.11;
    const NO_TRIPLE: f32 = 1e-4;
    let logit = |score: f32| (score / (1.0 - score)).ln();
    let bag = logit(bag.unwrap_or(NO_SENTENCE).clamp(0.001, 0.999));
    let triple = logit(triple.unwrap_or(NO_TRIPLE).clamp(NO_TRIPLE, 1.0 - NO_TRIPLE));
    sigmoid(0.23 * bag + 0.49 * triple + 0.12)
}

/// A passage of evidence, before it is written out.
struct Cited<'a> {
    /// Or the number of an instance.
    sighting: Result<&'a Sighting, u64>,
    types: [EntityType; 2],
    weight: f32,
}

impl Bags {
    /// The bags that are worth scoring. Most that the extractor has read are not: with no triple,
    /// the best score of the bag would not reach the threshold.
    pub(super) fn hopeful(&self) -> impl Iterator<Item = (&Pair, &Bag)> {
        let mut wanted = (1..self.extracted.len()).filter(|&own| self.selection.wanted[own]);
        let needs_triples = wanted.all(|relation| self.extracted[relation]);
        self.bags.iter().filter(move |(_, bag)| {
            let best = || bag.claims().iter().map(|claim| claim.score).reduce(f32::max);
            let is_hopeless = || blend(Some(1.0), best()) <= self.selection.threshold;
            !(needs_triples && bag.was_extracted() && is_hopeless())
        })
    }

    /// Those above the threshold, in the order of the relations.
    pub(super) fn facts_of(&self, scored: &Scored<'_>) -> Vec<Fact> {
        let (was_extracted, ids) = (scored.bag.was_extracted(), OnceCell::new());
        let fact = |relation: usize| {
            let claim = scored.bag.claims().iter().find(|claim| claim.relation == relation);
            let claim = claim.filter(|claim| self.filter().allows(relation, claim.sighting.types));
            let bag_score = scored.attention.as_ref().map(|attention| attention.scores[relation]);
            let triple_score = claim.map(|claim| claim.score);
            let score = match was_extracted && self.extracted[relation] {
                true => bag_score.or(triple_score).map(|_| blend(bag_score, triple_score)),
                false => bag_score,
            };
            let score = score.filter(|&score| score > self.selection.threshold)?;
            let evidence = evidence(scored, relation, claim);
            let best =
                evidence.first().filter(|best| self.filter().allows(relation, best.types))?;
            let ids = ids.get_or_init(|| scored.pair.ids().map(Arc::<str>::from));
            let names = best.sighting.map_or(ids, |sighting| &sighting.names);
            let [subject, object] = [0, 1].map(|side| Party {
                id: ids[side].clone(),
                name: names[side].clone(),
                kind: best.types[side],
            });
            let evidence = evidence.iter().map(|cited| cited.quote(self.options.offsets)).collect();
            let sentences = scored.bag.sentences().max(1);
            Some(Fact {
                subject,
                relation,
                object,
                score,
                bag_score,
                triple_score,
                sentences,
                evidence,
            })
        };
        (1..self.extracted.len())
            .filter(|&own| self.selection.wanted[own])
            .filter_map(fact)
            .collect()
    }
}

fn evidence<'a>(scored: &Scored<'a>, relation: usize, claim: Option<&'a Claim>) -> Vec<Cited<'a>> {
    let (held, attention) = (scored.bag.held(), scored.attention.as_ref());
    let claimed = claim.zip(scored.bag.sightings.as_ref());
    let claimed = claimed.and_then(|(claim, own)| own.place_of(claim.sighting.passage.hash).ok());
    let first = claim.map(|Claim { sighting, .. }| {
        let logit = |place| scored.rows[place * (scored.rows.len() / held.len()) + relation];
        let share =
            |own: &Attention| claimed.map_or(0.0, |place| own.share(relation, logit(place)));
        Cited {
            sighting: Ok(sighting),
            types: sighting.types,
            weight: attention.map_or(1.0, share),
        }
    });
    let attended = attention.into_iter().flat_map(|attention| attention.heaviest(relation));
    let rest = attended.filter_map(|(Source { origin, types }, weight)| match origin {
        Origin::Sighting(place) if Some(place) == claimed => None,
        Origin::Sighting(place) => Some(Cited { sighting: Ok(&held[place]), types, weight }),
        Origin::Instance(source) => Some(Cited { sighting: Err(source), types, weight }),
    });
    first.into_iter().chain(rest).take(EVIDENCE_PER_RELATION).collect()
}

impl Cited<'_> {
    fn quote(&self, unit: Offsets) -> Quote {
        let weight = self.weight;
        let sighting = match self.sighting {
            Ok(sighting) => sighting,
            Err(source) => return Quote { instance: Some(source), weight, ..Quote::default() },
        };
        let Passage { document, text, start, utf16_start, .. } = &*sighting.passage;
        let offset = |byte: usize| match unit {
            Offsets::Bytes => *start as usize + byte,
            Offsets::Utf16 => *utf16_start as usize + text[..byte].encode_utf16().count(),
        };
        let in_document = |span: Range<usize>| offset(span.start)..offset(span.end);
        let [subject, object] = sighting.spans().map(in_document);
        let (document, span) = (document.clone(), in_document(0..text.len()));
        Quote { instance: None, document, text: text.clone(), span, subject, object, weight }
    }
}
