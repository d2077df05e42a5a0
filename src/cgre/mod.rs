//! CGRE: instance → sentence → tokens → a row of logits.

mod bert_input;
mod fit;
mod instance;
mod sentence;
mod word_input;

pub use bert_input::BertInput;
pub use instance::{Evidence, Instance, Mention, Place, ScoredBag, Scores};
pub use sentence::Sentence;
pub(crate) use word_input::Packing;
pub use word_input::{Packed, WordInput};

use crate::format::{self, CgreSettings, SentenceEncoder, Stage};
use crate::model::{Batching, Loader, Queue, Sequence};
use crate::runtime::{Inputs, Residents, Session};
use crate::workers::{Workers, beside_own_thread};
use crate::{Cancel, Device, EntityType, Result};

/// Fewer than most sentences have, so that a round's batches are enough.
const TOKENS_PER_SENTENCE: usize = 16;

pub(crate) struct Scorer {
    input: Input,
    pub graph: Session,
    queue: Queue<Prepared, Vec<f32>>,
    relations: usize,
}

enum Input {
    Words(WordInput),
    Bert(BertInput),
}

/// A sentence as ids, cut to the model's length.
#[derive(Clone)]
pub struct Tokens {
    /// Rows of the encoder's table.
    pub ids: Vec<i32>,
    /// The head's and the tail's place in `ids`.
    pub entities: [usize; 2],
}

/// All that the sentence graph needs of an instance.
pub(crate) struct Prepared {
    pub tokens: Tokens,
    pub types: [EntityType; 2],
}

impl Sequence for Prepared {
    fn length(&self) -> usize {
        self.tokens.ids.len()
    }
}

impl Scorer {
    pub fn load(loader: &Loader<'_>, settings: &CgreSettings) -> Result<Self> {
        let input = || match settings.sentence_encoder {
            SentenceEncoder::Bert => BertInput::load(loader, settings).map(Input::Bert),
            _ => WordInput::load(loader, settings).map(Input::Words),
        };
        let (input, graph) = beside_own_thread(input, || {
            // The constraint graph depends on no sentence, so it runs once.
            let constraints =
                loader.session(format::CONSTRAINTS, Device::Cpu, Residents::default())?;
            let constants = Some(constraints.run(&Inputs::default())?);
            loader.stage(Stage::Sentence, Residents { constants, states: &[] })
        })?;
        let batching = match input {
            Input::Bert(_) => Batching::for_bert(loader, &graph),
            Input::Words(_) => Batching::packed(loader.device),
        };
        let relations = loader.file.manifest.relations.len();
        Ok(Self { input, graph, queue: Queue::new(batching), relations })
    }

    /// The sentences to prepare at once. This bounds the working memory.
    pub fn round(&self, workers: Workers) -> usize {
        self.queue.batching.round_tokens(workers) / TOKENS_PER_SENTENCE
    }

    pub fn unknown_words(&self, text: &str) -> Result<[usize; 2]> {
        match &self.input {
            Input::Words(input) => Ok(input.unknown_words(text)),
            Input::Bert(input) => input.tokenizer.unknown_words(text),
        }
    }

    pub fn tokens(&self, sentence: &Sentence<'_>) -> Result<Tokens> {
        match &self.input {
            Input::Words(input) => Ok(input.tokens(sentence)),
            Input::Bert(input) => input.tokens(sentence),
        }
    }

    /// For each instance, an attention logit and then a class logit for each relation.
    pub fn rows(
        &self,
        instances: Vec<Prepared>,
        packing: Packing,
        workers: Workers,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<f32>>> {
        let mut rows = vec![Vec::new(); instances.len()];
        let batching =
            self.queue.batching.spread(instances.iter().map(Prepared::length).sum(), workers);
        let jobs = instances.into_iter().zip(&mut rows).collect();
        let batches = batching.group(jobs, |(prepared, _)| prepared.length());
        workers.map(batches, |batch| {
            cancel.check()?;
            let (batch, rows): (_, Vec<_>) = batch.into_iter().unzip();
            let logits = self.queue.run(batch, |batch| self.run(batch, packing))?;
            rows.into_iter().zip(logits).for_each(|(row, logits)| *row = logits);
            Ok(())
        })?;
        Ok(rows)
    }

    fn run(&self, batch: &[Prepared], packing: Packing) -> Result<Vec<Vec<f32>>> {
        let tokens: Vec<_> = batch.iter().map(|prepared| &prepared.tokens).collect();
        let types = |side: usize| Vec::from_iter(batch.iter().map(|p| p.types[side].kind() as i32));
        let sentences = match &self.input {
            Input::Words(input) => input.inputs(&tokens, packing),
            Input::Bert(_) => BertInput::inputs(&tokens),
        };
        let shape = [batch.len()];
        let inputs =
            sentences.ints("head_type", &shape, types(0)).ints("tail_type", &shape, types(1));
        let (outputs, width) = (self.graph.run(&inputs)?, 2 * self.relations);
        Ok(outputs.matrix("logits", batch.len(), width)?.chunks(width).map(Vec::from).collect())
    }
}
