//! Runs the encoder on a batch of windows.

use std::sync::Arc;

use crate::Result;
use crate::format::Stage;
use crate::model::{Batching, Loader, Queue, Sequence, bert_inputs, padded};
use crate::runtime::{Inputs, Outputs, Residents, Session};
use crate::text::Window;

/// The row of a window's first token: `[CLS]` comes before it.
pub const FIRST_TOKEN_ROW: usize = 1;

/// The outputs that go on to the pair graph, each with a row for every token.
const STATES: [&str; 5] = ["subjects", "objects", "keys", "values", "key_bias"];

pub(super) struct Encoder {
    pub graph: Session,
    queue: Queue<Framed, Encoded>,
}

/// A window as the encoder reads it.
struct Framed {
    ids: Vec<i32>,
    cases: Vec<i32>,
}

/// One window's share of the outputs of its batch.
#[derive(Clone)]
pub(super) struct Encoded {
    batch: Arc<Batch>,
    /// Its place in the batch.
    pub number: usize,
    length: usize,
}

struct Batch {
    outputs: Outputs,
    windows: usize,
    /// The length that its windows are padded to.
    width: usize,
}

impl Sequence for Framed {
    fn length(&self) -> usize {
        self.ids.len()
    }
}

impl Encoder {
    pub fn load(loader: &Loader<'_>, keeps_states: bool) -> Result<Self> {
        let states: &[_] = if keeps_states { &STATES } else { &[] };
        let graph = loader.stage(Stage::Encoder, Residents { states, constants: None })?;
        Ok(Self { queue: Queue::new(Batching::for_bert(loader, &graph)), graph })
    }

    pub fn batching(&self) -> Batching {
        self.queue.batching
    }

    pub fn encode<'a>(
        &self,
        frame: [i32; 2],
        windows: impl Iterator<Item = &'a Window>,
    ) -> Result<Vec<Encoded>> {
        let framed = |window: &Window| Framed {
            ids: window.framed_ids(frame).collect(),
            cases: window.framed_cases().collect(),
        };
        self.queue.run(windows.map(framed).collect(), |batch| self.run(batch))
    }

    fn run(&self, windows: &[Framed]) -> Result<Vec<Encoded>> {
        let (inputs, width) = bert_inputs(&Vec::from_iter(windows.iter().map(|own| &own.ids)));
        let cases = padded(windows.iter().map(|own| own.cases.iter().copied()), width);
        let outputs = self.graph.run(&inputs.ints("cases", &[windows.len(), width], cases))?;
        let batch = Arc::new(Batch { outputs, windows: windows.len(), width });
        let share = |(number, own): (usize, &Framed)| Encoded {
            batch: batch.clone(),
            number,
            length: own.length(),
        };
        Ok(windows.iter().enumerate().map(share).collect())
    }
}

impl Encoded {
    /// Where its rows start among the batch's.
    pub fn first_row(&self) -> usize {
        self.number * self.batch.width
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.batch, &other.batch)
    }

    /// `tags` logits for each of its tokens.
    pub fn tag_logits(&self, tags: usize) -> Result<&[f32]> {
        let Batch { outputs, windows, width } = &*self.batch;
        let logits = outputs.matrix("tags", windows * width, tags)?;
        Ok(&logits[(self.first_row() + FIRST_TOKEN_ROW) * tags..])
    }

    /// Its own states, without its padding, from the host's memory.
    pub fn states(&self) -> Result<Inputs<'_>> {
        let rows = self.batch.windows * self.batch.width;
        STATES.into_iter().try_fold(Inputs::default(), |inputs, name| {
            let all = self.batch.outputs.rows(name, rows)?;
            let width = all.len() / rows;
            let own = &all[self.first_row() * width..][..self.length * width];
            Ok(inputs.floats(name, &[1, self.length, width], own))
        })
    }

    /// The states of its whole batch, where the encoder left them.
    pub fn batch_states(&self) -> Inputs<'_> {
        let with = |inputs, name| Inputs::state(inputs, name, &self.batch.outputs);
        STATES.into_iter().fold(Inputs::default(), with)
    }
}
