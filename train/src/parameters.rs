//! The tensors on the device, and AdamW.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use multiversion::multiversion;
use ndarray::{Array2, ArrayD};
use rayon::prelude::*;
use relata::features::fold_lanes;
use relata_export::parts::Tensors;

use crate::ops::{self, Host, Kernels, Matrix, Ops, TASK_VALUES};

const MOMENTS: [&str; 2] = ["mean.", "square."];
const BETAS: [f32; 2] = [0.9, 0.99];
const EPSILON: f32 = 1e-8;

pub struct Parameters {
    pub ops: Ops,
    tensors: BTreeMap<String, Parameter>,
}

struct Parameter {
    shape: Vec<usize>,
    /// Its peak learning rate. With 0 it is frozen.
    rate: f32,
    /// The values, then the moments unless it is frozen.
    state: Vec<Matrix>,
}

/// What one update does to every tensor.
#[derive(Clone, Copy)]
pub struct Update {
    /// From 1.
    pub number: usize,
    /// The share of each peak learning rate.
    pub pace: f32,
    pub weight_decay: f32,
    /// The gradient is scaled down to this length.
    pub longest_gradient: f32,
}

/// The factors of `x = keep·x − rate·mean / (√(unbias·square) + ε)`.
#[derive(Clone, Copy)]
struct Adam {
    clip: f32,
    keep: f32,
    rate: f32,
    unbias: f32,
}

impl Parameters {
    /// `tensors` may have the moments that [`state`](Self::state) gives.
    pub fn new(ops: Ops, mut tensors: Tensors, rate: impl Fn(&str) -> f32) -> Self {
        let device = ops.device.clone().without_autodiff();
        let matrix = |tensor: ArrayD<f32>| {
            let rows = if tensor.ndim() > 1 { tensor.shape()[0] } else { 1 };
            let columns = tensor.len() / rows.max(1);
            let matrix: Array2<f32> =
                tensor.into_shape_clone((rows, columns)).expect("the size is the same");
            Matrix::from_data(ops::data(matrix), &device)
        };
        let is_value = |name: &&String| !MOMENTS.iter().any(|moment| name.starts_with(moment));
        let names: Vec<_> = tensors.keys().filter(is_value).cloned().collect();
        let parameter = |name: String| {
            let (shape, rate) = (tensors[&name].shape().to_vec(), rate(&name));
            let parts = [""].into_iter().chain(MOMENTS).take(if rate > 0.0 { 3 } else { 1 });
            let part = |part| {
                tensors
                    .remove(&format!("{part}{name}"))
                    .unwrap_or_else(|| ArrayD::zeros(&shape[..]))
            };
            let state = parts.map(part).map(matrix).collect();
            (name, Parameter { shape, rate, state })
        };
        Self { tensors: names.into_iter().map(parameter).collect(), ops }
    }

    /// The tensor as the start of a graph. The exporter has checked that the model has them all.
    pub fn leaf(&self, name: &str) -> Matrix {
        let Parameter { rate, state, .. } = &self.tensors[name];
        Matrix::from_inner(state[0].clone()).set_require_grad(*rate > 0.0)
    }

    pub fn values(&self) -> Tensors {
        self.snapshot(|_| 1)
    }

    /// All that training has changed: the values and moments of the tensors that are not frozen.
    pub fn state(&self) -> Tensors {
        self.snapshot(|rate| if rate > 0.0 { 3 } else { 0 })
    }

    fn snapshot(&self, parts_by_rate: fn(f32) -> usize) -> Tensors {
        let mut tensors = Tensors::new();
        for (name, Parameter { shape, rate, state }) in &self.tensors {
            let parts = [""].into_iter().chain(MOMENTS).zip(state);
            for (part, matrix) in parts.take(parts_by_rate(*rate)) {
                let tensor = ops::values(matrix).into_shape_with_order(&shape[..]);
                tensors.insert(format!("{part}{name}"), tensor.expect("the size is the same"));
            }
        }
        tensors
    }

