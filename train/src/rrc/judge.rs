//! Scores an extractor on the dev data, and chooses its threshold.

use anyhow::Result;
use relata::Model;
use relata::format::Objects;
use relata_eval::triples::predict;
use relata_eval::{Counts, Example};

use crate::schedule::{Verdict, standard_error};

pub const USUAL_THRESHOLD: f32 = 0.4;

pub fn judge(model: &Model, objects: Objects, dev: &[Vec<Example>]) -> Result<Option<Verdict>> {
    if dev.is_empty() {
        return Ok(None);
    }
    let thresholds: Vec<_> = match objects {
        Objects::Entities => (1..=18).map(|n| n as f32 / 20.0).collect(),
        Objects::Tokens => vec![0.2, 0.3, 0.4, 0.5, 0.6],
    };
    let mut verdicts: Vec<_> =
        thresholds.iter().map(|&threshold| Verdict { score: 0.0, threshold, labels: 0 }).collect();
    for examples in dev {
        let mut predictions = predict(model, examples, thresholds[0])?;
        for verdict in &mut verdicts {
            // There the threshold also decides where an object ends.
            if objects == Objects::Tokens && verdict.threshold > thresholds[0] {
                predictions = predict(model, examples, verdict.threshold)?;
            }
            let counts = predictions.counts(verdict.threshold);
            verdict.score += score(&counts) / dev.len() as f64;
            verdict.labels += counts.gold;
        }
    }
    // A small dev set must give good reason to leave the usual threshold.
    let merit = |Verdict { score, threshold, labels }: &Verdict| {
        score
            - (standard_error(*score, *labels) + 1e-6)
                * f64::from((threshold - USUAL_THRESHOLD).abs())
    };
    Ok(verdicts.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))))
}

/// F1. Data that lists false triples does not list all true ones, so there the share of the false
/// ones left out stands in for precision.
fn score(counts: &Counts) -> f64 {
    let Some(left_out) = counts.left_out() else { return counts.f1() };
    2.0 * left_out * counts.recall() / (left_out + counts.recall()).max(f64::MIN_POSITIVE)
}
