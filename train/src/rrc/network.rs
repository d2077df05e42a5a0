//! RRC's forward pass: an encoder with a tagger, then one attention block for each query.

use std::ops::Range;

use relata::features::{FIRST_TOKEN_ROW, Places, Window, distance_bucket};
use relata_export::parts::NORM_EPSILON;

use crate::bert::{Bert, States};
use crate::ops::{Curve, Matrix, Segment};
use crate::pass::Pass;

pub struct Network {
    pub bert: Bert,
    pub frame: [i32; 2],
    pub distance_buckets: usize,
}

pub struct Encoded {
    states: States,
    /// The rows of each window, `[CLS]` and `[SEP]` included.
    rows: Vec<Range<usize>>,
    pub tags: Matrix,
}

/// One window's queries: each subject with each place.
pub struct Asked {
    pub subjects: Vec<Range<usize>>,
    pub places: Places,
}

impl Asked {
    pub fn len(&self) -> usize {
        self.subjects.len() * self.places.tokens.len()
    }
}

impl Encoded {
    /// The row of a window's first token.
    pub fn first_row(&self, window: usize) -> usize {
        self.rows[window].start + FIRST_TOKEN_ROW
    }
}

impl Network {
    pub fn encode(&self, pass: &Pass<'_>, windows: &[&Window]) -> Encoded {
        let ids: Vec<Vec<_>> =
            windows.iter().map(|window| window.framed_ids(self.frame).collect()).collect();
        let cases = pass.look_up("case", windows.iter().flat_map(|window| window.framed_cases()));
        let states =
            self.bert.encode(pass, &ids.iter().map(Vec::as_slice).collect::<Vec<_>>(), Some(cases));
        let rows =
            ids.iter().scan(0, |end, ids| Some(std::mem::replace(end, *end + ids.len())..*end));
        Encoded { tags: pass.linear("tagger", states.last.clone()), rows: rows.collect(), states }
    }

    /// The start and the end logits: a row for each query, and a column for each relation.
    pub fn ask(&self, pass: &Pass<'_>, encoded: &Encoded, asked: &[Asked]) -> [Matrix; 2] {
        let (mut subject_ends, mut places) = ([Vec::new(), Vec::new()], Vec::new());
        let (mut subject_of, mut place_of, mut distances) = (Vec::new(), Vec::new(), Vec::new());
        for (window, Asked { subjects, places: Places { tokens, .. } }) in asked.iter().enumerate()
        {
            let first = encoded.first_row(window);
            for subject in subjects {
                subject_of.resize(subject_of.len() + tokens.len(), subject_ends[0].len());
                place_of.extend(places.len()..places.len() + tokens.len());
                distances.extend(
                    tokens
                        .iter()
                        .map(|&t| distance_bucket(subject.start, t, self.distance_buckets) as i32),
                );
                subject_ends[0].push(first + subject.start);
                subject_ends[1].push(first + subject.end - 1);
            }
            places.extend(tokens.iter().map(|token| first + token));
        }
        let (States { last, last_but_one }, ops) = (&encoded.states, pass.ops);
        let [firsts, lasts] = subject_ends.map(|rows| ops.rows(last.clone(), rows));
        let subjects = pass.linear("subject", (firsts + lasts) / 2.0);
        let tokens = pass.linear("token", ops.rows(last.clone(), places));
        let x = ops.rows(subjects, subject_of)
            + ops.rows(tokens, place_of)
            + pass.look_up("distance", distances);

        let segment = |(asked, rows): (&Asked, &Range<usize>)| Segment {
            queries: asked.len(),
            keys: rows.len(),
        };
        let segments: Vec<_> = asked.iter().zip(&encoded.rows).map(segment).collect();
        let [keys, values] = ["key", "value"].map(|name| pass.linear(name, last_but_one.clone()));
        let attended = ops.attention([pass.linear("query", x.clone()), keys, values], &segments, 1);
        let x =
            pass.norm("attention_norm", pass.linear("attention_out", attended) + x, NORM_EPSILON);
        let raised = ops.apply(Curve::Gelu, pass.linear("up", x.clone()));
        let x = pass.norm("output_norm", pass.linear("down", raised) + x, NORM_EPSILON);
        ["start", "end"].map(|name| pass.linear(name, x.clone()))
    }
}
