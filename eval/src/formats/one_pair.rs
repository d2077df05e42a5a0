//! The CGRE, OpenNRE and Riedel formats: a sentence and one pair of entities.

use std::ops::Range;

use relata::{Instance, Mention, Place};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::names::locate_pair;
use super::spans::Unit;
use super::tokens::Joined;
use crate::input::records::parse_json;
use crate::labels::letters;
use crate::{Entity, Example, Fact, Labelled, Verbatim};

const RIEDEL_END: &str = "###END###";
const NO_RELATION: [&str; 4] = ["NA", "no_relation", "None", "Other"];

/// A sentence that names two entities. Its label is not looked at until it is needed.
pub struct PairRecord {
    text: String,
    tokens: Option<Vec<String>>,
    sides: [Side; 2],
    label: Option<Value>,
}

#[derive(Deserialize)]
struct Json {
    text: Option<String>,
    token: Option<Vec<String>>,
    #[serde(alias = "h")]
    sub: Side,
    #[serde(alias = "t")]
    obj: Side,
    rel: Option<Value>,
    relation: Option<Value>,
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
        Value::String(id) => Ok(Some(id).filter(|id| !id.is_empty())),
        Value::Number(id) => Ok(Some(id.to_string())),
        other => Err(D::Error::custom(format_args!("the id {other} is not a string or a number"))),
    }
}

impl PairRecord {
    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// What a CGRE model scores.
    pub fn instance(&self, source: u64) -> Instance<'_> {
        let [head, tail] = self.sides.each_ref().map(|side| Mention {
            place: side.place(),
            id: side.id.as_deref(),
            kind: side.kind.as_deref(),
        });
        Instance { text: &self.text, head, tail, source }
    }

    pub(super) fn from_json(record: &[u8]) -> Result<Self, String> {
        let Json { text, token, sub, obj, rel, relation } = parse_json(record)?;
        let text = token.as_ref().map(|tokens| tokens.join(" ")).or(text);
        let text = text.ok_or("the record has neither \"text\" nor \"token\"")?;
        let sides = [sub.placed(&text, token.as_deref())?, obj.placed(&text, token.as_deref())?];
        Ok(Self { text, tokens: token, sides, label: rel.or(relation) })
    }

    /// Head id, tail id, head, tail, relation, sentence, `###END###`.
    pub(super) fn from_riedel(line: &[u8]) -> Result<Self, String> {
        let line =
            str::from_utf8(line).map_err(|error| format!("the line is not UTF-8: {error}"))?;
        let [head_id, tail_id, head, tail, label, text] =
            line.splitn(6, '\t').collect::<Vec<_>>()[..]
        else {
            return Err("the line is neither a JSON record nor six fields between tabs".to_owned());
        };
        let side = |id: &str, name: &str| Side {
            id: (!id.is_empty()).then(|| id.into()),
            name: Some(name.into()),
            ..Side::default()
        };
        let text = text.trim_end().trim_end_matches(RIEDEL_END).trim_end().to_owned();
        let sides = [side(head_id, head), side(tail_id, tail)];
        Ok(Self { text, tokens: None, sides, label: Some(label.trim().into()) })
    }

    pub(super) fn into_example(self) -> Result<Example, String> {
        if self.text.contains(RIEDEL_END) {
            return Err(format!("the line goes on after {RIEDEL_END}; end lines with LF or CRLF"));
        }
        let facts = match &self.label {
            Some(Value::String(label)) if is_no_relation(label) => Vec::new(),
            Some(Value::String(label)) if !label.trim().is_empty() => vec![Fact::new(0, label, 1)],
            Some(other) => return Err(format!("the label {other} is not a relation's name")),
            None => return Err("the record has no label, as \"rel\" or \"relation\"".to_owned()),
        };
        let spans = self.sides.each_ref().map(Side::span);
        if let Some(span) = (spans.iter().flatten())
            .find(|&span| self.text.get(span.clone()).is_none_or(|held| held.trim().is_empty()))
        {
            return Err(format!("the span {span:?} does not fit its text"));
        }
        let (text, places) = self.as_typed()?;
        let entities = self.sides.iter().zip(locate_pair(&text, &places)).map(|(side, mention)| {
            let held = || mention.clone().map(|span| text[span].to_owned());
            Entity {
                id: side.id.clone(),
                name: side.name.clone().or_else(held).unwrap_or_default(),
                kind: side.kind.clone(),
                mentions: Vec::from_iter(mention),
            }
        });
        let entities = entities.collect();
        let verbatim = Some(Verbatim { text: Some(self.text).filter(|own| *own != text), spans });
        let labelled = Labelled::OnePair;
        Ok(Example { text, entities, facts, labelled, verbatim, ..Example::default() })
    }

    /// The text as a person would type it, and the pair's places in that.
    fn as_typed(&self) -> Result<(String, [Place<'_>; 2]), String> {
        let mut places = self.sides.each_ref().map(Side::place);
        let counts_bytes =
            self.sides.iter().any(|side| side.pos.is_none() && side.span().is_some());
        let Some(tokens) = self.tokens.as_ref().filter(|_| !counts_bytes) else {
            return Ok((self.text.clone(), places));
        };
        let joined = Joined::new(tokens);
        for (place, side) in places.iter_mut().zip(&self.sides) {
            if let Some([start, end]) = side.pos {
                *place = Place::Span(joined.span(start..end)?);
            }
        }
        Ok((joined.text, places))
    }
}

pub(crate) fn is_no_relation(label: &str) -> bool {
    NO_RELATION.iter().any(|name| label.eq_ignore_ascii_case(name))
}

impl Side {
    fn span(&self) -> Option<Range<usize>> {
        Some(self.start?..self.end?)
    }

    fn place(&self) -> Place<'_> {
        self.span().map_or(Place::Name(self.name.as_deref().unwrap_or_default()), Place::Span)
    }

    /// Turns `pos` into bytes. Tools count in different units, so a span must hold its name.
    fn placed(mut self, text: &str, tokens: Option<&[String]>) -> Result<Self, String> {
        if let Some([start, end]) = self.pos {
            let characters = |count| Unit::Characters.byte(text, count);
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
        match (self.span().map(|span| text.get(span)), &self.name) {
            (None, None) => Err("an entity needs a \"name\", or \"start\" and \"end\"".to_owned()),
            (Some(Some(held)), Some(name)) if letters(held) != letters(name) => {
                Err(format!("the span of {name:?} holds {held:?}"))
            }
            _ => Ok(self),
        }
    }
}
