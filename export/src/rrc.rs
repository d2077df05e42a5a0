//! RRC: an encoder with a tagger, then one attention block for each (subject, token) query.

use ndarray::{Array1, Array2, Axis};
use relata::format::{
    self, Architecture, OBJECT_TYPE, Objects, RULED_OUT, RrcSettings, Stage, Target, WindowSizes,
};
use serde::{Deserialize, Serialize};

use crate::archive::{Archive, Description};
use crate::bert::{Activation, BATCH, Bert, TOKENS};
use crate::checkpoint::{ANY, Checkpoint, Scope, compact_tokenizer, read_json, read_text};
use crate::layers::{LayerNorm, Linear, feed_forward};
use crate::onnx::{Dim, Graph, Value};
use crate::{Error, Result};

/// Measured: see "Windows" in `docs/performance.md`.
pub const WINDOW_TOKENS: usize = 192;
const OVERLAP_TOKENS: usize = 32;
/// The rows of the case table.
pub const CASES: usize = 3;
/// Of the pair block's norms. It is PyTorch's default.
pub const NORM_EPSILON: f32 = 1e-5;

const WINDOWS: Dim = Dim::Named("windows");
const QUERIES: Dim = Dim::Named("queries");

/// `rrc.json`.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the manifest has the same fields")]
pub struct RrcConfig {
    pub objects: Objects,
    #[serde(default)]
    pub reflexive: bool,
    pub threshold: f32,
    pub max_tokens: usize,
    pub window_tokens: Option<usize>,
    pub overlap_tokens: Option<usize>,
    pub types: Vec<String>,
    pub relations: Vec<String>,
}

impl RrcConfig {
    /// With the defaults filled in.
    pub fn settings(&self, distance_buckets: usize) -> RrcSettings {
        let WindowSizes { max_tokens, window_tokens, overlap_tokens } =
            window_sizes(self.max_tokens, self.window_tokens, self.overlap_tokens);
        RrcSettings {
            objects: self.objects,
            reflexive: self.reflexive,
            max_tokens,
            window_tokens,
            overlap_tokens,
            distance_buckets,
        }
    }
}

/// With the defaults for the sizes that are not given.
pub fn window_sizes(
    max_tokens: usize,
    window: Option<usize>,
    overlap: Option<usize>,
) -> WindowSizes {
    let window_tokens = window.unwrap_or(WINDOW_TOKENS.min(max_tokens));
    let overlap_tokens = overlap.unwrap_or(OVERLAP_TOKENS.min(window_tokens / 4));
    WindowSizes { max_tokens, window_tokens, overlap_tokens }
}

struct Rrc {
    bert: Bert,
    width: usize,
    cases: Array2<f32>,
    tagger: Linear,
    /// From the last layer: half a subject's share of a query, and a token's share.
    query_parts: Linear,
    /// From the last layer but one: keys, values, and each key's bias.
    memory: Linear,
    distances: Array2<f32>,
    attention_norm: LayerNorm,
    up: Linear,
    down: Linear,
    output_norm: LayerNorm,
    start_and_end: Linear,
}

pub fn export(checkpoint: &Checkpoint, archive: &mut Archive) -> Result<Description> {
    let mut settings: RrcConfig = read_json(&checkpoint.file(&checkpoint.config, "rrc.json")?)?;
    let path = checkpoint.file(&checkpoint.vocabulary, "tokenizer.json")?;
    let (tokenizer, vocabulary) =
        compact_tokenizer(&read_text(&path)?).map_err(|cause| Error::at(&path, cause))?;
    let config = read_json(&checkpoint.file(&checkpoint.bert_config, "config.json")?)?;
    let weights = checkpoint.read_weights()?;
    let bert = Bert::load(weights.root().at("bert"), &config, vocabulary, settings.max_tokens)?;
    let mut model = Rrc::load(weights.root(), bert, &settings)?;
    if settings.objects == Objects::Tokens && !settings.types.iter().any(|t| t == OBJECT_TYPE) {
        // Objects need this type, and the tagger must never give it.
        let weight = Array2::zeros((model.bert.hidden, 2));
        let never = Linear::new("never", weight, Array1::from_elem(2, -RULED_OUT));
        model.tagger = Linear::beside(&[&model.tagger, &never]);
        settings.types.push(OBJECT_TYPE.to_owned());
    }

    archive.add(format::TOKENIZER, tokenizer.into_bytes());
    archive.add_stage(Stage::Encoder, |g| model.encoder(g));
    archive.add_stage(Stage::Pairs, |g| model.pairs(g));
    archive.add_graph(format::PICK, Target::Gpu, |g| model.pick(g));
    Ok(Description {
        architecture: Architecture::Rrc(settings.settings(model.distances.nrows() / 2)),
        threshold: settings.threshold,
        relations: settings.relations,
        types: settings.types,
        type_pairs: None,
        checkpoint_hash: weights.finish()?,
    })
}

