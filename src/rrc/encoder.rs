//! Runs the encoder on a batch of windows.

use crate::Result;
use crate::model::{bert_inputs, padded};
use crate::runtime::{Inputs, Outputs, Session};
use crate::text::Window;

/// The row of a window's first token: `[CLS]` comes before it.
pub const FIRST_TOKEN_ROW: usize = 1;

/// The outputs that go on to the pair graph, each with a row for every token.
const STATES: [&str; 5] = ["subjects", "objects", "keys", "values", "key_bias"];

pub(super) struct Encoded<'s> {
    outputs: Outputs<'s>,
    windows: usize,
    rows: usize,
}

pub(super) fn encode<'s>(
    encoder: &'s Session,
    frame: [i32; 2],
    windows: &[&Window],
) -> Result<Encoded<'s>> {
    let ids: Vec<Vec<_>> = windows.iter().map(|w| w.framed_ids(frame).collect()).collect();
    let (inputs, rows) = bert_inputs(&ids);
    let cases = windows.iter().map(|window| window.framed_cases());
    let inputs = inputs.ints("cases", &[windows.len(), rows], padded(cases, rows));
    Ok(Encoded { outputs: encoder.run(&inputs)?, windows: windows.len(), rows })
}

impl Encoded<'_> {
    /// One window's tag logits, `tags` for each of its tokens.
    pub fn tag_logits(&self, window: usize, tags: usize) -> Result<&[f32]> {
        let logits = self.outputs.matrix("tags", self.windows * self.rows, tags)?;
        Ok(&logits[(window * self.rows + FIRST_TOKEN_ROW) * tags..])
    }

    /// One window's states, without its padding, as inputs of the pair graph.
    pub fn states(&self, window: usize, framed_length: usize) -> Result<Inputs<'_>> {
        STATES.into_iter().try_fold(Inputs::default(), |inputs, name| {
            let all = self.outputs.rows(name, self.windows * self.rows)?;
            let width = all.len() / (self.windows * self.rows);
            let own = &all[window * self.rows * width..][..framed_length * width];
            Ok(inputs.floats(name, &[1, framed_length, width], own))
        })
    }
}
