//! What names a bag.

use std::num::NonZero;

use twox_hash::XxHash3_64;

/// The head's and the tail's id, in one allocation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    ids: Box<str>,
    head_bytes: usize,
}

impl Pair {
    pub fn new(ids: &[impl AsRef<str>; 2]) -> Self {
        let ids = ids.each_ref().map(AsRef::as_ref);
        Self { ids: ids.concat().into(), head_bytes: ids[0].len() }
    }

    pub fn ids(&self) -> [&str; 2] {
        self.ids.split_at(self.head_bytes).into()
    }

    /// Both orders of two entities fall in one part, where they share their sentences.
    pub fn part(&self, parts: NonZero<usize>) -> usize {
        let [head, tail] = self.ids().map(|id| XxHash3_64::oneshot(id.as_bytes()));
        (head.wrapping_add(tail) % parts.get() as u64) as usize
    }
}
