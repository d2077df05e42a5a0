//! Reads documents: a file each, a line each, or a JSON record each.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;
use relata::{Document, GivenEntity};
use relata_eval::input::records::{self, parse_json};
use relata_eval::input::{Source, sources};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

/// Counted for each document, so that empty ones fill a batch too.
const RECORD_BYTES: usize = 64;

#[derive(clap::Args)]
pub struct Input {
    /// Text files, JSON files or folders, gzipped or not [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A text to read; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    text: Vec<OsString>,
    /// Take each line as a document
    #[arg(long)]
    lines: bool,
    /// Read JSON records, as is done anyway for files named *.jsonl or *.json
    #[arg(long, conflicts_with = "lines")]
    jsonl: bool,
    /// The field of a JSON record that holds its id
    #[arg(long, value_name = "NAME", default_value = "id")]
    id_field: String,
    /// The field of a JSON record that holds its text
    #[arg(long, value_name = "NAME", default_value = "text")]
    text_field: String,
    /// The field of a JSON record that lists your own entities, as {"start", "end", "type", "id"}
    #[arg(long, value_name = "NAME")]
    entities_field: Option<String>,
}

pub struct Record {
    /// As JSON, exactly as the input has it.
    pub id: Box<RawValue>,
    pub body: Result<Body, String>,
}

pub struct Body {
    pub text: Vec<u8>,
    entities: Option<Vec<Given>>,
}

#[derive(Deserialize)]
struct Given {
    start: usize,
    end: usize,
    #[serde(rename = "type")]
    kind: Option<String>,
    id: Option<Value>,
}

impl Record {
    fn of_text(id: &str, text: Result<Vec<u8>, String>) -> Self {
        Self { id: string_id(id), body: text.map(|text| Body { text, entities: None }) }
    }

    /// The id for people to read.
    pub fn name(&self) -> String {
        serde_json::from_str(self.id.get()).unwrap_or_else(|_| self.id.get().to_owned())
    }
}

fn string_id(id: &str) -> Box<RawValue> {
    to_raw_value(id).expect("any string is JSON")
}

/// Gives `read` the records that could be read, each after its name.
pub fn with_documents<T>(records: &[Record], read: impl FnOnce(&[(&str, Document<'_>)]) -> T) -> T {
    let bodies =
        records.iter().filter_map(|record| Some((record.name(), record.body.as_ref().ok()?)));
    let bodies: Vec<_> = bodies.collect();
    let given = bodies.iter().map(|(_, body)| body.entities.as_deref().unwrap_or_default());
    let entities: Vec<Vec<_>> =
        given.clone().map(|own| own.iter().map(Given::entity).collect()).collect();
    let ids: Vec<Vec<_>> = given.map(|own| own.iter().map(Given::id).collect()).collect();
    let ids: Vec<Vec<_>> =
        ids.iter().map(|own| own.iter().map(Option::as_deref).collect()).collect();
    let documents =
        bodies.iter().zip(entities.iter().zip(&ids)).map(|((name, body), (entities, ids))| {
            let document = Document::new(&body.text);
            let with_given = || document.with_entities(entities).with_ids(ids);
            (name.as_str(), if body.has_entities() { with_given() } else { document })
        });
    read(&documents.collect::<Vec<_>>())
}

impl Body {
    pub fn has_entities(&self) -> bool {
        self.entities.is_some()
    }
}

impl Given {
    fn entity(&self) -> GivenEntity<'_> {
        GivenEntity { span: self.start..self.end, kind: self.kind.as_deref() }
    }

    fn id(&self) -> Option<String> {
        self.id.as_ref().map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned))
    }
}

/// Takes each record, and whether the next may be a long time coming.
type Sink<'a> = dyn FnMut(Record, bool) -> Result<()> + 'a;

impl Input {
    /// With no file, that is standard input, unless there is other input.
    pub fn sources(&self, has_other_input: bool) -> Vec<Source> {
        match self.files.is_empty() && (has_other_input || !self.text.is_empty()) {
            true => Vec::new(),
            false => sources(&self.files),
        }
    }

    /// Gives `take` the records in order, about `enough` bytes at a time.
    pub fn batches(
        &self,
        sources: &[Source],
        progress: &ProgressBar,
        enough: usize,
        mut take: impl FnMut(&[Record]) -> Result<()>,
    ) -> Result<()> {
        let (mut records, mut bytes) = (Vec::new(), 0);
        let mut push = |record: Record, is_waiting: bool| {
            bytes += RECORD_BYTES + record.body.as_ref().map_or(0, |body| body.text.len());
            records.push(record);
            if is_waiting || bytes >= enough {
                bytes = 0;
                take(&std::mem::take(&mut records))?;
            }
            Ok(())
        };
        for (number, text) in (1..).zip(&self.text) {
            let text = Ok(text.as_encoded_bytes().into());
            push(Record::of_text(&format!("text:{number}"), text), false)?;
        }
        sources.iter().try_for_each(|source| self.read(source, progress, &mut push))?;
        take(&records)
    }

    fn read(&self, source: &Source, progress: &ProgressBar, sink: &mut Sink<'_>) -> Result<()> {
        let is_json = self.jsonl || self.entities_field.is_some() || source.is_json();
        if !is_json && !self.lines {
            let text = source.read_whole(progress).map_err(|error| error.to_string());
            return sink(Record::of_text(&source.name, text), false);
        }
        let reader = match source.open(progress) {
            Ok(reader) => reader,
            Err(error) => {
                return sink(Record::of_text(&source.name, Err(error.to_string())), false);
            }
        };
        let mut take = |records::Record { number, bytes, is_latest }| {
            let place = format!("{}:{number}", source.name);
            let record = match bytes {
                Ok(json) if is_json => self.parse(&json, &place),
                text => Record::of_text(&place, text),
            };
            sink(record, is_latest && source.path.is_none())
        };
        match is_json {
            true => records::elements_or_lines(reader, &mut take),
            false => records::lines(reader, &mut take),
        }
    }

    fn parse(&self, line: &[u8], place: &str) -> Record {
        let fields: Result<Fields<'_>, _> = parse_json(line);
        let id = fields.as_ref().ok().and_then(|fields| fields.get(&self.id_field));
        let id = id.map_or_else(|| string_id(place), |&id| id.to_owned());
        let body = fields.and_then(|fields| {
            let entities =
                self.entities_field.as_ref().map(|name| field(&fields, name)).transpose()?;
            Ok(Body { text: field::<String>(&fields, &self.text_field)?.into_bytes(), entities })
        });
        Record { id, body }
    }
}

type Fields<'a> = BTreeMap<String, &'a RawValue>;

fn field<T: DeserializeOwned>(fields: &Fields<'_>, name: &str) -> Result<T, String> {
    let names = fields.keys();
    let value =
        fields.get(name).ok_or_else(|| format!("the record has no {name:?}, only {names:?}"))?;
    serde_json::from_str(value.get()).map_err(|error| format!("the field {name:?}: {error}"))
}
