//! Finds a gazetteer's names in a text.
//!
//! A large table lists a town called Of, a band called The World and a magazine called Life. So
//! although names match in any case, a text's capitals still say what is not a name.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use super::filter::{Mark, Marks};
use super::hash::{Hash, Piece, Word, words};
use super::{Gazetteer, Sense};
use crate::text::{is_function_word, opens_sentence};

/// Each look at a large filter waits for main memory, so a block's looks are made side by side.
const BLOCK_WORDS: usize = 2048;
const MOST_NAME_WORDS: usize = 64;
/// How far beyond a block a sentence is searched for a capital.
const SENTENCE_REACH: usize = 400;

/// A name that [`Gazetteer::find`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedName<'a> {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// The first type that it is listed with.
    pub kind: &'a str,
}

struct Scan<'a> {
    gazetteer: &'a Gazetteer,
    text: &'a str,
    /// Each with its hash and its type's number.
    found: Vec<(Range<usize>, Hash, usize)>,
    /// The names that this text uses as ordinary words.
    ordinary: Vec<Hash>,
}

pub(super) fn scan<'a>(gazetteer: &'a Gazetteer, text: &str) -> Vec<ListedName<'a>> {
    let mut scan = Scan { gazetteer, text, found: Vec::new(), ordinary: Vec::new() };
    let (mut words, mut block) = (words(text), Vec::new());
    loop {
        block.extend(words.by_ref().take(BLOCK_WORDS - block.len()));
        if block.len() < BLOCK_WORDS {
            scan.read(&block, block.len());
            break;
        }
        scan.read(&block, BLOCK_WORDS - MOST_NAME_WORDS);
        block.drain(..BLOCK_WORDS - MOST_NAME_WORDS);
    }
    let listed =
        |(span, _, kind)| Some(ListedName { span, kind: gazetteer.types.get_index(kind)?.0 });
    scan.without_ordinary_openers().filter_map(listed).collect()
}

/// The runs of words that the filters take for names, among those that begin before `starts`. The
/// earliest come first, and of those the longest.
fn likely_names(
    gazetteer: &Gazetteer,
    block: &[Word],
    starts: usize,
) -> Vec<(Range<usize>, Marks)> {
    let (words, phrases) = (&gazetteer.filters.words[..], &gazetteer.filters.phrases[..]);
    let alone: Vec<_> = block.iter().map(|word| Marks::of(words, word.piece.hash())).collect();
    let mut open: Vec<(usize, Piece)> =
        block[..starts].iter().map(|word| word.piece).enumerate().collect();
    let (mut marks, mut names) = (alone[..starts].to_vec(), Vec::new());
    for length in 1..=MOST_NAME_WORDS {
        let mut going_on = 0;
        for (place, &own) in marks.iter().enumerate() {
            let (first, piece) = open[place];
            if own.has(Mark::IsName) {
                names.push((first..first + length, own));
            }
            let Some(next) = block.get(first + length) else { continue };
            // Written without a branch, which a processor could not predict.
            open[going_on] = (first, piece.then_word(next));
            going_on +=
                usize::from(own.has(Mark::GoesOn) & alone[first + length].has(Mark::Follows));
        }
        marks.clear();
        marks.extend(open[..going_on].iter().map(|(_, piece)| Marks::of(phrases, piece.hash())));
    }
    names.sort_by_key(|(run, _)| (run.start, Reverse(run.end)));
    names
}

