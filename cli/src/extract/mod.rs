//! `relata extract`.

mod page;

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use relata::features::ample_bytes;
use relata::{Config, Extraction, Model, Options, TypedBy};
use relata_eval::input::progress;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::documents::{Body, Input, Record, with_documents};
use crate::model::{RunArgs, SelectionArgs};
use crate::output::{Format, FormatArg, Output};

const COLUMNS: [&str; 7] =
    ["id", "subject", "subject_type", "relation", "object", "object_type", "score"];
/// For a tagger, which has no triples.
const ENTITY_COLUMNS: [&str; 6] = ["id", "entity", "type", "start", "end", "score"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The file of an RRC model or a tagger [default: the built-in English extractor]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    format: FormatArg<{ Format::Html as usize }>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let model = args.run.open(args.model.as_deref(), &mut Config::default())?;
    let options = args.selection.options();
    // A wrong option or model is told before any input is waited for.
    model.extract_batch(&[], &options)?;

    let sources = args.input.sources(false);
    let progress = progress(&sources);
    let columns = if model.relations().is_empty() { &ENTITY_COLUMNS[..] } else { &COLUMNS };
    let mut output = Output::new(args.format.get(), progress.clone(), columns)?;
    output.open_page(&page::PAGE)?;
    let enough = ample_bytes(model.device(), model.threads());
    args.input.batches(&sources, &progress, enough, |records| {
        extract(&model, &options, records, &mut output)
    })?;
    output.finish("documents")
}

fn extract(
    model: &Model,
    options: &Options,
    records: &[Record],
    output: &mut Output,
) -> Result<()> {
    let results = with_documents(records, |documents| {
        let documents: Vec<_> = documents.iter().map(|&(_, document)| document).collect();
        model.extract_batch(&documents, options)
    });
    let mut results = results?.into_iter();
    for record in records {
        let found = record.body.as_ref().map_err(String::clone).and_then(|body| {
            let found = results.next().expect("each document has a result");
            Ok((body, found.map_err(|error| error.to_string())?))
        });
        match found {
            Ok((body, found)) => {
                let line = Line::new(model, record, body, &found);
                match output.format() {
                    Format::Jsonl => output.json(&line)?,
                    Format::Html => {
                        page::document(output.raw(), &record.name(), &body.text, &line)?
                    }
                    _ if model.relations().is_empty() => {
                        entity_rows(output, &record.name(), &line)?
                    }
                    _ => triple_rows(output, &record.name(), &line)?,
                }
            }
            Err(error) => output.failure(&record.id, record.name(), error)?,
        }
    }
    output.flush()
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
    /// Only for the caller's entities: the rest are the tagger's.
    #[serde(skip_serializing_if = "Option::is_none")]
    typed_by: Option<TypedBy>,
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
            typed_by: body.has_entities().then_some(entity.typed_by),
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

fn entity_rows(output: &mut Output, id: &str, line: &Line<'_>) -> Result<()> {
    line.entities.iter().try_for_each(|Entity { text, start, end, kind, score, .. }| {
        output.row(&[id, text, kind, &start.to_string(), &end.to_string(), &format!("{score:.3}")])
    })
}

fn triple_rows(output: &mut Output, id: &str, line: &Line<'_>) -> Result<()> {
    line.triples.iter().try_for_each(|triple| {
        let (subject, object) = (&line.entities[triple.subject], &line.entities[triple.object]);
        let score = format!("{:.3}", triple.score);
        output.row(&[
            id,
            &subject.text,
            subject.kind,
            triple.relation,
            &object.text,
            object.kind,
            &score,
        ])
    })
}
