//! Into and out of a matrix product in integers. Most take a step for each row.

use std::ops::Range;

use multiversion::multiversion;
use multiversion::target::target_cfg_f;
use ort::Result;
use ort::value::TensorElementType::{self, Float32, Int32, Uint8};

use super::Fused;
use super::arguments::{Arguments, Rows, require};
use crate::format::LEAST_STEP;
use crate::math::{ROUNDER, fold_lanes, larger, polynomial};

/// `x, zero → bytes, steps`.
pub(super) struct Quantise;
/// `sums, steps, scales, bias → y`.
pub(super) struct Rescale;
/// `sums, steps, scales, bias → query, key, value`.
pub(super) struct RescaleThirds;
/// `sums, steps, scales, bias, zero → bytes, steps`.
pub(super) struct RescaleGeluQuantise;
/// `x, step → bytes`, around 128 and with one step. Row i of it has rows i, i + 1 and i + 2.
pub(super) struct QuantiseTriples;

/// A product in integers, and what turns it into floats.
struct Product<'a> {
    sums: Rows<'a, i32>,
    steps: &'a [f32],
    scales: &'a [f32],
    bias: &'a [f32],
}

impl Fused for Quantise {
    const NAME: &str = "Quantise";
    const INPUTS: &[TensorElementType] = &[Float32, Uint8];
    const OUTPUTS: &[TensorElementType] = &[Uint8, Float32];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        let (x, zero) = (arguments.rows(0)?, arguments.scalar(1)?);
        quantised_like(arguments, x, |bytes, steps| quantise(x, zero, bytes, steps))
    }
}

impl Fused for Rescale {
    const NAME: &str = "Rescale";
    const INPUTS: &[TensorElementType] = &[Int32, Float32, Float32, Float32];
    const OUTPUTS: &[TensorElementType] = &[Float32];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        rescale_in_parts(arguments, 1)
    }
}

impl Fused for RescaleThirds {
    const NAME: &str = "RescaleThirds";
    const INPUTS: &[TensorElementType] = Rescale::INPUTS;
    const OUTPUTS: &[TensorElementType] = &[Float32; 3];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        rescale_in_parts(arguments, 3)
    }
}

impl Fused for QuantiseTriples {
    const NAME: &str = "QuantiseTriples";
    const INPUTS: &[TensorElementType] = &[Float32; 2];
    const OUTPUTS: &[TensorElementType] = &[Uint8];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        let (x, step) = (arguments.rows(0)?, arguments.scalar(1)?);
        require(x.outer.len() == 1 && x.count() >= 3)?;
        arguments.output(0, &[x.outer[0] - 2], 3 * x.width, |bytes| {
            quantise_triples(x, step, bytes);
            Ok(())
        })
    }
}

impl Fused for RescaleGeluQuantise {
    const NAME: &str = "RescaleGeluQuantise";
    const INPUTS: &[TensorElementType] = &[Int32, Float32, Float32, Float32, Uint8];
    const OUTPUTS: &[TensorElementType] = &[Uint8, Float32];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        let (product, zero) = (Product::new(arguments)?, arguments.scalar(4)?);
        quantised_like(arguments, product.sums, |bytes, steps| {
            activate(&product, zero, bytes, steps);
        })
    }
}

impl<'a> Product<'a> {
    fn new(arguments: &'a Arguments<'_>) -> Result<Self> {
        let sums = arguments.rows(0)?;
        Ok(Self {
            sums,
            steps: arguments.vector(1, sums.count())?,
            scales: arguments.vector(2, sums.width)?,
            bias: arguments.vector(3, sums.width)?,
        })
    }

    #[inline(always)]
    fn rows(&self, first_column: usize) -> impl Iterator<Item = impl Iterator<Item = f32>> {
        let (scales, bias) = (&self.scales[first_column..], &self.bias[first_column..]);
        self.sums.iter().zip(self.steps).map(move |(sums, &step)| {
            let columns = sums[first_column..].iter().zip(scales).zip(bias);
            columns.map(move |((&sum, scale), bias)| sum as f32 * step * scale + bias)
        })
    }
}

fn rescale_in_parts(arguments: &Arguments<'_>, parts: usize) -> Result<()> {
    let product = Product::new(arguments)?;
    let width = product.sums.width / parts;
    require(parts * width == product.sums.width)?;
    (0..parts).try_for_each(|part| {
        arguments.output(part, product.sums.outer, width, |y| {
            rescale(&product, part * width..(part + 1) * width, y);
            Ok(())
        })
    })
}

