//! One pass through a network, and back.

use std::cell::RefCell;
use std::collections::BTreeMap;

use fastrand::Rng;
use ndarray::Array2;

use crate::ops::{Matrix, Ops};
use crate::parameters::Parameters;

/// Layers are named as in the checkpoint, so a network is written as its equations.
pub struct Pass<'a> {
    pub ops: &'a Ops,
    parameters: &'a Parameters,
    leaves: RefCell<BTreeMap<String, Matrix>>,
    /// None turns dropout off.
    noise: Option<RefCell<Rng>>,
}

/// Losses are plain Rust on the logits. Each gives its value, and its gradient for each logit.
#[derive(Default)]
pub struct Loss {
    pub value: f32,
    pub gradients: Vec<(Matrix, Array2<f32>)>,
}

impl<'a> Pass<'a> {
    pub fn new(parameters: &'a Parameters, noise: Option<Rng>) -> Self {
        Self {
            ops: &parameters.ops,
            parameters,
            leaves: RefCell::default(),
            noise: noise.map(RefCell::new),
        }
    }

    pub fn tensor(&self, name: &str) -> Matrix {
        let mut leaves = self.leaves.borrow_mut();
        leaves.entry(name.to_owned()).or_insert_with(|| self.parameters.leaf(name)).clone()
    }

    pub fn linear(&self, name: &str, x: Matrix) -> Matrix {
        let [weight, bias] = self.weight_and_bias(name);
        self.ops.linear(x, weight, bias)
    }

    pub fn norm(&self, name: &str, x: Matrix, epsilon: f32) -> Matrix {
        let [gain, bias] = self.weight_and_bias(name);
        self.ops.layer_norm(x, gain, bias, epsilon)
    }

    pub fn look_up(&self, name: &str, ids: impl IntoIterator<Item = i32>) -> Matrix {
        self.ops.rows(self.tensor(&format!("{name}.weight")), ids.into_iter().map(|id| id as usize))
    }

    pub fn dropout(&self, x: Matrix, rate: f32) -> Matrix {
        match &self.noise {
            Some(noise) if rate > 0.0 => self.ops.dropout(x, rate, noise.borrow_mut().u32(..)),
            _ => x,
        }
    }

    pub fn weight_and_bias(&self, name: &str) -> [Matrix; 2] {
        ["weight", "bias"].map(|part| self.tensor(&format!("{name}.{part}")))
    }

    /// The gradient of each tensor that the loss depends on.
    pub fn backward(self, loss: Loss) -> BTreeMap<String, Matrix> {
        // This sum has the loss's gradient, though not its value.
        let terms = loss
            .gradients
            .into_iter()
            .filter(|(logits, _)| logits.is_tracked())
            .map(|(logits, gradient)| (logits * self.ops.constant(gradient)).sum());
        let Some(mut gradients) = terms.reduce(|a, b| a + b).map(|sum| sum.backward()) else {
            return BTreeMap::new();
        };
        let of_leaf =
            |(name, leaf): (String, Matrix)| Some((name, leaf.grad_remove(&mut gradients)?));
        self.leaves.into_inner().into_iter().filter_map(of_leaf).collect()
    }
}
