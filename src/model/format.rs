//! The `.relata` format: its manifest and the names of its entries. `docs/format.md` describes it.
//!
//! These items are public for the exporter. They follow the format, and are not a stable API.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::EntityType;
use crate::rrc::tag_count;
pub use crate::stored::write_zip;

/// The format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 4;
/// The entry that holds the [`Manifest`].
pub const MANIFEST: &str = "manifest.json";
/// The entry that every graph takes its weights from.
pub const WEIGHTS: &str = "weights.bin";
/// The entry that holds a BERT encoder's Hugging Face tokenizer.
pub const TOKENIZER: &str = "tokenizer.json";
/// The entry that maps a word encoder's words to their ids.
pub const WORDS: &str = "words.json";
/// The optional entry that holds a gazetteer.
pub const GAZETTEER: &str = "gazetteer.txt";
/// CGRE's constraint graph encoder, which runs once, on the CPU.
pub const CONSTRAINTS: &str = "constraints.onnx";
/// Takes chosen rows from RRC's logits, so that the rest never leave a GPU.
pub const PICK: &str = "pick.gpu.onnx";
/// The word id of words that the vocabulary lacks is under this key of [`WORDS`].
pub const UNKNOWN_WORD: &str = "[UNK]";
/// The word id of padding is under this key of [`WORDS`].
pub const PADDING_WORD: &str = "[PAD]";
/// The tokens that open and close the head, then the tail, for CGRE's BERT encoder.
pub const MARKERS: [&str; 4] = ["[unused0]", "[unused1]", "[unused2]", "[unused3]"];

/// The ONNX domain of the functions that the runtime has CPU kernels for.
pub const FUSED_DOMAIN: &str = "relata.fused";
/// The step of a quantised row of zeros.
pub const LEAST_STEP: f32 = 1e-8;
/// Taken from a logit to rule its choice out. It fits in f16.
pub const RULED_OUT: f32 = 1e4;
/// The type of an object that is no subject, with [`Objects::Tokens`].
pub const OBJECT_TYPE: &str = "ENTITY";

/// The kind of device that a graph is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The CPU.
    Cpu,
    /// Every other device.
    Gpu,
}

/// A graph that exists once for each [`Target`].
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// RRC's encoder and tagger, or a token classifier.
    Encoder,
    /// RRC's subject attention and object heads.
    Pairs,
    /// CGRE's sentence encoder and classifier.
    Sentence,
}

impl Stage {
    /// The name of its entry.
    pub fn entry(self, target: Target) -> String {
        format!("{self:?}.{target:?}.onnx").to_lowercase()
    }
}

pub(crate) fn is_entry(name: &str) -> bool {
    let is_of =
        |stage: Stage| [Target::Cpu, Target::Gpu].into_iter().any(|t| stage.entry(t) == name);
    [MANIFEST, WEIGHTS, TOKENIZER, WORDS, GAZETTEER, CONSTRAINTS, PICK].contains(&name)
        || [Stage::Encoder, Stage::Pairs, Stage::Sentence].into_iter().any(is_of)
}

/// How a model's weights are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// Computed in f32 everywhere.
    #[default]
    F32,
    /// Computed in f32 on the CPU and in f16 on a GPU.
    F16,
    /// Computed in int8 on the CPU and in f16 on a GPU.
    Int8,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a model file says about itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The format [`VERSION`].
    pub format: u32,
    /// A name for people.
    pub name: String,
    /// The model and its settings.
    #[serde(flatten)]
    pub architecture: Architecture,
    /// How the weights are stored.
    pub precision: Precision,
    /// The default of [`Options::threshold`](crate::Options::threshold).
    pub threshold: f32,
    /// Relation names by id. For CGRE, id 0 is NA.
    pub relations: Vec<String>,
    /// Entity type names by id.
    pub types: Vec<String>,
    /// The type of an entity that nothing else types.
    pub other_type: Option<String>,
    /// CGRE's constraints: for each relation but NA, the ids of the head and tail types it allows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub type_pairs: Option<Vec<Vec<[usize; 2]>>>,
    /// The program that wrote the file.
    pub made_by: String,
    /// The SHA-256 of the checkpoint's weight file.
    pub checkpoint: String,
    /// The SHA-256 of everything in the file that can change a result.
    pub fingerprint: String,
}

/// Which model a file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Architecture {
    /// Extracts triples from raw text.
    Rrc(RrcSettings),
    /// Scores bags of sentences.
    Cgre(CgreSettings),
    /// Finds entities, and has no relations.
    Tagger(TaggerSettings),
}

/// What the runtime needs to know of a token classifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaggerSettings {
    /// For each of its labels: 0 for outside, `1+2k` if it begins type k, `2+2k` if it continues.
    pub tags: Vec<usize>,
    /// How a long text is cut.
    #[serde(flatten)]
    pub windows: WindowSizes,
}

