//! Attention over a bag, as an online softmax.
//!
//! The classifier is linear, so a sentence is just a row of 2R numbers: an attention logit and a
//! class logit for each relation.

use super::Evidence;
use crate::math::softmax;
use crate::options::Selection;

const EVIDENCE_PER_RELATION: usize = 3;
const NA: usize = 0;

pub(super) enum Bag {
    /// Kept as they came, while that is the smaller form.
    Rows {
        sources: Vec<u64>,
        rows: Vec<f32>,
    },
    Pooled(Box<Pooled>),
}

/// Any number of sentences in R² + O(R) numbers. Sums are in f64 so that their order does not show.
pub(super) struct Pooled {
    sentences: u64,
    attended: Vec<Attended>,
}

/// The bag as one relation attends to it. Weights are relative to the heaviest sentence's.
#[derive(Clone)]
struct Attended {
    /// Attention logits with their sources, the highest first.
    heaviest: Vec<(f32, u64)>,
    total_weight: f64,
    weighted_logits: Vec<f64>,
}

impl Default for Bag {
    fn default() -> Self {
        Self::Rows { sources: Vec::new(), rows: Vec::new() }
    }
}

impl Bag {
    pub fn add(&mut self, source: u64, row: &[f32]) {
        match self {
            Self::Pooled(pooled) => pooled.add(source, row),
            Self::Rows { sources, rows } => {
                sources.push(source);
                rows.extend(row);
                if sources.len() >= row.len() / 2 {
                    *self = Self::Pooled(Box::new(Pooled::of(sources, rows)));
                }
            }
        }
    }

    pub fn sentences(&self) -> u64 {
        match self {
            Self::Rows { sources, .. } => sources.len() as u64,
            Self::Pooled(pooled) => pooled.sentences,
        }
    }

    pub fn score(&self, selection: &Selection) -> (Vec<f32>, Vec<Evidence>) {
        match self {
            Self::Pooled(pooled) => pooled.score(selection),
            // Most bags have one sentence, which every relation attends to alike.
            Self::Rows { sources, rows } if sources.len() == 1 => {
                let mut scores = rows[rows.len() / 2..].to_vec();
                softmax(&mut scores);
                let whole = |relation| Evidence { relation, source: sources[0], weight: 1.0 };
                let evidence = notable(&scores, selection).into_iter().map(whole).collect();
                (scores, evidence)
            }
            Self::Rows { sources, rows } => Pooled::of(sources, rows).score(selection),
        }
    }
}

impl Pooled {
    fn of(sources: &[u64], rows: &[f32]) -> Self {
        let relations = rows.len() / sources.len() / 2;
        let weighted_logits = vec![0.0; relations];
        let empty = Attended { heaviest: Vec::new(), total_weight: 0.0, weighted_logits };
        let mut pooled = Self { sentences: 0, attended: vec![empty; relations] };
        sources.iter().zip(rows.chunks(2 * relations)).for_each(|(&s, row)| pooled.add(s, row));
        pooled
    }

    fn add(&mut self, source: u64, row: &[f32]) {
        let (attention, logits) = row.split_at(row.len() / 2);
        let logits: Vec<_> = logits.iter().map(|&logit| f64::from(logit)).collect();
        self.sentences += 1;
        for (attended, &attention) in self.attended.iter_mut().zip(attention) {
            attended.add(source, attention, &logits);
        }
    }

    fn score(&self, selection: &Selection) -> (Vec<f32>, Vec<Evidence>) {
        let mut classes = Vec::new();
        let score = |(relation, attended): (usize, &Attended)| {
            let share = attended.total_weight.recip();
            classes.clear();
            classes.extend(attended.weighted_logits.iter().map(|sum| (sum * share) as f32));
            softmax(&mut classes);
            classes[relation]
        };
        let scores: Vec<_> = self.attended.iter().enumerate().map(score).collect();
        let evidence = notable(&scores, selection).into_iter().flat_map(|relation| {
            let Attended { heaviest, total_weight, .. } = &self.attended[relation];
            heaviest.iter().map(move |&(attention, source)| {
                let weight = (attention - heaviest[0].0).exp() / *total_weight as f32;
                Evidence { relation, source, weight }
            })
        });
        let evidence = evidence.collect();
        (scores, evidence)
    }
}

impl Attended {
    fn add(&mut self, source: u64, attention: f32, logits: &[f64]) {
        let peak = self.heaviest.first().map_or(attention, |&(peak, _)| peak);
        let ratio = (-(f64::from(attention) - f64::from(peak)).abs()).exp();
        let (kept, weight) = if attention > peak { (ratio, 1.0) } else { (1.0, ratio) };
        self.total_weight = kept * self.total_weight + weight;
        for (sum, logit) in self.weighted_logits.iter_mut().zip(logits) {
            *sum = kept * *sum + weight * logit;
        }
        let rank = self
            .heaviest
            .partition_point(|&(a, s)| a > attention || (a == attention && s < source));
        self.heaviest.insert(rank, (attention, source));
        self.heaviest.truncate(EVIDENCE_PER_RELATION);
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

#[cfg(test)]
mod tests {
    use super::*;

    const RELATIONS: usize = 11;

    fn row(sentence: u64) -> Vec<f32> {
        (1..=2 * RELATIONS)
            .map(|n| (sentence as f32 * 1.7 + 0.3 * (n * n) as f32).sin() * 6.0)
            .collect()
    }

    fn score(sentences: impl Iterator<Item = u64>) -> (Vec<f32>, Vec<Evidence>) {
        let mut bag = Bag::default();
        sentences.for_each(|sentence| bag.add(sentence, &row(sentence)));
        bag.score(&Selection { threshold: 1.0, wanted: vec![true; RELATIONS] })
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

    #[test]
    fn every_form_of_a_bag_follows_the_equations() {
        for sentences in [1, 2, 10, 11, 40] {
            let (scores, evidence) = score(0..sentences);
            for (relation, &score) in scores.iter().enumerate() {
                assert!((f64::from(score) - plain_score(sentences, relation).0).abs() < 1e-6);
            }
            assert_eq!(evidence.len() as u64, sentences.min(3));
            let weights = plain_score(sentences, evidence[0].relation).1;
            assert!(weights.iter().all(|&weight| weight <= weights[evidence[0].source as usize]));
            for Evidence { source, weight, .. } in evidence {
                assert!((f64::from(weight) - weights[source as usize]).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn the_order_of_a_huge_bag_does_not_matter() {
        let (forward, backward) = (score(0..50_000), score((0..50_000).rev()));
        assert!(forward.0.iter().zip(&backward.0).all(|(a, b)| (a - b).abs() < 1e-7));
        assert!(forward.1.iter().map(|e| e.source).eq(backward.1.iter().map(|e| e.source)));
    }
}
