//! `relata eval`.

mod bags;
mod plot;
mod report;
mod triples;

use std::collections::HashSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use relata::{Model, Options};
use relata_eval::Example;

use crate::model::{RunArgs, TypingArgs};
use crate::output::tell;

#[derive(clap::Args)]
pub struct Args {
    /// Labelled files or folders, in any format of docs/data.md
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,
    /// An RRC or CGRE model file [default: the built-in English extractor]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A CGRE model's training data, which tells Hits@K what is rare; may be repeated
    #[arg(long, value_name = "DATA")]
    train: Vec<PathBuf>,
    /// Count what scores above this as found, from 0 to 1 [default: the model's]
    #[arg(long, value_name = "T")]
    threshold: Option<f32>,
    #[command(flatten)]
    typing: TypingArgs,
    /// An extractor or a tagger, or `built-in`, for entities that nothing else types
    #[arg(long, value_name = "FILE")]
    tagger: Option<PathBuf>,
    /// List the triples that are wrong or missed
    #[arg(long)]
    errors: bool,
    /// Draw precision against recall
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Write one JSON object, even to a terminal
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let examples = relata_eval::read(&args.data)?;
    let mut config = args.typing.config(args.tagger.as_deref())?;
    let model = args.run.open(args.model.as_deref(), &mut config)?;
    let threshold = args.threshold.unwrap_or(model.threshold());
    ensure!((0.0..=1.0).contains(&threshold), "the threshold must be from 0 to 1, not {threshold}");

    let scores_bags = model.bags(&Options::default()).is_ok();
    let measure = if scores_bags { bags::measure } else { triples::measure };
    let (mut report, curve) = measure(args, &model, &examples, threshold)?;
    report.figures.insert("unknown_words".into(), unknown_words(&model, &examples)?.into());
    report.figures.insert("absent_names".into(), absent_names(&examples).into());

    // A reader that stops early must not cost the plot, nor a bad path the figures.
    let plotted = args.plot.as_ref().map_or(Ok(()), |path| {
        let svg = plot::precision_recall(&curve, threshold);
        fs::write(path, svg).with_context(|| path.display().to_string())
    });
    let is_json = args.json || !io::stdout().is_terminal();
    plotted.and(if is_json { report.write_json() } else { report.write_tables() })
}

/// The share of the texts' words that the model's vocabulary lacks.
fn unknown_words(model: &Model, examples: &[Example]) -> Result<f64> {
    let (mut unknown, mut total) = (0, 0);
    for text in HashSet::<_>::from_iter(examples.iter().map(|example| &example.text)) {
        let [more_unknown, more] = model.unknown_words(text)?;
        (unknown, total) = (unknown + more_unknown, total + more);
    }
    Ok(unknown as f64 / total.max(1) as f64)
}

/// Counts, and warns of, the labelled names that no model could find.
fn absent_names(examples: &[Example]) -> usize {
    let entities =
        examples.iter().flat_map(|example| example.entities.iter().map(move |e| (example, e)));
    let absent: Vec<_> = entities.filter(|(_, entity)| entity.mentions.is_empty()).collect();
    if let Some((example, entity)) = absent.first() {
        let (count, name, source) = (absent.len(), &entity.name, &example.source);
        tell(format_args!(
            "names that are not in their text: {count}, such as {name:?} in {source}"
        ));
    }
    absent.len()
}
