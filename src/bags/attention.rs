//! Attention over a bag, as an online softmax.
//!
//! The classifier is linear, so a sentence is just a row of 2R numbers: an attention logit and a
//! class logit for each relation.

use multiversion::multiversion;

use crate::EntityType;
use crate::math::softmax;

pub(super) const EVIDENCE_PER_RELATION: usize = 3;

/// The sentence that a row is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source {
    pub origin: Origin,
    pub types: [EntityType; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// Its place among the bag's.
    Sighting(usize),
    /// The caller's number for it.
    Instance(u64),
}

/// Rows are kept as they came while that is the smaller form.
#[derive(Clone, Default)]
pub(super) enum Rows {
    #[default]
    None,
    One(Source, Box<[f32]>),
    Few(Vec<(Source, Box<[f32]>)>),
    Pooled(Pooled),
}

/// Any number of sentences in R² + O(R) numbers. Sums are in f64 so that their order does not show.
#[derive(Clone)]
pub(super) struct Pooled {
    pub sentences: u64,
    pub attended: Vec<Attended>,
}

/// The bag as one relation attends to it. Weights are relative to the heaviest sentence's.
#[derive(Clone)]
pub(super) struct Attended {
    /// Attention logits with their sources, the highest first.
    pub heaviest: Vec<(f32, Source)>,
    pub total_weight: f64,
    pub weighted_logits: Vec<f64>,
}

/// A bag that has been scored.
pub(super) struct Attention {
    /// One for each relation.
    pub scores: Vec<f32>,
    over: Over,
}

enum Over {
    /// Most bags have one sentence, which every relation attends to alike.
    One(Source),
    Several(Pooled),
}

impl Rows {
    pub fn add(&mut self, source: Source, row: Box<[f32]>) {
        *self = match std::mem::take(self) {
            Self::None => Self::One(source, row),
            Self::One(first, own) => Self::Few(vec![(first, own), (source, row)]),
            Self::Few(mut rows) if rows.len() < row.len() / 2 => {
                rows.push((source, row));
                Self::Few(rows)
            }
            rows => {
                let mut pooled = rows.into_pooled(row.len() / 2);
                pooled.add(source, &row, 1.0);
                Self::Pooled(pooled)
            }
        };
    }

    pub fn merge(&mut self, other: Self) {
        match other {
            Self::Pooled(other) => {
                let mut pooled = std::mem::take(self).into_pooled(other.attended.len());
                pooled.merge(&other);
                *self = Self::Pooled(pooled);
            }
            rows => rows.unpooled().for_each(|(source, row)| self.add(source, row.into())),
        }
    }

    pub fn sentences(&self) -> u64 {
        match self {
            Self::Pooled(pooled) => pooled.sentences,
            rows => rows.unpooled().count() as u64,
        }
    }

    pub fn unpooled(&self) -> impl Iterator<Item = (Source, &[f32])> + Clone {
        let (one, few) = match self {
            Self::One(source, row) => (Some((*source, &**row)), &[][..]),
            Self::Few(rows) => (None, &rows[..]),
            Self::None | Self::Pooled(_) => (None, &[][..]),
        };
        one.into_iter().chain(few.iter().map(|(source, row)| (*source, &**row)))
    }

    fn into_pooled(self, relations: usize) -> Pooled {
        if let Self::Pooled(pooled) = self {
            return pooled;
        }
        let weighted_logits = vec![0.0; relations];
        let empty = Attended { heaviest: Vec::new(), total_weight: 0.0, weighted_logits };
        let mut pooled = Pooled { sentences: 0, attended: vec![empty; relations] };
        self.unpooled().for_each(|(source, row)| pooled.add(source, row, 1.0));
        pooled
    }

    /// Scores these rows with `more`, each of which stands for so many sentences. None if there is
    /// no row at all.
    pub fn attend(&self, more: &[(Source, &[f32], f64)], relations: usize) -> Option<Attention> {
        let alone = |source, row: &[f32]| {
            let mut scores = row[relations..].to_vec();
            softmax(&mut scores);
            Attention { scores, over: Over::One(source) }
        };
        match (self, more) {
            (Self::None, []) => None,
            (Self::One(source, row), []) => Some(alone(*source, row)),
            (Self::None, &[(source, row, _)]) => Some(alone(source, row)),
            _ => {
                let mut pooled = self.clone().into_pooled(relations);
                more.iter().for_each(|&(source, row, count)| pooled.add(source, row, count));
                Some(Attention { scores: scores(&pooled.attended), over: Over::Several(pooled) })
            }
        }
    }
}

impl Attention {
    /// The sentences that `relation` attends to most, with their shares, the heaviest first.
    pub fn heaviest(&self, relation: usize) -> Vec<(Source, f32)> {
        match &self.over {
            Over::One(source) => vec![(*source, 1.0)],
            Over::Several(pooled) => (pooled.attended[relation].heaviest.iter())
                .map(|&(logit, source)| (source, self.share(relation, logit)))
                .collect(),
        }
    }

    /// The share of a sentence of the bag that has this attention logit.
    pub fn share(&self, relation: usize, logit: f32) -> f32 {
        let Over::Several(pooled) = &self.over else { return 1.0 };
        let own = &pooled.attended[relation];
        (f64::from(logit - own.peak()).exp() / own.total_weight) as f32
    }
}

