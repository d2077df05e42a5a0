//! Cuts a text into overlapping windows of whole sentences.

use std::ops::Range;

use super::{Opens, Token, Tokenizer};
use crate::Result;
use crate::format::WindowSizes;

/// `[CLS]` and `[SEP]`.
const FRAME: usize = 2;

/// What the encoder reads at once.
pub struct Window {
    /// Without `[CLS]` and `[SEP]`.
    pub tokens: Vec<Token>,
    /// The text between the tokens on either side of the window.
    pub bytes: Range<usize>,
    /// Whether the text goes on before the window, and after it.
    is_cut: [bool; 2],
}

impl Window {
    /// The number of tokens that the encoder reads.
    pub fn framed_length(&self) -> usize {
        self.tokens.len() + FRAME
    }

    /// The ids that the encoder reads, given those of `[CLS]` and `[SEP]`.
    pub fn framed_ids(&self, [first, last]: [i32; 2]) -> impl Iterator<Item = i32> {
        [first].into_iter().chain(self.tokens.iter().map(|token| token.id)).chain([last])
    }

    /// For each of those ids, its row in the case table.
    pub fn framed_cases(&self) -> impl Iterator<Item = i32> {
        [0].into_iter().chain(self.tokens.iter().map(|token| token.case as i32)).chain([0])
    }

    /// The tokens of each word.
    pub fn words(&self) -> impl Iterator<Item = Range<usize>> {
        let words = self.tokens.chunk_by(|_, next| next.opens == Opens::Nothing);
        words.scan(0, |end, word| Some(std::mem::replace(end, *end + word.len())..*end))
    }

    /// The tokens that have a byte of `span`.
    pub fn tokens_of(&self, span: &Range<usize>) -> Range<usize> {
        self.tokens.partition_point(|token| token.span.end <= span.start)
            ..self.tokens.partition_point(|token| token.span.start < span.end)
    }

    /// The bytes from the first of `tokens` to the last.
    pub fn span_of(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    /// The tokens between `inner` and the nearest place where the text was cut.
    pub(crate) fn margin(&self, inner: &Range<usize>) -> usize {
        let sides = [inner.start, self.tokens.len() - inner.end];
        let cut_sides = sides.into_iter().zip(self.is_cut).filter(|&(_, is_cut)| is_cut);
        cut_sides.map(|(tokens, _)| tokens).min().unwrap_or(usize::MAX)
    }
}

/// Tokenises as it goes, so it holds about one window whatever the length of the text.
pub struct Windows<'a> {
    tokenizer: &'a Tokenizer,
    text: &'a str,
    most: usize,
    aim: usize,
    overlap: usize,
    tokenised_bytes: usize,
    pending: Vec<Token>,
    /// Where the token before `pending` ends.
    first_byte: usize,
    /// How many of `pending` were in the window before; none for the first window.
    repeated: Option<usize>,
}

impl<'a> Windows<'a> {
    /// The windows of `text`.
    pub fn new(tokenizer: &'a Tokenizer, text: &'a str, sizes: impl Into<WindowSizes>) -> Self {
        let settings = sizes.into();
        Self {
            tokenizer,
            text,
            most: settings.max_tokens - FRAME,
            aim: settings.window_tokens - FRAME,
            overlap: settings.overlap_tokens,
            tokenised_bytes: 0,
            pending: Vec::new(),
            first_byte: 0,
            repeated: None,
        }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.pending.is_empty() && self.tokenised_bytes == self.text.len()
    }

    fn advance(&mut self) -> Result<Option<Window>> {
        while self.pending.len() <= self.most && self.tokenised_bytes < self.text.len() {
            self.tokenised_bytes =
                self.tokenizer.push_block(self.text, self.tokenised_bytes, &mut self.pending)?;
        }
        if self.pending.is_empty() {
            return Ok(None);
        }
        let end = self.end();
        let is_cut = [self.repeated.is_some(), end < self.pending.len()];
        let bytes =
            self.first_byte..self.pending.get(end).map_or(self.text.len(), |t| t.span.start);
        if end == self.pending.len() {
            return Ok(Some(Window { tokens: std::mem::take(&mut self.pending), bytes, is_cut }));
        }
        let tokens = self.pending[..end].to_vec();
        let next = self.next_start(end);
        self.first_byte = self.pending[next - 1].span.end;
        self.pending.drain(..next);
        self.repeated = Some(end - next);
        Ok(Some(Window { tokens, bytes, is_cut }))
    }

