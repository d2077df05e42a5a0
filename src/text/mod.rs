//! From text to tokens and windows, with every offset kept.

mod offsets;
mod sentences;
mod table;
mod tokens;
mod windows;
mod words;

use std::borrow::Cow;
use std::io::Read;

pub(crate) use offsets::{keep_longest, spans_from_bytes, spans_to_bytes};
pub(crate) use sentences::{opens_sentence, parts_paragraphs, sentences};
pub use table::{Row, Table};
pub use tokens::{Case, Opens, Token, Tokenizer};
pub use windows::{Window, Windows};
pub use words::{find_name, word_form};
pub(crate) use words::{is_function_word, push_words, trim_name, word_end};

use crate::{ErrorKind, Result};

/// The size of the largest text that relata takes: 64 MiB.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

pub(crate) fn check_size(bytes: usize) -> Result<()> {
    match bytes {
        0..=MAX_TEXT_BYTES => Ok(()),
        _ => Err(ErrorKind::TooLarge.error("the text is over 64 MiB; split it")),
    }
}

pub(crate) fn checked_text(bytes: &[u8]) -> Result<&str> {
    check_size(bytes.len())?;
    str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        ErrorKind::Input.error(format_args!("the text is not UTF-8: see byte {at}"))
    })
}

/// Reads a UTF-16 file that has a byte order mark as UTF-8. Any other file passes through
/// unchanged, its mark included, so that offsets count its bytes.
pub fn utf8_reader(file: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file)
}

/// Joins the words of `text` with single spaces, so that a name reads the same across a line break.
pub fn collapse_spaces(text: &str) -> Cow<'_, str> {
    match text.split(' ').all(|word| !word.is_empty() && !word.contains(char::is_whitespace)) {
        true => Cow::Borrowed(text),
        false => Cow::Owned(text.split_whitespace().collect::<Vec<_>>().join(" ")),
    }
}
