//! A convolution of width 3 down the rows of a matrix, as matrix products.

use relata::format::Target;

use crate::checkpoint::Scope;
use crate::int8::SIGNED_ZERO;
use crate::layers::Linear;
use crate::onnx::{Graph, Value};
use crate::{Result, fused};

const TAPS: usize = 3;

/// Winograd's F(4, 3), from the points 0, ±1, ±2 and ∞: four outputs for six products, not twelve.
const INPUT_TRANSFORM: [[f32; 6]; 6] = [
    [4.0, 0.0, -5.0, 0.0, 1.0, 0.0],
    [0.0, -4.0, -4.0, 1.0, 1.0, 0.0],
    [0.0, 4.0, -4.0, -1.0, 1.0, 0.0],
    [0.0, -2.0, -1.0, 2.0, 1.0, 0.0],
    [0.0, 2.0, -1.0, -2.0, 1.0, 0.0],
    [0.0, 4.0, 0.0, -5.0, 0.0, 1.0],
];
const KERNEL_TRANSFORM: [[f32; TAPS]; 6] = [
    [1.0 / 4.0, 0.0, 0.0],
    [-1.0 / 6.0, -1.0 / 6.0, -1.0 / 6.0],
    [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
    [1.0 / 24.0, 1.0 / 12.0, 1.0 / 6.0],
    [1.0 / 24.0, -1.0 / 12.0, 1.0 / 6.0],
    [0.0, 0.0, 1.0],
];
const OUTPUT_TRANSFORM: [[f32; 6]; 4] = [
    [1.0, 1.0, 1.0, 1.0, 1.0, 0.0],
    [0.0, 1.0, -1.0, 2.0, -2.0, 0.0],
    [0.0, 1.0, 1.0, 4.0, 4.0, 0.0],
    [0.0, 1.0, -1.0, 8.0, -8.0, 1.0],
];

pub struct Convolution {
    /// Takes three rows side by side.
    kernel: Linear,
    /// No input is larger than this.
    bound: f32,
}

impl Convolution {
    pub fn load(scope: Scope<'_>, channels: usize, filters: usize, bound: f32) -> Result<Self> {
        let weight = scope.tensor("weight", [filters, channels, TAPS])?.reversed_axes();
        let weight = weight.to_shape((TAPS * channels, filters)).expect("the size is the same");
        let kernel = Linear::new(scope.name(), weight.to_owned(), scope.tensor("bias", [filters])?);
        Ok(Self { kernel, bound })
    }

    pub fn filters(&self) -> usize {
        self.kernel.outputs()
    }

    pub fn bias<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        self.kernel.offset(g)
    }

    /// Row i of the result is from rows i, i + 1 and i + 2, without the bias. Spare rows may follow.
    pub fn apply<'g>(&self, x: Value<'g>) -> Value<'g> {
        match x.graph.target {
            Target::Gpu => with_neighbours(x).matmul(self.kernel.dequantised_matrix(x.graph)),
            Target::Cpu if x.graph.computes_in_int8() => self.in_int8(x),
            Target::Cpu => self.by_winograd(x),
        }
    }

    /// The input's scale is fixed, so a sentence's result does not depend on its batch.
    fn in_int8<'g>(&self, x: Value<'g>) -> Value<'g> {
        let g = x.graph;
        let (scale, zero) = (g.scalar(self.bound / 127.0), g.byte(SIGNED_ZERO));
        let [steps] = g.fused("QuantiseTriples", [x, scale], fused::quantise_triples);
        let [weight, scales] = self.kernel.quantised_matrix(g);
        g.op("com.microsoft.MatMulIntegerToFloat", &[steps, weight, scale, scales, zero], &[])
    }

    fn by_winograd<'g>(&self, x: Value<'g>) -> Value<'g> {
        let g = x.graph;
        let (channels, filters) =
            ((self.kernel.weight.nrows() / TAPS) as i64, self.filters() as i64);
        let (rows, int) = (x.size(0).reshape(&[]), |value| g.shaped_ints(&[], &[value]));
        let tile_starts = g.op("Range", &[int(0), rows, int(4)], &[]);
        let tile_rows = tile_starts + g.shaped_ints(&[6, 1], &[0, 1, 2, 3, 4, 5]);
        let tiles = x.rows(g.op("Min", &[tile_rows, rows - int(1)], &[]));

        let tiles = transform(&INPUT_TRANSFORM, tiles).reshape(&[6, -1, channels]);
        let kernel =
            transform(&KERNEL_TRANSFORM, self.kernel.matrix(g)).reshape(&[6, channels, filters]);
        let outputs = transform(&OUTPUT_TRANSFORM, tiles.matmul(kernel)).reshape(&[4, -1, filters]);
        outputs.transpose(&[1, 0, 2]).reshape(&[-1, filters])
    }
}

/// Mixes the `N` equal parts of `x`.
fn transform<'g, const N: usize>(matrix: &[[f32; N]], x: Value<'g>) -> Value<'g> {
    let matrix = x.graph.floats(&[matrix.len(), N], matrix.as_flattened().iter().copied());
    matrix.matmul(x.reshape(&[N as i64, -1]))
}

pub fn with_neighbours(x: Value<'_>) -> Value<'_> {
    Value::concat(&[x.slice_rows(0, -2), x.slice_rows(1, -1), x.slice_rows(2, i32::MAX.into())])
}
