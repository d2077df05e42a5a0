//! Runs the pair graph. An accelerator keeps the logits, and hands over only those that may matter.

use std::sync::Arc;

use super::encoder::Encoded;
use crate::format::{self, Stage};
use crate::model::{Batching, Loader, Queue, Sequence, padded};
use crate::runtime::{Inputs, Outputs, Residents, Session};
use crate::{Device, Result};

const LOGITS: &str = "logits";

pub(super) struct PairGraph {
    pub graph: Session,
    /// None on the CPU, and for a file of format 1 to 3.
    pub pick: Option<Session>,
    queue: Queue<Question, Answer>,
    relations: usize,
}

/// Queries about one window.
pub(super) struct Question {
    pub window: Encoded,
    /// For each query, the window's rows of the subject's first token, its last, and the place.
    pub rows: [Vec<i32>; 3],
    pub distances: Vec<i32>,
    /// A place with no logit above this begins and ends no object.
    pub least: f32,
}

pub(super) struct Answer {
    outputs: Arc<Outputs>,
    height: usize,
    /// For each query, its row of the logits that came back.
    rows: Vec<Option<usize>>,
}

impl Sequence for Question {
    fn length(&self) -> usize {
        self.distances.len()
    }

    fn joins(&self, other: &Self) -> bool {
        self.window.is_beside(&other.window)
    }
}

impl PairGraph {
    pub fn load(loader: &Loader<'_>) -> Result<Self> {
        let picks = loader.device != Device::Cpu && loader.file.entry(format::PICK).is_ok();
        let pick = picks.then(|| loader.session(format::PICK, loader.device, Residents::default()));
        let (states, batching): (&[_], _) = match picks {
            true => (&[LOGITS], Batching::padded(loader.device)),
            false => (&[], Batching::alone(loader.device)),
        };
        Ok(Self {
            graph: loader.stage(Stage::Pairs, Residents { states, constants: None })?,
            pick: pick.transpose()?,
            queue: Queue::new(batching),
            relations: loader.file.manifest.relations.len(),
        })
    }

    pub fn batching(&self) -> Batching {
        self.queue.batching
    }

    /// The windows of `batch` must have been encoded together.
    pub fn answer(&self, batch: Vec<Question>) -> Result<Vec<Answer>> {
        self.queue.run(batch, |batch| match &self.pick {
            Some(pick) => self.on_device(pick, batch),
            None => batch.iter().map(|question| self.on_host(question)).collect(),
        })
    }

    /// For each query of an answer: a start and then an end logit for each relation, or nothing.
    pub fn logits<'a>(&self, answer: &'a Answer) -> Result<Vec<Option<&'a [f32]>>> {
        let width = 2 * self.relations;
        let name = if self.pick.is_some() { "picked" } else { LOGITS };
        let all = answer.outputs.matrix(name, answer.height, width)?;
        Ok(answer.rows.iter().map(|row| row.map(|row| &all[row * width..][..width])).collect())
    }

    fn on_host(&self, question: &Question) -> Result<Answer> {
        let inputs = with_queries(question.window.states()?, std::slice::from_ref(question), |_| 0);
        let (outputs, height) = (Arc::new(self.graph.run(&inputs)?), question.length());
        Ok(Answer { outputs, height, rows: (0..height).map(Some).collect() })
    }

    fn on_device(&self, pick: &Session, batch: &[Question]) -> Result<Vec<Answer>> {
        let windows: Vec<_> = batch.iter().map(|question| question.window.number as i32).collect();
        let inputs = with_queries(batch[0].window.batch_states(), batch, Encoded::first_row);
        let outputs = self.graph.run(&inputs.ints("windows", &[batch.len()], windows))?;
        let peaks = outputs.matrix("peaks", batch.len(), longest(batch))?;

        // A first row keeps the tensor from being empty.
        let (mut picked, mut rows) = (vec![0], Vec::new());
        for (first, question) in (0..).step_by(longest(batch)).zip(batch) {
            let peaks = &peaks[first..][..question.length()];
            let row = |query: usize| {
                // An object's first and last token are neighbours, and either can carry it.
                let near = &peaks[query.saturating_sub(1)..peaks.len().min(query + 2)];
                near.iter().any(|&peak| peak > question.least).then(|| {
                    picked.push((first + query) as i32);
                    picked.len() - 1
                })
            };
            rows.push((0..peaks.len()).map(row).collect());
        }
        let height = picked.len();
        let inputs = Inputs::default().state(LOGITS, &outputs).ints("rows", &[height], picked);
        let outputs = Arc::new(pick.run(&inputs)?);
        let answer = |rows| Answer { outputs: outputs.clone(), height, rows };
        Ok(rows.into_iter().map(answer).collect())
    }
}

fn longest(batch: &[Question]) -> usize {
    batch.iter().map(Question::length).max().unwrap_or(0)
}

/// `first_row` tells where a window starts among the rows of `states`.
fn with_queries<'a>(
    states: Inputs<'a>,
    batch: &[Question],
    first_row: impl Fn(&Encoded) -> usize,
) -> Inputs<'a> {
    let shape = [batch.len(), longest(batch)];
    let rows = |column: usize| {
        let shifted = batch.iter().map(|question| {
            let first = first_row(&question.window) as i32;
            question.rows[column].iter().map(move |row| first + row)
        });
        padded(shifted, shape[1])
    };
    let distances = padded(batch.iter().map(|own| own.distances.iter().copied()), shape[1]);
    states
        .ints("subject_first", &shape, rows(0))
        .ints("subject_last", &shape, rows(1))
        .ints("place", &shape, rows(2))
        .ints("distance", &shape, distances)
}
