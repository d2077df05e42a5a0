//! Reads instances in the CGRE, OpenNRE and Riedel formats.

use std::ops::Range;

use anyhow::Result;
use indicatif::ProgressBar;
use relata::{Instance, Mention, Place};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Source;
use super::records::{elements_or_lines, parse_json};

pub struct Record {
    text: String,
    sides: [Side; 2],
}

#[derive(Deserialize)]
struct Json {
    text: Option<String>,
    token: Option<Vec<String>>,
    #[serde(alias = "h")]
    sub: Side,
    #[serde(alias = "t")]
    obj: Side,
}

#[derive(Default, Deserialize)]
struct Side {
    #[serde(default, deserialize_with = "string_or_number")]
    id: Option<String>,
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Characters of `text`, or places in `token`.
    pos: Option<[usize; 2]>,
    /// Bytes of the text.
    start: Option<usize>,
    end: Option<usize>,
}

fn string_or_number<'de, D: Deserializer<'de>>(id: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(id)? {
        Value::Null => Ok(None),
        Value::String(id) => Ok(Some(id)),
        Value::Number(id) => Ok(Some(id.to_string())),
        other => Err(D::Error::custom(format_args!("the id {other} is not a string or a number"))),
    }
}

impl Record {
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn instance(&self, source: u64) -> Instance<'_> {
        let [head, tail] = self.sides.each_ref().map(|side| Mention {
            place: side
                .span()
                .map_or(Place::Name(side.name.as_deref().unwrap_or_default()), Place::Span),
            id: side.id.as_deref(),
            kind: side.kind.as_deref(),
        });
        Instance { text: &self.text, head, tail, source }
    }

    fn from_json(record: &[u8]) -> Result<Self, String> {
        let Json { text, token, sub, obj } = parse_json(record)?;
        let text = token.as_ref().map(|tokens| tokens.join(" ")).or(text);
        let text = text.ok_or("the record has neither \"text\" nor \"token\"")?;
        let sides = [sub.placed(&text, token.as_deref())?, obj.placed(&text, token.as_deref())?];
        Ok(Self { text, sides })
    }

    /// Head id, tail id, head, tail, relation, sentence, `###END###`.
    fn from_riedel(line: &[u8]) -> Result<Self, String> {
        let line =
            str::from_utf8(line).map_err(|error| format!("the line is not UTF-8: {error}"))?;
        let [head_id, tail_id, head, tail, _, text] = line.splitn(6, '\t').collect::<Vec<_>>()[..]
        else {
            return Err("the line is neither a JSON record nor six fields between tabs".to_owned());
        };
        let side = |id: &str, name: &str| Side {
            id: Some(id.into()),
            name: Some(name.into()),
            ..Side::default()
        };
        let text = text.trim_end().trim_end_matches("###END###").to_owned();
        Ok(Self { text, sides: [side(head_id, head), side(tail_id, tail)] })
    }
}

impl Side {
    fn span(&self) -> Option<Range<usize>> {
        Some(self.start?..self.end?)
    }

    /// Turns `pos` into bytes. Tools count in different units, so a span must hold its name.
    fn placed(mut self, text: &str, tokens: Option<&[String]>) -> Result<Self, String> {
        if let Some([start, end]) = self.pos {
            let characters =
                |count| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(count);
            let spaced =
                |tokens: &[String]| tokens.iter().map(|token| token.len() + 1).sum::<usize>();
            (self.start, self.end) = match tokens {
                Some(tokens) => (
                    tokens.get(..start).map(spaced),
                    tokens.get(..end).and_then(|t| spaced(t).checked_sub(1)),
                ),
                None => (characters(start), characters(end)),
            };
            self.span().ok_or_else(|| format!("the span {start}..{end} does not fit its text"))?;
        }
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        match (self.span().map(|span| text.get(span)), &self.name) {
            (None, None) => Err("an entity needs a \"name\", or \"start\" and \"end\"".to_owned()),
            (Some(Some(held)), Some(name)) if letters(held) != letters(name) => {
                Err(format!("the span of {name:?} holds {held:?}"))
            }
            _ => Ok(self),
        }
    }
}

pub fn read(
    source: &Source,
    progress: &ProgressBar,
    sink: &mut dyn FnMut(Result<Record, String>) -> Result<()>,
) -> Result<()> {
    let parse = |bytes: Vec<u8>| match bytes.trim_ascii_start() {
        [b'{', ..] => Record::from_json(&bytes),
        _ => Record::from_riedel(&bytes),
    };
    match source.open(progress) {
        Ok(reader) => elements_or_lines(reader, &mut |record| sink(record.bytes.and_then(parse))),
        Err(error) => sink(Err(format!("{}: {error}", source.name))),
    }
}