fn quantised_like<T>(
    arguments: &Arguments<'_>,
    input: Rows<'_, T>,
    fill: impl FnOnce(&mut [u8], &mut [f32]),
) -> Result<()> {
    arguments.output(0, input.outer, input.width, |bytes| {
        arguments.output(1, input.outer, 1, |steps| {
            fill(bytes, steps);
            Ok(())
        })
    })
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2+fma"))]
fn quantise(x: Rows<f32>, zero: u8, bytes: &mut [u8], steps: &mut [f32]) {
    for ((row, bytes), step) in x.iter().zip(bytes.chunks_exact_mut(x.width)).zip(steps) {
        *step = quantise_row(row, zero.into(), bytes);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2+fma"))]
fn rescale(product: &Product, columns: Range<usize>, y: &mut [f32]) {
    for (row, y) in product.rows(columns.start).zip(y.chunks_exact_mut(columns.len())) {
        y.iter_mut().zip(row).for_each(|(y, x)| *y = x);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2+fma"))]
fn activate(product: &Product, zero: u8, bytes: &mut [u8], steps: &mut [f32]) {
    let has_fma = target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    let mut activated = vec![0.0; product.sums.width];
    let outputs = bytes.chunks_exact_mut(activated.len()).zip(steps);
    for (row, (bytes, step)) in product.rows(0).zip(outputs) {
        activated.iter_mut().zip(row).for_each(|(y, x)| *y = gelu(x, has_fma));
        *step = quantise_row(&activated, zero.into(), bytes);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2+fma"))]
fn quantise_triples(x: Rows<f32>, step: f32, triples: &mut [u8]) {
    let mut bytes = vec![0; x.values.len()];
    // The step is fixed at export, and a rounded weight can lie just beyond its reach.
    let (least, most) = (-128.0 * step, 127.0 * step);
    round(x.values.iter().map(|&x| larger(least, x).min(most)), step, 128.0, &mut bytes);
    for (triple, rows) in triples.chunks_exact_mut(3 * x.width).zip(0..) {
        triple.copy_from_slice(&bytes[rows * x.width..][..3 * x.width]);
    }
}

/// Returns the step: the least that lets the row fit the bytes on both sides of `zero`.
#[inline(always)]
fn quantise_row(row: &[f32], zero: f32, bytes: &mut [u8]) -> f32 {
    let highest = fold_lanes(row, 0.0, larger);
    let lowest = fold_lanes(row, 0.0, |a, b| if a < b { a } else { b });
    let step = (highest / (255.0 - zero)).max(lowest / -zero).max(LEAST_STEP);
    round(row.iter().copied(), step, zero, bytes);
    step
}

/// `x` must fit the bytes.
#[inline(always)]
fn round(x: impl Iterator<Item = f32>, step: f32, zero: f32, bytes: &mut [u8]) {
    let (per_step, shift) = (step.recip(), ROUNDER + zero);
    bytes.iter_mut().zip(x).for_each(|(byte, x)| *byte = (x * per_step + shift).to_bits() as u8);
}

/// Within 0.0002, which is far below the step that it is rounded to.
#[inline(always)]
fn gelu(x: f32, has_fma: bool) -> f32 {
    // A minimax fit of the normal distribution's (Φ(x) − ½) / x in x², which reaches 1 at the edge.
    const EDGE: f32 = 4.0;
    const TERMS: [f32; 7] = [
        2.258_825_5e-8,
        -1.588_829_5e-6,
        4.776_393_3e-5,
        -8.121_879e-4,
        8.763_693e-3,
        -0.064_554_416,
        0.397_870_27,
    ];
    let near = x.clamp(-EDGE, EDGE);
    x * (0.5 + near * polynomial(&TERMS, near * near, has_fma))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_is_near_the_integral_that_defines_it() {
        let (step, mut below) = (1e-3, 0.0);
        for x in (-30_000..30_000).map(|n| f64::from(n) * step) {
            assert!((f64::from(gelu(x as f32, false)) - x * below).abs() < 2e-4, "{x}");
            let middle = x + step / 2.0;
            below += step * (-middle * middle / 2.0).exp() / std::f64::consts::TAU.sqrt();
        }
    }

    #[test]
    fn a_fixed_step_saturates() {
        let (values, mut triples) = ([-300.0, 4.0, 255.2, 0.0], [0; 6]);
        quantise_triples(Rows { values: &values, width: 1, outer: &[4] }, 2.0, &mut triples);
        assert_eq!(triples, [0, 130, 255, 130, 255, 128]);
    }

    #[test]
    fn a_row_fills_the_bytes_on_its_longer_side() {
        let mut bytes = [0; 3];
        assert_eq!(quantise_row(&[-4.0, 0.0, 446.0], 32.0, &mut bytes), 2.0);
        assert_eq!(bytes, [30, 32, 255]);
        assert_eq!(quantise_row(&[-64.0, 1.1, 0.0], 32.0, &mut bytes), 2.0);
        assert_eq!(bytes, [0, 33, 32]);
        assert_eq!((quantise_row(&[0.0; 3], 128.0, &mut bytes), bytes), (LEAST_STEP, [128; 3]));
    }
}
