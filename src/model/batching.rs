//! Groups sequences into batches of a bounded number of tokens.

use std::cmp::Reverse;

use super::Loader;
use super::format::Precision;
use crate::Device;
use crate::runtime::{Inputs, Session};

/// Small enough that a layer's activations stay in a core's cache.
const CPU_TOKENS: usize = 512;
/// Keeps the attention weights of full windows under 128 MiB, the largest buffer of some drivers.
const GPU_TOKENS: usize = 4096;

#[derive(Clone, Copy, Debug)]
enum Layout {
    /// One sequence a run.
    Alone,
    /// Only sequences of the same length together.
    Unpadded,
    /// Sequences of similar length, padded to the longest.
    Padded,
    /// Sequences end to end.
    Packed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Batching {
    layout: Layout,
    tokens: usize,
}

impl Batching {
    pub fn for_bert(loader: &Loader<'_>, graph: &Session) -> Self {
        let layout = match (graph.takes("mask"), loader.file.manifest.precision) {
            (true, _) => Layout::Padded,
            // int8 takes its scales from the whole batch, so neighbours would move the scores.
            (false, Precision::Int8) => Layout::Alone,
            (false, _) => Layout::Unpadded,
        };
        Self { layout, ..Self::packed(loader) }
    }

    pub fn packed(loader: &Loader<'_>) -> Self {
        let tokens = if loader.device == Device::Cpu { CPU_TOKENS } else { GPU_TOKENS };
        Self { layout: Layout::Packed, tokens }
    }

    /// The longest come first, so that the workers finish together.
    pub fn group<T>(self, mut sequences: Vec<T>, length: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
        sequences.sort_by_key(|sequence| Reverse(length(sequence)));
        let mut batches: Vec<Vec<T>> = Vec::new();
        let (mut longest, mut used) = (0, 0);
        for sequence in sequences {
            let own = length(&sequence);
            let cost = match self.layout {
                Layout::Unpadded if own == longest => Some(own),
                Layout::Padded if 2 * own >= longest => Some(longest),
                Layout::Packed => Some(own),
                _ => None,
            };
            match (batches.last_mut(), cost) {
                (Some(batch), Some(cost)) if used + cost <= self.tokens => {
                    batch.push(sequence);
                    used += cost;
                }
                _ => {
                    batches.push(vec![sequence]);
                    (longest, used) = (own, own);
                }
            }
        }
        batches
    }
}

/// The `tokens` and `mask` inputs of a BERT graph, and the length that its rows are padded to.
pub(crate) fn bert_inputs(sequences: &[impl AsRef<[i32]>]) -> (Inputs<'static>, usize) {
    let sequences = || sequences.iter().map(AsRef::as_ref);
    let width = sequences().map(<[_]>::len).max().unwrap_or(0);
    let shape = [sequences().len(), width];
    let inputs = Inputs::default()
        .ints("tokens", &shape, padded(sequences().map(|ids| ids.iter().copied()), width))
        .floats("mask", &shape, padded(sequences().map(|ids| ids.iter().map(|_| 1.0)), width));
    (inputs, width)
}

/// One row of `width` for each sequence, filled up with zeros.
pub(crate) fn padded<T: Copy + Default>(
    sequences: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    width: usize,
) -> Vec<T> {
    let mut rows = Vec::new();
    for (number, sequence) in sequences.into_iter().enumerate() {
        rows.extend(sequence);
        rows.resize((number + 1) * width, T::default());
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(layout: Layout) -> Vec<Vec<usize>> {
        Batching { layout, tokens: 20 }.group(vec![3, 8, 30, 6, 8, 8, 2], |&length| length)
    }

    #[test]
    fn batches_stay_within_their_tokens_unless_one_sequence_is_larger() {
        assert_eq!(group(Layout::Packed), [&[30][..], &[8, 8], &[8, 6, 3, 2]]);
        assert_eq!(group(Layout::Padded), [&[30][..], &[8, 8], &[8, 6], &[3, 2]]);
        assert_eq!(group(Layout::Unpadded), [&[30][..], &[8, 8], &[8], &[6], &[3], &[2]]);
        assert_eq!(group(Layout::Alone).len(), 7);
    }
}
