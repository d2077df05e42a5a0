//! A transformer's residual connection and layer norm.

use multiversion::multiversion;
use ort::Result;
use ort::value::TensorElementType::{self, Float32};

use super::Fused;
use super::arguments::{Arguments, Rows, require};
use crate::math::fold_lanes;

/// `x, residual, gain, bias, epsilon → y`. One residual may serve every sequence of a batch.
pub(super) struct NormaliseSum;

impl Fused for NormaliseSum {
    const NAME: &str = "NormaliseSum";
    const INPUTS: &[TensorElementType] = &[Float32; 5];
    const OUTPUTS: &[TensorElementType] = &[Float32];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        let x = arguments.rows(0)?;
        let residual = arguments.rows_of(1, x.width)?;
        require(x.outer.ends_with(residual.outer))?;
        let learned = [arguments.vector(2, x.width)?, arguments.vector(3, x.width)?];
        let epsilon = arguments.scalar(4)?;
        arguments.output(0, x.outer, x.width, |y| {
            normalise([x, residual], learned, epsilon, y);
            Ok(())
        })
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2+fma"))]
fn normalise(terms: [Rows<f32>; 2], learned: [&[f32]; 2], epsilon: f32, y: &mut [f32]) {
    let ([x, residual], [gain, bias]) = (terms, learned);
    let mean = |row: &[f32]| fold_lanes(row, 0.0, |a, b| a + b) / row.len() as f32;
    let mut squares = vec![0.0; x.width];
    let sums = x.iter().zip(residual.iter().cycle());
    for ((x, residual), y) in sums.zip(y.chunks_exact_mut(x.width)) {
        y.iter_mut().zip(x).zip(residual).for_each(|((y, x), residual)| *y = x + residual);
        let centre = mean(y);
        squares.iter_mut().zip(&*y).for_each(|(square, y)| *square = (y - centre).powi(2));
        let scale = (mean(&squares) + epsilon).sqrt().recip();
        for ((y, gain), bias) in y.iter_mut().zip(gain).zip(bias) {
            *y = (*y - centre) * scale * gain + bias;
        }
    }
}
