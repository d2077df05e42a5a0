//! The BERT encoder, which every model that has one shares.

use ndarray::Array2;
use relata::format::{RULED_OUT, Target};
use serde::{Deserialize, Serialize};

use crate::checkpoint::{ANY, Scope};
use crate::int8::Quantised;
use crate::layers::{Embedding, LayerNorm, Linear, feed_forward};
use crate::onnx::{Attribute, Dim, Graph, Value};
use crate::{Error, Result};

pub const BATCH: Dim = Dim::Named("batch");
pub const TOKENS: Dim = Dim::Named("tokens");

/// A Hugging Face `config.json`. What it leaves out is as in `bert-base-uncased`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the keys are Hugging Face's")]
pub struct BertConfig {
    pub model_type: String,
    pub position_embedding_type: String,
    pub vocab_size: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub intermediate_size: usize,
    pub hidden_act: Activation,
    pub layer_norm_eps: f32,
}

/// The activation of the feed-forward layers.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    /// Exact GELU.
    Gelu,
    /// GELU through tanh.
    #[serde(alias = "gelu_pytorch_tanh")]
    GeluNew,
    /// ReLU.
    Relu,
}

impl Default for BertConfig {
    fn default() -> Self {
        Self {
            model_type: "bert".to_owned(),
            position_embedding_type: "absolute".to_owned(),
            vocab_size: 30522,
            max_position_embeddings: 512,
            type_vocab_size: 2,
            hidden_size: 768,
            num_hidden_layers: 12,
            num_attention_heads: 12,
            intermediate_size: 3072,
            hidden_act: Activation::Gelu,
            layer_norm_eps: 1e-12,
        }
    }
}

impl BertConfig {
    /// Refuses, by name, an architecture that we do not support.
    pub fn check(&self) -> Result<()> {
        let Self { model_type, position_embedding_type: positions, hidden_size, .. } = self;
        let heads = self.num_attention_heads;
        Err(Error(if model_type != "bert" {
            format!("the encoder is a {model_type:?}; only the \"bert\" architecture is supported")
        } else if positions != "absolute" {
            format!("the encoder has {positions:?} positions; only \"absolute\" is supported")
        } else if heads == 0 || hidden_size % heads != 0 {
            format!("hidden_size {hidden_size} does not divide into {heads} attention heads")
        } else if self.num_hidden_layers == 0 {
            "the encoder has no layers".to_owned()
        } else {
            return Ok(());
        }))
    }
}

pub struct Bert {
    pub hidden: usize,
    heads: usize,
    activation: Activation,
    words: Embedding,
    /// With the first token type's vector added.
    positions: Array2<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    query_key_value: Linear,
    attention_out: Linear,
    attention_norm: LayerNorm,
    up: Linear,
    down: Linear,
    output_norm: LayerNorm,
}

pub struct States<'g> {
    pub last: Value<'g>,
    pub last_but_one: Value<'g>,
    /// `[batch, tokens]`, 0 for a token and very low for padding. CPU graphs take no padding.
    pub padding_bias: Option<Value<'g>>,
}

