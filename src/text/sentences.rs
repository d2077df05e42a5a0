//! Finds where sentences begin.
//!
//! The test looks only at the few characters around a word. So it runs in the tokenizer's stream,
//! and gives the same answer however the text is wrapped or cut into blocks.

use std::ops::Range;

const STOPS: [char; 7] = ['.', '!', '?', '…', '؟', '।', '۔'];
/// No space follows these.
const WIDE_STOPS: [char; 3] = ['。', '！', '？'];
const CLOSERS: [char; 9] = ['"', '\'', ')', ']', '”', '’', '»', '」', '』'];
const MAX_CLOSERS: usize = 4;
const ABBREVIATIONS: &[&str] = &[
    "Adm", "Apr", "Aug", "Ave", "Bros", "Capt", "Co", "Col", "Corp", "Dec", "Dept", "Dr", "Feb",
    "Fig", "Fr", "Ft", "Gen", "Gov", "Hon", "Inc", "Jan", "Jr", "Lt", "Ltd", "Maj", "Mr", "Mrs",
    "Ms", "Mt", "No", "Nov", "Oct", "Pres", "Prof", "Rep", "Rev", "Sen", "Sep", "Sept", "Sgt",
    "Sr", "St", "Vol", "al", "approx", "ca", "cf", "pp", "vol", "vs",
];
const LONGEST_ABBREVIATION: usize = 6;

/// Whether the word that starts at byte `at` opens a sentence.
pub(crate) fn opens_sentence(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end();
    let gap = &text[before.len()..at];
    if parts_paragraphs(gap) {
        return true;
    }
    let before =
        (0..MAX_CLOSERS).fold(before, |rest, _| rest.strip_suffix(CLOSERS).unwrap_or(rest));
    let word = &text[at..];
    if before.ends_with(WIDE_STOPS) {
        return !word.starts_with(CLOSERS) && !word.starts_with(WIDE_STOPS);
    }
    let continues =
        |c: char| c.is_lowercase() || STOPS.contains(&c) || matches!(c, ',' | ';' | ')');
    !gap.is_empty()
        && before.ends_with(STOPS)
        && !word.starts_with(continues)
        && !before.strip_suffix('.').is_some_and(ends_with_abbreviation)
}

/// The sentences of `text`, without the white space around them.
pub(crate) fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut starts = vec![text.len() - text.trim_start_matches(is_padding).len()];
    // Only a word after a line break or a stop can open one.
    let mut may_open = false;
    for (at, c) in text.char_indices().skip_while(|&(_, c)| is_padding(c)) {
        if may_open && !c.is_whitespace() {
            starts.extend(opens_sentence(text, at).then_some(at));
            may_open = CLOSERS.contains(&c);
        }
        may_open |= !c.is_ascii_alphanumeric()
            && (matches!(c, '\n' | '\u{2029}') || STOPS.contains(&c) || WIDE_STOPS.contains(&c));
    }
    starts.push(text.len());
    let trimmed = |ends: &[usize]| ends[0]..ends[0] + text[ends[0]..ends[1]].trim_end().len();
    starts.windows(2).map(trimmed).filter(|sentence| !sentence.is_empty()).collect()
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether the `gap` between two words has a blank line.
pub(crate) fn parts_paragraphs(gap: &str) -> bool {
    gap.matches('\n').nth(1).is_some() || gap.contains('\u{2029}')
}

fn ends_with_abbreviation(text: &str) -> bool {
    let letters = text.char_indices().rev().take_while(|(_, c)| c.is_alphanumeric());
    let word = letters.take(LONGEST_ABBREVIATION + 1).last().map_or("", |(at, _)| &text[at..]);
    let is_initial = word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    is_initial || ABBREVIATIONS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_open_at_the_bars() {
        for marked in [
            "Dr. Osei met J. R. Marsh in St. Louis. |They left.",
            "She said \"Go!\" |He went, e.g. to Porto... and back? |Yes.",
            "It cost 3.50 in 1990. |1991 was dearer .\r\n|Then the U.S. Senate met.",
            "A heading\r\n \r\n|a paragraph that is\nHard wrapped",
            "他来了。|她说「好。」|走了",
        ] {
            let text = marked.replace('|', "");
            let mut found = String::new();
            for (at, c) in text.char_indices() {
                if !c.is_whitespace() && opens_sentence(&text, at) {
                    found.push('|');
                }
                found.push(c);
            }
            assert_eq!(found, marked);
            let whole = sentences(&text).into_iter().map(|sentence| &text[sentence]);
            assert!(whole.eq(marked.split('|').map(str::trim)), "{marked}");
        }
    }
}
