//! Varies the examples from epoch to epoch, so that the model meets texts as users write them.

use std::borrow::Cow;
use std::ops::Range;

use fastrand::Rng;
use relata_eval::{Example, Fact, Labelled};

/// Short texts are sometimes joined, which teaches that a sentence's neighbours are not part of it.
const JOINED: f32 = 0.15;
const SHORT_BYTES: usize = 400;
const LOWER_CASED: f32 = 0.03;
/// Documents are sometimes cut into runs of one to three sentences.
const CUT: f32 = 0.2;

pub fn vary<'a>(examples: Vec<&'a Example>, rng: &mut Rng) -> Vec<Cow<'a, Example>> {
    let mut varied: Vec<Cow<'_, Example>> = Vec::new();
    for example in examples {
        match varied.last_mut() {
            Some(last) if rng.f32() < JOINED && can_join(last, example) => {
                join(last.to_mut(), example)
            }
            _ => varied.push(Cow::Borrowed(example)),
        }
    }
    // Only ASCII, which keeps every span where it is.
    varied
        .iter_mut()
        .filter(|_| rng.f32() < LOWER_CASED)
        .for_each(|e| e.to_mut().text.make_ascii_lowercase());
    varied
}

/// The bytes of the text, whole or in parts.
pub fn excerpts(example: &Example, rng: &mut Rng) -> Vec<Range<usize>> {
    if example.sentences.is_empty() || rng.f32() >= CUT {
        return std::iter::once(0..example.text.len()).collect();
    }
    example
        .sentences
        .chunks(rng.usize(1..=3))
        .map(|run| run[0].start..run[run.len() - 1].end)
        .collect()
}

fn can_join(first: &Example, second: &Example) -> bool {
    let is_short = |e: &Example| {
        e.labelled != Labelled::OnePair && e.sentences.len() < 2 && e.text.len() < SHORT_BYTES
    };
    // A name in both would be one entity, with triples that neither text has labels for.
    let shares_name =
        |a: &Example, b: &Example| a.entities.iter().any(|entity| b.text.contains(&entity.name));
    is_short(first)
        && is_short(second)
        && !shares_name(first, second)
        && !shares_name(second, first)
}

fn join(first: &mut Example, second: &Example) {
    first.text.push(' ');
    let (bytes, entities) = (first.text.len(), first.entities.len());
    first.text.push_str(&second.text);
    first.sentences.clear();
    first.entities.extend(second.entities.iter().cloned());
    for span in first.entities[entities..].iter_mut().flat_map(|entity| &mut entity.mentions) {
        *span = span.start + bytes..span.end + bytes;
    }
    let moved = |fact: &Fact| Fact {
        subject: fact.subject + entities,
        object: fact.object + entities,
        ..fact.clone()
    };
    first.facts.extend(second.facts.iter().map(moved));
}
