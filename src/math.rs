//! Arithmetic that the compiler vectorises. It is inlined so as to use its caller's instruction set.

use std::f32::consts::{LN_2, LOG2_E};

/// Adding this leaves the nearest whole number in the low bits.
pub(crate) const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// Turns a logit into a probability.
#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}

/// Unlike `f32::max`, which has a rule for NaN, this is one instruction.
#[inline(always)]
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Turns logits into probabilities.
#[inline(always)]
pub fn softmax(logits: &mut [f32]) {
    let peak = fold_lanes(logits, f32::MIN, larger);
    logits.iter_mut().for_each(|logit| *logit = exp_of_negative(*logit - peak));
    let share = fold_lanes(logits, 0.0, |total, odds| total + odds).recip();
    logits.iter_mut().for_each(|odds| *odds *= share);
}

/// A fold in eight independent lanes, which the compiler can turn into vector instructions.
#[inline(always)]
pub fn fold_lanes(values: &[f32], start: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (eights, rest) = values.as_chunks::<8>();
    let lanes =
        eights.iter().fold([start; 8], |lanes, x| std::array::from_fn(|n| join(lanes[n], x[n])));
    lanes.iter().chain(rest).copied().fold(start, join)
}

/// By Horner's rule, the highest power first. `mul_add` is slow unless the processor `has_fma`.
#[inline(always)]
pub(crate) fn polynomial(terms: &[f32], x: f32, has_fma: bool) -> f32 {
    let step = |sum: f32, &term: &f32| if has_fma { sum.mul_add(x, term) } else { sum * x + term };
    terms[1..].iter().fold(terms[0], step)
}

/// Unlike `f32::exp`, this one is vectorised.
#[inline(always)]
pub fn exp_of_negative(x: f32) -> f32 {
    // Far below any score that matters, and far above the slow subnormal numbers.
    const LEAST: f32 = -60.0;
    let x = if x < LEAST { LEAST } else { x };
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let series =
        [120.0, 24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 720.0, |sum, f| sum * rest + 1.0 / f);
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_is_accurate() {
        for x in (0..60_000).map(|step| step as f32 / -1000.0) {
            assert!((exp_of_negative(x) / x.exp() - 1.0).abs() < 4e-6, "{x}");
        }
        assert!((0.0..1e-25).contains(&exp_of_negative(f32::NEG_INFINITY)));
    }
}
