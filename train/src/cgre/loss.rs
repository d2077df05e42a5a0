//! The loss of one bag, from its sentences' attention and class logits.

use ndarray::{Array1, ArrayView2, ArrayViewMut2};
use relata::features::softmax;

use super::bags::Bag;
use super::labels::NA;

/// The weight of the relations that a bag does not have.
const WRONG_VIEWS: f32 = 0.5;

pub struct Teacher {
    /// Rare relations count for a little more.
    pub class_weights: Vec<f32>,
    /// For each relation, the chance of a label in partly labelled data.
    pub coverage: Vec<f32>,
}

/// A bag's attention and class logits, a row for each sentence, and their gradients.
pub struct Rows<'a> {
    pub logits: [ArrayView2<'a, f32>; 2],
    pub gradients: [ArrayViewMut2<'a, f32>; 2],
}

impl Teacher {
    pub fn teach(&self, bag: &Bag, rows: &mut Rows<'_>) -> f32 {
        let mut total = 0.0;
        for &gold in &bag.relations {
            // In partly labelled data, NA may be a relation that was missed.
            let accepted = |class: usize| match class == gold {
                false if gold == NA && bag.is_partial => 1.0 - self.coverage[class],
                is_gold => f32::from(is_gold),
            };
            total += rows.accept(gold, self.class_weights[gold], accepted);
        }
        // When the model runs, each relation attends to the sentence that suits it best. The paper
        // trains only the gold relation's view, and so never corrects what the others see.
        if bag.instances.len() > 1 {
            for wrong in (NA + 1..self.coverage.len()).filter(|r| !bag.relations.contains(r)) {
                let missed = if bag.is_partial { 1.0 - self.coverage[wrong] } else { 0.0 };
                total += rows.accept(wrong, WRONG_VIEWS * self.class_weights[NA], |class| {
                    if class == wrong { missed } else { 1.0 }
                });
            }
        }
        total
    }
}

impl Rows<'_> {
    /// `−weight · log Σ accepted(class) · p(class)`, with the bag as `relation` attends to it.
    fn accept(&mut self, relation: usize, weight: f32, accepted: impl Fn(usize) -> f32) -> f32 {
        let normalised = |mut logits: Array1<f32>| {
            softmax(logits.as_slice_mut().expect("it was made here"));
            logits
        };
        let [attention, classes] = self.logits;
        let shares = normalised(attention.column(relation).iter().copied().collect());
        let mut pooled = Array1::zeros(classes.ncols());
        classes
            .rows()
            .into_iter()
            .zip(&shares)
            .for_each(|(row, &share)| pooled.scaled_add(share, &row));
        let chances = normalised(pooled.clone());
        let kept: Array1<f32> =
            chances.iter().enumerate().map(|(class, p)| p * accepted(class)).collect();
        let likelihood = kept.sum();
        let pull = (chances - kept / likelihood) * weight;
        let [of_attention, of_classes] = &mut self.gradients;
        let mean = pooled.dot(&pull);
        for (sentence, &share) in shares.iter().enumerate() {
            of_classes.row_mut(sentence).scaled_add(share, &pull);
            of_attention[[sentence, relation]] += share * (classes.row(sentence).dot(&pull) - mean);
        }
        -weight * likelihood.ln()
    }
}
