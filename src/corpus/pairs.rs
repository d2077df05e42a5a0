//! Pairs a document's mentions, and cuts out the passage of each pair.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Claim, Named, Passage, Reading, Sighting};
use crate::Triple;
use crate::text::sentences;

/// A longer "sentence" is a table or a list. Each pair in it gets the text around it instead.
const MOST_PASSAGE_BYTES: usize = 1200;
const CONTEXT_BYTES: usize = 100;
/// Without it, a list of names would cost the square of its length.
const MOST_MENTIONS_APART: usize = 16;

struct Layout<'a> {
    text: &'a str,
    mentions: &'a [Named],
    /// For each mention, the sentences that it lies in.
    sentences: Vec<Range<usize>>,
}

pub(super) fn read(
    document: &str,
    text: &str,
    mentions: &[Named],
    mut triples: Vec<Triple>,
    was_extracted: bool,
) -> Reading {
    let layout = Layout::new(text, mentions);
    let pairs = layout.pairs();
    triples.retain(|triple| mentions[triple.subject].id != mentions[triple.object].id);
    let places = pairs.iter().copied().chain(triples.iter().map(|own| [own.subject, own.object]));
    let passages = cut(document, text, places.map(|pair| layout.around(pair)), was_extracted);

    let sighting = |pair: [usize; 2]| {
        let Range { start, end } = layout.around(pair);
        let named = pair.map(|mention| &mentions[mention]);
        let within = |span: &Range<usize>| (span.start - start) as u32..(span.end - start) as u32;
        let sighting = Sighting {
            passage: passages[&(start, end)].clone(),
            spans: named.map(|named| within(&named.mention.span)),
            types: named.map(|named| named.mention.kind),
            names: named.map(|named| named.name.clone()),
        };
        (named.map(|named| named.id.clone()), sighting)
    };
    let claim = |Triple { subject, relation, object, score }| {
        let (ids, sighting) = sighting([subject, object]);
        (ids, Claim { relation, score, sighting })
    };
    Reading {
        pairs: pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).map(sighting).collect(),
        claims: triples.into_iter().map(claim).collect(),
    }
}

/// One passage for each distinct range.
fn cut(
    document: &str,
    text: &str,
    ranges: impl Iterator<Item = Range<usize>>,
    was_extracted: bool,
) -> BTreeMap<(usize, usize), Arc<Passage>> {
    let mut ranges: Vec<_> = ranges.map(|range| (range.start, range.end)).collect();
    ranges.sort_unstable();
    ranges.dedup();
    let (document, mut counted, mut units) = (Arc::<str>::from(document), 0, 0);
    let passage = |(start, end): (usize, usize)| {
        units += text[counted..start].encode_utf16().count();
        counted = start;
        let (text, starts) = (text[start..end].into(), [start as u32, units as u32]);
        ((start, end), Arc::new(Passage::new(document.clone(), text, starts, was_extracted)))
    };
    ranges.into_iter().map(passage).collect()
}

impl<'a> Layout<'a> {
    fn new(text: &'a str, mentions: &'a [Named]) -> Self {
        // No sentence ends inside a name, as one seems to in "Yahoo! Japan".
        let mut whole = sentences(text);
        whole.dedup_by(|next, sentence| {
            let after = mentions.partition_point(|named| named.mention.span.start < next.start);
            let is_cut = after > 0 && mentions[after - 1].mention.span.end > next.start;
            if is_cut {
                sentence.end = next.end;
            }
            is_cut
        });
        let of = |Named { mention, .. }: &Named| {
            let own = whole.get(whole.partition_point(|own| own.end <= mention.span.start));
            let own = own.unwrap_or(&mention.span);
            // A caller's span may have white space at its ends.
            own.start.min(mention.span.start)..own.end.max(mention.span.end)
        };
        Self { text, mentions, sentences: mentions.iter().map(of).collect() }
    }

    fn span(&self, mention: usize) -> &Range<usize> {
        &self.mentions[mention].mention.span
    }

    /// In each passage, the nearest mentions of each two entities, the earlier first.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for first in 0..self.mentions.len() {
            let is_near = |&second: &usize| {
                self.span(second).start < self.sentences[first].end
                    && self.span(second).start - self.span(first).end <= MOST_PASSAGE_BYTES
            };
            let near =
                (first + 1..self.mentions.len()).take(MOST_MENTIONS_APART).take_while(is_near);
            // Past another mention of the same entity, that one is nearer.
            let others =
                near.take_while(|&second| self.mentions[second].id != self.mentions[first].id);
            pairs.extend(others.map(|second| [first, second]));
        }
        let place = |&pair: &[usize; 2]| {
            let [a, b] = pair.map(|mention| &self.mentions[mention].id);
            let sentence = &self.sentences[pair[0]];
            let own = if sentence.len() <= MOST_PASSAGE_BYTES { 0 } else { pair[0] };
            (sentence.start, own, a.min(b), a.max(b))
        };
        let gap = |&[a, b]: &[usize; 2]| self.span(b).start - self.span(a).end;
        pairs.sort_by(|a, b| place(a).cmp(&place(b)).then(gap(a).cmp(&gap(b))));
        pairs.dedup_by_key(|pair| place(pair));
        pairs
    }

    /// The sentences from one mention to the other, or if those are too long, the words near them.
    fn around(&self, [a, b]: [usize; 2]) -> Range<usize> {
        let (first, last) = (a.min(b), a.max(b));
        let whole = self.sentences[first].start..self.sentences[last].end;
        if whole.len() <= MOST_PASSAGE_BYTES {
            return whole;
        }
        let (text, pair) = (self.text, self.span(first).start..self.span(last).end);
        let start =
            text.ceil_char_boundary(pair.start.saturating_sub(CONTEXT_BYTES)).max(whole.start);
        let end = text.floor_char_boundary(pair.end + CONTEXT_BYTES).min(whole.end);
        let (mut before, mut after) = (&text[start..pair.start], &text[pair.end..end]);
        if start > whole.start {
            before = before.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        }
        if end < whole.end {
            after = after.trim_end_matches(|c: char| !c.is_whitespace()).trim_end();
        }
        pair.start - before.len()..pair.end + after.len()
    }
}
