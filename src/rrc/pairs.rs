//! Scores every ordered pair of a window's mentions.

use super::Triple;
use super::encoder::FIRST_TOKEN_ROW;
use super::mentions::Mention;
use crate::Result;
use crate::options::Selection;
use crate::runtime::{Inputs, Session};

/// Bounds the memory of a window that is one long list of names.
const QUERIES_PER_RUN: usize = 512;

pub(super) struct Pairs {
    pub graph: Session,
    pub distance_buckets: usize,
}

/// The tokens that are asked about: each mention's first and last, once.
struct Places {
    tokens: Vec<usize>,
    /// For each mention, where its first and last token are in `tokens`.
    of_mention: Vec<[usize; 2]>,
}

impl Pairs {
    /// The triples above the threshold, with indices into `mentions`.
    pub fn relate(
        &self,
        states: &Inputs<'_>,
        mentions: &[Mention],
        selection: &Selection,
    ) -> Result<Vec<Triple>> {
        let (places, relations) = (Places::new(mentions), selection.wanted.len());
        let row = 2 * relations;
        // σ((start + end) / 2) > threshold, without an exponential for each cell.
        let least_sum = 2.0 * (selection.threshold / (1.0 - selection.threshold)).ln();
        let subjects_per_run = (QUERIES_PER_RUN / places.tokens.len()).max(1);
        let mut triples = Vec::new();
        for (run, subjects) in mentions.chunks(subjects_per_run).enumerate() {
            let outputs = self.graph.run(&self.queries(states.borrowed(), subjects, &places))?;
            let logits = outputs.matrix("logits", subjects.len() * places.tokens.len(), row)?;
            let by_subject = logits.chunks(places.tokens.len() * row);
            for (subject, logits) in (run * subjects_per_run..).zip(by_subject) {
                for (object, [first, last]) in places.of_mention.iter().enumerate() {
                    let starts = &logits[first * row..][..relations];
                    let ends = &logits[last * row + relations..][..relations];
                    for (relation, sum) in starts.iter().zip(ends).map(|(a, b)| a + b).enumerate() {
                        if sum > least_sum && selection.wanted[relation] && subject != object {
                            let score = (1.0 + (-sum / 2.0).exp()).recip();
                            triples.push(Triple { subject, relation, object, score });
                        }
                    }
                }
            }
        }
        Ok(triples)
    }

    fn queries<'a>(&self, states: Inputs<'a>, subjects: &[Mention], places: &Places) -> Inputs<'a> {
        let column = |value: &dyn Fn(&Mention, usize) -> usize| -> Vec<i32> {
            let of = |subject| places.tokens.iter().map(move |&token| value(subject, token) as i32);
            subjects.iter().flat_map(of).collect()
        };
        let distance = |subject: &Mention, token| {
            distance_bucket(subject.tokens.start, token, self.distance_buckets)
        };
        let shape = [1, subjects.len() * places.tokens.len()];
        states
            .ints("subject_first", &shape, column(&|s, _| FIRST_TOKEN_ROW + s.tokens.start))
            .ints("subject_last", &shape, column(&|s, _| FIRST_TOKEN_ROW + s.tokens.end - 1))
            .ints("place", &shape, column(&|_, token| FIRST_TOKEN_ROW + token))
            .ints("distance", &shape, column(&distance))
    }
}

impl Places {
    fn new(mentions: &[Mention]) -> Self {
        let mut tokens = Vec::new();
        let mut place = |token| {
            if tokens.last() != Some(&token) {
                tokens.push(token);
            }
            tokens.len() - 1
        };
        let of_mention =
            mentions.iter().map(|m| [place(m.tokens.start), place(m.tokens.end - 1)]).collect();
        Self { tokens, of_mention }
    }
}

/// The row of the distance table: exact when near, then in steps of 4, then of 24.
fn distance_bucket(subject: usize, token: usize, buckets: usize) -> usize {
    let gap = token.abs_diff(subject);
    let bucket = if gap < 16 { gap } else { (12 + gap / 4).min(19 + gap / 24) }.min(buckets);
    if token < subject { buckets - bucket } else { buckets + bucket }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_coarsen_and_then_saturate() {
        let after =
            [0, 15, 16, 19, 20, 32, 48, 311, 312, 500].map(|gap| distance_bucket(0, gap, 32));
        assert_eq!(after, [32, 47, 48, 48, 49, 52, 53, 63, 64, 64]);
        assert_eq!([1, 20, 500].map(|gap| distance_bucket(gap, 0, 32)), [31, 15, 0]);
    }
}
