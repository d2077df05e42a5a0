//! The options of `relata-train rrc`.

use std::path::PathBuf;

use relata::format::Objects;

use super::constraint::{ConstraintActivation, ConstraintLoss};
use crate::options::{Common, named, share};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub model: RrcOptions,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Model")]
pub struct RrcOptions {
    /// Fine-tune this RRC checkpoint or model file [default: the default extractor]
    #[arg(long, value_name = "DIR|FILE")]
    pub from: Option<PathBuf>,
    /// Start from this BERT-architecture encoder instead: a Hugging Face name, or a folder
    #[arg(long, value_name = "NAME|DIR", conflicts_with = "from")]
    pub encoder: Option<String>,
    /// Where objects are looked for: among the tagged `entities`, or all `tokens` as in the paper
    #[arg(long, default_value = "entities", value_parser = named::<Objects>)]
    pub objects: Objects,
    /// The share of names' rare tokens to swap for others. It helps where new texts have new names
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = share)]
    pub swap_names: f32,
    /// The loss of the relation constraint
    #[arg(long, value_enum, default_value = "mse")]
    pub constraint: ConstraintLoss,
    /// The activation of the relation constraint
    #[arg(long, value_enum, default_value = "tanh")]
    pub constraint_activation: ConstraintActivation,
}
