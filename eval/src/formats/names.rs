//! Finds entities that are given by name alone.

use std::iter::successors;
use std::ops::Range;

use relata::features::{Sentence, find_name};
use relata::{Instance, Mention, Offsets, Place};

/// Every place where `name` stands as whole words. All are spelt as the first, so that "US" is
/// not also found in "us".
pub(super) fn occurrences(text: &str, name: &str) -> Vec<Range<usize>> {
    let next = |last: &Range<usize>| {
        let spelling = &text[last.clone()];
        find_name(text, spelling, &(0..last.end)).filter(|next| text[next.clone()] == *spelling)
    };
    successors(find_name(text, name, &(0..0)), next).collect()
}

/// Where the scorer takes a pair to be. Spans must fit the text.
pub(super) fn locate_pair(text: &str, places: &[Place<'_>; 2]) -> [Option<Range<usize>>; 2] {
    let [head, tail] = places.clone().map(|place| Mention { place, id: None, kind: None });
    if let Ok(sentence) = Sentence::new(&Instance { text, head, tail, source: 0 }, Offsets::Bytes) {
        let start = |name: &str| name.as_ptr().addr() - text.as_ptr().addr();
        return sentence.names.map(|name| Some(start(name)..start(name) + name.len()));
    }
    // One is absent, or is found only inside the other.
    match places.each_ref().map(|place| match place {
        Place::Span(span) => Some(span.clone()),
        Place::Name(name) => find_name(text, name, &(0..0)),
    }) {
        [Some(head), Some(tail)] if head.len() >= tail.len() => [Some(head), None],
        [Some(_), Some(tail)] => [None, Some(tail)],
        spans => spans,
    }
}
