//! CGRE's sentence encoders.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use ndarray::{Array1, Axis};
use relata::features::{BertInput, Packed, Sentence, Tokenizer, Tokens, WordInput};
use relata::format::{MARKERS, SentenceEncoder, UNKNOWN_WORD};
use relata_export::parts::{CgreConfig, Pretrained, wordpiece_tokenizer};

use super::bags::count_words;
use super::options::CgreOptions;
use super::vocabulary::Vocabulary;
use crate::bert::Bert;
use crate::data::Data;
use crate::ops::{Curve, Matrix};
use crate::pass::Pass;
use crate::weights::{Fresh, write_file, write_json};

pub const POSITION_WIDTH: usize = 5;
pub const MAX_DISTANCE: usize = 100;
const KERNEL: usize = 3;
const USUAL_BERT: &str = "google-bert/bert-base-uncased";

pub enum Sentences {
    Words { input: WordInput, vocabulary: Vocabulary, lambda: f32 },
    Marked { input: BertInput, vocabulary: String, bert: Bert },
}

impl Sentences {
    /// Adds its tensors to `fresh`, and also returns the width of a sentence's vector.
    pub fn new(
        options: &CgreOptions,
        config: &CgreConfig,
        data: &Data,
        fresh: &mut Fresh<'_>,
    ) -> Result<(Self, usize)> {
        if options.sentence_encoder == SentenceEncoder::Bert {
            ensure!(options.vectors.is_none(), "--vectors is for pcnn and cnn, not bert");
            let encoder = Pretrained::open(options.encoder.as_deref().unwrap_or(USUAL_BERT))?;
            let vocabulary = encoder.vocabulary()?;
            let tokenizer =
                Tokenizer::from_json(wordpiece_tokenizer(&vocabulary, true, &MARKERS)?.as_bytes());
            let input =
                BertInput::new(tokenizer.map_err(|cause| anyhow!(cause))?, &config.settings())?;
            let (prefix, hidden) = ("sent_encoder.bert", encoder.config.hidden_size);
            fresh.tensors.extend(encoder.tensors(prefix)?);
            fresh.linear("sent_encoder.linear", 2 * hidden, hidden);
            let bert = Bert { prefix, config: encoder.config, dropout: 0.1 };
            return Ok((Self::Marked { input, vocabulary, bert }, hidden));
        }
        ensure!(options.encoder.is_none(), "--encoder needs --sentence-encoder bert");
        let mut vocabulary = Vocabulary::new(
            &count_words(data),
            options.vectors.as_deref(),
            options.most_words,
            fresh.rng,
        )?;
        let table = vocabulary.take_table();
        let word = table.ncols();
        fresh.tensors.insert("Embedding.word_embedding.weight".to_owned(), table.into_dyn());
        for side in [1, 2] {
            fresh.random(
                &format!("Embedding.pos{side}_embedding.weight"),
                &[2 * MAX_DISTANCE + 2, POSITION_WIDTH],
                0.5,
            );
        }
        fresh.linear("Embedding.linear1", 3 * word, 3 * word);
        fresh.linear("Embedding.linear2", word + 2 * POSITION_WIDTH, 3 * word);
        fresh.matrix("sent_encoder.cnn.weight", &[options.filters, 3 * word, KERNEL]);
        fresh.filled("sent_encoder.cnn.bias", &[options.filters], 0.0);
        let words = vocabulary.ids.iter().map(|(word, &id)| (word.as_str().into(), id));
        let input = WordInput::new(words, &config.settings())?;
        let pieces = if options.sentence_encoder == SentenceEncoder::Pcnn { 3 } else { 1 };
        Ok((Self::Words { input, vocabulary, lambda: options.lambda }, pieces * options.filters))
    }

    pub fn read(&self, sentence: &Sentence<'_>) -> relata::Result<Tokens> {
        match self {
            Self::Words { input, .. } => Ok(input.tokens(sentence)),
            Self::Marked { input, .. } => input.tokens(sentence),
        }
    }

