//! Runs the encoder on a batch of windows.

use crate::Result;
use crate::model::{bert_inputs, padded};
use crate::runtime::{Inputs, Outputs, Session};
use crate::text::Window;

/// The row of a window's first token: `[CLS]` comes before it.
pub(super) const FIRST_TOKEN_ROW: usize = 1;

/// The outputs that go on to the pair graph, each with a row for every token.
const STATES: [&str; 5] = ["subjects", "objects", "keys", "values", "key_bias"];

pub(super) struct Encoded<'s> {
    outputs: Outputs<'s>,
    windows: usize,
    rows: usize,
}

pub(super) fn encode<'s>(
    encoder: &'s Session,
    [first, last]: [i32; 2],
    windows: &[&Window],
) -> Result<Encoded<'s>> {
    let framed = |window: &&Window| -> Vec<_> {
        [first].into_iter().chain(window.tokens.iter().map(|t| t.id)).chain([last]).collect()
    };
    let (inputs, rows) = bert_inputs(&windows.iter().map(framed).collect::<Vec<_>>());
    let cases =
        windows.iter().map(|w| [0].into_iter().chain(w.tokens.iter().map(|t| t.case as i32)));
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
