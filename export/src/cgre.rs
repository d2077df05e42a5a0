//! CGRE: a sentence encoder, a constraint graph, and the classifier that joins them.

use ndarray::Array2;
use relata::format::{
    self, Architecture, CgreSettings, GraphEncoder, SentenceEncoder, Stage, Target,
};
use serde::{Deserialize, Serialize};

use crate::archive::{Archive, Description};
use crate::bert::BATCH;
use crate::checkpoint::{Checkpoint, read_json, read_labels, read_text};
use crate::constraint_graph::{ConstraintEncoder, Constraints};
use crate::layers::Linear;
use crate::marked_bert::MarkedBert;
use crate::onnx::{Attribute, Dim, Element, Graph, Value};
use crate::pcnn::Pcnn;
use crate::{Error, Result};

/// Above it, a relation gets evidence even when it is not a bag's best.
const THRESHOLD: f32 = 0.5;

/// The keys of `config.yaml` that shape the model.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the other keys are the CGRE authors'")]
pub struct CgreConfig {
    pub sent_encoder: SentenceEncoder,
    pub graph_encoder: GraphEncoder,
    pub num_layers: usize,
    pub class_dim: usize,
    pub max_length: usize,
    pub hidden_size: Option<usize>,
    pub lambda: Option<f32>,
    pub pos_dim: Option<usize>,
    pub max_pos_length: Option<usize>,
    /// How many of the graph's last representations are joined by a linear layer (§3.6.3).
    pub concat_layers: Option<usize>,
    /// Whether a relation is ruled out for types that its constraints do not list (§3.6.2).
    #[serde(default)]
    pub hard_filter: bool,
    /// The model's default threshold.
    pub threshold: Option<f32>,
}

impl CgreConfig {
    /// What the runtime needs of it.
    pub fn settings(&self) -> CgreSettings {
        CgreSettings {
            sentence_encoder: self.sent_encoder,
            graph_encoder: self.graph_encoder,
            max_length: self.max_length,
            max_distance: self.max_pos_length.unwrap_or(0),
        }
    }
}

/// Turns a batch of sentences into one vector each.
pub trait Encoder {
    /// The number of `fc1`'s inputs that are the sentence's.
    fn width(&self) -> usize;

    /// The sentence's share of `fc1`, with whatever can be folded into it.
    fn fold_into(&self, fc1: Linear) -> Linear;

    /// Declares the encoder's inputs. The result is what the folded `fc1` takes.
    fn encode<'g>(&self, g: &'g Graph<'g>) -> Value<'g>;
}

pub fn export(checkpoint: &Checkpoint, archive: &mut Archive) -> Result<Description> {
    let path = checkpoint.file(&checkpoint.config, "config.yaml")?;
    let config: CgreConfig =
        serde_norway::from_str(&read_text(&path)?).map_err(|error| Error::at(&path, error))?;
    let relations = read_labels(&checkpoint.file(&checkpoint.relations, "rel2id.json")?)?;
    let types = read_labels(&checkpoint.file(&checkpoint.types, "type2id.json")?)?;
    let path = checkpoint.file(&checkpoint.constraints, "constraint_graph.json")?;
    let constraints = Constraints::new(&read_json(&path)?, &types, &relations)
        .map_err(|error| Error::at(&path, error))?;
    let filter = config.hard_filter.then(|| constraints.filter());

    let type_pairs = Some(constraints.of_relations());

    let weights = checkpoint.read_weights()?;
    let root = weights.root();
    let encoder: Box<dyn Encoder> = match config.sent_encoder {
        SentenceEncoder::Bert => Box::new(MarkedBert::load(checkpoint, &root, &config, archive)?),
        _ => Box::new(Pcnn::load(checkpoint, &root, &config, archive)?),
    };
    let graph = ConstraintEncoder::load(&root, &config, constraints)?;
    let (sentence, node) = (encoder.width(), graph.width());
    let fc1 = Linear::load(root.at("fc1"), sentence + 2 * node, config.class_dim)?;
    let head = Head {
        sentence: encoder.fold_into(fc1.part(0..sentence).with_bias(&fc1.bias)),
        classifier: Linear::load(root.at("classifier"), config.class_dim, relations.len())?,
        types: types.len(),
        filter,
    };

    let sides = [0, 1].map(|side| fc1.part(sentence + side * node..sentence + (side + 1) * node));
    archive.add_graph(format::CONSTRAINTS, Target::Cpu, |g| graph.build(g, &sides));
    archive.add_stage(Stage::Sentence, |g| head.build(encoder.encode(g)));
    Ok(Description {
        architecture: Architecture::Cgre(config.settings()),
        threshold: config.threshold.unwrap_or(THRESHOLD),
        relations,
        types,
        type_pairs,
        checkpoint_hash: weights.finish()?,
    })
}

struct Head {
    sentence: Linear,
    classifier: Linear,
    types: usize,
    filter: Option<Array2<f32>>,
}

impl Head {
    /// `g = ReLU(fc1([sentence; head type; tail type]))`, then `[g·c_r; classifier(g)]`.
    fn build(&self, sentence: Value<'_>) {
        let (g, relations) = (sentence.graph, self.classifier.outputs());
        let cached =
            |name, rows| g.float_input(name, &[rows, self.sentence.outputs()].map(Dim::Fixed));
        let [head, tail] = ["head_type", "tail_type"].map(|name| g.int_input(name, &[BATCH]));
        let types = cached("head_types", self.types).rows(head)
            + cached("tail_types", self.types).rows(tail);
        let instance = (self.sentence.apply_quantised(sentence) + types).relu();
        let constraints = cached("constraints", relations);
        let attention = g.op("Gemm", &[instance, constraints], &[Attribute::of_int("transB", 1)]);
        let mut logits = Value::concat(&[attention, self.classifier.apply(instance)]);
        if let Some(filter) = &self.filter {
            let count = g.constant(Element::I32, &[], (self.types as i32).to_le_bytes().into());
            let penalty = g.exact_matrix(filter).rows(head * count + tail);
            logits = logits + Value::concat(&[penalty, penalty]);
        }
        g.output("logits", logits, &[BATCH, Dim::Fixed(2 * relations)]);
    }
}
