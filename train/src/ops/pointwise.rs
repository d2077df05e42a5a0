//! Activations and dropout.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use burn::tensor::{Distribution, activation};
use multiversion::multiversion;
use ndarray::Array2;
use rayon::prelude::*;
use relata::features::exp_of_negative;

use super::host::{Host, TASK_VALUES, flat, fuse};
use super::{Kernels, Matrix, Ops};

#[derive(Clone, Copy, Debug)]
pub enum Curve {
    Gelu,
    Sigmoid,
    Tanh,
}

#[derive(Clone, Copy)]
enum Rule {
    Curve(Curve),
    Dropout { rate: f32, seed: u32 },
}

impl Ops {
    pub fn apply(&self, curve: Curve, x: Matrix) -> Matrix {
        match (self.kernels, curve) {
            (Kernels::Burn, Curve::Gelu) => activation::gelu(x),
            (Kernels::Burn, Curve::Sigmoid) => activation::sigmoid(x),
            (Kernels::Burn, Curve::Tanh) => x.tanh(),
            _ => fused(Rule::Curve(curve), x),
        }
    }

    pub fn dropout(&self, x: Matrix, rate: f32, seed: u32) -> Matrix {
        if self.kernels != Kernels::Burn {
            return fused(Rule::Dropout { rate, seed }, x);
        }
        self.device.seed(seed.into());
        let kept =
            Matrix::random(x.shape(), Distribution::Bernoulli((1.0 - rate).into()), &self.device);
        x * kept / (1.0 - rate)
    }
}

/// Finds each slope along with each value, so that the backward pass is one product.
fn fused(rule: Rule, x: Matrix) -> Matrix {
    fuse([x], |[x]| {
        let (mut y, mut slopes) = (Array2::zeros(x.view().dim()), Array2::zeros(x.view().dim()));
        let outputs = flat(&mut y)
            .par_chunks_mut(TASK_VALUES)
            .zip(flat(&mut slopes).par_chunks_mut(TASK_VALUES));
        (x.values().par_chunks(TASK_VALUES).zip(outputs).enumerate())
            .for_each(|(task, (x, (y, slopes)))| evaluate(rule, task * TASK_VALUES, x, y, slopes));
        (y, move |dy: Host| [slopes * dy.view()])
    })
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2+fma"))]
fn evaluate(rule: Rule, first: usize, x: &[f32], y: &mut [f32], slopes: &mut [f32]) {
    let cells = x.iter().zip(y).zip(slopes);
    match rule {
        Rule::Curve(Curve::Gelu) => {
            for ((&x, y), slope) in cells {
                let (below, density) = normal(x);
                (*y, *slope) = (x * below, below + x * density);
            }
        }
        Rule::Curve(Curve::Sigmoid) => {
            for ((&x, y), slope) in cells {
                *y = sigmoid(x);
                *slope = *y * (1.0 - *y);
            }
        }
        Rule::Curve(Curve::Tanh) => {
            for ((&x, y), slope) in cells {
                *y = 2.0 * sigmoid(2.0 * x) - 1.0;
                *slope = 1.0 - *y * *y;
            }
        }
        Rule::Dropout { rate, seed } => {
            let (least, scale) = ((rate * u32::MAX as f32) as u32, (1.0 - rate).recip());
            for (index, ((&x, y), slope)) in cells.enumerate() {
                let draw = scramble(seed.wrapping_add((first + index) as u32));
                *slope = if draw < least { 0.0 } else { scale };
                *y = x * *slope;
            }
        }
    }
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    let odds = exp_of_negative(-x.abs());
    (if x < 0.0 { odds } else { 1.0 }) / (1.0 + odds)
}

/// The normal distribution's share below `x`, by Abramowitz and Stegun's 7.1.26, and its density.
#[inline(always)]
fn normal(x: f32) -> (f32, f32) {
    const TERMS: [f32; 5] = [1.061_405_4, -1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6];
    let bell = exp_of_negative(-0.5 * x * x);
    let t = (1.0 + 0.327_591_1 * FRAC_1_SQRT_2 * x.abs()).recip();
    let tail = 0.5 * bell * TERMS.iter().fold(0.0, |sum, term| (sum + term) * t);
    (if x < 0.0 { tail } else { 1.0 - tail }, bell * (0.5 * FRAC_1_SQRT_2 * FRAC_2_SQRT_PI))
}

/// A random number for each counter, with no state to carry from one lane to the next.
#[inline(always)]
fn scramble(counter: u32) -> u32 {
    let mixed = (counter ^ counter >> 16).wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35);
    mixed ^ mixed >> 16
}
