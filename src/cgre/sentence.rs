//! Brings an instance to the form that CGRE is trained on: lower-case words, an entity being one.

use std::borrow::Cow;
use std::ops::Range;

use super::{Instance, Place};
use crate::text::{check_size, find_name, push_words, spans_to_bytes, word_form};
use crate::{ErrorKind, Offsets, Result};

/// An instance as words.
pub struct Sentence<'a> {
    /// As vocabularies hold them.
    pub words: Vec<Cow<'a, str>>,
    /// The head's and the tail's place in `words`.
    pub entities: [usize; 2],
    /// The head and the tail as the text has them.
    pub names: [&'a str; 2],
}

impl<'a> Sentence<'a> {
    /// Fails if an entity is not in the text.
    pub fn new(instance: &Instance<'a>, unit: Offsets) -> Result<Self> {
        let text = instance.text;
        check_size(text.len())?;
        let places = in_bytes(text, [&instance.head.place, &instance.tail.place], unit)?;
        match Self::word_for_word(text, &places) {
            Some(sentence) => Ok(sentence),
            None => Ok(Self::from_raw(text, locate(text, &places)?)),
        }
    }

    /// For text that is already prepared: each entity is one of its words, and either it has no
    /// capitals or a name is joined with `_`.
    fn word_for_word(text: &'a str, places: &[Place<'_>; 2]) -> Option<Self> {
        let words: Vec<_> = text.split_whitespace().collect();
        let find = |place: &Place<'_>| match place {
            Place::Name(name) => words.iter().position(|word| word == name),
            Place::Span(span) => words.iter().position(|&w| std::ptr::eq(w, &text[span.clone()])),
        };
        let entities = [find(&places[0])?, find(&places[1])?];
        let names = entities.map(|entity| words[entity]);
        let has_capitals = text.chars().any(|c| c.is_uppercase() && c.to_lowercase().ne([c]));
        let words = match has_capitals {
            false => words.into_iter().map(Cow::Borrowed).collect(),
            true if names.iter().any(|name| name.contains('_')) => {
                words.into_iter().map(word_form).collect()
            }
            true => return None,
        };
        Some(Self { words, entities, names })
    }

    /// The spans must be apart.
    pub(crate) fn from_raw(text: &'a str, spans: [Range<usize>; 2]) -> Self {
        let names = spans.clone().map(|span| &text[span]);
        let (mut words, mut entities, mut done) = (Vec::new(), [0; 2], 0);
        for side in if spans[0].start < spans[1].start { [0, 1] } else { [1, 0] } {
            push_words(&text[done..spans[side].start], &mut words);
            entities[side] = words.len();
            words.push(word_form(names[side]));
            done = spans[side].end;
        }
        push_words(&text[done..], &mut words);
        Self { words, entities, names }
    }
}

fn in_bytes<'a>(text: &str, places: [&Place<'a>; 2], unit: Offsets) -> Result<[Place<'a>; 2]> {
    let span = |place: &&Place<'_>| match place {
        Place::Span(span) => Some(span.clone()),
        Place::Name(_) => None,
    };
    let spans: Vec<_> = places.iter().filter_map(span).collect();
    let mut spans = spans_to_bytes(text, &spans, unit)?.into_iter();
    Ok(places.map(|place| match place {
        Place::Span(_) => Place::Span(spans.next().unwrap_or_default()),
        Place::Name(name) => Place::Name(name),
    }))
}

/// A span or the longer name goes first, so that "Lyon" is not found inside "Lyon Foods".
fn locate(text: &str, places: &[Place<'_>; 2]) -> Result<[Range<usize>; 2]> {
    let rank = |place: &Place<'_>| match place {
        Place::Span(_) => usize::MAX,
        Place::Name(name) => name.len(),
    };
    let mut spans = [0..0, 0..0];
    for side in if rank(&places[0]) >= rank(&places[1]) { [0, 1] } else { [1, 0] } {
        spans[side] = match &places[side] {
            Place::Span(span) => span.clone(),
            Place::Name(name) => find_name(text, name, &spans[1 - side]).ok_or_else(|| {
                let (own, other) = if side == 0 { ("head", "tail") } else { ("tail", "head") };
                ErrorKind::Input.error(match find_name(text, name, &(0..0)) {
                    Some(_) => format!("the {own} {name:?} is found only inside the {other}"),
                    None => format!("the {own} {name:?} is not in the sentence"),
                })
            })?,
        };
    }
    Ok(spans)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mention;
    use Place::{Name, Span};

    fn read(text: &str, head: Place<'_>, tail: Place<'_>) -> Result<(String, [usize; 2])> {
        let [head, tail] = [head, tail].map(|place| Mention { place, id: None, kind: None });
        let sentence = Sentence::new(&Instance { text, head, tail, source: 0 }, Offsets::Bytes)?;
        Ok((sentence.words.join(" "), sentence.entities))
    }

    #[test]
    fn prepared_text_is_taken_word_for_word() {
        let expected = Ok(("windsor. h_e left windsor today, windsor".to_owned(), [1, 3]));
        assert_eq!(
            read("windsor. h_e left windsor today, windsor", Name("h_e"), Name("windsor")),
            expected
        );
        assert_eq!(
            read("Windsor. H_E left Windsor today, Windsor", Name("H_E"), Span(18..25)),
            expected
        );
    }

    #[test]
    fn raw_text_is_prepared() {
        let expected = Ok(("lyon_foods is based in lyon .".to_owned(), [4, 0]));
        assert_eq!(
            read("Lyon Foods is based in Lyon.", Name("Lyon"), Name("Lyon Foods")),
            expected
        );
        assert_eq!(read("Lyon Foods is based in Lyon.", Span(23..27), Span(0..10)), expected);
        let plain = read("Ines left Porto today, sadly", Name("Ines"), Name("Porto")).unwrap();
        assert_eq!(plain.0, "ines left porto today , sadly");
    }

    #[test]
    fn a_missing_name_is_an_error() {
        let error = |head, tail| read("Lyon Foods grew.", head, tail).unwrap_err().to_string();
        assert_eq!(error(Name("Lyon"), Name("Oslo")), "the tail \"Oslo\" is not in the sentence");
        assert_eq!(
            error(Name("Lyon"), Span(0..10)),
            "the head \"Lyon\" is found only inside the tail"
        );
    }
}
