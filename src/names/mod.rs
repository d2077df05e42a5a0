//! When two names are the same, and when they name the same entity.

mod entities;
mod short_forms;

use unicode_normalization::UnicodeNormalization;

pub(crate) use entities::{Entities, Identity};
pub(crate) use short_forms::{Form, short_words, without_legal_form};
pub use short_forms::{Name, full_names};

use crate::collapse_spaces;

/// How many of an entity's names are taken from a document, and how many from a gazetteer. A
/// triple's terms grow with the square of this.
pub(crate) const MAX_NAMES: usize = 6;

/// A name without the differences of case, spacing, typography and Unicode form.
pub(crate) fn fold(name: &str) -> String {
    if name.is_ascii() {
        return collapse_spaces(&name.replace('_', " ")).to_ascii_lowercase();
    }
    let plain = |c| match c {
        '_' => Some(' '),
        '‘' | '’' | 'ʼ' => Some('\''),
        '‐'..='―' | '−' => Some('-'),
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        c => Some(c),
    };
    let letters: String = name.nfkc().filter_map(plain).flat_map(char::to_lowercase).collect();
    // By way of capitals, so that "ß" meets "ss".
    collapse_spaces(&letters.to_uppercase().to_lowercase().nfc().collect::<String>()).into_owned()
}

/// A folded name without its article, the commas between its words, and the stops and spaces of
/// its initials: "the U.S." and "U. S." are "us".
pub(crate) fn normalise(name: &str) -> String {
    normalise_folded(&fold(name))
}

pub(crate) fn normalise_folded(folded: &str) -> String {
    let mut after_letter = false;
    let is_kept =
        |&c: &char| !(std::mem::replace(&mut after_letter, c.is_alphabetic()) && c == '.');
    let name: String =
        folded.strip_prefix("the ").unwrap_or(folded).chars().filter(is_kept).collect();
    let is_initial = |word: &str| word.parse().is_ok_and(char::is_alphabetic);
    let words = name.split(' ').map(|word| word.trim_end_matches(','));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let runs = words.chunk_by(|word, next| is_initial(word) && is_initial(next));
    runs.map(<[_]>::concat).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_meet() {
        for [one, other] in [
            ["Zoë O’Brien", " ZOE\u{308}\r\n o'brien"],
            ["Baden–Württemberg", "baden-würt\u{ad}temberg"],
            ["Große Straße", "GROSSE_STRAẞE"],
            ["The U.S.", "ＵＳ"],
            ["Kestrel, Inc.", "kestrel inc"],
            ["J. R. R. Tolkien", "J.R.R. Tolkien"],
            ["Washington , D.C.", "Washington DC"],
            ["Οδυσσέας", "ΟΔΥΣΣΈΑΣ"],
        ] {
            assert_eq!(normalise(one), normalise(other));
        }
    }

    #[test]
    fn other_names_stay_apart() {
        for [one, other] in [
            ["3.5", "35"],
            ["Theo", "o"],
            ["The", ""],
            ["Peña", "Pena"],
            ["1 2", "12"],
            ["1,5", "15"],
            ["J. Ames", "James"],
        ] {
            assert_ne!(normalise(one), normalise(other));
        }
    }
}