    /// The last end of a sentence within the aim, else the first beyond it, else between words.
    fn end(&self) -> usize {
        let left = self.pending.len();
        let fits = if self.repeated.is_none() { self.most } else { self.aim };
        if left <= fits {
            return left;
        }
        let first_new = self.repeated.unwrap_or(0) + 1;
        let reach = left.min(self.most + 1);
        (self.starts(Opens::Sentence, first_new..self.aim + 1).next_back())
            .or_else(|| self.starts(Opens::Sentence, first_new..reach).next())
            .or((left <= self.most).then_some(left))
            .or_else(|| self.starts(Opens::Word, first_new..reach).next_back())
            .unwrap_or(self.most)
    }

    /// As many whole sentences as fit the overlap, else the last one unless it is very long, else
    /// the words that fit.
    fn next_start(&self, end: usize) -> usize {
        let last = |tokens: usize| end.saturating_sub(tokens).max(1)..end;
        (self.starts(Opens::Sentence, last(self.overlap)).next())
            .or_else(|| {
                let longer = (2 * self.overlap).min(self.aim / 2);
                self.starts(Opens::Sentence, last(longer)).next_back()
            })
            .or_else(|| self.starts(Opens::Word, last(self.overlap)).next())
            .unwrap_or(end)
    }

    fn starts(&self, unit: Opens, among: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        among.filter(move |&token| self.pending[token].opens >= unit)
    }
}

impl Iterator for Windows<'_> {
    type Item = Result<Window>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tokens::tests::tokenizer;

    /// Each window as a range of token numbers, for sentences of these lengths.
    fn windows(sentences: &[usize]) -> Vec<(usize, usize)> {
        let text: String = sentences.iter().map(|&n| "Zoe ".repeat(n - 1) + ".   ").collect();
        let sizes = WindowSizes { max_tokens: 42, window_tokens: 22, overlap_tokens: 5 };
        let number = |token: &Token| token.span.start / 4;
        Windows::new(&tokenizer(), &text, sizes)
            .map(|window| window.unwrap().tokens)
            .map(|tokens| (number(&tokens[0]), number(&tokens[0]) + tokens.len()))
            .collect()
    }

    #[test]
    fn a_text_that_fits_is_one_window() {
        assert_eq!(windows(&[10; 4]), [(0, 40)]);
        assert_eq!(windows(&[]), []);
    }

    #[test]
    fn windows_hold_whole_sentences_and_overlap() {
        assert_eq!(windows(&[4; 11]), [(0, 20), (16, 36), (32, 44)]);
        assert_eq!(windows(&[9; 5]), [(0, 18), (9, 27), (18, 36), (27, 45)]);
        assert_eq!(windows(&[4, 4, 30, 4, 4]), [(0, 8), (4, 38), (33, 46)]);
    }

    #[test]
    fn a_sentence_over_the_limit_is_cut_between_words() {
        assert_eq!(windows(&[100]), [(0, 40), (35, 75), (70, 100)]);
    }

    #[test]
    fn nothing_is_lost_and_the_work_is_linear() {
        for seed in 1..200 {
            let lengths: Vec<_> = (1..60).map(|n| 2 + n * n * seed % (3 + seed % 50)).collect();
            let (windows, total) = (windows(&lengths), lengths.iter().sum::<usize>());
            assert_eq!((windows[0].0, windows[windows.len() - 1].1), (0, total));
            assert!(windows.windows(2).all(|w| w[1].0 < w[0].1 && w[0].1 < w[1].1), "{lengths:?}");
            assert!(windows.iter().all(|(start, end)| end - start <= 40));
            assert!(windows.iter().map(|(start, end)| end - start).sum::<usize>() <= 3 * total);
        }
    }
}
