//! Runs the pair graph, and scores every ordered pair of a window's mentions.

use std::ops::Range;

use super::Triple;
use super::encoder::FIRST_TOKEN_ROW;
use super::mentions::Mention;
use crate::Result;
use crate::format::{Objects, RrcSettings};
use crate::math::sigmoid;
use crate::options::Selection;
use crate::runtime::{Inputs, Session};

/// Bounds the memory of a window that is one long list of names.
const QUERIES_PER_RUN: usize = 512;

pub(super) struct Pairs {
    pub graph: Session,
    pub settings: RrcSettings,
}

/// The tokens that are asked about: each object's first and last, once.
pub struct Places {
    /// In the order of the text.
    pub tokens: Vec<usize>,
    /// For each object, where its first and last token are in `tokens`.
    pub of_object: Vec<[usize; 2]>,
}

/// One subject's logits: for each place, a start and then an end logit for each relation.
pub(super) struct Logits<'a> {
    pub values: &'a [f32],
    pub relations: usize,
}

impl Logits<'_> {
    pub fn starts(&self, place: usize) -> &[f32] {
        &self.values[2 * place * self.relations..][..self.relations]
    }

    pub fn ends(&self, place: usize) -> &[f32] {
        &self.values[(2 * place + 1) * self.relations..][..self.relations]
    }
}

/// Comparing logits with this spares an exponential for each cell.
pub(super) fn least_logit(selection: &Selection) -> f32 {
    (selection.threshold / (1.0 - selection.threshold)).ln()
}

impl Pairs {
    /// The triples above the threshold, with indices into `mentions`.
    pub fn relate(
        &self,
        states: &Inputs<'_>,
        mentions: &[Mention],
        selection: &Selection,
    ) -> Result<Vec<Triple>> {
        let places = Places::new(mentions.iter().map(|mention| mention.tokens.clone()));
        let (least, mut triples) = (least_logit(selection), Vec::new());
        let joined = |(&start, &end): (&f32, &f32)| match self.settings.objects {
            Objects::Entities => (start + end) / 2.0,
            Objects::Tokens => start.min(end),
        };
        self.ask(states, mentions, &places, selection, |subject, logits| {
            for (object, &[first, last]) in places.of_object.iter().enumerate() {
                let both = logits.starts(first).iter().zip(logits.ends(last));
                for (relation, logit) in both.map(joined).enumerate() {
                    if logit > least && self.allows(subject, object) && selection.wanted[relation] {
                        triples.push(Triple { subject, relation, object, score: sigmoid(logit) });
                    }
                }
            }
        })?;
        Ok(triples)
    }

    pub fn allows(&self, subject: usize, object: usize) -> bool {
        subject != object || self.settings.reflexive
    }

    /// Gives `read` each subject's number and logits.
    pub fn ask(
        &self,
        states: &Inputs<'_>,
        subjects: &[Mention],
        places: &Places,
        selection: &Selection,
        mut read: impl FnMut(usize, Logits<'_>),
    ) -> Result<()> {
        let (count, relations) = (places.tokens.len(), selection.wanted.len());
        let subjects_per_run = (QUERIES_PER_RUN / count).max(1);
        for (run, subjects) in subjects.chunks(subjects_per_run).enumerate() {
            let outputs = self.graph.run(&self.queries(states.borrowed(), subjects, places))?;
            let logits = outputs.matrix("logits", subjects.len() * count, 2 * relations)?;
            for (subject, values) in
                (run * subjects_per_run..).zip(logits.chunks(count * 2 * relations))
            {
                read(subject, Logits { values, relations });
            }
        }
        Ok(())
    }

    fn queries<'a>(&self, states: Inputs<'a>, subjects: &[Mention], places: &Places) -> Inputs<'a> {
        let column = |value: &dyn Fn(&Mention, usize) -> usize| -> Vec<i32> {
            let of = |subject| places.tokens.iter().map(move |&token| value(subject, token) as i32);
            subjects.iter().flat_map(of).collect()
        };
        let distance = |subject: &Mention, token| {
            distance_bucket(subject.tokens.start, token, self.settings.distance_buckets)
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
    /// `objects` are ranges of tokens, in the order of the text.
    pub fn new(objects: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut tokens = Vec::new();
        let mut place = |token| {
            if tokens.last() != Some(&token) {
                tokens.push(token);
            }
            tokens.len() - 1
        };
        let of_object = objects.into_iter().map(|o| [place(o.start), place(o.end - 1)]).collect();
        Self { tokens, of_object }
    }
}

/// The row of the distance table: exact when near, then in steps of 4, then of 24.
pub fn distance_bucket(subject: usize, token: usize, buckets: usize) -> usize {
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
