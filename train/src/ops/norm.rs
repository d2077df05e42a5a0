//! Layer normalisation.

use multiversion::multiversion;
use ndarray::{Array2, Axis};
use relata::features::fold_lanes;

use super::host::{Host, flat, fuse};
use super::{Kernels, Matrix, Ops};

impl Ops {
    pub fn layer_norm(&self, x: Matrix, gain: Matrix, bias: Matrix, epsilon: f32) -> Matrix {
        if self.kernels == Kernels::Burn {
            let centred = x.clone() - x.mean_dim(1);
            let deviation = (centred.clone().square().mean_dim(1) + epsilon).sqrt();
            return centred / deviation * gain + bias;
        }
        fuse([x, gain, bias], |[x, gain, bias]| {
            let (mut standard, mut y) = (x.view().to_owned(), Array2::zeros(x.view().dim()));
            let scales =
                forward(flat(&mut standard), gain.values(), bias.values(), epsilon, flat(&mut y));
            let backward = move |dy: Host| {
                let mut of_gain = Array2::zeros(gain.view().dim());
                backward(
                    flat(&mut standard),
                    &scales,
                    gain.values(),
                    dy.values(),
                    flat(&mut of_gain),
                );
                [standard, of_gain, dy.view().sum_axis(Axis(0)).insert_axis(Axis(0))]
            };
            (y, backward)
        })
    }
}

#[inline(always)]
fn mean(values: &[f32]) -> f32 {
    fold_lanes(values, 0.0, |sum, x| sum + x) / values.len() as f32
}

/// Standardises each row of `x` in place, and returns what each was scaled by.
#[multiversion(targets("x86_64+avx2+fma"))]
fn forward(x: &mut [f32], gain: &[f32], bias: &[f32], epsilon: f32, y: &mut [f32]) -> Vec<f32> {
    let mut scales = Vec::new();
    for (x, y) in x.chunks_mut(gain.len()).zip(y.chunks_mut(gain.len())) {
        let centre = mean(x);
        x.iter().zip(&mut *y).for_each(|(x, square)| *square = (x - centre) * (x - centre));
        let scale = (mean(y) + epsilon).sqrt().recip();
        for ((x, y), (gain, bias)) in x.iter_mut().zip(y).zip(gain.iter().zip(bias)) {
            *x = (*x - centre) * scale;
            *y = *x * gain + bias;
        }
        scales.push(scale);
    }
    scales
}

/// Replaces the standardised rows with the input's gradient.
#[multiversion(targets("x86_64+avx2+fma"))]
fn backward(standard: &mut [f32], scales: &[f32], gain: &[f32], dy: &[f32], of_gain: &mut [f32]) {
    let width = gain.len();
    let (mut pulls, mut along) = (vec![0.0; width], vec![0.0; width]);
    for ((x, dy), scale) in standard.chunks_mut(width).zip(dy.chunks(width)).zip(scales) {
        of_gain.iter_mut().zip(&*x).zip(dy).for_each(|((sum, x), dy)| *sum += x * dy);
        pulls.iter_mut().zip(gain).zip(dy).for_each(|((pull, gain), dy)| *pull = gain * dy);
        along.iter_mut().zip(&pulls).zip(&*x).for_each(|((along, pull), x)| *along = pull * x);
        let (shift, stretch) = (mean(&pulls), mean(&along));
        x.iter_mut().zip(&pulls).for_each(|(x, pull)| *x = (pull - shift - *x * stretch) * scale);
    }
}
