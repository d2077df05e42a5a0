//! The hashes of folded names. Files hold them, so they must never change.

use std::ops::Range;

use crate::names::fold;
use crate::text::word_end;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// A polynomial over some bytes. That of two pieces follows from theirs, however a name is cut.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    sum: u64,
    scale: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Hash(pub u64);

/// A word, or one character that is in no word.
pub(super) struct Word {
    pub span: Range<usize>,
    /// Folded.
    pub piece: Piece,
    pub follows_space: bool,
    pub has_capital: bool,
}

impl Piece {
    #[inline]
    fn of(bytes: impl Iterator<Item = u8>) -> Self {
        let empty = Self { sum: 0, scale: 1 };
        bytes.fold(empty, |before, byte| before.then(Self { sum: byte.into(), scale: BASE }))
    }

    #[inline]
    fn then(self, next: Self) -> Self {
        let sum = self.sum.wrapping_mul(next.scale).wrapping_add(next.sum);
        Self { sum, scale: self.scale.wrapping_mul(next.scale) }
    }

    #[inline]
    pub fn then_word(self, word: &Word) -> Self {
        let spaced = self.then(Self { sum: b' '.into(), scale: BASE });
        if word.follows_space { spaced } else { self }.then(word.piece)
    }

    #[inline]
    pub fn hash(self) -> Hash {
        let mix = |bits: u64| (bits ^ (bits >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mixed = mix(mix(self.sum ^ self.scale));
        Hash(mixed ^ (mixed >> 32))
    }
}

impl Hash {
    pub fn of(folded: &str) -> Self {
        Piece::of(folded.bytes()).hash()
    }

    /// It rises with the hash.
    #[inline]
    pub fn place_among(self, count: usize) -> usize {
        (((self.0 >> 32) * count as u64) >> 32) as usize
    }
}

/// Without those that folding leaves nothing of.
pub(super) fn words(text: &str) -> impl Iterator<Item = Word> {
    let (mut at, mut follows_space) = (0, false);
    std::iter::from_fn(move || {
        loop {
            let first = *text.as_bytes().get(at)?;
            if matches!(first, b' ' | b'_' | b'\t'..=b'\r') {
                (at, follows_space) = (at + 1, true);
                continue;
            }
            let span = at..word_end(text, at);
            let written = &text[span.clone()];
            at = span.end;
            let (piece, has_capital) = if written.is_ascii() {
                let lower = written.bytes().map(|byte| byte.to_ascii_lowercase());
                (
                    Piece::of(lower),
                    written.bytes().fold(false, |has, b| has | b.is_ascii_uppercase()),
                )
            } else if let Some(folded) = Some(fold(written)).filter(|folded| !folded.is_empty()) {
                (Piece::of(folded.bytes()), written.contains(char::is_uppercase))
            } else {
                follows_space |= written.starts_with(char::is_whitespace);
                continue;
            };
            return Some(Word {
                span,
                piece,
                follows_space: std::mem::take(&mut follows_space),
                has_capital,
            });
        }
    })
}
