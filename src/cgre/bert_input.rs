//! The input of the BERT encoder: `[CLS] … [unused0] head [unused1] … [unused2] tail [unused3] … [SEP]`.

use super::Tokens;
use super::fit::keep_both;
use super::sentence::Sentence;
use crate::format::{CgreSettings, MARKERS};
use crate::model::{Loader, bert_inputs, damaged};
use crate::runtime::Inputs;
use crate::text::Tokenizer;
use crate::{ErrorKind, Result};

/// Turns sentences into tokens with markers.
pub struct BertInput {
    pub(super) tokenizer: Tokenizer,
    markers: Vec<i32>,
    max_length: usize,
}

impl BertInput {
    /// Fails if the tokenizer lacks a marker.
    pub fn new(tokenizer: Tokenizer, settings: &CgreSettings) -> Result<Self> {
        let missing =
            |marker| ErrorKind::Model.error(format_args!("the vocabulary has no {marker}"));
        let markers =
            MARKERS.into_iter().map(|marker| tokenizer.id(marker).ok_or_else(|| missing(marker)));
        Ok(Self {
            markers: markers.collect::<Result<_>>()?,
            tokenizer,
            max_length: settings.max_length,
        })
    }

    pub(super) fn load(loader: &Loader<'_>, settings: &CgreSettings) -> Result<Self> {
        Self::new(loader.tokenizer()?, settings).map_err(damaged)
    }

    /// Each entity's place is that of its opening marker.
    pub fn tokens(&self, sentence: &Sentence<'_>) -> Result<Tokens> {
        let Sentence { words, entities: [head, tail], .. } = sentence;
        let (mut body, mut marked, mut done) = (Vec::new(), [0..0, 0..0], 0);
        for side in if head <= tail { [0, 1] } else { [1, 0] } {
            let at = sentence.entities[side];
            self.tokenizer.push_ids(&words[done.min(at)..at].join(" "), &mut body)?;
            let start = body.len();
            body.push(self.markers[2 * side]);
            self.tokenizer.push_ids(&words[at], &mut body)?;
            body.push(self.markers[2 * side + 1]);
            (marked[side], done) = (start..body.len(), at + 1);
        }
        self.tokenizer.push_ids(&words[done..].join(" "), &mut body)?;

        let mut starts = marked.each_ref().map(|entity| entity.start);
        // With `[CLS]` before it, an entity's last token is at `end - 1`.
        if marked.iter().any(|entity| entity.end > self.max_length) {
            (body, starts) = keep_both(&body, marked, self.max_length - 2);
        }
        let [first, last] = self.tokenizer.frame;
        let ids = [first].into_iter().chain(body).chain([last]).take(self.max_length).collect();
        Ok(Tokens { ids, entities: starts.map(|start| start + 1) })
    }

    pub(super) fn inputs(batch: &[&Tokens]) -> Inputs<'static> {
        let (inputs, width) = bert_inputs(&batch.iter().map(|t| &t.ids).collect::<Vec<_>>());
        let rows = batch.iter().enumerate().flat_map(|(number, tokens)| {
            tokens.entities.map(|entity| (number * width + entity) as i32)
        });
        inputs.ints("markers", &[batch.len(), 2], rows.collect::<Vec<_>>())
    }
}
