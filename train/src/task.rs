//! What the training loop needs of a model.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use relata::Model;
use relata_export::Precision;

use crate::pass::{Loss, Pass};
use crate::schedule::Verdict;

/// One of the two models, with its data.
pub trait Task {
    type Batch;

    fn plan(&self) -> &Plan;

    /// One epoch. It depends on nothing but `rng`, so that a run can go on from any step.
    fn batches(&self, rng: &mut Rng) -> Result<Vec<Self::Batch>>;

    fn loss(&self, pass: &Pass<'_>, batch: &Self::Batch) -> Loss;

    /// A tensor's peak learning rate.
    fn rate(&self, tensor: &str) -> f32;

    /// Writes all of the checkpoint but its weights.
    fn describe(&self, folder: &Path, threshold: Option<f32>) -> Result<()>;

    /// None if there is no dev data.
    fn judge(&self, model: &Model) -> Result<Option<Verdict>>;
}

/// A task's defaults, and what it knows that the loop needs.
pub struct Plan {
    pub epochs: usize,
    pub weight_decay: f32,
    pub precision: Precision,
    pub gazetteer: Option<PathBuf>,
    pub metric: &'static str,
    /// What in the data would best explain a score that stays near zero.
    pub weakness: Option<String>,
}
