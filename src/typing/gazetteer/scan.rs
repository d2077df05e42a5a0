//! Finds a gazetteer's names in a text.
//!
//! A large table lists a town called Of, a band called The World and a magazine called Life. So
//! although names match in any case, a text's capitals still say what is not a name.

use std::ops::Range;

use foldhash::HashSet;
use fst::raw::{Fst, Node};

use super::{Gazetteer, Sense};
use crate::names::fold;
use crate::text::{is_function_word, opens_sentence, word_end};

/// How far on each side of a word its sentence is searched for a capital.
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

struct Match {
    span: Range<usize>,
    /// Its first sense's place, which stands for the name.
    name: usize,
    kind: usize,
}

struct Scan<'a> {
    gazetteer: &'a Gazetteer,
    automaton: &'a Fst<Vec<u8>>,
    root: Node<'a>,
    text: &'a str,
    /// The names that this text uses as ordinary words.
    ordinary: HashSet<usize>,
}

pub(super) fn scan<'a>(gazetteer: &'a Gazetteer, text: &str) -> Vec<ListedName<'a>> {
    let automaton = gazetteer.names.automaton();
    let root = automaton.root();
    let mut scan = Scan { gazetteer, automaton, root, text, ordinary: HashSet::default() };
    let (mut matches, mut at) = (Vec::new(), after_spaces(text, 0));
    while at < text.len() {
        let first_word = at..word_end(text, at);
        let longest = scan.longest(first_word.clone());
        at = after_spaces(text, longest.as_ref().map_or(first_word.end, |found| found.span.end));
        matches.extend(longest);
    }
    // The capital that opens a sentence says nothing.
    matches.retain(|Match { span, name, .. }| {
        let is_ordinary = scan.ordinary.contains(name)
            && !text[span.clone()].chars().skip(1).any(char::is_uppercase);
        let is_first = || text[..span.start].trim_end().is_empty();
        !(is_ordinary && (is_first() || opens_sentence(text, span.start)))
    });
    let listed = |Match { span, kind, .. }| {
        Some(ListedName { span, kind: gazetteer.types.get_index(kind)?.0 })
    };
    matches.into_iter().filter_map(listed).collect()
}

#[inline]
fn after_spaces(text: &str, at: usize) -> usize {
    match text.as_bytes().get(at..at + 2) {
        Some([b' ', b'!'..=b'~']) => at + 1,
        _ => text.len() - text[at..].trim_start().len(),
    }
}

impl<'a> Scan<'a> {
    /// The longest name that begins with `word`.
    fn longest(&mut self, mut word: Range<usize>) -> Option<Match> {
        let (start, mut state, mut longest) = (word.start, (self.root, 0), None);
        while self.follow_word(&mut state, &self.text[word.clone()]).is_some() {
            let (node, place) = state;
            if node.is_final() {
                let name = (place + node.final_output().value()) as usize;
                longest = self.as_name(start..word.end, name).or(longest);
            }
            let next = after_spaces(self.text, word.end);
            if next == self.text.len()
                || (next > word.end && self.follow(&mut state, b' ').is_none())
            {
                break;
            }
            word = next..word_end(self.text, next);
        }
        longest
    }

    #[inline]
    fn follow_word(&self, state: &mut (Node<'a>, u64), word: &str) -> Option<()> {
        if word.is_ascii() {
            let folded = |byte: u8| if byte == b'_' { b' ' } else { byte.to_ascii_lowercase() };
            return word.bytes().try_for_each(|byte| self.follow(state, folded(byte)));
        }
        let folded = Some(fold(word)).filter(|folded| !folded.is_empty())?;
        folded.bytes().try_for_each(|byte| self.follow(state, byte))
    }

    #[inline]
    fn follow(&self, (node, place): &mut (Node<'a>, u64), byte: u8) -> Option<()> {
        let transition = node.transition(node.find_input(byte)?);
        *place += transition.out.value();
        *node = self.automaton.node(transition.addr);
        Some(())
    }

    /// None if the words in `span` only look like the name.
    fn as_name(&mut self, span: Range<usize>, name: usize) -> Option<Match> {
        let written = &self.text[span.clone()];
        let mut senses = self.gazetteer.senses_from(Some(name)).map(|(_, sense)| sense);
        let first = senses.find(|sense| sense.is(Sense::FOLDED))?;
        if is_function_word(written) {
            return None;
        }
        let needs_capital = || {
            let mut words = written.split(|c: char| c.is_whitespace() || c == '_');
            words.clone().nth(1).is_none() || words.any(is_function_word)
        };
        if !written.contains(char::is_uppercase)
            && first.is(Sense::CAPITALISED)
            && senses.all(|sense| sense.is(Sense::CAPITALISED))
            && needs_capital()
            && sentence_has_capital(self.text, &span)
        {
            self.ordinary.insert(name);
            return None;
        }
        Some(Match { span, name, kind: first.kind() })
    }
}

fn sentence_has_capital(text: &str, word: &Range<usize>) -> bool {
    fn meets_capital(side: impl Iterator<Item = char>) -> bool {
        let mut side = side.take(SENTENCE_REACH).take_while(|c| !matches!(c, '.' | '!' | '?'));
        side.any(char::is_uppercase)
    }
    meets_capital(text[..word.start].chars().rev()) || meets_capital(text[word.end..].chars())
}

#[cfg(test)]
mod tests {
    use super::super::tests::gazetteer;

    const TABLE: &str = "New York,LOC\nNew York Times,ORG\nYork,LOC\nZoë O'Brien,PER\nAT&T,ORG\n\
                         Große Straße,LOC\n北京,LOC\nU.S.,LOC\nUS,LOC\nReading,LOC\nOf,LOC\n\
                         The World,ORG\naspirin,DRUG";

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
        assert_found("");
    }

    #[test]
    fn case_spacing_and_unicode_form_are_folded() {
        assert_found(
            "|ZOE\u{308}\r\n  O’BRIEN| and |zoë o'brien| saw |GROSSE STRASSE| in |new_york|.",
        );
        assert_found("We flew. then |york|. then |Ｙｏｒｋ|");
    }

    #[test]
    fn an_ordinary_word_is_no_name() {
        assert_found("Of course the |US| likes us. Reading is fun, as is reading in |Reading|.");
        assert_found("|Reading| is near. All the world reads |The World|, and takes |aspirin|.");
    }
}
