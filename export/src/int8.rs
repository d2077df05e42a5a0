//! Matrix products in integers, with a step for each row of their input. A few huge rows then
//! coarsen no others, and a row's result does not depend on its batch.

use crate::fused;
use crate::layers::Linear;
use crate::onnx::Value;

/// The byte that stands for 0, in values on both sides of it.
pub const SIGNED_ZERO: u8 = 128;
/// The same after GELU or ReLU, which leave little below it.
const ACTIVATED_ZERO: u8 = 32;

/// `(bytes − zero) · steps`.
pub struct Quantised<'g> {
    bytes: Value<'g>,
    steps: Value<'g>,
    zero: Value<'g>,
}

impl<'g> Quantised<'g> {
    pub fn signed(x: Value<'g>) -> Self {
        Self::around(SIGNED_ZERO, x)
    }

    pub fn activated(x: Value<'g>) -> Self {
        Self::around(ACTIVATED_ZERO, x)
    }

    fn around(zero: u8, x: Value<'g>) -> Self {
        let zero = x.graph.byte(zero);
        let [bytes, steps] = x.graph.fused("Quantise", [x, zero], fused::quantise);
        Self { bytes, steps, zero }
    }

    pub fn through(&self, layer: &Linear) -> Value<'g> {
        self.bytes.graph.fused("Rescale", self.times(layer), fused::rescale)[0]
    }

    pub fn through_thirds(&self, layer: &Linear) -> [Value<'g>; 3] {
        self.bytes.graph.fused("RescaleThirds", self.times(layer), fused::rescale_thirds)
    }

    /// Through `layer` and GELU, without writing out the floats between them.
    pub fn through_gelu(&self, layer: &Linear) -> Self {
        let (g, [sums, steps, scales, bias]) = (self.bytes.graph, self.times(layer));
        let zero = g.byte(ACTIVATED_ZERO);
        let inputs = [sums, steps, scales, bias, zero];
        let [bytes, steps] = g.fused("RescaleGeluQuantise", inputs, fused::rescale_gelu_quantise);
        Self { bytes, steps, zero }
    }

    fn times(&self, layer: &Linear) -> [Value<'g>; 4] {
        let g = self.bytes.graph;
        let [weight, scales] = layer.quantised_matrix(g);
        let sums = g.op("MatMulInteger", &[self.bytes, weight, self.zero], &[]);
        [sums, self.steps, scales, layer.offset(g)]
    }
}
