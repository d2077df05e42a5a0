//! `relata label`.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use relata::Options;
use relata::features::{Reader, Typing};
use relata_eval::distant::{Alignment, KnowledgeBase, LabelledBag};
use relata_eval::input::{Source, progress};
use relata_export::parts::Draft;
use serde::Serialize;

use crate::documents::{Input, with_documents};
use crate::model::{RunArgs, TypingArgs};
use crate::output::{Output, is_same_file, tell};

/// What the trainer calls the type of an entity that nothing types.
const OTHER_TYPE: &str = "NONE";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// A TSV or CSV table of subject, relation and object
    #[arg(long, value_name = "TRIPLES")]
    kb: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The most pairs with no relation to keep, for each pair with one
    #[arg(long, value_name = "N", default_value = "10", value_parser = ratio)]
    na_ratio: f32,
    /// The extractor or tagger that finds and types entities, or `built-in` [default: built-in,
    /// unless there is a gazetteer]
    #[arg(long, visible_alias = "tagger", value_name = "FILE")]
    extractor: Option<PathBuf>,
    #[command(flatten)]
    typing: TypingArgs,
    #[command(flatten)]
    run: RunArgs,
}

fn ratio(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&ratio| ratio >= 0.0).ok_or("it must be a number from 0 up")
}

pub fn run(args: &Args) -> Result<()> {
    let sources = args.input.sources(false);
    if let Some(output) = &args.output {
        let mut inputs = sources
            .iter()
            .flat_map(|source| &source.path)
            .chain([&args.kb])
            .chain(&args.typing.gazetteer)
            .chain(&args.extractor);
        let replaces = inputs.any(|input| is_same_file(input, output));
        ensure!(!replaces, "the output would replace an input; name another file");
        Draft::new(output)?;
    }
    let base = KnowledgeBase::read(&Source::file(&args.kb))?;
    let mut config = args.typing.config(args.extractor.as_deref())?;
    let typing = args.run.load(&mut config, |config| Typing::of_sources(OTHER_TYPE, config))?;
    let (names, options) = (base.names()?, Options::default());
    let reader = Reader::finding(&names, &typing, &config, &options)?;

    let (mut alignment, progress) = (Alignment::new(&base, &reader), progress(&sources));
    let mut output = Output::silent(progress.clone());
    let enough = relata::features::ample_bytes(args.run.device, reader.threads());
    args.input.batches(&sources, &progress, enough, |records| {
        let mut rejected = Vec::new();
        let readings = with_documents(records, |documents| reader.read(documents))?;
        for (index, reading) in readings.into_iter().enumerate() {
            match reading {
                Ok(reading) => alignment.add(reading),
                Err(error) => rejected.push((index, error)),
            }
        }
        output.failures(records, rejected)
    })?;
    progress.finish_and_clear();

    let bags = alignment.bags(args.na_ratio);
    survey(&bags, &base)?;
    let write = |to: &mut dyn Write| write(BufWriter::new(to), &bags, &base, typing.types());
    match &args.output {
        Some(path) => Draft::new(path)?.finish(|file| write(file))?,
        None => write(&mut io::stdout().lock())?,
    }
    output.finish("documents")
}

fn survey(bags: &[LabelledBag<'_>], base: &KnowledgeBase) -> Result<()> {
    let [with, without] = [false, true].map(|is_na| {
        let own = bags.iter().filter(|bag| bag.relations.is_empty() == is_na);
        own.fold([0, 0], |[pairs, sentences], bag| [pairs + 1, sentences + bag.sentences.len()])
    });
    ensure!(with[0] > 0, "no sentence names both entities of any fact in the knowledge base");
    tell(format_args!(
        "{} pairs have a fact, in {} sentences; {} have none, in {}",
        with[0], with[1], without[0], without[1]
    ));
    let found: BTreeSet<_> = bags.iter().flat_map(|bag| &bag.relations).collect();
    let relations = base.relations.iter().enumerate();
    let absent: Vec<_> = relations.filter(|(id, _)| !found.contains(id)).map(|r| r.1).collect();
    if !absent.is_empty() {
        tell(format_args!("no sentence was found for the relations {absent:?}"));
    }
    Ok(())
}

#[derive(Serialize)]
struct Record<'a> {
    text: &'a str,
    sub: &'a Side<'a>,
    obj: &'a Side<'a>,
    rel: &'a str,
    document: &'a str,
}

#[derive(Serialize)]
struct Side<'a> {
    id: &'a str,
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    start: usize,
    end: usize,
}

/// CGRE's format: a record for each relation of each sentence.
fn write(
    mut to: impl Write,
    bags: &[LabelledBag<'_>],
    base: &KnowledgeBase,
    types: &[String],
) -> io::Result<()> {
    for LabelledBag { ids, relations, sentences } in bags {
        let labels = relations.iter().map(|&relation| base.relations[relation].as_str());
        let labels: Vec<_> = labels.chain(relations.is_empty().then_some("NA")).collect();
        for sighting in *sentences {
            let (text, document) = (&*sighting.passage.text, &*sighting.passage.document);
            let [sub, obj] = &[0, 1].map(|side| {
                let (span, kind) = (&sighting.spans()[side], &types[sighting.types[side].kind()]);
                Side {
                    id: &ids[side],
                    name: &text[span.clone()],
                    kind,
                    start: span.start,
                    end: span.end,
                }
            });
            for rel in &labels {
                serde_json::to_writer(&mut to, &Record { text, sub, obj, rel, document })?;
                writeln!(to)?;
            }
        }
    }
    to.flush()
}
