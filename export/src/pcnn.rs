//! CGRE's word encoders, PCNN and CNN: entity-aware embeddings, a convolution, and max pooling.
//!
//! A batch is its sentences end to end, a row for each word, with a blank row around each.

use std::collections::BTreeMap;

use ndarray::{Array2, Axis};
use relata::format::{self, SentenceEncoder};

use crate::archive::Archive;
use crate::bert::BATCH;
use crate::cgre::{CgreConfig, Encoder};
use crate::checkpoint::{ANY, Checkpoint, Scope, read_json};
use crate::convolution::Convolution;
use crate::layers::{Embedding, Linear, product};
use crate::onnx::{Dim, Graph, Value};
use crate::{Error, Result, fused};

const ROWS: Dim = Dim::Named("rows");

pub struct Pcnn {
    words: Embedding,
    /// `linear1` with λ folded in: the word's share, and the two entities' with the bias.
    gate_of_word: Linear,
    gate_of_entities: Linear,
    /// `linear2`: the word's share, and a table for each distance, the bias being in the first.
    placed_of_word: Linear,
    placed_of_distances: [Array2<f32>; 2],
    convolution: Convolution,
    pieces: usize,
}

impl Pcnn {
    pub fn load(
        checkpoint: &Checkpoint,
        root: &Scope<'_>,
        config: &CgreConfig,
        archive: &mut Archive,
    ) -> Result<Self> {
        let needs = |key| Error(format!("the configuration of a PCNN or CNN needs the key {key}"));
        let lambda = config.lambda.ok_or_else(|| needs("lambda"))?;
        let filters = config.hidden_size.ok_or_else(|| needs("hidden_size"))?;
        let position = config.pos_dim.ok_or_else(|| needs("pos_dim"))?;
        let reach = config.max_pos_length.ok_or_else(|| needs("max_pos_length"))?;

        let scope = root.at("Embedding");
        let words = Embedding::load(scope.at("word_embedding"), ANY, ANY)?;
        scope.require_rows(
            "word_embedding.weight",
            &words.table,
            add_vocabulary(checkpoint, archive)?,
        )?;
        let word = words.table.ncols();
        let linear1 = Linear::load(scope.at("linear1"), 3 * word, 3 * word)?;
        let linear2 = Linear::load(scope.at("linear2"), word + 2 * position, 3 * word)?;
        let distance_table = |side: usize| -> Result<_> {
            let name = format!("pos{}_embedding.weight", side + 1);
            let table = scope.tensor(&name, [2 * reach + 2, position])?;
            let share = linear2.part(word + side * position..word + (side + 1) * position);
            Ok(product(table.view(), share.weight.view()))
        };

        // The gate mixes embeddings with a tanh, so nothing is larger than the larger of the two.
        let bound = words.table.fold(1.0, |bound: f32, x| bound.max(x.abs()));
        root.ignore(&["sent_encoder.mask_embedding.weight"]);
        Ok(Self {
            gate_of_word: linear1.part(0..word).scaled(lambda),
            gate_of_entities: linear1.part(word..3 * word).scaled(lambda).with_bias(&linear1.bias),
            placed_of_word: linear2.part(0..word),
            placed_of_distances: [distance_table(0)? + &linear2.bias, distance_table(1)?],
            convolution: Convolution::load(root.at("sent_encoder.cnn"), 3 * word, filters, bound)?,
            pieces: if config.sent_encoder == SentenceEncoder::Pcnn { 3 } else { 1 },
            words,
        })
    }

    /// With `xe = [word; head; tail]` and `xp = [word; pos1; pos2]`:
    /// `a = σ(linear1(λ·xe))` and `x = a⊙xe + (1−a)⊙tanh(linear2(xp))`.
    fn embed<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        let per_row = |name| g.int_input(name, &[ROWS]);
        let words = self.words.look_up(g.int_input("distinct_words", &[Dim::Named("distinct")]));
        let entity_words = g.int_input("entity_words", &[BATCH, Dim::Fixed(2)]);
        let entities = self.words.look_up(entity_words).reshape(&[0, -1]);
        let [from_head, from_tail] = &self.placed_of_distances;
        let inputs = [
            words,
            words.matmul(self.gate_of_word.matrix(g)),
            words.matmul(self.placed_of_word.matrix(g)),
            per_row("word"),
            entities,
            self.gate_of_entities.apply(entities),
            per_row("sentence"),
            g.weight("Embedding.from_head", from_head),
            per_row("from_head"),
            g.weight("Embedding.from_tail", from_tail),
            per_row("from_tail"),
            g.float_input("is_real", &[ROWS, Dim::Fixed(1)]),
        ];
        g.fused("GateWords", inputs, fused::gate_words)[0]
    }

    /// The maximum of each piece. An empty piece gives 0.
    fn pool<'g>(&self, features: Value<'g>) -> Value<'g> {
        let (g, pieces) = (features.graph, Dim::Named("pieces"));
        let group_rows = g.int_input("group_rows", &[Dim::Named("groups"), Dim::Named("group")]);
        let piece_groups = g.int_input("piece_groups", &[pieces, Dim::Named("piece")]);
        let inputs = [features, group_rows, piece_groups];
        let [peaks] = g.fused("MaxOfPieces", inputs, fused::max_of_pieces);
        // The bias is the same for every row, so it can wait until they are pooled.
        (peaks + self.convolution.bias(g)).relu()
            * g.float_input("has_words", &[pieces, Dim::Fixed(1)])
    }
}

impl Encoder for Pcnn {
    fn width(&self) -> usize {
        self.pieces * self.convolution.filters()
    }

    /// The checkpoint's features go by filter and then piece; ours by piece and then filter.
    fn fold_into(&self, mut fc1: Linear) -> Linear {
        let by_filter =
            |piece| (0..self.convolution.filters()).map(move |f| self.pieces * f + piece);
        let order: Vec<_> = (0..self.pieces).flat_map(by_filter).collect();
        fc1.weight = fc1.weight.select(Axis(0), &order);
        fc1
    }

    fn encode<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        self.pool(self.convolution.apply(self.embed(g))).reshape(&[-1, self.width() as i64])
    }
}

/// Returns the number of rows that the embedding needs.
fn add_vocabulary(checkpoint: &Checkpoint, archive: &mut Archive) -> Result<usize> {
    let path = checkpoint.file(&checkpoint.vocabulary, "word2id.json")?;
    let words: BTreeMap<String, u32> = read_json(&path)?;
    for needed in [format::UNKNOWN_WORD, format::PADDING_WORD] {
        if !words.contains_key(needed) {
            return Err(Error::at(&path, format_args!("it has no {needed}")));
        }
    }
    archive.add(format::WORDS, serde_json::to_vec(&words).expect("every key is a string"));
    Ok(words.into_values().max().map_or(0, |id| id as usize + 1))
}
