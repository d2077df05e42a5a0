//! Joins tokens as a person would type them.

use std::ops::Range;

const CLOSERS: [char; 8] = [',', '.', ';', ':', '!', '?', ')', ']'];
const OPENERS: [char; 2] = ['(', '['];

pub(super) struct Joined {
    pub text: String,
    /// Each token's bytes, unless it is blank.
    tokens: Vec<Option<Range<usize>>>,
}

impl Joined {
    pub fn new<'a>(tokens: impl IntoIterator<Item = &'a String>) -> Self {
        let mut text = String::new();
        let push = |token: &String| {
            let mut start = None;
            for word in token.split_whitespace() {
                if !(text.is_empty() || text.ends_with(OPENERS) || clings(word)) {
                    text.push(' ');
                }
                start.get_or_insert(text.len());
                text.push_str(word);
            }
            Some(start?..text.len())
        };
        let tokens = tokens.into_iter().map(push).collect();
        Self { text, tokens }
    }

    /// The bytes of a run of tokens.
    pub fn span(&self, tokens: Range<usize>) -> Result<Range<usize>, String> {
        let span = self.tokens.get(tokens.clone()).and_then(|run| {
            Some(run.iter().flatten().next()?.start..run.iter().flatten().next_back()?.end)
        });
        span.ok_or_else(|| format!("the span {tokens:?} does not fit its tokens"))
    }
}

/// Whether `word` follows the one before it without a space.
fn clings(word: &str) -> bool {
    let ends_word = |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    word.starts_with(CLOSERS) || word.strip_prefix("'s").is_some_and(ends_word)
}
