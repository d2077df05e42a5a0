//! Reads documents: a file each, a line each, or a JSON record each.

use std::collections::BTreeMap;

use anyhow::Result;
use indicatif::ProgressBar;
use relata_eval::input::Source;
use relata_eval::input::records::{self, parse_json};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

#[derive(clap::Args)]
pub struct Layout {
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
    /// The field of a JSON record that lists your own entities, as {"start", "end", "type"}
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
    pub entities: Option<Vec<Given>>,
}

#[derive(Deserialize)]
pub struct Given {
    pub start: usize,
    pub end: usize,
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

impl Record {
    pub fn of_text(id: &str, text: Result<Vec<u8>, String>) -> Self {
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

/// Takes each record, and whether the next may be a long time coming.
pub type Sink<'a> = dyn FnMut(Record, bool) -> Result<()> + 'a;

impl Layout {
    pub fn read(&self, source: &Source, progress: &ProgressBar, sink: &mut Sink<'_>) -> Result<()> {
        let is_json = self.jsonl || source.is_json();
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
