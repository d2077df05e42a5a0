//! From the mentions of a batch's windows to their triples.

use super::encoder::Encoded;
use super::mentions::Mention;
use super::pairs::{Asked, Pairs, Places};
use super::rounds::Job;
use super::{Call, Triple, objects};
use crate::Result;
use crate::format::{OBJECT_TYPE, Objects};
use crate::options::find_label;

/// The triples of each window. Objects that are found among its words join its `mentions`.
pub(super) fn relate(
    pairs: &Pairs,
    call: &Call<'_>,
    batch: &[Job<'_>],
    encoded: &[Encoded],
    mentions: &mut [Vec<Mention>],
) -> Result<Vec<Vec<Triple>>> {
    let marks_words =
        |job: &Job<'_>| pairs.settings.objects == Objects::Tokens && job.reading.given.is_none();
    let asked = batch.iter().zip(encoded).zip(&*mentions).map(|((job, window), subjects)| {
        let last = subjects.len().checked_sub(1)?;
        let places = match marks_words(job) {
            true => Places::new(job.window.words()),
            false if pairs.allows(0, last) => {
                Places::new(subjects.iter().map(|s| s.tokens.clone()))
            }
            false => return None,
        };
        Some(Asked { window, subjects, places })
    });
    let mut triples = vec![Vec::new(); batch.len()];
    let mut marked = Vec::from_iter(batch.iter().map(|_| Vec::new()));
    pairs.ask(&asked.collect::<Vec<_>>(), &call.selection, |number, logits| {
        match marks_words(&batch[number]) {
            true => marked[number].extend(objects::read_marks(&logits, &call.selection)),
            false => triples[number].extend(pairs.read_triples(&logits, &call.selection)),
        }
    })?;
    for (number, marked) in marked.into_iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        let Job { reading, window, .. } = &batch[number];
        let kind = find_label(call.model.types(), "type", OBJECT_TYPE)?;
        triples[number] = objects::name(reading.text, window, marked, &mut mentions[number], kind);
        triples[number].retain(|triple| pairs.allows(triple.subject, triple.object));
    }
    Ok(triples)
}
