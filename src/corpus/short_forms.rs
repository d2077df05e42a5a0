//! Finds "Curie" in a document where only a gazetteer's "Marie Curie" was found.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Mention;
use crate::names::{Form, Name, fold, full_names, short_words};
use crate::text::{is_function_word, parts_paragraphs, word_end};
use crate::typing::Typing;

/// The words outside `mentions` that shorten just one of their entities, with its type.
pub(super) fn find(
    text: &str,
    mentions: &[Mention],
    typing: &Typing,
) -> Vec<(Range<usize>, usize)> {
    let meanings = meanings(text, mentions, typing);
    let mut found = Vec::new();
    if meanings.is_empty() {
        return found;
    }
    let starts = [0].into_iter().chain(mentions.iter().map(|mention| mention.span.end));
    let ends = mentions.iter().map(|mention| mention.span.start).chain([text.len()]);
    for (mut at, end) in starts.zip(ends) {
        while let Some(capital) = text.get(at..end).and_then(|gap| gap.find(char::is_uppercase)) {
            let span = at + capital..word_end(text, at + capital);
            let word = &text[span.clone()];
            let folded = fold(word);
            let acronym =
                (!word.contains(char::is_lowercase)).then(|| Form::Acronym(folded.clone()));
            let meaning = meanings.get(&Form::Words(folded)).or_else(|| meanings.get(&acronym?));
            at = span.end;
            if let Some(&Some((_, kind))) = meaning
                && at <= end
                && stands_alone(text, &span)
            {
                found.push((span, kind));
            }
        }
    }
    found
}

/// The one entity that each form stands for, with its type, or none if there are two.
fn meanings(
    text: &str,
    mentions: &[Mention],
    typing: &Typing,
) -> HashMap<Form, Option<(usize, usize)>> {
    let mut seen = HashSet::default();
    let written = mentions.iter().map(|mention| (&text[mention.span.clone()], mention.kind.kind()));
    let full = written.filter(|&(name, _)| name.contains(char::is_whitespace) && seen.insert(name));
    let (names, kinds): (Vec<_>, Vec<_>) =
        full.map(|(name, kind)| (Name::new(name, &typing.types()[kind]), kind)).unzip();
    let mut meanings = HashMap::default();
    for (name, entity) in names.iter().zip(full_names(&names, |_, _| false)) {
        let own = Some((entity, kinds[entity]));
        for form in short_words(name) {
            let meaning = meanings.entry(form).or_insert(own);
            *meaning = meaning.filter(|_| *meaning == own);
        }
    }
    meanings
}

/// "Curie" is not Marie in "Pierre Curie", "Joliot-Curie" or "Curie Institute".
fn stands_alone(text: &str, word: &Range<usize>) -> bool {
    let is_joiner = |c: char| c.is_whitespace() || c == '-';
    let is_name = |word: &str| word.starts_with(char::is_uppercase) && !is_function_word(word);
    let before = text[..word.start].trim_end_matches(is_joiner);
    let after = text[word.end..].trim_start_matches(is_joiner);
    let gaps = [&text[before.len()..word.start], &text[word.end..text.len() - after.len()]];
    let last = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
    let next = &after[..after.len() - after.trim_start_matches(char::is_alphanumeric).len()];
    let goes_on = |gap: &str, word| is_name(word) && !parts_paragraphs(gap);
    let is_inside_word = gaps[0].is_empty() && !last.is_empty();
    !(is_function_word(&text[word.clone()])
        || is_inside_word
        || goes_on(gaps[0], last)
        || goes_on(gaps[1], next))
}
