//! Finds entities that are given by name alone.

use std::iter::successors;
use std::ops::Range;

use relata::{Place, find_name};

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
    if let Some(words) = as_prepared_words(text, places) {
        return words.map(Some);
    }
    // A span or the longer name goes first, so that "Lyon" is not found inside "Lyon Foods".
    let rank = |side: usize| match &places[side] {
        Place::Span(_) => usize::MAX,
        Place::Name(name) => name.len(),
    };
    let mut spans = [None, None];
    for side in if rank(0) >= rank(1) { [0, 1] } else { [1, 0] } {
        spans[side] = match &places[side] {
            Place::Span(span) => Some(span.clone()),
            Place::Name(name) => find_name(text, name, &spans[1 - side].clone().unwrap_or(0..0)),
        };
    }
    spans
}

/// In prepared text each entity is one word between spaces, and "windsor" is not in "windsor.".
fn as_prepared_words(text: &str, places: &[Place<'_>; 2]) -> Option<[Range<usize>; 2]> {
    let find = |place: &Place<'_>| {
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let mut words = text.split_whitespace().map(|word| start(word)..start(word) + word.len());
        words.find(|word| match place {
            Place::Span(span) => word == span,
            Place::Name(name) => text[word.clone()] == **name,
        })
    };
    let words = [find(&places[0])?, find(&places[1])?];
    let is_joined = words.iter().any(|word| text[word.clone()].contains('_'));
    (is_joined || text.to_lowercase() == text).then_some(words)
}