impl Rrc {
    fn load(scope: Scope<'_>, bert: Bert, settings: &RrcConfig) -> Result<Self> {
        // The relation constraint acts in training only.
        scope.ignore(&["correlation"]);
        let linear = |name, inputs, outputs| Linear::load(scope.at(name), inputs, outputs);
        let (hidden, relations) = (bert.hidden, settings.relations.len());
        let width = scope.length_of("subject.bias")?;
        let norm = |name| LayerNorm::load(scope.at(name), width, NORM_EPSILON);
        let up = linear("up", width, scope.length_of("up.bias")?)?;

        // query(x)·k = x·(W k) + b·k, so the query layer moves to the keys, once for each token.
        let query = linear("query", width, width)?.scaled((width as f32).sqrt().recip());
        let key = linear("key", hidden, width)?;
        let keys =
            key.then(&Linear::new("query", query.weight.reversed_axes(), Array1::zeros(width)));
        let key_bias =
            key.then(&Linear::new("query", query.bias.insert_axis(Axis(1)), Array1::zeros(1)));
        // Attention weights sum to 1, so the output layer moves to the values.
        let values = linear("value", hidden, width)?.then(&linear("attention_out", width, width)?);
        // A subject is the mean of two tokens.
        let half_subject = linear("subject", hidden, width)?.scaled(0.5);

        let distances = scope.tensor("distance.weight", [ANY, width])?;
        if distances.nrows() % 2 == 0 {
            return Err(Error("the tensor distance.weight must have an odd number of rows".into()));
        }
        Ok(Self {
            width,
            cases: scope.tensor("case.weight", [CASES, hidden])?,
            tagger: linear("tagger", hidden, 1 + 2 * settings.types.len())?,
            query_parts: Linear::beside(&[&half_subject, &linear("token", hidden, width)?]),
            memory: Linear::beside(&[&keys, &values, &key_bias]),
            distances,
            attention_norm: norm("attention_norm")?,
            down: linear("down", up.outputs(), width)?,
            up,
            output_norm: norm("output_norm")?,
            start_and_end: Linear::beside(&[
                &linear("start", width, relations)?,
                &linear("end", width, relations)?,
            ]),
            bert,
        })
    }

    fn encoder<'g>(&self, g: &'g Graph<'g>) {
        let cases =
            g.weight("case.weight", &self.cases).rows(g.int_input("cases", &[BATCH, TOKENS]));
        let states = self.bert.encode(g, Some(cases));
        let shape = |width| [BATCH, TOKENS, Dim::Fixed(width)];
        g.output("tags", self.tagger.apply(states.last), &shape(self.tagger.outputs()));

        let output = |name, value, width| g.state_output(name, value, &shape(width));
        let [subjects, objects] =
            self.query_parts.apply_quantised(states.last).split([self.width; 2]);
        let memory = self.memory.apply_quantised(states.last_but_one);
        let [keys, values, key_bias] = memory.split([self.width, self.width, 1]);
        for (name, value) in
            [("subjects", subjects), ("objects", objects), ("keys", keys), ("values", values)]
        {
            output(name, value, self.width);
        }
        let padding = states.padding_bias.map(|bias| bias.reshape(&[0, 0, 1]));
        output("key_bias", padding.map_or(key_bias, |padding| key_bias + padding), 1);
    }

    /// Each query names a subject's two ends and a token, as rows of the encoder's whole batch.
    fn pairs<'g>(&self, g: &'g Graph<'g>) {
        let state = |name, width| g.state_input(name, &[BATCH, TOKENS, Dim::Fixed(width)]);
        let table = |name| state(name, self.width).reshape(&[-1, self.width as i64]);
        // A GPU holds the states of a whole batch, and is told which windows are asked about.
        let windows = (g.target == Target::Gpu).then(|| g.int_input("windows", &[WINDOWS]));
        let memory = |name, width| windows.into_iter().fold(state(name, width), Value::rows);
        let index = |name| g.int_input(name, &[WINDOWS, QUERIES]);

        let subjects = table("subjects");
        let x = subjects.rows(index("subject_first"))
            + subjects.rows(index("subject_last"))
            + table("objects").rows(index("place"))
            + g.weight("distance.weight", &self.distances).rows(index("distance"));
        let keys = memory("keys", self.width).transpose(&[0, 2, 1]);
        let weights = (x.matmul(keys) + memory("key_bias", 1).reshape(&[0, 1, -1])).softmax();
        let x = self.attention_norm.of_sum(weights.matmul(memory("values", self.width)), x);
        let x =
            self.output_norm.of_sum(feed_forward([&self.up, &self.down], Activation::Gelu, x), x);
        let logits = self.start_and_end.apply_quantised(x);
        g.state_output("logits", logits, &self.logits_shape());
        if g.target == Target::Gpu {
            g.output("peaks", logits.max_over(-1), &[WINDOWS, QUERIES]);
        }
    }

    fn pick<'g>(&self, g: &'g Graph<'g>) {
        let (picked, width) = (Dim::Named("picked"), self.start_and_end.outputs());
        let logits = g.state_input("logits", &self.logits_shape()).reshape(&[-1, width as i64]);
        let rows = logits.rows(g.int_input("rows", &[picked]));
        g.output("picked", rows, &[picked, Dim::Fixed(width)]);
    }

    fn logits_shape(&self) -> [Dim; 3] {
        [WINDOWS, QUERIES, Dim::Fixed(self.start_and_end.outputs())]
    }
}