/// How a text is cut for an encoder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "RrcSettings has the same fields")]
pub struct WindowSizes {
    pub max_tokens: usize,
    pub window_tokens: usize,
    pub overlap_tokens: usize,
}

impl From<&RrcSettings> for WindowSizes {
    fn from(&RrcSettings { max_tokens, window_tokens, overlap_tokens, .. }: &RrcSettings) -> Self {
        Self { max_tokens, window_tokens, overlap_tokens }
    }
}

/// What the runtime needs to know of an RRC model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RrcSettings {
    /// How objects are read.
    pub objects: Objects,
    /// Whether a mention may be its own object.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reflexive: bool,
    /// The most tokens that the encoder takes, `[CLS]` and `[SEP]` included.
    pub max_tokens: usize,
    /// The size that windows aim at, in a text over `max_tokens`.
    pub window_tokens: usize,
    /// The overlap that windows aim at.
    pub overlap_tokens: usize,
    /// The number of distance buckets on each side of a subject.
    pub distance_buckets: usize,
}

/// How an RRC model finds a subject's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objects {
    /// Among the tagged entities.
    Entities,
    /// Among all words, as in the paper. The tagger marks subjects only.
    Tokens,
}

/// What the runtime needs to know of a CGRE model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CgreSettings {
    /// The sentence encoder.
    pub sentence_encoder: SentenceEncoder,
    /// The constraint graph encoder.
    pub graph_encoder: GraphEncoder,
    /// The most words (for BERT, tokens) of a sentence that are read.
    pub max_length: usize,
    /// Distances from an entity are clamped to this. BERT does not use it.
    pub max_distance: usize,
}

/// CGRE's sentence encoders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum SentenceEncoder {
    /// A convolution, pooled in three pieces.
    Pcnn,
    /// A convolution, pooled whole.
    Cnn,
    /// BERT with entity markers.
    Bert,
}

/// CGRE's constraint graph encoders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum GraphEncoder {
    /// Graph convolution.
    Gcn,
    /// Graph attention.
    Gat,
    /// GraphSAGE.
    Sage,
}

const LENGTHS: std::ops::RangeInclusive<usize> = 8..=1 << 16;

impl WindowSizes {
    fn rules(self) -> [(bool, &'static str); 3] {
        [
            (LENGTHS.contains(&self.max_tokens), "max_tokens must be from 8 to 65536"),
            (
                (*LENGTHS.start()..=self.max_tokens).contains(&self.window_tokens),
                "window_tokens must be from 8 to max_tokens",
            ),
            (
                self.overlap_tokens <= self.window_tokens / 2,
                "overlap_tokens must be at most half of window_tokens",
            ),
        ]
    }
}

impl Manifest {
    /// Refuses settings that the runtime could not work with.
    pub fn check(&self) -> Result<(), String> {
        let is_tagger = matches!(self.architecture, Architecture::Tagger(_));
        let fits = |pairs: &Vec<Vec<[usize; 2]>>| {
            pairs.len() + 1 == self.relations.len()
                && pairs.iter().flatten().flatten().all(|&kind| kind < self.types.len())
        };
        let mut rules = vec![
            (is_tagger || !self.relations.is_empty(), "it has no relations"),
            (!self.types.is_empty(), "it has no entity types"),
            (self.types.len() <= EntityType::MOST, "it has over 65535 entity types"),
            ((0.0..=1.0).contains(&self.threshold), "the threshold must be from 0 to 1"),
            (self.other_type.iter().all(|t| self.types.contains(t)), "other_type must be a type"),
            (self.type_pairs.iter().all(fits), "type_pairs must fit the relations and types"),
        ];
        match &self.architecture {
            Architecture::Rrc(rrc) => {
                rules.extend(WindowSizes::from(rrc).rules());
                rules.extend([
                    (
                        rrc.objects == Objects::Entities
                            || self.types.iter().any(|t| t == OBJECT_TYPE),
                        "its objects need the type ENTITY",
                    ),
                    (rrc.distance_buckets <= *LENGTHS.end(), "it has too many distance buckets"),
                ]);
            }
            Architecture::Cgre(cgre) => rules.extend([
                (LENGTHS.contains(&cgre.max_length), "max_length must be from 8 to 65536"),
                (cgre.max_distance <= *LENGTHS.end(), "max_pos_length must be at most 65536"),
            ]),
            Architecture::Tagger(TaggerSettings { tags, windows }) => {
                rules.extend(windows.rules());
                let highest = tags.iter().max().filter(|&&tag| tag < tag_count(self.types.len()));
                rules.push((highest.is_some(), "its tags must be of its types"));
            }
        }
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(rule.to_owned()))
    }
}