impl Pooled {
    fn add(&mut self, source: Source, row: &[f32], count: f64) {
        self.sentences += 1;
        attend_to(&mut self.attended, source, row, count);
    }

    fn merge(&mut self, other: &Self) {
        self.sentences += other.sentences;
        for (own, other) in self.attended.iter_mut().zip(&other.attended) {
            own.join(&other.heaviest, other.total_weight, &other.weighted_logits);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn attend_to(relations: &mut [Attended], source: Source, row: &[f32], count: f64) {
    let (attention, logits) = row.split_at(row.len() / 2);
    let logits: Vec<_> = logits.iter().map(|&logit| count * f64::from(logit)).collect();
    for (attended, &attention) in relations.iter_mut().zip(attention) {
        attended.join(&[(attention, source)], count, &logits);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn scores(relations: &[Attended]) -> Vec<f32> {
    let (mut scores, mut classes) = (vec![0.0; relations.len()], vec![0.0; relations.len()]);
    for (relation, attended) in relations.iter().enumerate() {
        let share = attended.total_weight.recip();
        for (class, sum) in classes.iter_mut().zip(&attended.weighted_logits) {
            *class = (sum * share) as f32;
        }
        softmax(&mut classes);
        scores[relation] = classes[relation];
    }
    scores
}

impl Attended {
    fn peak(&self) -> f32 {
        self.heaviest.first().map_or(f32::NEG_INFINITY, |&(peak, _)| peak)
    }

    /// Takes in the fields of another, which has a sentence.
    #[inline(always)]
    fn join(&mut self, heaviest: &[(f32, Source)], total_weight: f64, weighted_logits: &[f64]) {
        let (own_peak, peak) = (self.peak(), heaviest[0].0);
        let ratio = (-(f64::from(peak) - f64::from(own_peak)).abs()).exp();
        let (kept, weight) = if peak > own_peak { (ratio, 1.0) } else { (1.0, ratio) };
        self.total_weight = kept * self.total_weight + weight * total_weight;
        for (sum, logit) in self.weighted_logits.iter_mut().zip(weighted_logits) {
            *sum = kept * *sum + weight * logit;
        }
        for &(logit, source) in heaviest {
            let rank =
                self.heaviest.partition_point(|&(a, s)| a > logit || (a == logit && s < source));
            if rank < EVIDENCE_PER_RELATION {
                self.heaviest.truncate(EVIDENCE_PER_RELATION - 1);
                self.heaviest.insert(rank, (logit, source));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TypedBy;

    const RELATIONS: usize = 11;

    fn row(sentence: u64) -> Vec<f32> {
        (1..=2 * RELATIONS)
            .map(|n| (sentence as f32 * 1.7 + 0.3 * (n * n) as f32).sin() * 6.0)
            .collect()
    }

    fn bag(sentences: impl Iterator<Item = u64>) -> Rows {
        let (mut rows, types) = (Rows::None, [EntityType::new(0, TypedBy::Caller); 2]);
        sentences
            .for_each(|n| rows.add(Source { origin: Origin::Instance(n), types }, row(n).into()));
        rows
    }

    /// The paper's equations, with no care for speed or memory.
    fn plain_score(sentences: u64, relation: usize) -> (f64, Vec<f64>) {
        let normalised = |x: Vec<f64>| -> Vec<_> {
            let total: f64 = x.iter().map(|x| x.exp()).sum();
            x.iter().map(|x| x.exp() / total).collect()
        };
        let weights = normalised((0..sentences).map(|s| row(s)[relation].into()).collect());
        let logit = |class| {
            (0..).zip(&weights).map(|(s, w)| w * f64::from(row(s)[RELATIONS + class])).sum()
        };
        (normalised((0..RELATIONS).map(logit).collect())[relation], weights)
    }

    fn assert_follows_the_equations(rows: &Rows, sentences: u64) {
        assert_eq!(rows.sentences(), sentences);
        let attention = rows.attend(&[], RELATIONS).unwrap();
        for (relation, &score) in attention.scores.iter().enumerate() {
            let (due, weights) = plain_score(sentences, relation);
            assert!((f64::from(score) - due).abs() < 1e-6);
            let heaviest = attention.heaviest(relation);
            assert_eq!(heaviest.len() as u64, sentences.min(3));
            assert!(weights.iter().all(|&weight| weight < f64::from(heaviest[0].1) + 1e-6));
            for (source, weight) in heaviest {
                let Origin::Instance(sentence) = source.origin else { unreachable!() };
                assert!((f64::from(weight) - weights[sentence as usize]).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn every_form_of_a_bag_follows_the_equations_however_it_was_merged() {
        for sentences in [1, 2, 11, 12, 40] {
            for cut in 0..=sentences {
                let mut merged = bag(cut..sentences);
                merged.merge(bag(0..cut));
                assert_follows_the_equations(&merged, sentences);
            }
        }
    }

    #[test]
    fn the_order_of_a_huge_bag_does_not_matter() {
        let [forward, backward] =
            [bag(0..50_000), bag((0..50_000).rev())].map(|b| b.attend(&[], RELATIONS).unwrap());
        assert!(forward.scores.iter().zip(&backward.scores).all(|(a, b)| (a - b).abs() < 1e-7));
        assert!(
            forward.heaviest(1).iter().map(|e| e.0).eq(backward.heaviest(1).iter().map(|e| e.0))
        );
    }
}