impl Scan<'_> {
    fn read(&mut self, block: &[Word], starts: usize) {
        let is_cased = in_cased_sentences(self.text, block);
        for (run, marks) in likely_names(self.gazetteer, block, starts) {
            let (words, hash) = (&block[run.clone()], marks.hash());
            let span = words[0].span.start..words[words.len() - 1].span.end;
            if self.found.last().is_some_and(|(last, ..)| span.start < last.end) {
                continue;
            }
            let is_function = |word: &Word| is_function_word(&self.text[word.span.clone()]);
            let looks_ordinary = is_cased[run.start]
                && !words.iter().any(|word| word.has_capital)
                && (words.len() == 1 || words.iter().any(is_function));
            if looks_ordinary && !marks.has(Mark::IsLowerCaseName) {
                self.ordinary.push(hash);
            } else if words.len() > 1 || !is_function(&words[0]) {
                let senses = self.gazetteer.senses(hash, Sense::LISTED).map(|(_, sense)| sense);
                let mut fitting =
                    senses.filter(|own| !(looks_ordinary && own.is(Sense::CAPITALISED)));
                self.found.extend(fitting.next().map(|sense| (span, hash, sense.kind())));
            }
        }
    }

    /// The capital that opens a sentence says nothing, so there the rest of the text decides.
    fn without_ordinary_openers(self) -> impl Iterator<Item = (Range<usize>, Hash, usize)> {
        let Self { text, found, ordinary, .. } = self;
        let mut is_ordinary: HashMap<_, _> =
            found.iter().map(|&(_, hash, _)| (hash, false)).collect();
        for hash in ordinary {
            is_ordinary.entry(hash).and_modify(|is| *is = true);
        }
        found.into_iter().filter(move |(span, hash, _)| {
            let opens =
                || text[..span.start].trim_end().is_empty() || opens_sentence(text, span.start);
            !(is_ordinary[hash]
                && !text[span.clone()].chars().skip(1).any(char::is_uppercase)
                && opens())
        })
    }
}

/// For each word, whether there is a capital between the stops on either side of it.
fn in_cased_sentences(text: &str, block: &[Word]) -> Vec<bool> {
    let is_stop = |c| matches!(c, '.' | '!' | '?');
    let mut is_cased = Vec::with_capacity(block.len());
    for own in block.split_inclusive(|word| is_stop(text.as_bytes()[word.span.start].into())) {
        let meets_capital = |side: &mut dyn Iterator<Item = char>| {
            side.take(SENTENCE_REACH).take_while(|&c| !is_stop(c)).any(char::is_uppercase)
        };
        // The first and the last may go on outside the block.
        let has_capital = own.iter().any(|word| word.has_capital)
            || meets_capital(&mut text[..own[0].span.start].chars().rev())
            || meets_capital(&mut text[own[own.len() - 1].span.start..].chars());
        is_cased.resize(is_cased.len() + own.len(), has_capital);
    }
    is_cased
}

#[cfg(test)]
mod tests {
    use super::super::tests::gazetteer;

    const TABLE: &str = "New York,LOC\nNew York Times,ORG\nYork,LOC\nZoë O'Brien,PER\nAT&T,ORG\n\
                         Große Straße,LOC\n北京,LOC\nU.S.,LOC\nUS,LOC\nReading,LOC\nOf,LOC\n\
                         The World,ORG\naspirin,DRUG\nZip™ Bags,ORG";

    /// `marked` has each name between bars.
    fn assert_found(marked: &str) {
        let mut text = marked.replace('|', "");
        for name in gazetteer(TABLE).find(&text).iter().rev() {
            text.insert(name.span.end, '|');
            text.insert(name.span.start, '|');
        }
        assert_eq!(text, marked);
    }

    #[test]
    fn the_longest_name_wins_on_word_boundaries() {
        assert_found(
            "The |New York Times| left |New York|'s |York|-based Yorkshire unit, NewYork.",
        );
        assert_found(
            "|New York| Timeshare, |AT&T|, AT&Ts, the |U.S.|, 他住在|北京|市, York\u{ad}ist",
        );
        assert_found(&"|New York| Zoo, or ".repeat(700));
        assert_found("");
    }

    #[test]
    fn case_spacing_and_unicode_form_are_folded() {
        assert_found(
            "|ZOE\u{308}\r\n  O’BRIEN| and |zoë o'brien| saw |GROSSE STRASSE| in |new_york|.",
        );
        assert_found("|ZIP™ BAGS| sell in |York|™");
        assert_found("We flew. then |york|. then |Ｙｏｒｋ|");
    }

    #[test]
    fn an_ordinary_word_is_no_name() {
        assert_found("Of course the |US| likes us. Reading is fun, as is reading in |Reading|.");
        assert_found("|Reading| is near. All the world reads |The World|, and takes |aspirin|.");
    }
}
