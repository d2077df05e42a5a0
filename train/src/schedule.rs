//! Where a run stands: its learning rate, which epoch to keep, and when to stop.

use serde::{Deserialize, Serialize};

const WARM_UP: f32 = 0.04;

/// How a model did on the dev data.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub score: f64,
    pub threshold: f32,
    /// The number of labels that the score rests on.
    pub labels: usize,
}

/// The standard error of a share that was measured on so many labels.
pub fn standard_error(share: f64, labels: usize) -> f64 {
    (share * (1.0 - share) / labels.max(1) as f64).sqrt()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    pub epochs: usize,
    patience: usize,
    /// One more than the last epoch to run.
    end: usize,
    /// Finished epochs, and finished steps of the next.
    pub epoch: usize,
    pub step: usize,
    pub updates: usize,
    /// The sum of this epoch's losses.
    pub loss: f64,
    pub seconds: f64,
    /// One for each epoch, if there is dev data.
    pub verdicts: Vec<Verdict>,
    /// The epoch whose weights the folder holds, from 1.
    pub kept: usize,
}

impl Progress {
    pub fn new(epochs: usize, patience: usize) -> Self {
        Self {
            epochs,
            patience,
            end: epochs,
            epoch: 0,
            step: 0,
            updates: 0,
            loss: 0.0,
            seconds: 0.0,
            verdicts: Vec::new(),
            kept: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.epoch >= self.end
    }

    /// The share of the peak learning rate. It rises, then falls to 0 at the last epoch's end.
    pub fn pace(&self, steps: usize) -> f32 {
        let within = (self.step as f32 + 0.5) / steps as f32;
        let done = (self.epoch as f32 + within) / self.epochs as f32;
        let planned = (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
        if self.end < self.epochs { planned * (1.0 - within) } else { planned }
    }

    /// Returns whether to keep this epoch's weights. Later ones have settled more, so they are kept
    /// unless they are clearly worse. When patience runs out, one more epoch lets the rate fall.
    pub fn finish_epoch(&mut self, verdict: Option<Verdict>) -> bool {
        (self.epoch, self.step, self.loss) = (self.epoch + 1, 0, 0.0);
        self.verdicts.extend(verdict);
        let mut keeps = true;
        if let (Some(latest), Some((best_epoch, best))) = (verdict, self.best()) {
            // Both scores come from the same labels, so their difference is surer than either.
            keeps = latest.score >= best.score - standard_error(best.score, best.labels) / 2.0;
            if self.epoch - best_epoch >= self.patience {
                self.end = self.end.min(self.epoch + 1);
            }
        }
        if keeps {
            self.kept = self.epoch;
        }
        keeps
    }

    /// The first epoch with the highest score, from 1.
    pub fn best(&self) -> Option<(usize, Verdict)> {
        (1..).zip(self.verdicts.iter().copied()).min_by(|a, b| b.1.score.total_cmp(&a.1.score))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_falling_score_stops_the_run_and_the_last_good_epoch_is_kept() {
        let mut progress = Progress::new(20, 3);
        for score in [0.2, 0.6, 0.595, 0.5, 0.4, 0.3] {
            assert!(!progress.is_done());
            progress.finish_epoch(Some(Verdict { score, threshold: 0.5, labels: 1000 }));
        }
        assert!(progress.is_done());
        assert_eq!(progress.kept, 3);
    }
}