impl Bert {
    /// `vocabulary` and `max_tokens` are what the tables must have room for.
    pub fn load(
        scope: Scope<'_>,
        config: &BertConfig,
        vocabulary: usize,
        max_tokens: usize,
    ) -> Result<Self> {
        config.check()?;
        scope.ignore(&["pooler.dense.weight", "pooler.dense.bias"]);
        let (hidden, embeddings) = (config.hidden_size, scope.at("embeddings"));
        embeddings.ignore(&["position_ids", "token_type_ids"]);
        let words = Embedding::load(embeddings.at("word_embeddings"), ANY, hidden)?;
        embeddings.require_rows("word_embeddings.weight", &words.table, vocabulary)?;
        let positions = embeddings.tensor("position_embeddings.weight", [ANY, hidden])?;
        embeddings.require_rows("position_embeddings.weight", &positions, max_tokens)?;
        let token_types = embeddings.tensor("token_type_embeddings.weight", [ANY, hidden])?;
        let layer = |number| Layer::load(scope.at(&format!("encoder.layer.{number}")), config);
        Ok(Self {
            hidden,
            heads: config.num_attention_heads,
            activation: config.hidden_act,
            words,
            positions: &positions.slice(ndarray::s![..max_tokens, ..]) + &token_types.row(0),
            norm: LayerNorm::load(embeddings.at("LayerNorm"), hidden, config.layer_norm_eps)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// Declares the inputs `tokens` and, for a GPU, `mask`. `extra` is added to each embedding.
    pub fn encode<'g>(&self, g: &'g Graph<'g>, extra: Option<Value<'g>>) -> States<'g> {
        self.encode_keeping(g, extra, |all| all)
    }

    /// The last states of `rows`, which count through the batch. The last layer skips the others.
    pub fn encode_rows<'g>(&self, rows: Value<'g>) -> Value<'g> {
        let kept = |all: Value<'g>| all.reshape(&[-1, self.hidden as i64]).rows(rows);
        self.encode_keeping(rows.graph, None, kept).last
    }

    fn encode_keeping<'g>(
        &self,
        g: &'g Graph<'g>,
        extra: Option<Value<'g>>,
        kept: impl Fn(Value<'g>) -> Value<'g>,
    ) -> States<'g> {
        let tokens = g.int_input("tokens", &[BATCH, TOKENS]);
        let length = tokens.size(1);
        let padding_bias = (g.target == Target::Gpu).then(|| {
            (g.float_input("mask", &[BATCH, TOKENS]) - g.scalar(1.0)) * g.scalar(RULED_OUT)
        });
        let attention_bias = padding_bias.map(|bias| bias.reshape(&[0, 1, 1, -1]));

        let table = g.weight("bert.positions", &self.positions);
        let positions = g.op("Slice", &[table, g.ints(&[0]), length], &[]);
        let words = self.words.look_up(tokens);
        let mut x = self.norm.of_sum(extra.map_or(words, |extra| words + extra), positions);
        let attend = |layer, x| self.attention(layer, x, attention_bias);
        let (last, others) = self.layers.split_last().expect("the configuration was checked");
        for layer in others {
            x = self.after_attention(layer, attend(layer, x), x);
        }
        let last = self.after_attention(last, kept(attend(last, x)), kept(x));
        States { last, last_but_one: x, padding_bias }
    }

    fn after_attention<'g>(&self, layer: &Layer, attended: Value<'g>, x: Value<'g>) -> Value<'g> {
        let x = layer.attention_norm.of_sum(layer.attention_out.apply_quantised(attended), x);
        layer.output_norm.of_sum(feed_forward([&layer.up, &layer.down], self.activation, x), x)
    }

    fn attention<'g>(&self, layer: &Layer, x: Value<'g>, bias: Option<Value<'g>>) -> Value<'g> {
        let g = x.graph;
        let [query, key, value] = match g.computes_in_int8() {
            true => Quantised::signed(x).through_thirds(&layer.query_key_value),
            false => layer.query_key_value.apply_quantised(x).split([self.hidden; 3]),
        };
        let Some(bias) = bias else {
            let heads = ["q_num_heads", "kv_num_heads"]
                .map(|name| Attribute::of_int(name, self.heads as i64));
            return g.op("Attention", &[query, key, value], &heads);
        };
        // Not the fused `MultiHeadAttention`: from 32 tokens on, WebGPU's kernel is wrong on some drivers.
        let width = self.hidden / self.heads;
        let by_head = |x: Value<'g>, order| x.reshape(&[0, 0, -1, width as i64]).transpose(order);
        let query = by_head(query * g.scalar((width as f32).sqrt().recip()), &[0, 2, 1, 3]);
        let weights = (query.matmul(by_head(key, &[0, 2, 3, 1])) + bias).softmax();
        weights.matmul(by_head(value, &[0, 2, 1, 3])).transpose(&[0, 2, 1, 3]).reshape(&[0, 0, -1])
    }
}

impl Layer {
    fn load(scope: Scope<'_>, config: &BertConfig) -> Result<Self> {
        let (hidden, inner) = (config.hidden_size, config.intermediate_size);
        let square = |name| Linear::load(scope.at(name), hidden, hidden);
        let norm = |name| LayerNorm::load(scope.at(name), hidden, config.layer_norm_eps);
        Ok(Self {
            query_key_value: Linear::beside(&[
                &square("attention.self.query")?,
                &square("attention.self.key")?,
                &square("attention.self.value")?,
            ]),
            attention_out: square("attention.output.dense")?,
            attention_norm: norm("attention.output.LayerNorm")?,
            up: Linear::load(scope.at("intermediate.dense"), hidden, inner)?,
            down: Linear::load(scope.at("output.dense"), inner, hidden)?,
            output_norm: norm("output.LayerNorm")?,
        })
    }
}
