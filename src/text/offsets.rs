//! Checks callers' spans, and converts between their unit and bytes.

use std::cmp::Reverse;
use std::ops::Range;

use crate::{ErrorKind, Offsets, Result};

/// Turns a caller's spans into byte ranges that slice `text`, are not blank and do not overlap.
pub(crate) fn spans_to_bytes(
    text: &str,
    spans: &[Range<usize>],
    unit: Offsets,
) -> Result<Vec<Range<usize>>> {
    let mut order: Vec<_> = (0..spans.len()).collect();
    order.sort_by_key(|&index| spans[index].start);
    let mut bytes = spans.to_vec();
    let mut cursor = Cursor { text, byte: 0, unit: 0 };
    let mut previous = &(0..0);
    for index in order {
        let span = &spans[index];
        let refuse = |why: &str| ErrorKind::Input.error(format_args!("the span {span:?} {why}"));
        // Bindings pass a signed number, such as the -1 of a failed search, as a huge one.
        if i32::try_from(span.start.max(span.end)).is_err() {
            return Err(refuse("has an offset that is negative, or far past the end of its text"));
        }
        if span.is_empty() {
            return Err(refuse("is empty"));
        }
        if span.start < previous.end {
            return Err(refuse(&format!("overlaps the span {previous:?}")));
        }
        let mut byte = |offset| match unit {
            Offsets::Bytes if offset > text.len() => Err(OUT_OF_RANGE),
            Offsets::Bytes => text.is_char_boundary(offset).then_some(offset).ok_or(INSIDE),
            Offsets::Utf16 => cursor.byte_at(offset),
        };
        bytes[index] = byte(span.start).map_err(refuse)?..byte(span.end).map_err(refuse)?;
        if text[bytes[index].clone()].trim().is_empty() {
            return Err(refuse("holds only white space"));
        }
        previous = span;
    }
    Ok(bytes)
}

/// Rewrites byte ranges, which are in order and do not overlap, in the caller's unit.
pub(crate) fn spans_from_bytes<'a>(
    text: &str,
    spans: impl Iterator<Item = &'a mut Range<usize>>,
    unit: Offsets,
) {
    if unit == Offsets::Utf16 {
        let mut cursor = Cursor { text, byte: 0, unit: 0 };
        spans.for_each(|span| *span = cursor.unit_at(span.start)..cursor.unit_at(span.end));
    }
}

/// Puts mentions in the order of the text. Of two that overlap the longer is kept, and of two in
/// the same place the one that came first.
pub(crate) fn keep_longest<T>(mentions: &mut Vec<T>, span: impl Fn(&T) -> &Range<usize>) {
    mentions.sort_by_key(|own| (span(own).start, Reverse(span(own).end)));
    mentions.dedup_by(|next, kept| {
        let overlaps = span(next).start < span(kept).end;
        if overlaps && span(next).len() > span(kept).len() {
            std::mem::swap(next, kept);
        }
        overlaps
    });
}

const OUT_OF_RANGE: &str = "goes past the end of its text";
const INSIDE: &str = "cuts through a character";

/// Walks forward through a text, counting bytes and UTF-16 units.
struct Cursor<'a> {
    text: &'a str,
    byte: usize,
    unit: usize,
}

impl Cursor<'_> {
    fn byte_at(&mut self, unit: usize) -> Result<usize, &'static str> {
        while self.unit < unit {
            let next = self.text[self.byte..].chars().next().ok_or(OUT_OF_RANGE)?;
            self.byte += next.len_utf8();
            self.unit += next.len_utf16();
        }
        (self.unit == unit).then_some(self.byte).ok_or(INSIDE)
    }

    fn unit_at(&mut self, byte: usize) -> usize {
        self.unit += self.text[self.byte..byte].encode_utf16().count();
        self.byte = byte;
        self.unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "🦊 Zoë Marsh founded Kestrel Labs.";

    #[test]
    fn utf16_spans_convert_both_ways() {
        let mut spans = spans_to_bytes(TEXT, &[21..33, 3..12], Offsets::Utf16).unwrap();
        assert_eq!(spans, [24..36, 5..15]);
        spans_from_bytes(TEXT, spans.iter_mut().rev(), Offsets::Utf16);
        assert_eq!(spans, [21..33, 3..12]);
    }

    #[test]
    fn a_bad_span_is_named() {
        for (span, unit, message) in [
            (24..99, Offsets::Bytes, "the span 24..99 goes past the end of its text"),
            (21..35, Offsets::Utf16, "the span 21..35 goes past the end of its text"),
            (5..8, Offsets::Bytes, "the span 5..8 cuts through a character"),
            (1..6, Offsets::Utf16, "the span 1..6 cuts through a character"),
            (5..17, Offsets::Bytes, "the span 16..20 overlaps the span 5..17"),
            (
                Range { start: u32::MAX as usize, end: 3 },
                Offsets::Utf16,
                "the span 4294967295..3 has an offset that is negative, or far past the end of its text",
            ),
            (5..5, Offsets::Bytes, "the span 5..5 is empty"),
            (4..5, Offsets::Bytes, "the span 4..5 holds only white space"),
        ] {
            let error = spans_to_bytes(TEXT, &[16..20, span], unit).unwrap_err();
            assert_eq!(error.to_string(), message);
        }
    }
}
