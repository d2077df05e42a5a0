//! Cuts a call's documents into windows, a round at a time, which bounds its memory.

use super::reading::Reading;
use crate::format::WindowSizes;
use crate::text::{Tokenizer, Window, Windows};
use crate::workers::Workers;
use crate::{Error, Result};

/// About so many, in English.
const BYTES_PER_TOKEN: usize = 4;

/// A window, with its document and that document's place in the call.
pub(super) struct Job<'a> {
    pub number: usize,
    pub reading: &'a Reading<'a>,
    pub window: Window,
}

pub(super) struct Round<T> {
    pub items: Vec<T>,
    /// Documents that could not be cut, by their place.
    pub failed: Vec<(usize, Error)>,
    /// How many of the call's documents have no window in a later round.
    pub complete: usize,
}

pub(super) struct Rounds<'a> {
    tokenizer: &'a Tokenizer,
    sizes: WindowSizes,
    workers: Workers,
    /// The size that a round aims at.
    tokens: usize,
    readings: &'a [Result<Reading<'a>>],
    /// How many of those have been begun.
    begun: usize,
    /// Those that have windows left, in order.
    open: Vec<(usize, &'a Reading<'a>, Windows<'a>)>,
}

impl<'a> Rounds<'a> {
    pub fn new(
        tokenizer: &'a Tokenizer,
        sizes: WindowSizes,
        workers: Workers,
        tokens: usize,
        readings: &'a [Result<Reading<'a>>],
    ) -> Self {
        Self { tokenizer, sizes, workers, tokens, readings, begun: 0, open: Vec::new() }
    }

    fn begin_more(&mut self) {
        let mut bytes = 0;
        while bytes < self.tokens * BYTES_PER_TOKEN
            && let Some(reading) = self.readings.get(self.begun)
        {
            if let Ok(reading) = reading {
                let windows = Windows::new(self.tokenizer, reading.text, self.sizes);
                self.open.push((self.begun, reading, windows));
                bytes += reading.text.len() + 1;
            }
            self.begun += 1;
        }
    }

    fn cut(&mut self) -> Result<Round<Job<'a>>> {
        if self.open.is_empty() {
            self.begin_more();
        }
        let share = self.tokens.div_ceil(self.sizes.window_tokens);
        let open = std::mem::take(&mut self.open);
        let cut = self.workers.map_texts(
            open,
            |(_, reading, _)| reading.text.len(),
            |(number, reading, mut windows)| {
                let job = |window| Ok(Job { number, reading, window: window? });
                let jobs: Result<Vec<_>> = windows.by_ref().take(share).map(job).collect();
                (jobs, (number, reading, windows))
            },
        )?;
        let (mut items, mut failed) = (Vec::new(), Vec::new());
        for (jobs, rest) in cut {
            match jobs {
                Ok(jobs) => {
                    items.extend(jobs);
                    self.open.extend((!rest.2.is_done()).then_some(rest));
                }
                Err(error) => failed.push((rest.0, error)),
            }
        }
        Ok(Round { items, failed, complete: self.open.first().map_or(self.begun, |open| open.0) })
    }

    fn is_done(&self) -> bool {
        self.open.is_empty() && self.begun == self.readings.len()
    }
}

impl<'a> Iterator for Rounds<'a> {
    type Item = Result<Round<Job<'a>>>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.is_done()).then(|| self.cut())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.is_done().then_some(0))
    }
}
