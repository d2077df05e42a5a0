//! `relata export`.

use std::path::PathBuf;

use anyhow::Result;
use relata_export::{Checkpoint, Precision};

use crate::model::label_and_type;
use crate::output;

const APART: &str = "Files that are not in the folder";

#[derive(clap::Args)]
pub struct Args {
    /// A CGRE or RRC checkpoint, or a token classifier's folder or name on the Hugging Face hub
    #[arg(value_name = "CHECKPOINT_DIR", required_unless_present = "config")]
    folder: Option<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "NAME.relata")]
    output: PathBuf,
    /// f32, f16 or int8
    #[arg(long, default_value = "f32", value_parser = precision)]
    precision: Precision,
    /// A table of names and types to put in the model file
    #[arg(long, value_name = "FILE")]
    gazetteer: Option<PathBuf>,
    /// Rename a token classifier's label or type, or drop it as O; may be repeated
    #[arg(long, value_name = "LABEL=TYPE", value_parser = label_and_type)]
    map_type: Vec<(String, String)>,
    /// config.yaml, or rrc.json
    #[arg(long, value_name = "FILE", help_heading = APART)]
    config: Option<PathBuf>,
    /// model.pth.tar or model.safetensors
    #[arg(long, value_name = "FILE", help_heading = APART)]
    weights: Option<PathBuf>,
    /// rel2id.json
    #[arg(long, value_name = "FILE", help_heading = APART)]
    rel2id: Option<PathBuf>,
    /// type2id.json
    #[arg(long, value_name = "FILE", help_heading = APART)]
    type2id: Option<PathBuf>,
    /// constraint_graph.json
    #[arg(long, value_name = "FILE", help_heading = APART)]
    constraint_graph: Option<PathBuf>,
    /// word2id.json, vocab.txt or tokenizer.json
    #[arg(long, visible_alias = "word2id", value_name = "FILE", help_heading = APART)]
    vocab: Option<PathBuf>,
    /// The BERT encoder's config.json
    #[arg(long, value_name = "FILE", help_heading = APART)]
    bert_config: Option<PathBuf>,
}

fn precision(name: &str) -> serde_json::Result<Precision> {
    serde_json::from_value(name.into())
}

pub fn run(args: Args) -> Result<()> {
    let mut checkpoint = Checkpoint::default();
    checkpoint.folder = args.folder;
    checkpoint.config = args.config;
    checkpoint.weights = args.weights;
    checkpoint.relations = args.rel2id;
    checkpoint.types = args.type2id;
    checkpoint.constraints = args.constraint_graph;
    checkpoint.vocabulary = args.vocab;
    checkpoint.bert_config = args.bert_config;
    checkpoint.gazetteer = args.gazetteer;
    checkpoint.type_map = args.map_type;
    relata_export::export(&checkpoint, args.precision, &args.output)?;
    let megabytes = args.output.metadata()?.len() as f64 / 1e6;
    output::tell(format_args!(
        "wrote {} ({}, {megabytes:.1} MB)",
        args.output.display(),
        args.precision
    ));
    Ok(())
}
