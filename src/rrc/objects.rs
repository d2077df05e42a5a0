//! The paper's way to find objects: among all of a window's words, by start and end marks.

use std::ops::Range;

use super::mentions::Mention;
use super::pairs::{Logits, least_logit};
use super::{Entity, Triple};
use crate::math::sigmoid;
use crate::options::Selection;
use crate::text::{Window, trim_name};

/// A triple whose object is still a run of words.
#[derive(Debug, PartialEq)]
pub(super) struct Marked {
    subject: usize,
    relation: usize,
    words: Range<usize>,
    score: f32,
}

/// A start above the threshold pairs with the nearest such end at or after it.
pub(super) fn read_marks(logits: &Logits<'_>, selection: &Selection) -> Vec<Marked> {
    let (subject, least, mut marked) = (logits.subject, least_logit(selection), Vec::new());
    let mut nearest_ends = vec![None; selection.wanted.len()];
    for (word, both) in logits.of_objects().rev() {
        for (relation, ((start, end), nearest)) in both.zip(&mut nearest_ends).enumerate() {
            if end > least {
                *nearest = Some((word, end));
            }
            if let Some((last_word, end)) = *nearest
                && start > least
                && selection.wanted[relation]
            {
                let (words, score) = (word..last_word + 1, sigmoid(start.min(end)));
                marked.push(Marked { subject, relation, words, score });
            }
        }
    }
    marked
}

/// Adds the objects that are no subjects to `mentions`, as type `kind`. Mentions may not overlap,
/// so an object that cuts across a subject, or across a likelier object, is dropped.
pub(super) fn name(
    text: &str,
    window: &Window,
    mut marked: Vec<Marked>,
    mentions: &mut Vec<Mention>,
    kind: usize,
) -> Vec<Triple> {
    let words: Vec<_> = window.words().collect();
    marked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let triple = |Marked { subject, relation, words: run, score }| {
        let tokens = words[run.start].start..words[run.end - 1].end;
        let span = Some(trim_name(text, window.span_of(&tokens))).filter(|s| !s.is_empty())?;
        let meets = |m: &Mention| m.tokens.start < tokens.end && tokens.start < m.tokens.end;
        let object = match mentions.iter().position(meets) {
            Some(met) => (mentions[met].tokens == tokens).then_some(met)?,
            None => {
                mentions.push(Mention { entity: Entity::tagged(span, kind, score), tokens });
                mentions.len() - 1
            }
        };
        Some(Triple { subject, relation, object, score })
    };
    marked.into_iter().filter_map(triple).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rrc::Places;

    #[test]
    fn a_start_takes_the_nearest_end_and_the_lower_score() {
        // Start and end of one relation, for words of one, two, one and one tokens.
        let values = [2.0, -9.0, -9.0, 5.0, 3.0, 1.0, -9.0, 4.0, 6.0, -9.0];
        let places = Places::new([0..1, 1..3, 3..4, 4..5]);
        let selection = Selection { threshold: 0.4, wanted: vec![true] };
        let rows: Vec<_> = values.chunks(2).map(Some).collect();
        let marked = read_marks(&Logits { subject: 7, rows: &rows, places: &places }, &selection);
        assert_eq!(marked, [Marked { subject: 7, relation: 0, words: 0..2, score: sigmoid(1.0) }]);
    }
}
