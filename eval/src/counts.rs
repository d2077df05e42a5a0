//! Precision, recall and F1.

use std::iter::Sum;

/// How predictions fared against labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Predictions that a label states.
    pub right: usize,
    /// All predictions.
    pub found: usize,
    /// All that labels state.
    pub gold: usize,
    /// Labels that say that a triple is false.
    pub ruled_out: usize,
    /// Those of them that were predicted.
    pub false_alarms: usize,
}

impl Counts {
    /// From 0 to 1, and 0 if nothing was found.
    pub fn precision(&self) -> f64 {
        share(self.right, self.found)
    }

    /// From 0 to 1, and 0 if nothing is labelled.
    pub fn recall(&self) -> f64 {
        share(self.right, self.gold)
    }

    /// The share of the false triples that were not predicted. None if no label says one is false.
    pub fn left_out(&self) -> Option<f64> {
        (self.ruled_out > 0).then(|| 1.0 - share(self.false_alarms, self.ruled_out))
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        share(2 * self.right, self.found + self.gold)
    }
}

pub(crate) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            right: a.right + b.right,
            found: a.found + b.found,
            gold: a.gold + b.gold,
            ruled_out: a.ruled_out + b.ruled_out,
            false_alarms: a.false_alarms + b.false_alarms,
        })
    }
}
