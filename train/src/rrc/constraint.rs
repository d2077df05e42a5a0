//! The relation constraint: `activation(W_start · W · W_startᵀ)` is fitted to P(r₂ in a text | r₁ in it).

use ndarray::{Array2, Axis, Zip};
use relata::features::sigmoid;

use crate::ops::values;
use crate::pass::{Loss, Pass};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ConstraintLoss {
    /// Squared error
    Mse,
    /// Cross-entropy
    Bce,
    /// Hinge loss
    Hinge,
    /// No constraint
    None,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum ConstraintActivation {
    Tanh,
    Sigmoid,
}

pub struct Constraint {
    loss: ConstraintLoss,
    activation: ConstraintActivation,
    cooccurrence: Array2<f32>,
}

impl Constraint {
    /// `texts` gives each text's distinct relations.
    pub fn new(
        loss: ConstraintLoss,
        activation: ConstraintActivation,
        relations: usize,
        texts: impl Iterator<Item = Vec<usize>>,
    ) -> Self {
        let mut together = Array2::<f32>::zeros((relations, relations));
        for present in texts {
            present.iter().for_each(|&first| {
                present.iter().for_each(|&second| together[[first, second]] += 1.0)
            });
        }
        let alone = together.diag().mapv(|count| count.max(1.0)).insert_axis(Axis(1));
        Self { loss, activation, cooccurrence: together / alone }
    }

    pub fn add_to(&self, loss: &mut Loss, pass: &Pass<'_>) {
        if self.loss == ConstraintLoss::None {
            return;
        }
        let start = pass.tensor("start.weight");
        let logits = start.clone().matmul(pass.tensor("correlation")).matmul(start.transpose());
        let (mut gradient, cells) = (values(&logits), self.cooccurrence.len() as f32);
        Zip::from(&mut gradient).and(&self.cooccurrence).for_each(|cell, &target| {
            let [value, slope] = self.of_cell(*cell, target);
            loss.value += value / cells;
            *cell = slope / cells;
        });
        loss.gradients.push((logits, gradient));
    }

    /// The loss and its slope.
    fn of_cell(&self, logit: f32, target: f32) -> [f32; 2] {
        // (1 + tanh x) / 2 is σ(2x).
        let stretch = match self.activation {
            ConstraintActivation::Tanh => 2.0,
            ConstraintActivation::Sigmoid => 1.0,
        };
        let share = sigmoid(stretch * logit);
        let (fitted, slope) =
            (stretch * share + 1.0 - stretch, stretch * stretch * share * (1.0 - share));
        match self.loss {
            ConstraintLoss::Mse => [(fitted - target).powi(2), 2.0 * (fitted - target) * slope],
            ConstraintLoss::Bce => {
                let log = |share: f32| share.max(f32::MIN_POSITIVE).ln();
                [
                    -target * log(share) - (1.0 - target) * log(1.0 - share),
                    stretch * (share - target),
                ]
            }
            // The target as a label from −1 to 1. An activation never passes the margin of 1.
            ConstraintLoss::Hinge => {
                [1.0 - (2.0 * target - 1.0) * fitted, (1.0 - 2.0 * target) * slope]
            }
            ConstraintLoss::None => [0.0, 0.0],
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn every_loss_has_its_slope_and_pulls_towards_the_cooccurrence() {
        for &activation in ConstraintActivation::value_variants() {
            for loss in [ConstraintLoss::Mse, ConstraintLoss::Bce, ConstraintLoss::Hinge] {
                let constraint =
                    Constraint::new(loss, activation, 2, [vec![0, 1], vec![0]].into_iter());
                assert_eq!(constraint.cooccurrence, ndarray::arr2(&[[1.0, 0.5], [1.0, 1.0]]));
                for (target, direction) in [(0.0, 1.0), (0.9, -1.0)] {
                    let [below, at, above] =
                        [0.29, 0.3, 0.31].map(|x| constraint.of_cell(x, target));
                    assert!(((above[0] - below[0]) / 0.02 - at[1]).abs() < 1e-3, "{loss:?}");
                    assert!(at[1] * direction > 0.0, "{loss:?} {activation:?}");
                }
            }
        }
    }
}
