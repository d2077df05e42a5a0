//! CGRE: a sentence encoder, a constraint graph, and the classifier that joins them.

use relata::format::{
    self, Architecture, CgreSettings, GraphEncoder, SentenceEncoder, Stage, Target,
};
use serde::Deserialize;

use crate::archive::{Archive, Description};
use crate::bert::BATCH;
use crate::checkpoint::{Checkpoint, read_labels, read_text};
use crate::constraint_graph::{ConstraintEncoder, Constraints};
use crate::layers::Linear;
use crate::marked_bert::MarkedBert;
use crate::onnx::{Attribute, Dim, Graph, Value};
use crate::pcnn::Pcnn;
use crate::{Error, Result};

/// Above it, a relation gets evidence even when it is not a bag's best.
const THRESHOLD: f32 = 0.5;

/// The keys of `config.yaml` that shape the model.
#[derive(Deserialize)]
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
    let constraints = Constraints::read(&path, &types, &relations)?;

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
    };

    let sides = [0, 1].map(|side| fc1.part(sentence + side * node..sentence + (side + 1) * node));
    archive.add_graph(format::CONSTRAINTS, Target::Cpu, |g| graph.build(g, &sides));
    archive.add_stage(Stage::Sentence, |g| head.build(encoder.encode(g)));
    Ok(Description {
        architecture: Architecture::Cgre(CgreSettings {
            sentence_encoder: config.sent_encoder,
            graph_encoder: config.graph_encoder,
            max_length: config.max_length,
            max_distance: config.max_pos_length.unwrap_or(0),
        }),
        threshold: THRESHOLD,
        relations,
        types,
        checkpoint_hash: weights.finish()?,
    })
}

struct Head {
    sentence: Linear,
    classifier: Linear,
    types: usize,
}

impl Head {
    /// `g = ReLU(fc1([sentence; head type; tail type]))`, then `[g·c_r; classifier(g)]`.
    fn build(&self, sentence: Value<'_>) {
        let (g, relations) = (sentence.graph, self.classifier.outputs());
        let cached =
            |name, rows| g.float_input(name, &[rows, self.sentence.outputs()].map(Dim::Fixed));
        let types = cached("head_types", self.types).rows(g.int_input("head_type", &[BATCH]))
            + cached("tail_types", self.types).rows(g.int_input("tail_type", &[BATCH]));
        let instance = (self.sentence.apply(sentence) + types).relu();
        let constraints = cached("constraints", relations);
        let attention = g.op("Gemm", &[instance, constraints], &[Attribute::of_int("transB", 1)]);
        let logits = Value::concat(&[attention, self.classifier.apply(instance)]);
        g.output("logits", logits, &[BATCH, Dim::Fixed(2 * relations)]);
    }
}
