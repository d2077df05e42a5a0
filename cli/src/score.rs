//! `relata score`.

use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use anyhow::Result;
use indicatif::ProgressBar;
use relata::features::ample_bytes;
use relata::{Bags, Model, Options, ScoredBag, TypedBy};
use relata_eval::Pair;
use relata_eval::formats::{self, Record};
use relata_eval::input::{Source, progress};
use serde::{Serialize, Serializer};

use crate::model::{BUILT_IN, RunArgs, TypingArgs};
use crate::output::{FormatArg, Output};

const BATCH_BYTES: usize = 256 << 10;
const BATCHES_AHEAD: usize = 16;
/// The scorer gets through text about so many times as fast as the extractor.
const SCORER_PACE: usize = 8;
/// Counted for each instance, beside its text.
const RECORD_BYTES: usize = 256;
const BAGS_PER_WRITE: usize = 1024;
const COLUMNS: [&str; 6] = ["head", "relation", "tail", "score", "sentences", "evidence"];

#[derive(clap::Args)]
pub struct Args {
    /// Sentences that each name two entities, or any data set that `eval` reads [default: standard input]
    #[arg(value_name = "INSTANCES")]
    files: Vec<PathBuf>,
    /// A CGRE model file [default: the built-in English scorer]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    typing: TypingArgs,
    /// An extractor or a tagger, for entities that nothing else types; or `built-in`, or `none`
    /// [default: built-in with the built-in scorer, otherwise none]
    #[arg(long, value_name = "FILE")]
    tagger: Option<PathBuf>,
    /// Rule a relation out for types that the model's constraints do not list
    #[arg(long)]
    hard_filter: bool,
    /// Give evidence for every relation above this, as well as for the best [default: the model's]
    #[arg(long, value_name = "T")]
    threshold: Option<f32>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let sources = formats::sources(&args.files);
    let progress = progress(&sources);
    // Parsing takes a good part of the time, so it runs beside opening the model and scoring.
    let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
    let counted = progress.clone();
    let reader = thread::spawn(move || read_batches(&sources, &counted, &sender));

    let tagger = args.tagger.as_deref().or(args.model.is_none().then_some(BUILT_IN.as_ref()));
    let mut config = args.typing.config(tagger.filter(|path| path.as_os_str() != "none"))?;
    let model = args.run.open_scorer(args.model.as_deref(), &mut config)?;
    let mut options = Options::default();
    options.hard_filter(args.hard_filter);
    if let Some(threshold) = args.threshold {
        options.threshold(threshold);
    }
    let mut bags = model.bags(&options)?;
    let mut output = Output::new(args.format.get(), progress, &COLUMNS)?;
    let per_call = SCORER_PACE * ample_bytes(model.device(), model.threads()) / BATCH_BYTES;
    while let Ok(mut batch) = batches.recv() {
        batch.extend(batches.iter().take(per_call - 1).flatten());
        add(&mut bags, &batch, &mut output)?;
        // Only error lines are pending. A table's header waits, to line up with its rows.
        if output.is_json() {
            output.flush()?;
        }
    }
    reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;

    let mut scores = bags.scores().peekable();
    while scores.peek().is_some() {
        let some = scores.by_ref().take(BAGS_PER_WRITE).collect::<Result<Vec<_>, _>>()?;
        if output.is_json() {
            let lines: Vec<_> = some.iter().map(|bag| Line::new(&model, bag)).collect();
            output.many_json(&lines, model.threads())?;
        } else {
            some.iter().try_for_each(|bag| write_rows(&mut output, &model, bag))?;
        }
        output.flush()?;
    }
    output.finish("instances")
}

/// Records with their numbers, which count from 0 through all of the input.
type Batch = Vec<(u64, Result<Record, String>)>;

fn read_batches(
    sources: &[Source],
    progress: &ProgressBar,
    batches: &SyncSender<Batch>,
) -> Result<()> {
    let (mut batch, mut bytes, mut number) = (Batch::new(), 0, 0);
    for source in sources {
        formats::read(source, progress, &mut |_, record| -> Result<()> {
            bytes += RECORD_BYTES + record.as_ref().map_or(0, Record::bytes);
            batch.push((number, record));
            number += 1;
            if bytes >= BATCH_BYTES {
                bytes = 0;
                batches.send(std::mem::take(&mut batch))?;
            }
            Ok(())
        })?;
    }
    Ok(batches.send(batch)?)
}

fn add(bags: &mut Bags, batch: &Batch, output: &mut Output) -> Result<()> {
    let (mut instances, mut failures) = (Vec::new(), Vec::new());
    let pairs: Vec<_> = (batch.iter())
        .flat_map(|(number, record)| match record {
            Ok(Record::Text(example)) => example.pairs(*number as usize),
            _ => Vec::new(),
        })
        .collect();
    instances.extend(pairs.iter().map(Pair::instance));
    for (number, record) in batch {
        match record {
            Ok(Record::Pair(record)) => instances.push(record.instance(*number)),
            Ok(Record::Text(_)) => {}
            Err(error) => failures.push((*number, error.clone())),
        }
    }
    instances.sort_by_key(|instance| instance.source);
    failures.extend(
        bags.add(&instances)?.into_iter().map(|(number, error)| (number, error.to_string())),
    );
    failures.sort();
    // The pairs of one text fail alike.
    failures.dedup_by_key(|(number, _)| *number);
    for (number, error) in failures {
        output.failure(&number, format_args!("instance {number}"), error)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Line<'a> {
    head: &'a str,
    tail: &'a str,
    types: [&'a str; 2],
    typed_by: [TypedBy; 2],
    sentences: u64,
    #[serde(serialize_with = "as_map")]
    scores: (&'a [String], &'a [f32]),
    evidence: Vec<Evidence<'a>>,
}

#[derive(Serialize)]
struct Evidence<'a> {
    relation: &'a str,
    instance: u64,
    weight: f32,
}

fn as_map<S: Serializer>((names, scores): &(&[String], &[f32]), to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(names.iter().zip(*scores))
}

impl<'a> Line<'a> {
    fn new(model: &'a Model, bag: &'a ScoredBag) -> Self {
        let evidence = bag.evidence.iter().map(|sentence| Evidence {
            relation: &model.relations()[sentence.relation],
            instance: sentence.source,
            weight: sentence.weight,
        });
        Self {
            head: &bag.head,
            tail: &bag.tail,
            types: bag.types.map(|own| model.types()[own.kind()].as_str()),
            typed_by: bag.types.map(|own| own.typed_by()),
            sentences: bag.sentences,
            scores: (model.relations(), &bag.scores),
            evidence: evidence.collect(),
        }
    }
}

fn write_rows(output: &mut Output, model: &Model, bag: &ScoredBag) -> Result<()> {
    let (ScoredBag { head, tail, sentences, .. }, relations) = (bag, model.relations());
    bag.evidence.chunk_by(|a, b| a.relation == b.relation).try_for_each(|evidence| {
        let relation = evidence[0].relation;
        let score = format!("{:.3}", bag.scores[relation]);
        let instances: Vec<_> =
            evidence.iter().map(|sentence| sentence.source.to_string()).collect();
        output.row(&[
            head,
            &relations[relation],
            tail,
            &score,
            &sentences.to_string(),
            &instances.join(" "),
        ])
    })
}
