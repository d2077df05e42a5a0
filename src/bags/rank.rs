//! Joins the scorer's view of a bag with the extractor's, and gives its facts.

use std::ops::Range;
use std::sync::Arc;

use super::attention::{EVIDENCE_PER_RELATION, Origin, Source};
use super::scored::Scored;
use super::{Bags, Fact, Party, Quote};
use crate::Offsets;
use crate::corpus::{Claim, Passage, Sighting};
use crate::math::sigmoid;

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
#[derive(Clone, Copy)]
enum Cited<'a> {
    Sighting(&'a Sighting),
    Instance(u64),
}

impl Bags {
    /// Those above the threshold, in the order of the relations.
    pub(super) fn facts_of(&self, scored: &Scored<'_>) -> Vec<Fact> {
        let claims = scored.bag.sightings.iter().flat_map(|own| &own.claims);
        let claims: Vec<_> =
            claims.filter(|claim| self.allows(claim.relation, claim.sighting.types)).collect();
        let was_extracted =
            !claims.is_empty() || scored.bag.held().iter().any(|held| held.passage.was_extracted);
        let mut ids = None;
        let fact = |relation: usize| {
            let claim = claims.iter().copied().find(|claim| claim.relation == relation);
            let bag_score = scored.attention.as_ref().map(|attention| attention.scores[relation]);
            let triple_score = claim.map(|claim| claim.score);
            let score = match was_extracted && self.extracted[relation] {
                true => bag_score.or(triple_score).map(|_| blend(bag_score, triple_score))?,
                false => bag_score?,
            };
            if score <= self.selection.threshold || !self.selection.wanted[relation] {
                return None;
            }
            let evidence = evidence(scored, relation, claim);
            let (best, types, _) = *evidence.first()?;
            if !self.allows(relation, types) {
                return None;
            }
            let ids = ids.get_or_insert_with(|| scored.pair.ids().map(Arc::<str>::from));
            let [subject, object] = [0, 1].map(|side| {
                let name =
                    if let Cited::Sighting(best) = best { &best.names[side] } else { &ids[side] };
                Party { id: ids[side].clone(), name: name.clone(), kind: types[side] }
            });
            let quote = |&(cited, _, weight): &_| quote(cited, weight, self.options.offsets);
            let (evidence, sentences) =
                (evidence.iter().map(quote).collect(), scored.bag.sentences().max(1));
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
        (1..self.model.relations().len()).filter_map(fact).collect()
    }
}

/// Each with its types and its weight.
fn evidence<'a>(
    scored: &Scored<'a>,
    relation: usize,
    claim: Option<&'a Claim>,
) -> Vec<(Cited<'a>, [crate::EntityType; 2], f32)> {
    let (held, mut evidence, mut claimed) = (scored.bag.held(), Vec::new(), None);
    if let Some(Claim { sighting, .. }) = claim {
        claimed =
            scored.bag.sightings.as_ref().and_then(|own| own.place_of(sighting.passage.hash).ok());
        let weight = scored.attention.as_ref().map_or(1.0, |attention| {
            let logit = |place| scored.rows[place * (scored.rows.len() / held.len()) + relation];
            claimed.map_or(0.0, |place| attention.share(relation, logit(place)))
        });
        evidence.push((Cited::Sighting(sighting), sighting.types, weight));
    }
    let attended = scored.attention.iter().flat_map(|attention| attention.heaviest(relation));
    evidence.extend(attended.filter_map(|(Source { origin, types }, weight)| match origin {
        Origin::Sighting(place) if Some(place) == claimed => None,
        Origin::Sighting(place) => Some((Cited::Sighting(&held[place]), types, weight)),
        Origin::Instance(source) => Some((Cited::Instance(source), types, weight)),
    }));
    evidence.truncate(EVIDENCE_PER_RELATION);
    evidence
}

fn quote(cited: Cited<'_>, weight: f32, unit: Offsets) -> Quote {
    let sighting = match cited {
        Cited::Sighting(sighting) => sighting,
        Cited::Instance(source) => {
            return Quote { instance: Some(source), weight, ..Quote::default() };
        }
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
