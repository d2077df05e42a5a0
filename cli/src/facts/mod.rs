//! `relata facts`.

mod line;
mod ntriples;
mod page;
mod store;

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use line::Line;
use ntriples::NTriples;
use relata::features::ample_bytes;
use relata::{Bags, Fact, Model};
use relata_eval::input::progress;
use store::Store;

use crate::documents::{Input, with_documents};
use crate::model::{RunArgs, SelectionArgs, TypingArgs};
use crate::output::{Format, FormatArg, Output, is_same_file, tell};

const FACTS_PER_WRITE: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// A CGRE model file [default: the built-in English scorer]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The extractor or tagger that finds entities, or `built-in` [default: built-in, unless a
    /// gazetteer finds them]
    #[arg(long, visible_alias = "tagger", value_name = "FILE")]
    extractor: Option<PathBuf>,
    #[command(flatten)]
    typing: TypingArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Rule a relation out for types that the model's constraints do not list
    #[arg(long)]
    hard_filter: bool,
    /// Add the documents to the bags saved in this file, or start it
    #[arg(long, value_name = "FILE")]
    bags: Option<PathBuf>,
    /// Also take in the bags saved in this file, which is left as it is; may be repeated
    #[arg(long, value_name = "FILE")]
    merge: Vec<PathBuf>,
    /// Only save the bags
    #[arg(long, requires = "bags", conflicts_with = "format")]
    no_rank: bool,
    #[command(flatten)]
    format: FormatArg<{ Format::Ntriples as usize }>,
    /// What the IRIs of N-Triples begin with
    #[arg(long, value_name = "IRI", default_value = "urn:relata:", value_parser = ntriples::base)]
    base: String,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let mut config = args.typing.config(args.extractor.as_deref())?;
    let model = args.run.open_scorer(args.model.as_deref(), &mut config)?;
    let mut bags = model.bags(args.selection.options().hard_filter(args.hard_filter))?;
    let store = args.bags.as_deref().map(|path| Store::check(path, &model)).transpose()?;
    args.merge.iter().try_for_each(|path| store::load(path, &mut bags))?;

    // Only --merge stands in for standard input: documents that are piped to --bags must reach it.
    let mut sources =
        args.input.sources(!args.merge.is_empty() || (store.is_some() && stdin().is_terminal()));
    // The bags may be kept in the corpus's folder.
    let is_bags =
        |path: &PathBuf| args.bags.iter().chain(&args.merge).any(|own| is_same_file(own, path));
    sources.retain(|source| !source.path.as_ref().is_some_and(is_bags));
    let progress = progress(&sources);
    let format = if args.no_rank { Format::Jsonl } else { args.format.get() };
    let mut output = Output::new(format, progress.clone(), line::columns(format))?;
    output.open_page(&page::PAGE)?;
    let enough = ample_bytes(model.device(), model.threads());
    args.input.batches(&sources, &progress, enough, |records| match records {
        [] => Ok(()),
        _ => output.failures(records, with_documents(records, |own| bags.add_documents(own))?),
    })?;
    progress.finish_and_clear();
    store.map_or(Ok(()), |store| store.add(&mut bags))?;

    if bags.is_empty() {
        tell("no sentence names two entities");
    }
    if !args.no_rank {
        write(&rank(&bags)?, &model, &args.base, &mut output)?;
    }
    output.finish("documents")
}

fn rank(bags: &Bags) -> Result<Vec<Fact>> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} pairs, {eta} left");
    let progress = ProgressBar::no_length().with_style(style?);
    let facts = bags.rank_telling(|done, all| {
        progress.set_length(all as u64);
        progress.set_position(done as u64);
    });
    progress.finish_and_clear();
    Ok(facts?)
}

fn write(facts: &[Fact], model: &Model, base: &str, output: &mut Output) -> Result<()> {
    let mut triples = NTriples::new(base);
    for some in facts.chunks(FACTS_PER_WRITE) {
        for line in some.iter().map(|fact| Line::new(model, fact)) {
            match output.format() {
                Format::Jsonl => output.json(&line)?,
                Format::Html => page::fact(output.raw(), &line)?,
                Format::Ntriples => triples.write(output.raw(), &line)?,
                Format::Table | Format::Tsv => line.row(output)?,
            }
        }
        output.flush()?;
    }
    Ok(())
}
