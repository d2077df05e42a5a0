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
use crate::model::{Batching, Loader};
use crate::runtime::{Inputs, Session};
use crate::workers::Workers;
use crate::{Cancel, Device, EntityType, Result};

pub(crate) struct Scorer {
    input: Input,
    graph: Session,
    constraints: Constraints,
    batching: Batching,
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

/// The outputs of the constraint graph, which depend on no sentence.
struct Constraints(Inputs<'static>);

impl Constraints {
    fn encode(loader: &Loader<'_>) -> Result<Self> {
        let graph = loader.session(format::CONSTRAINTS, Device::Cpu)?;
        let outputs = graph.run(&Inputs::default())?;
        let (types, relations) = (&loader.file.manifest.types, &loader.file.manifest.relations);
        let tables = [("head_types", types), ("tail_types", types), ("constraints", relations)];
        let cached = tables.into_iter().try_fold(Inputs::default(), |inputs, (name, labels)| {
            let table = outputs.rows(name, labels.len())?;
            Ok(inputs.floats(name, &[labels.len(), table.len() / labels.len()], table.to_vec()))
        });
        cached.map(Self)
    }
}

impl Scorer {
    pub fn load(loader: &Loader<'_>, settings: &CgreSettings) -> Result<Self> {
        let graph = loader.stage(Stage::Sentence)?;
        let (input, batching) = match settings.sentence_encoder {
            SentenceEncoder::Bert => (
                Input::Bert(BertInput::load(loader, settings)?),
                Batching::for_bert(loader, &graph),
            ),
            SentenceEncoder::Pcnn | SentenceEncoder::Cnn => {
                (Input::Words(WordInput::load(loader, settings)?), Batching::packed(loader))
            }
        };
        let relations = loader.file.manifest.relations.len();
        Ok(Self { input, graph, constraints: Constraints::encode(loader)?, batching, relations })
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

    /// For each instance in turn, an attention logit and then a class logit for each relation.
    pub fn rows(
        &self,
        instances: &[Prepared],
        packing: Packing,
        workers: Workers,
        cancel: &Cancel,
    ) -> Result<Vec<f32>> {
        let width = 2 * self.relations;
        let mut rows = vec![0.0; instances.len() * width];
        let jobs = instances.iter().zip(rows.chunks_mut(width)).collect();
        let batches = self.batching.group(jobs, |(prepared, _)| match &self.input {
            Input::Words(input) => input.rows(&prepared.tokens),
            Input::Bert(_) => prepared.tokens.ids.len(),
        });
        workers.map(batches, |batch| {
            cancel.check()?;
            let tokens: Vec<_> = batch.iter().map(|(prepared, _)| &prepared.tokens).collect();
            let types = |side: usize| {
                batch.iter().map(|(p, _)| p.types[side].kind() as i32).collect::<Vec<_>>()
            };
            let sentences = match &self.input {
                Input::Words(input) => input.inputs(&tokens, packing),
                Input::Bert(_) => BertInput::inputs(&tokens),
            };
            let inputs = (self.constraints.0.borrowed().and(sentences))
                .ints("head_type", &[batch.len()], types(0))
                .ints("tail_type", &[batch.len()], types(1));
            let outputs = self.graph.run(&inputs)?;
            let logits = outputs.matrix("logits", batch.len(), width)?.chunks(width);
            batch
                .into_iter()
                .zip(logits)
                .for_each(|((_, row), logits)| row.copy_from_slice(logits));
            Ok(())
        })?;
        Ok(rows)
    }
}
