//! Asks about each subject of a window, and scores every ordered pair of its mentions.

use std::ops::Range;

use super::Triple;
use super::encoder::{Encoded, FIRST_TOKEN_ROW};
use super::mentions::Mention;
use super::pair_graph::{PairGraph, Question};
use crate::Result;
use crate::format::{Objects, RrcSettings};
use crate::math::sigmoid;
use crate::options::Selection;

/// Bounds the memory of a window that is one long list of names.
const QUERIES_PER_QUESTION: usize = 512;

pub(super) struct Pairs {
    pub graph: PairGraph,
    pub settings: RrcSettings,
}

/// What one window is asked: each subject with each place.
pub(super) struct Asked<'a> {
    pub window: &'a Encoded,
    pub subjects: &'a [Mention],
    pub places: Places,
}

/// The tokens that are asked about: each object's first and last, once.
pub struct Places {
    /// In the order of the text.
    pub tokens: Vec<usize>,
    /// For each object, where its first and last token are in `tokens`.
    pub of_object: Vec<[usize; 2]>,
}

/// One subject's logits.
pub(super) struct Logits<'a> {
    pub subject: usize,
    /// For each place, a start and then an end logit for each relation; or none, if all are low.
    pub rows: &'a [Option<&'a [f32]>],
    pub places: &'a Places,
}

impl Logits<'_> {
    /// For each object that may be in a triple, its number and each relation's start and end logit.
    pub fn of_objects(
        &self,
    ) -> impl DoubleEndedIterator<Item = (usize, impl Iterator<Item = (f32, f32)>)> {
        self.places.of_object.iter().enumerate().filter_map(|(object, &[first, last])| {
            let (starts, ends) = (self.rows[first]?, self.rows[last]?);
            Some((object, starts.iter().copied().zip(ends[ends.len() / 2..].iter().copied())))
        })
    }
}

/// Comparing logits with this spares an exponential for each cell.
pub(super) fn least_logit(selection: &Selection) -> f32 {
    (selection.threshold / (1.0 - selection.threshold)).ln()
}

impl Pairs {
    /// A subject's triples above the threshold, where the objects are the mentions.
    pub fn read_triples(&self, logits: &Logits<'_>, selection: &Selection) -> Vec<Triple> {
        let (subject, least, mut triples) = (logits.subject, least_logit(selection), Vec::new());
        let joined = |(start, end): (f32, f32)| match self.settings.objects {
            Objects::Entities => (start + end) / 2.0,
            Objects::Tokens => start.min(end),
        };
        for (object, both) in logits.of_objects() {
            for (relation, logit) in both.map(joined).enumerate() {
                if logit > least && self.allows(subject, object) && selection.wanted[relation] {
                    triples.push(Triple { subject, relation, object, score: sigmoid(logit) });
                }
            }
        }
        triples
    }

    pub fn allows(&self, subject: usize, object: usize) -> bool {
        subject != object || self.settings.reflexive
    }

    /// Gives `read` the logits of each subject, after the number of its window in `asked`.
    pub fn ask(
        &self,
        asked: &[Option<Asked<'_>>],
        selection: &Selection,
        mut read: impl FnMut(usize, Logits<'_>),
    ) -> Result<()> {
        let mut parts = Vec::new();
        for (number, own) in (0..).zip(asked).filter_map(|(n, own)| Some((n, own.as_ref()?))) {
            let most = (QUERIES_PER_QUESTION / own.places.tokens.len()).max(1);
            let subjects = (0..).step_by(most).zip(own.subjects.chunks(most));
            parts.extend(subjects.map(|(first, subjects)| (number, own, first, subjects)));
        }
        let queries = |&(_, own, _, subjects): &(_, &Asked<'_>, _, &[_])| {
            subjects.len() * own.places.tokens.len()
        };
        for batch in self.graph.batching().group(parts, queries) {
            let questions = batch.iter().map(|part| self.question(part.1, part.3, selection));
            let answers = self.graph.answer(questions.collect())?;
            for ((number, Asked { places, .. }, first, _), answer) in
                batch.into_iter().zip(&answers)
            {
                let rows = self.graph.logits(answer)?;
                for (subject, rows) in (first..).zip(rows.chunks(places.tokens.len())) {
                    read(number, Logits { subject, rows, places });
                }
            }
        }
        Ok(())
    }

    fn question(&self, asked: &Asked<'_>, subjects: &[Mention], selection: &Selection) -> Question {
        let column = |value: &dyn Fn(&Range<usize>, usize) -> usize| -> Vec<i32> {
            let places = || asked.places.tokens.iter();
            let of = |subject| places().map(move |&token| value(subject, token) as i32);
            subjects.iter().map(|subject| &subject.tokens).flat_map(of).collect()
        };
        let buckets = self.settings.distance_buckets;
        Question {
            window: asked.window.clone(),
            rows: [
                column(&|subject, _| FIRST_TOKEN_ROW + subject.start),
                column(&|subject, _| FIRST_TOKEN_ROW + subject.end - 1),
                column(&|_, token| FIRST_TOKEN_ROW + token),
            ],
            distances: column(&|subject, token| distance_bucket(subject.start, token, buckets)),
            least: least_logit(selection),
        }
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
