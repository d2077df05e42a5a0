//! The layers that every architecture is made of, in each precision.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate, s};
use relata::format::{Precision, Target};

use crate::bert::Activation;
use crate::checkpoint::Scope;
use crate::int8::Quantised;
use crate::onnx::{Attribute, Element, Graph, Value};
use crate::{Result, fused};

/// `x · weight + bias`.
#[derive(Clone)]
pub struct Linear {
    name: String,
    /// A row for each input, which is the transpose of PyTorch's.
    pub weight: Array2<f32>,
    pub bias: Array1<f32>,
}

impl Linear {
    pub fn new(name: &str, weight: Array2<f32>, bias: Array1<f32>) -> Self {
        Self { name: name.to_owned(), weight, bias }
    }

    pub fn load(scope: Scope<'_>, inputs: usize, outputs: usize) -> Result<Self> {
        let weight = scope.tensor("weight", [outputs, inputs])?.reversed_axes();
        let bias = scope.tensor("bias", [weight.ncols()])?;
        Ok(Self::new(scope.name(), weight, bias))
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// The share of a range of inputs, without the bias.
    pub fn part(&self, inputs: Range<usize>) -> Self {
        let name = format!("{}.{}-{}", self.name, inputs.start, inputs.end);
        Self::new(
            &name,
            self.weight.slice(s![inputs, ..]).to_owned(),
            Array1::zeros(self.outputs()),
        )
    }

    pub fn with_bias(self, bias: &Array1<f32>) -> Self {
        Self { bias: bias.clone(), ..self }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { weight: self.weight * factor, bias: self.bias * factor, ..self }
    }

    /// One layer that does this one and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        let bias = product(self.bias.view().insert_axis(Axis(0)), next.weight.view());
        let weight = product(self.weight.view(), next.weight.view());
        Self::new(&format!("{}.then.{}", self.name, next.name), weight, &bias.row(0) + &next.bias)
    }

    /// One layer whose outputs are those of `layers`, side by side.
    pub fn beside(layers: &[&Self]) -> Self {
        let weights: Vec<_> = layers.iter().map(|layer| layer.weight.view()).collect();
        let weight = concatenate(Axis(1), &weights).expect("the layers share their input");
        let bias = layers.iter().flat_map(|layer| &layer.bias).copied().collect();
        Self::new(&format!("{}.fused", layers[0].name), weight, bias)
    }

    /// Computes in floating point, whatever the file's precision.
    pub fn apply<'g>(&self, x: Value<'g>) -> Value<'g> {
        x.matmul(self.matrix(x.graph)) + self.offset(x.graph)
    }

    /// Computes in int8 where the graph does.
    pub fn apply_quantised<'g>(&self, x: Value<'g>) -> Value<'g> {
        match x.graph.computes_in_int8() {
            true => Quantised::signed(x).through(self),
            false => x.matmul(self.dequantised_matrix(x.graph)) + self.offset(x.graph),
        }
    }

    pub fn matrix<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        g.weight(&self.name, &self.weight)
    }

    pub fn quantised_matrix<'g>(&self, g: &'g Graph<'g>) -> [Value<'g>; 2] {
        g.quantised_weight(&self.name, &self.weight, Axis(0))
    }

    /// The matrix of a layer that an int8 file stores as int8, in floating point.
    pub fn dequantised_matrix<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        match g.precision {
            Precision::Int8 => dequantise(self.quantised_matrix(g)),
            _ => self.matrix(g),
        }
    }

    pub fn offset<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        g.weight(&format!("{}.bias", self.name), &self.bias)
    }
}

/// `down(activation(up(x)))`, in int8 where the graph is.
pub fn feed_forward<'g>(
    [up, down]: [&Linear; 2],
    activation: Activation,
    x: Value<'g>,
) -> Value<'g> {
    let activated = || match activation {
        Activation::Gelu => up.apply_quantised(x).gelu(),
        Activation::GeluNew => up.apply_quantised(x).fast_gelu(),
        Activation::Relu => up.apply_quantised(x).relu(),
    };
    match (x.graph.computes_in_int8(), activation) {
        (true, Activation::Gelu) => Quantised::signed(x).through_gelu(up).through(down),
        (true, _) => Quantised::activated(activated()).through(down),
        (false, _) => down.apply_quantised(activated()),
    }
}

/// Sums in f64, so that the processor's choice of kernel does not show in the file.
pub fn product(a: ArrayView2<'_, f32>, b: ArrayView2<'_, f32>) -> Array2<f32> {
    a.mapv(f64::from).dot(&b.mapv(f64::from)).mapv(|x| x as f32)
}

/// Not `DequantizeLinear`, which ONNX Runtime leaves in the graph rather than fold on loading.
fn dequantise<'g>([values, scales]: [Value<'g>; 2]) -> Value<'g> {
    (values.cast(Element::I8, Element::F32) * scales).cast(Element::F32, values.graph.float())
}

/// A table with a row for each word. On the CPU it stays in memory as it is stored.
pub struct Embedding {
    name: String,
    pub table: Array2<f32>,
}

impl Embedding {
    pub fn load(scope: Scope<'_>, rows: usize, width: usize) -> Result<Self> {
        Ok(Self { name: scope.name().to_owned(), table: scope.tensor("weight", [rows, width])? })
    }

    pub fn look_up<'g>(&self, ids: Value<'g>) -> Value<'g> {
        let g = ids.graph;
        if g.precision != Precision::Int8 {
            let (table, element) = g.stored_weight(&self.name, &self.table);
            return table.rows(ids).cast(element, g.float());
        }
        let [table, scales] = g.quantised_weight(&self.name, &self.table, Axis(1));
        let scales = scales.reshape(&[-1, 1]);
        match g.computes_in_int8() {
            true => dequantise([table.rows(ids), scales.rows(ids)]),
            false => dequantise([table, scales]).rows(ids),
        }
    }
}

pub struct LayerNorm {
    name: String,
    gain: Array1<f32>,
    bias: Array1<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn load(scope: Scope<'_>, width: usize, epsilon: f32) -> Result<Self> {
        let gain = scope.tensor_or_older(&["weight", "gamma"], [width])?;
        let bias = scope.tensor_or_older(&["bias", "beta"], [width])?;
        Ok(Self { name: scope.name().to_owned(), gain, bias, epsilon })
    }

    /// Normalises `x + residual`.
    pub fn of_sum<'g>(&self, x: Value<'g>, residual: Value<'g>) -> Value<'g> {
        let g = x.graph;
        let gain = g.weight(&self.name, &self.gain);
        let bias = g.weight(&format!("{}.bias", self.name), &self.bias);
        if g.target == Target::Cpu {
            let inputs = [x, residual, gain, bias, g.scalar(self.epsilon)];
            return g.fused("NormaliseSum", inputs, fused::normalise_sum)[0];
        }
        let epsilon = Attribute::of_float("epsilon", self.epsilon);
        g.op("com.microsoft.SkipLayerNormalization", &[x, residual, gain, bias], &[epsilon])
    }
}