    pub fn update(&mut self, gradients: BTreeMap<String, Matrix>, update: Update) -> Result<()> {
        let length = self.length(&gradients);
        ensure!(length.is_finite(), "training has diverged: lower the learning rate");
        let unbias = BETAS.map(|beta| (1.0 - beta.powf(update.number as f32)).recip());
        for (name, gradient) in gradients {
            let Parameter { shape, rate, state } =
                self.tensors.get_mut(&name).context("no such tensor")?;
            // Biases, gains and tables of words do not decay.
            let decays = shape.len() > 1 && !name.contains("word_embedding");
            let adam = Adam {
                clip: (update.longest_gradient / length).min(1.0),
                keep: 1.0 - if decays { *rate * update.pace * update.weight_decay } else { 0.0 },
                rate: *rate * update.pace * unbias[0],
                unbias: unbias[1],
            };
            let before =
                std::mem::take(state).try_into().ok().context("a frozen tensor has a gradient")?;
            *state = match self.ops.kernels {
                Kernels::Burn => adam.in_burn(before, gradient),
                _ => adam.fused(before, gradient),
            }
            .into();
        }
        Ok(())
    }

    fn length(&self, gradients: &BTreeMap<String, Matrix>) -> f32 {
        let gradients = gradients.values().cloned();
        let squares: f32 = match self.ops.kernels {
            Kernels::Burn => gradients
                .map(|g| g.square().sum())
                .reduce(|a, b| a + b)
                .map_or(0.0, |sum| sum.into_scalar()),
            _ => gradients.map(|gradient| sum_of_squares(Host::of(gradient).values())).sum(),
        };
        squares.sqrt()
    }
}

impl Adam {
    fn in_burn(self, [x, mean, square]: [Matrix; 3], gradient: Matrix) -> [Matrix; 3] {
        let gradient = gradient * self.clip;
        let mean = mean * BETAS[0] + gradient.clone() * (1.0 - BETAS[0]);
        let square = square * BETAS[1] + gradient.square() * (1.0 - BETAS[1]);
        let step = mean.clone() * self.rate / ((square.clone() * self.unbias).sqrt() + EPSILON);
        [x * self.keep - step, mean, square]
    }

    fn fused(self, state: [Matrix; 3], gradient: Matrix) -> [Matrix; 3] {
        let (mut state, gradient) = (state.map(Host::of), Host::of(gradient));
        let [x, mean, square] =
            state.each_mut().map(|part| part.values_mut().par_chunks_mut(TASK_VALUES));
        (x, mean, square, gradient.values().par_chunks(TASK_VALUES))
            .into_par_iter()
            .for_each(|(x, mean, square, gradient)| step(self, x, mean, square, gradient));
        state.map(Host::into_matrix)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2+fma"))]
fn step(adam: Adam, x: &mut [f32], mean: &mut [f32], square: &mut [f32], gradient: &[f32]) {
    // The moments of a rare word would decay into subnormal numbers, which are slow.
    let flushed = |moment: f32| if moment.abs() < 1e-30 { 0.0 } else { moment };
    for (((x, mean), square), gradient) in x.iter_mut().zip(mean).zip(square).zip(gradient) {
        let gradient = gradient * adam.clip;
        *mean = flushed(*mean * BETAS[0] + gradient * (1.0 - BETAS[0]));
        *square = flushed(*square * BETAS[1] + gradient * gradient * (1.0 - BETAS[1]));
        *x = *x * adam.keep - *mean * adam.rate / ((*square * adam.unbias).sqrt() + EPSILON);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2+fma"))]
fn sum_of_squares(values: &[f32]) -> f32 {
    let mut sums = [0.0; 64];
    for values in values.chunks(sums.len()) {
        sums.iter_mut().zip(values).for_each(|(sum, x)| *sum += x * x);
    }
    fold_lanes(&sums, 0.0, |total, sum| total + sum)
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;
    use ndarray::arr2;

    use super::*;

    #[test]
    fn both_forms_of_adam_clip_decay_and_step_alike() {
        let [fused, defined] = [Kernels::Fused, Kernels::Burn].map(|kernels| {
            let ops = Ops { device: Device::flex().autodiff(), kernels };
            let start = [("w".to_owned(), arr2(&[[1.0, -2.0]]).into_dyn())].into();
            let mut parameters = Parameters::new(ops, start, |_| 0.1);
            let mut history = Vec::new();
            for (number, gradient) in [(1, [[30.0, -40.0]]), (2, [[-0.2, 0.1]])] {
                let gradients = [("w".to_owned(), Matrix::from_data(gradient, &Device::flex()))];
                let update = Update { number, pace: 1.0, weight_decay: 0.5, longest_gradient: 1.0 };
                parameters.update(gradients.into(), update).unwrap();
                history.extend(&parameters.values()["w"]);
            }
            history
        });
        let near = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-5);
        assert!(near(&fused, &[0.85, -1.8]) && near(&fused, &defined), "{fused:?} {defined:?}");
    }
}
