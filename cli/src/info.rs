//! `relata info`.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;
use relata::Config;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::model::RunArgs;
use crate::output::{FormatArg, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A model file [default: the built-in English extractor]
    model: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let info = args.run.open(args.model.as_deref(), &mut Config::default())?.info();
    let mut output = Output::new(args.format.get(), ProgressBar::hidden(), &["field", "value"])?;
    if output.is_json() {
        output.json(&RawValue::from_string(info)?)?;
    } else {
        for (field, value) in serde_json::from_str::<Map<_, _>>(&info)? {
            output.row(&[&field, &plain(&value)])?;
        }
    }
    output.flush()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join("; "),
        Value::Object(fields) => {
            let field = |(name, value)| format!("{name}: {}", plain(value));
            format!("({})", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
