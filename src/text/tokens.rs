//! Turns text of any length into a stream of tokens, a block at a time.

use std::ops::Range;

use super::sentences::opens_sentence;
use crate::format::UNKNOWN_WORD;
use crate::{ErrorKind, Result};

/// Bounds the tokenizer's working memory, which is some hundred times its input.
const BLOCK_BYTES: usize = 4096;

/// The largest unit of text that a token is the first of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opens {
    /// It continues a word.
    Nothing,
    /// A unit of the tokenizer's pre-tokenizer.
    Word,
    /// And so a word too.
    Sentence,
}

/// How a token's word is written. The values are rows of the model's case table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// Or without letters.
    Lower = 0,
    /// Its first letter is a capital.
    Capitalised = 1,
    /// It has several letters, all capitals.
    Upper = 2,
}

/// A piece of a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its row in the encoder's table.
    pub id: i32,
    /// Of its whole word.
    pub case: Case,
    /// What begins with it.
    pub opens: Opens,
    /// Bytes of the whole text.
    pub span: Range<usize>,
}

/// A Hugging Face tokenizer, set up so that nothing in a text is cut or taken as a command.
pub struct Tokenizer {
    inner: Box<tokenizers::Tokenizer>,
    /// The ids of `[CLS]` and `[SEP]`.
    pub frame: [i32; 2],
}

impl Tokenizer {
    /// Reads a `tokenizer.json`.
    pub fn from_json(json: &[u8]) -> tokenizers::Result<Self> {
        let mut inner = Box::new(tokenizers::Tokenizer::from_bytes(json)?);
        inner.with_truncation(None)?.with_padding(None);
        // `[SEP]` in a user's text stays text.
        inner.set_encode_special_tokens(true);
        match *inner.encode("", true)?.get_ids() {
            [first, last] => Ok(Self { inner, frame: [first as i32, last as i32] }),
            _ => Err("it must put one special token before a text and one after".into()),
        }
    }

    pub(crate) fn id(&self, token: &str) -> Option<i32> {
        self.inner.token_to_id(token).map(|id| id as i32)
    }

    /// Appends the tokens of the block that starts at byte `from`, and returns where it ends.
    pub(crate) fn push_block(
        &self,
        text: &str,
        from: usize,
        tokens: &mut Vec<Token>,
    ) -> Result<usize> {
        let end = from + block_length(&text[from..]);
        let encoding = self
            .inner
            .encode(&text[from..end], false)
            .map_err(|error| ErrorKind::Input.error(error).about("cannot tokenise the text"))?;
        let (ids, offsets) = (encoding.get_ids(), encoding.get_offsets());
        let mut first = 0;
        for word in encoding.get_word_ids().chunk_by(|a, b| a == b) {
            let pieces = first..first + word.len();
            let span = |piece: usize| from + offsets[piece].0..from + offsets[piece].1;
            let written = text[span(first).start..span(pieces.end - 1).end].trim_start();
            let start = span(pieces.end - 1).end - written.len();
            let opens = if opens_sentence(text, start) { Opens::Sentence } else { Opens::Word };
            let case = Case::of(written);
            tokens.extend(pieces.clone().map(|piece| Token {
                id: ids[piece] as i32,
                case,
                opens: if piece == first { opens } else { Opens::Nothing },
                span: span(piece),
            }));
            first = pieces.end;
        }
        Ok(end)
    }

    /// The words of `text` that have a piece which the vocabulary lacks, and all its words.
    pub(crate) fn unknown_words(&self, text: &str) -> Result<[usize; 2]> {
        let unknown = self.id(UNKNOWN_WORD);
        let (mut counts, mut done, mut tokens) = ([0, 0], 0, Vec::new());
        while done < text.len() {
            done = self.push_block(text, done, &mut tokens)?;
            for word in tokens.chunk_by(|_, next| next.opens == Opens::Nothing) {
                counts[0] += usize::from(word.iter().any(|token| Some(token.id) == unknown));
                counts[1] += 1;
            }
            tokens.clear();
        }
        Ok(counts)
    }

    pub(crate) fn push_ids(&self, text: &str, ids: &mut Vec<i32>) -> Result<()> {
        let (mut done, mut tokens) = (0, Vec::new());
        while done < text.len() {
            done = self.push_block(text, done, &mut tokens)?;
            ids.extend(tokens.drain(..).map(|token| token.id));
        }
        Ok(())
    }
}

/// A block ends at a space where it can, so that no word is cut.
fn block_length(text: &str) -> usize {
    if text.len() <= BLOCK_BYTES {
        return text.len();
    }
    let block = &text[..text.floor_char_boundary(BLOCK_BYTES)];
    block.rfind([' ', '\n', '\t']).filter(|&at| at > 0).unwrap_or(block.len())
}

impl Case {
    fn of(word: &str) -> Self {
        let is_upper = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
        if is_upper && word.chars().nth(1).is_some() {
            Self::Upper
        } else if word.starts_with(char::is_uppercase) {
            Self::Capitalised
        } else {
            Self::Lower
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn tokenizer() -> Tokenizer {
        let vocabulary = ["[UNK]", "[CLS]", "[SEP]", ".", "[", "]", "sep", "zoe", "w", "##w"];
        let vocabulary: std::collections::HashMap<_, _> = vocabulary.into_iter().zip(0..).collect();
        let json = serde_json::json!({
            "added_tokens": [{"id": 2, "content": "[SEP]", "special": true, "single_word": false,
                              "lstrip": false, "rstrip": false, "normalized": false}],
            "normalizer": {"type": "BertNormalizer", "clean_text": true, "lowercase": true,
                           "handle_chinese_chars": true},
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
            "model": {"type": "WordPiece", "unk_token": "[UNK]", "vocab": vocabulary,
                      "continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
        });
        Tokenizer::from_json(json.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn tokens_carry_their_place_case_and_what_they_open() {
        let (text, mut tokens) = ("\u{feff}Zoë ww. WW", Vec::new());
        tokenizer().push_block(text, 0, &mut tokens).unwrap();
        let seen: Vec<_> =
            tokens.iter().map(|t| (&text[t.span.clone()], t.case, t.opens)).collect();
        let expected = [
            ("Zoë", Case::Capitalised, Opens::Word),
            ("w", Case::Lower, Opens::Word),
            ("w", Case::Lower, Opens::Nothing),
            (".", Case::Lower, Opens::Word),
            ("W", Case::Upper, Opens::Sentence),
            ("W", Case::Upper, Opens::Nothing),
        ];
        assert_eq!(seen, expected);
    }

    #[test]
    fn a_special_token_in_the_text_stays_text() {
        let mut ids = Vec::new();
        tokenizer().push_ids("[SEP]", &mut ids).unwrap();
        assert_eq!(ids, [4, 6, 5]);
    }

    #[test]
    fn blocks_do_not_cut_words() {
        let mut ids = Vec::new();
        tokenizer().push_ids(&"Zoë ".repeat(BLOCK_BYTES), &mut ids).unwrap();
        assert_eq!(ids, [7; BLOCK_BYTES]);
    }
}
