//! Attention within each of several texts that lie end to end, with no padding.

use burn::tensor::activation;
use multiversion::multiversion;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;
use relata::features::{fold_lanes, softmax};
use relata::format::RULED_OUT;

use super::host::{Host, flat, fuse};
use super::product::add_scaled_product;
use super::{Kernels, Matrix, Ops};

/// How many rows of the queries, and of the keys and values, are one text's.
#[derive(Clone, Copy)]
pub struct Segment {
    pub queries: usize,
    pub keys: usize,
}

/// One head's part of a text's queries, keys and values.
type Views<'a> = [ArrayView2<'a, f32>; 3];

impl Ops {
    pub fn attention(&self, inputs: [Matrix; 3], segments: &[Segment], heads: usize) -> Matrix {
        let [rows, hidden] = inputs[0].dims();
        let scale = ((hidden / heads) as f32).sqrt().recip();
        if self.kernels == Kernels::Burn {
            return self.padded_attention(inputs, segments, heads, scale);
        }
        let cuts = Cuts::new(segments, heads);
        fuse(inputs, |inputs| {
            let mut y = Array2::zeros((rows, hidden));
            let tasks = cuts.views(&inputs).into_par_iter().zip(cuts.cut_mut(&mut y, 0));
            let weights: Vec<_> = tasks.map(|(inputs, y)| forward(inputs, scale, y)).collect();
            let backward = move |dy: Host| {
                let mut gradients = inputs.each_ref().map(|x| Array2::zeros(x.view().dim()));
                let [queries, keys, values] = &mut gradients;
                let outputs =
                    (cuts.cut_mut(queries, 0), cuts.cut_mut(keys, 1), cuts.cut_mut(values, 2));
                (cuts.views(&inputs), weights, cuts.cut(dy.view(), 0), outputs)
                    .into_par_iter()
                    .for_each(|(inputs, weights, dy, outputs)| {
                        backward(inputs, scale, &weights, dy, outputs.into())
                    });
                gradients
            };
            (y, backward)
        })
    }

    fn padded_attention(
        &self,
        inputs: [Matrix; 3],
        segments: &[Segment],
        heads: usize,
        scale: f32,
    ) -> Matrix {
        let (texts, hidden, cuts) =
            (segments.len(), inputs[0].dims()[1], Cuts::new(segments, heads));
        let longest = |input: usize| cuts.lengths[input].iter().copied().max().unwrap_or(0);
        let [queries, keys, values] = std::array::from_fn(|input| {
            let (mut rows, mut first) = (Vec::new(), 0);
            for &length in &cuts.lengths[input] {
                rows.extend(
                    (0..longest(input)).map(|row| if row < length { first + row } else { 0 }),
                );
                first += length;
            }
            let by_text = self.rows(inputs[input].clone(), rows);
            by_text.reshape([texts, longest(input), heads, hidden / heads]).swap_dims(1, 2)
        });
        let padding = Array2::from_shape_fn((texts, longest(1)), |(text, key)| {
            if key < segments[text].keys { 0.0 } else { -RULED_OUT }
        });
        let logits = queries.matmul(keys.transpose()) * scale
            + self.constant(padding).reshape([texts, 1, 1, longest(1)]);
        let y = activation::softmax(logits, 3).matmul(values).swap_dims(1, 2);
        let real =
            (0..).step_by(longest(0)).zip(segments).flat_map(|(first, s)| first..first + s.queries);
        self.rows(y.reshape([texts * longest(0), hidden]), real)
    }
}

/// Cuts each input into a block for each text and head.
struct Cuts {
    lengths: [Vec<usize>; 3],
    heads: usize,
}

impl Cuts {
    fn new(segments: &[Segment], heads: usize) -> Self {
        let (queries, keys): (Vec<_>, Vec<_>) =
            segments.iter().map(|s| (s.queries, s.keys)).unzip();
        Self { lengths: [queries, keys.clone(), keys], heads }
    }

    fn cut<'a>(&self, x: ArrayView2<'a, f32>, input: usize) -> Vec<ArrayView2<'a, f32>> {
        let (mut blocks, mut first, width) = (Vec::new(), 0, x.ncols() / self.heads);
        for length in &self.lengths[input] {
            let block =
                |head| x.slice_move(s![first..first + length, head * width..(head + 1) * width]);
            blocks.extend((0..self.heads).map(block));
            first += length;
        }
        blocks
    }

    fn cut_mut<'a>(&self, x: &'a mut Array2<f32>, input: usize) -> Vec<ArrayViewMut2<'a, f32>> {
        let (mut blocks, width) = (Vec::new(), x.ncols() / self.heads);
        let mut rest = x.view_mut();
        for &length in &self.lengths[input] {
            let mut text;
            (text, rest) = rest.split_at(Axis(0), length);
            for _ in 0..self.heads {
                let block;
                (block, text) = text.split_at(Axis(1), width);
                blocks.push(block);
            }
        }
        blocks
    }

    fn views<'a>(&self, inputs: &'a [Host; 3]) -> Vec<Views<'a>> {
        let [queries, keys, values] = [0, 1, 2].map(|input| self.cut(inputs[input].view(), input));
        queries.into_iter().zip(keys).zip(values).map(|((q, k), v)| [q, k, v]).collect()
    }
}

/// Returns the weights.
fn forward(
    [queries, keys, values]: Views<'_>,
    scale: f32,
    y: ArrayViewMut2<'_, f32>,
) -> Array2<f32> {
    let mut weights = Array2::zeros((queries.nrows(), keys.nrows()));
    add_scaled_product(weights.view_mut(), queries, transposed(keys).view(), scale);
    softmax_rows(flat(&mut weights), keys.nrows());
    add_scaled_product(y, weights.view(), values, 1.0);
    weights
}

fn backward(
    [queries, keys, values]: Views<'_>,
    scale: f32,
    weights: &Array2<f32>,
    dy: ArrayView2<'_, f32>,
    [of_queries, of_keys, of_values]: [ArrayViewMut2<'_, f32>; 3],
) {
    let mut of_logits = Array2::zeros(weights.dim());
    add_scaled_product(of_logits.view_mut(), dy, transposed(values).view(), 1.0);
    through_softmax(
        flat(&mut of_logits),
        weights.as_slice().expect("it was made here"),
        keys.nrows(),
    );
    add_scaled_product(of_queries, of_logits.view(), keys, scale);
    add_scaled_product(of_keys, of_logits.t(), queries, scale);
    add_scaled_product(of_values, weights.t(), dy, 1.0);
}

/// The product is much faster when its right factor goes row by row.
fn transposed(x: ArrayView2<'_, f32>) -> Array2<f32> {
    let mut columns = Vec::with_capacity(x.len());
    x.columns()
        .into_iter()
        .for_each(|column| columns.extend((0..column.len()).map(|row| column[row])));
    Array2::from_shape_vec((x.ncols(), x.nrows()), columns).expect("it is sized so")
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2+fma"))]
fn softmax_rows(logits: &mut [f32], width: usize) {
    for row in logits.chunks_mut(width) {
        softmax(row);
    }
}

/// Turns the weights' gradient into their logits'.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2+fma"))]
fn through_softmax(gradient: &mut [f32], weights: &[f32], width: usize) {
    for (gradient, weights) in gradient.chunks_mut(width).zip(weights.chunks(width)) {
        gradient.iter_mut().zip(weights).for_each(|(gradient, weight)| *gradient *= weight);
        let total = fold_lanes(gradient, 0.0, |sum, x| sum + x);
        gradient.iter_mut().zip(weights).for_each(|(gradient, weight)| *gradient -= weight * total);
    }
}