    /// The id that hides a word. BERT's words are never hidden.
    pub fn unknown(&self) -> Option<i32> {
        match self {
            Self::Words { vocabulary, .. } => Some(vocabulary.ids[UNKNOWN_WORD]),
            Self::Marked { .. } => None,
        }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        match self {
            Self::Words { vocabulary, .. } => {
                write_json(&folder.join("word2id.json"), &vocabulary.ids)
            }
            Self::Marked { vocabulary, bert, .. } => {
                write_file(&folder.join("vocab.txt"), vocabulary)?;
                write_json(&folder.join("config.json"), &bert.config)
            }
        }
    }

    /// A row for each sentence.
    pub fn encode(&self, pass: &Pass<'_>, batch: &[&Tokens]) -> Matrix {
        match self {
            Self::Words { input, lambda, .. } => {
                let packed = input.pack(batch);
                convolve(pass, embed(pass, &packed, *lambda), &packed, batch.len())
            }
            // linear([state at the head's marker; state at the tail's marker])
            Self::Marked { bert, .. } => {
                let states = bert
                    .encode(pass, &batch.iter().map(|t| &t.ids[..]).collect::<Vec<_>>(), None)
                    .last;
                let firsts = batch
                    .iter()
                    .scan(0, |end, tokens| Some(std::mem::replace(end, *end + tokens.ids.len())));
                let markers = batch
                    .iter()
                    .zip(firsts)
                    .flat_map(|(tokens, first)| tokens.entities.map(|at| first + at));
                pass.linear(
                    "sent_encoder.linear",
                    pass.ops.rows(states, markers).reshape([batch.len() as i32, -1]),
                )
            }
        }
    }
}

/// With `xe = [word; head; tail]` and `xp = [word; pos1; pos2]`:
/// `a = σ(linear1(λ·xe))` and `x = a⊙xe + (1−a)⊙tanh(linear2(xp))`.
fn embed(pass: &Pass<'_>, packed: &Packed, lambda: f32) -> Matrix {
    let Packed { words, distances, sentence, is_real, entity_words, .. } = packed;
    let with_entities = |(&word, &sentence): (&i32, &i32)| {
        [word, entity_words[2 * sentence as usize], entity_words[2 * sentence as usize + 1]]
    };
    let named = pass
        .look_up("Embedding.word_embedding", words.iter().zip(sentence).flat_map(with_entities));
    let word = pass.ops.rows(named.clone(), (0..words.len()).map(|row| 3 * row));
    let named = named.reshape([words.len() as i32, -1]);
    let [from_head, from_tail] = [0, 1].map(|side| {
        pass.look_up(&format!("Embedding.pos{}_embedding", side + 1), distances[side].clone())
    });
    let placed = pass.linear("Embedding.linear2", Matrix::cat(vec![word, from_head, from_tail], 1));
    let placed = pass.ops.apply(Curve::Tanh, placed);
    let [weight, bias] = pass.weight_and_bias("Embedding.linear1");
    let gate =
        pass.ops.apply(Curve::Sigmoid, pass.ops.linear(named.clone(), weight * lambda, bias));
    let x = placed.clone() + gate * (named - placed);
    x * pass.ops.constant(Array1::from(is_real.clone()).insert_axis(Axis(1)))
}

/// The convolution, then each piece's maximum and ReLU. Features go by filter, then by piece.
fn convolve(pass: &Pass<'_>, x: Matrix, packed: &Packed, sentences: usize) -> Matrix {
    let ([rows, width], [weight, bias]) = (x.dims(), pass.weight_and_bias("sent_encoder.cnn"));
    let (places, filters) = (rows + 1 - KERNEL, weight.dims()[0]);

    let spans = pass
        .ops
        .rows(x, (0..places).flat_map(|row| row..row + KERNEL))
        .reshape([places, KERNEL * width]);
    let weight =
        weight.reshape([filters, width, KERNEL]).swap_dims(1, 2).reshape([filters, KERNEL * width]);
    let peaks = pass.ops.positive_peaks(pass.ops.linear(spans, weight, bias), &packed.pieces);
    let pieces = packed.pieces.len() / sentences;
    peaks
        .reshape([sentences, pieces, filters])
        .swap_dims(1, 2)
        .reshape([sentences, filters * pieces])
}
