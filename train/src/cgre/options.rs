//! The options of `relata-train cgre`.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use relata::format::{GraphEncoder, SentenceEncoder};

use crate::options::{Common, named, not_negative};

const BESIDE: &str =
    "Files that are looked for beside the training data, and otherwise made from it";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub model: CgreOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Graph {
    Gcn,
    Gat,
    Sage,
    /// Each type and relation just has a vector
    None,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Model")]
pub struct CgreOptions {
    /// pcnn, cnn or bert
    #[arg(long, default_value = "pcnn", value_parser = named::<SentenceEncoder>)]
    pub sentence_encoder: SentenceEncoder,
    /// The constraint graph's encoder
    #[arg(long, visible_alias = "graph", value_enum, default_value = "gcn")]
    pub graph_encoder: Graph,
    /// Pretrained word vectors for pcnn and cnn, as word2vec or GloVe text
    #[arg(long, visible_alias = "word-vectors", value_name = "FILE")]
    pub vectors: Option<PathBuf>,
    /// How many of the vectors' first words to keep, beside those that the data uses
    #[arg(long, value_name = "N", default_value = "100000")]
    pub most_words: usize,
    /// For bert: an uncased encoder's Hugging Face name or folder [default: google-bert/bert-base-uncased]
    #[arg(long, value_name = "NAME|DIR")]
    pub encoder: Option<String>,
    /// A table of names and types. It types the entities that have none, and goes into the model
    #[arg(long, value_name = "FILE")]
    pub gazetteer: Option<PathBuf>,
    /// Keep the entities' types from the classifier
    #[arg(long)]
    pub no_types: bool,
    /// Rule a relation out for types that its constraints do not list
    #[arg(long)]
    pub hard_filter: bool,
    /// Join the graph's last N representations, its input included
    #[arg(long, value_name = "N", default_value = "1", value_parser = from(1))]
    pub concat_layers: usize,
    /// The graph encoder's layers
    #[arg(long, value_name = "N", default_value = "2", value_parser = from(1))]
    pub layers: usize,
    /// The convolution's filters
    #[arg(long, value_name = "N", default_value = "230", value_parser = from(1))]
    pub filters: usize,
    /// The size of an instance's vector
    #[arg(long, value_name = "N", default_value = "300", value_parser = from(1))]
    pub class_dim: usize,
    /// The most words, or for bert tokens, of a sentence that are read
    #[arg(long, value_name = "N", default_value = "120", value_parser = from(8))]
    pub max_length: usize,
    /// The sharpness of the gate between a word's two embeddings
    #[arg(long, default_value = "1", value_parser = not_negative)]
    pub lambda: f32,
    /// rel2id.json
    #[arg(long, value_name = "FILE", help_heading = BESIDE)]
    pub rel2id: Option<PathBuf>,
    /// type2id.json
    #[arg(long, value_name = "FILE", help_heading = BESIDE)]
    pub type2id: Option<PathBuf>,
    /// constraint_graph.json
    #[arg(long, value_name = "FILE", help_heading = BESIDE)]
    pub constraint_graph: Option<PathBuf>,
    /// Make the constraint graph from the data, even if there is a file
    #[arg(long, conflicts_with = "constraint_graph", help_heading = BESIDE)]
    pub induce_constraints: bool,
}

fn from(least: u64) -> RangedU64ValueParser<usize> {
    (least..=1 << 16).into()
}

impl Graph {
    /// With no graph there are no layers, so any encoder's name will do.
    pub fn encoder(self) -> GraphEncoder {
        match self {
            Self::Gcn | Self::None => GraphEncoder::Gcn,
            Self::Gat => GraphEncoder::Gat,
            Self::Sage => GraphEncoder::Sage,
        }
    }
}
