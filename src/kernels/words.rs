//! What comes before and after the convolution of PCNN and CNN.

use multiversion::multiversion;
use multiversion::target::target_cfg_f;
use ort::Result;
use ort::value::TensorElementType::{self, Float32, Int32};

use super::Fused;
use super::arguments::{Arguments, Rows, require};
use crate::math::polynomial;

/// Rows are short, so the arithmetic goes over this many at once.
const BLOCK_ROWS: usize = 16;

/// Tables, each set of them before the index of every row's entry in it, and then `is_real → x`:
/// `word, gate, placed, index; entities, gate, index; from_head, index; from_tail, index`.
pub(super) struct GateWords;
/// `features, group_rows, piece_groups → peaks`.
pub(super) struct MaxOfPieces;

struct Tables<'a> {
    words: Rows<'a, f32>,
    gate_of_words: Rows<'a, f32>,
    placed_of_words: Rows<'a, f32>,
    entities: Rows<'a, f32>,
    gate_of_entities: Rows<'a, f32>,
    distances: [Rows<'a, f32>; 2],
    /// Of each row's word, sentence and two distances.
    indices: [&'a [i32]; 4],
    is_real: &'a [f32],
}

impl Fused for GateWords {
    const NAME: &str = "GateWords";
    const INPUTS: &[TensorElementType] = &[
        Float32, Float32, Float32, Int32, Float32, Float32, Int32, Float32, Int32, Float32, Int32,
        Float32,
    ];
    const OUTPUTS: &[TensorElementType] = &[Float32];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        let (words, entities) = (arguments.rows(0)?, arguments.rows(4)?);
        let (width, is_real) = (words.width + entities.width, arguments.rows_of(11, 1)?);
        let table = |input| arguments.rows_of(input, width);
        let index = |input| arguments.vector(input, is_real.count());
        let tables = Tables {
            words,
            gate_of_words: table(1)?,
            placed_of_words: table(2)?,
            entities,
            gate_of_entities: table(5)?,
            distances: [table(7)?, table(9)?],
            indices: [index(3)?, index(6)?, index(8)?, index(10)?],
            is_real: is_real.values,
        };
        arguments.output(0, is_real.outer, width, |x| gate(&tables, width, x))
    }
}

impl Fused for MaxOfPieces {
    const NAME: &str = "MaxOfPieces";
    const INPUTS: &[TensorElementType] = &[Float32, Int32, Int32];
    const OUTPUTS: &[TensorElementType] = &[Float32];

    fn compute(arguments: &Arguments<'_>) -> Result<()> {
        let (features, groups) = (arguments.rows(0)?, arguments.rows(1)?);
        let pieces = arguments.rows(2)?;
        require(features.outer.len() == 1)?;
        arguments.output(0, pieces.outer, features.width, |y| pool(features, groups, pieces, y))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2+fma"))]
fn gate(tables: &Tables, width: usize, x: &mut [f32]) -> Result<()> {
    let has_fma = target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    let [mut gates, mut placed] = [(); 2].map(|()| vec![0.0; BLOCK_ROWS * width]);
    for (first, x) in (0..).step_by(BLOCK_ROWS).zip(x.chunks_mut(BLOCK_ROWS * width)) {
        let sums = gates.chunks_exact_mut(width).zip(placed.chunks_exact_mut(width));
        for ((row, named), (gate, placed)) in (first..).zip(x.chunks_exact_mut(width)).zip(sums) {
            tables.gather(row, named, gate, placed)?;
        }
        for ((x, &gate), &placed) in x.iter_mut().zip(&gates).zip(&placed) {
            let placed = tanh(placed, has_fma);
            *x = placed + (0.5 + 0.5 * tanh(0.5 * gate, has_fma)) * (*x - placed);
        }
        for (x, &is_real) in x.chunks_exact_mut(width).zip(&tables.is_real[first..]) {
            if is_real != 1.0 {
                x.iter_mut().for_each(|x| *x *= is_real);
            }
        }
    }
    Ok(())
}

/// A minimax fit of tanh(x) / x, as a ratio of polynomials in x². It is as near as f32 allows.
#[inline(always)]
fn tanh(x: f32, has_fma: bool) -> f32 {
    const EDGE: f32 = 8.0;
    const ABOVE: [f32; 5] = [1.506_170_7e-8, 2.177_317_2e-5, 3.564_151_7e-3, 0.134_381_88, 1.0];
    const BELOW: [f32; 5] = [8.453_62e-7, 3.399_172e-4, 0.026_135_998, 0.467_715_08, 1.0];
    let x = x.clamp(-EDGE, EDGE);
    x * polynomial(&ABOVE, x * x, has_fma) / polynomial(&BELOW, x * x, has_fma)
}

impl Tables<'_> {
    /// A row's `[word; head; tail]`, and what goes into its sigmoid and its tanh.
    #[inline(always)]
    fn gather(
        &self,
        row: usize,
        named: &mut [f32],
        gate: &mut [f32],
        placed: &mut [f32],
    ) -> Result<()> {
        let [word, sentence, from_head, from_tail] = self.indices.map(|index| index[row]);
        let (own, entities) = named.split_at_mut(self.words.width);
        own.copy_from_slice(self.words.at(word)?);
        entities.copy_from_slice(self.entities.at(sentence)?);
        let terms = self.gate_of_words.at(word)?.iter().zip(self.gate_of_entities.at(sentence)?);
        gate.iter_mut().zip(terms).for_each(|(sum, (a, b))| *sum = a + b);
        let terms = self.distances[0].at(from_head)?.iter().zip(self.distances[1].at(from_tail)?);
        let terms = terms.zip(self.placed_of_words.at(word)?);
        placed.iter_mut().zip(terms).for_each(|(sum, ((a, b), c))| *sum = a + b + c);
        Ok(())
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2+fma"))]
fn pool(features: Rows<f32>, groups: Rows<i32>, pieces: Rows<i32>, y: &mut [f32]) -> Result<()> {
    for (piece, peaks) in pieces.iter().zip(y.chunks_exact_mut(features.width)) {
        peaks.fill(f32::NEG_INFINITY);
        // Short lists are filled up with repeats.
        for group in piece.chunk_by(i32::eq) {
            for row in groups.at(group[0])?.chunk_by(i32::eq) {
                let row = features.at(row[0])?;
                peaks.iter_mut().zip(row).for_each(|(peak, &x)| *peak = peak.max(x));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_is_accurate() {
        for x in (-20_000..20_000).map(|step| step as f32 / 1000.0) {
            assert!((super::tanh(x, true) - x.tanh()).abs() < 5e-7, "{x}");
        }
    }
}
