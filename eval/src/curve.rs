//! Precision against recall, as the threshold falls.

use crate::Counts;

/// The predictions that score at least `score`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// The lowest of their scores.
    pub score: f32,
    /// How they fare.
    pub counts: Counts,
}

/// A point for each distinct score. `ranked` has each prediction's score and whether it is right,
/// the best first.
pub(crate) fn curve(ranked: &[(f32, bool)], gold: usize) -> impl Iterator<Item = Point> {
    ranked.chunk_by(|a, b| a.0 == b.0).scan(Counts { gold, ..Counts::default() }, |counts, tied| {
        counts.found += tied.len();
        counts.right += tied.iter().filter(|(_, is_right)| *is_right).count();
        Some(Point { score: tied[0].0, counts: *counts })
    })
}

/// Stable, so that ties keep the order of the data.
pub(crate) fn best_first(predictions: impl Iterator<Item = (f32, bool)>) -> Vec<(f32, bool)> {
    let mut ranked: Vec<_> = predictions.collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}
