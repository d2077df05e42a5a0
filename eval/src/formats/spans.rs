//! Turns the offsets of an annotation tool into bytes.

use std::iter::repeat_n;
use std::ops::Range;

use crate::Entity;

/// What a tool counts.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Bytes,
    Characters,
    Utf16,
}

impl Unit {
    /// For each count from 0, its byte, or none inside a character.
    fn bytes(self, text: &str) -> impl Iterator<Item = Option<usize>> {
        let counts = text.char_indices().flat_map(move |(at, c)| {
            let width = match self {
                Self::Bytes => c.len_utf8(),
                Self::Characters => 1,
                Self::Utf16 => c.len_utf16(),
            };
            [Some(at)].into_iter().chain(repeat_n(None, width - 1))
        });
        counts.chain([Some(text.len())])
    }

    pub fn byte(self, text: &str, count: usize) -> Option<usize> {
        self.bytes(text).nth(count)?
    }
}

/// A mention as a tool marked it.
pub(super) struct Mark {
    pub span: Range<usize>,
    /// What the tool says that the span holds.
    pub quote: Option<String>,
    pub kind: Option<String>,
}

/// An entity for each mark, in the first of `units` that fits them all; one that cuts no word is
/// preferred, since not every tool quotes. The error is that of the first unit.
pub(super) fn entities(text: &str, marks: &[Mark], units: &[Unit]) -> Result<Vec<Entity>, String> {
    let in_unit = |unit: &Unit| {
        let bytes: Vec<_> = unit.bytes(text).collect();
        marks.iter().map(|mark| mark.entity(text, &bytes)).collect::<Result<Vec<_>, _>>()
    };
    let cuts_a_word = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric)
    };
    let fault = |reading: &Result<Vec<Entity>, String>| match reading {
        Ok(entities) => (entities.iter().flat_map(|entity| &entity.mentions))
            .filter(|span| cuts_a_word(span.start) || cuts_a_word(span.end))
            .count(),
        Err(_) => usize::MAX,
    };
    units.iter().map(in_unit).min_by_key(fault).expect("every format has a unit")
}

impl Mark {
    fn entity(&self, text: &str, bytes: &[Option<usize>]) -> Result<Entity, String> {
        let in_bytes = || {
            let (start, end) = ((*bytes.get(self.span.start)?)?, (*bytes.get(self.span.end)?)?);
            let held = text.get(start..end)?;
            // A selection made with the mouse often takes in a space.
            let (name, start) = (held.trim(), end - held.trim_start().len());
            (!name.is_empty()).then_some((name, start..start + name.len()))
        };
        let (name, span) =
            in_bytes().ok_or_else(|| format!("the span {:?} does not fit its text", self.span))?;
        match &self.quote {
            Some(quote) if quote.split_whitespace().ne(name.split_whitespace()) => {
                Err(format!("the span of {quote:?} holds {name:?}"))
            }
            _ => Ok(Entity::at(text, span, self.kind.clone())),
        }
    }
}

impl Entity {
    /// An entity with one mention, which is its name.
    pub(super) fn at(text: &str, span: Range<usize>, kind: Option<String>) -> Self {
        let name = relata::collapse_spaces(&text[span.clone()]).into_owned();
        Self { id: None, name, kind, mentions: vec![span] }
    }
}
