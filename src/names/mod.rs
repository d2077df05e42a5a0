//! When two names are the same, and when they name the same entity.

mod short_forms;

use unicode_normalization::UnicodeNormalization;

pub(crate) use short_forms::is_person;
pub use short_forms::{Name, full_names};

use crate::collapse_spaces;

/// A name without the differences of case, spacing, typography and Unicode form.
pub(crate) fn fold(name: &str) -> String {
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

/// A folded name without its article and the stops of its abbreviations: "the U.S." is "us".
pub(crate) fn normalise(name: &str) -> String {
    let folded = fold(name);
    let mut after_letter = false;
    let is_kept =
        |&c: &char| !(std::mem::replace(&mut after_letter, c.is_alphabetic()) && c == '.');
    folded.strip_prefix("the ").unwrap_or(&folded).chars().filter(is_kept).collect()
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
            ["Kestrel Inc.", "kestrel inc"],
            ["Οδυσσέας", "ΟΔΥΣΣΈΑΣ"],
        ] {
            assert_eq!(normalise(one), normalise(other));
        }
    }

    #[test]
    fn other_names_stay_apart() {
        for [one, other] in [["3.5", "35"], ["Theo", "o"], ["The", ""], ["Peña", "Pena"]] {
            assert_ne!(normalise(one), normalise(other));
        }
    }
}
