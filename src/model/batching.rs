//! Groups sequences into batches of a bounded number of tokens.

use std::cmp::Reverse;

use super::Loader;
use super::format::{Manifest, Precision};
use crate::Device;
use crate::runtime::{Inputs, Session};
use crate::workers::Workers;

/// Small enough that a layer's activations stay in a core's cache.
const CPU_TOKENS: usize = 512;
/// Keeps the attention weights of full windows under 128 MiB, the largest buffer of some drivers.
const GPU_TOKENS: usize = 4096;
/// The same weights then take 200 MB in f16.
const NVIDIA_TOKENS: usize = 16_384;
/// A round's batches, for each worker on the CPU and in all on a GPU.
const CPU_BATCHES: usize = 16;
const GPU_BATCHES: usize = 4;

/// What a graph takes a batch of.
pub(crate) trait Sequence {
    fn length(&self) -> usize;

    /// Whether the two may be in one batch, if it has room.
    fn joins(&self, _other: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
    device: Device,
}

/// Of a batch's sequences.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    count: usize,
    longest: usize,
    total: usize,
}

impl Batching {
    pub fn for_bert(loader: &Loader<'_>, graph: &Session) -> Self {
        let Manifest { precision, format, .. } = loader.file.manifest;
        let layout = match (graph.takes("mask"), precision, format) {
            (true, ..) => Layout::Padded,
            // These take scales from the whole batch, so neighbours would move the scores.
            (false, Precision::Int8, ..=3) => Layout::Alone,
            (false, ..) => Layout::Unpadded,
        };
        Self::new(layout, loader.device)
    }

    pub fn alone(device: Device) -> Self {
        Self::new(Layout::Alone, device)
    }

    pub fn padded(device: Device) -> Self {
        Self::new(Layout::Padded, device)
    }

    pub fn packed(device: Device) -> Self {
        let own = Self::new(Layout::Packed, device);
        // A convolution does little for each token, so it takes more to outweigh a run's fixed cost.
        Self { tokens: own.tokens * if device == Device::Cpu { 2 } else { 4 }, ..own }
    }

    fn new(layout: Layout, device: Device) -> Self {
        let tokens = match device {
            Device::Cpu => CPU_TOKENS,
            Device::Cuda(_) | Device::TensorRt(_) => NVIDIA_TOKENS,
            _ => GPU_TOKENS,
        };
        Self { layout, tokens, device }
    }

    /// The tokens to prepare at once: enough for full batches of similar lengths.
    pub fn round_tokens(self, workers: Workers) -> usize {
        let for_workers = CPU_TOKENS * CPU_BATCHES * workers.threads();
        for_workers.max(GPU_BATCHES * self.tokens)
    }

    /// On the CPU, shrinks the batches until so many `tokens` give each worker some.
    pub fn spread(self, tokens: usize, workers: Workers) -> Self {
        const WORTH_A_WORKER: usize = 128;
        let share = tokens.div_ceil(2 * workers.threads()).max(WORTH_A_WORKER);
        if self.device == Device::Cpu {
            Self { tokens: share.min(self.tokens), ..self }
        } else {
            self
        }
    }

    /// The CPU runs each caller's batch at once, and gains nothing by waiting.
    pub(super) fn merges_callers(self) -> bool {
        self.device != Device::Cpu && self.layout != Layout::Alone
    }

    pub(super) fn holds(self, size: Size) -> bool {
        match self.layout {
            Layout::Alone => size.count <= 1,
            Layout::Unpadded => size.total <= self.tokens && size.total == size.padded(),
            Layout::Padded => size.padded() <= self.tokens,
            Layout::Packed => size.total <= self.tokens,
        }
    }

    /// The longest come first, so that the workers finish together. Packed sequences keep their
    /// order, in which the pairs of one sentence are neighbours and share their words.
    pub fn group<T>(self, mut sequences: Vec<T>, length: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
        if self.layout != Layout::Packed {
            sequences.sort_by_key(|sequence| Reverse(length(sequence)));
        }
        let (mut batches, mut size) = (Vec::<Vec<T>>::new(), Size::default());
        for sequence in sequences {
            let own = length(&sequence);
            size = size.with(own);
            // In a small batch padding is free, since a GPU's run has a fixed cost.
            let is_wasteful = self.layout == Layout::Padded
                && 2 * own < size.longest
                && 4 * size.padded() > self.tokens;
            match batches.last_mut() {
                Some(batch) if self.holds(size) && !is_wasteful => batch.push(sequence),
                _ => {
                    batches.push(vec![sequence]);
                    size = Size::default().with(own);
                }
            }
        }
        batches
    }
}

impl Size {
    pub fn with(self, length: usize) -> Self {
        Self {
            count: self.count + 1,
            longest: self.longest.max(length),
            total: self.total + length,
        }
    }

    fn padded(self) -> usize {
        self.count * self.longest
    }
}

/// The text to give a call: enough for several rounds, which overlap each other.
pub fn ample_bytes(device: Device, threads: usize) -> usize {
    const FOR_EACH_WORKER: usize = 128 << 10;
    const FOR_A_GPU: usize = 4 << 20;
    (FOR_EACH_WORKER * threads).max(if device == Device::Cpu { 0 } else { FOR_A_GPU })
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

    impl Sequence for usize {
        fn length(&self) -> usize {
            *self
        }
    }

    fn group(layout: Layout) -> Vec<Vec<usize>> {
        Batching { layout, tokens: 20, device: Device::Cpu }
            .group(vec![3, 8, 30, 6, 8, 8, 2], |&length| length)
    }

    #[test]
    fn batches_stay_within_their_tokens_unless_one_sequence_is_larger() {
        assert_eq!(group(Layout::Packed), [&[3, 8][..], &[30], &[6, 8], &[8, 2]]);
        assert_eq!(group(Layout::Padded), [&[30][..], &[8, 8], &[8, 6], &[3, 2]]);
        assert_eq!(group(Layout::Unpadded), [&[30][..], &[8, 8], &[8], &[6], &[3], &[2]]);
        assert_eq!(group(Layout::Alone).len(), 7);
    }
}
