//! `relata extract`.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use relata::{Config, Document, Extraction, GivenEntity, Model, Options};
use relata_eval::input::{progress, sources};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::documents::{Body, Layout, Record};
use crate::model::RunArgs;
use crate::output::{FormatArg, Output};

/// How much input is read ahead, for each worker.
const BATCH_BYTES: usize = 128 << 10;
/// Counted for each document, so that empty ones fill a batch too.
const RECORD_BYTES: usize = 64;
const COLUMNS: [&str; 7] =
    ["id", "subject", "subject_type", "relation", "object", "object_type", "score"];

#[derive(clap::Args)]
pub struct Args {
    /// Text files, JSON files or folders, gzipped or not [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A text to read; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    text: Vec<std::ffi::OsString>,
    /// An RRC model file [default: the built-in English extractor]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Report triples that score above this, from 0 to 1 [default: the model's]
    #[arg(long, value_name = "T")]
    threshold: Option<f32>,
    /// Report only this relation; may be repeated
    #[arg(long, value_name = "NAME")]
    relation: Vec<String>,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let model = args.run.open(args.model.as_deref(), &mut Config::default())?;
    let mut options = Options::default();
    if let Some(threshold) = args.threshold {
        options.threshold(threshold);
    }
    for name in &args.relation {
        options.relation(name);
    }
    // A wrong option or model is told before any input is waited for.
    model.extract_batch(&[], &options)?;

    let sources = if args.files.is_empty() && !args.text.is_empty() {
        Vec::new()
    } else {
        sources(&args.files)
    };
    let progress = progress(&sources);
    let output = Output::new(args.format.get(), progress.clone(), &COLUMNS)?;
    let mut batch = Batch { model, options, output, records: Vec::new(), bytes: 0 };
    for (number, text) in (1..).zip(&args.text) {
        batch.push(
            Record::of_text(&format!("text:{number}"), Ok(text.as_encoded_bytes().into())),
            false,
        )?;
    }
    for source in &sources {
        args.layout
            .read(source, &progress, &mut |record, is_waiting| batch.push(record, is_waiting))?;
    }
    batch.run()?;
    batch.output.finish("documents")
}

struct Batch {
    model: Model,
    options: Options,
    output: Output,
    records: Vec<Record>,
    bytes: usize,
}

impl Batch {
    fn push(&mut self, record: Record, is_waiting: bool) -> Result<()> {
        self.bytes += RECORD_BYTES + record.body.as_ref().map_or(0, |body| body.text.len());
        self.records.push(record);
        if is_waiting || self.bytes >= BATCH_BYTES * self.model.threads() {
            self.run()
        } else {
            Ok(())
        }
    }

    fn run(&mut self) -> Result<()> {
        let records = std::mem::take(&mut self.records);
        self.bytes = 0;
        let bodies = || records.iter().filter_map(|record| record.body.as_ref().ok());
        let given: Vec<_> = bodies().map(given_entities).collect();
        let documents: Vec<_> = (bodies().zip(&given))
            .map(|(body, given)| match given {
                Some(entities) => Document::new(&body.text).with_entities(entities),
                None => Document::new(&body.text),
            })
            .collect();
        let mut results = self.model.extract_batch(&documents, &self.options)?.into_iter();
        for record in &records {
            let found = record.body.as_ref().map_err(String::clone).and_then(|body| {
                let found = results.next().expect("each document has a result");
                Ok((body, found.map_err(|error| error.to_string())?))
            });
            match found {
                Ok((body, found)) => {
                    write(&mut self.output, record, &Line::new(&self.model, record, body, &found))?
                }
                Err(error) => self.output.failure(&record.id, record.name(), error)?,
            }
        }
        self.output.flush()
    }
}

fn given_entities(body: &Body) -> Option<Vec<GivenEntity<'_>>> {
    let entities = body.entities.as_ref()?.iter();
    Some(entities.map(|e| GivenEntity { span: e.start..e.end, kind: e.kind.as_deref() }).collect())
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a RawValue,
    entities: Vec<Entity<'a>>,
    triples: Vec<Triple<'a>>,
}

#[derive(Serialize)]
struct Entity<'a> {
    text: Cow<'a, str>,
    start: usize,
    end: usize,
    #[serde(rename = "type")]
    kind: &'a str,
    score: f32,
}

#[derive(Serialize)]
struct Triple<'a> {
    subject: usize,
    relation: &'a str,
    object: usize,
    score: f32,
}

impl<'a> Line<'a> {
    fn new(model: &'a Model, record: &'a Record, body: &'a Body, found: &Extraction) -> Self {
        let entities = found.entities.iter().map(|entity| Entity {
            text: String::from_utf8_lossy(&body.text[entity.span.clone()]),
            start: entity.span.start,
            end: entity.span.end,
            kind: &model.types()[entity.kind],
            score: entity.score,
        });
        let triples = found.triples.iter().map(
            |&relata::Triple { subject, relation, object, score, .. }| Triple {
                subject,
                relation: &model.relations()[relation],
                object,
                score,
            },
        );
        Self { id: &record.id, entities: entities.collect(), triples: triples.collect() }
    }
}

fn write(output: &mut Output, record: &Record, line: &Line<'_>) -> Result<()> {
    if output.is_json() {
        return output.json(line);
    }
    let id = record.name();
    line.triples.iter().try_for_each(|triple| {
        let (subject, object) = (&line.entities[triple.subject], &line.entities[triple.object]);
        let score = format!("{:.3}", triple.score);
        output.row(&[
            &id,
            &subject.text,
            subject.kind,
            triple.relation,
            &object.text,
            object.kind,
            &score,
        ])
    })
}
