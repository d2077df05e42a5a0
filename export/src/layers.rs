//! The layers that every architecture is made of, in each precision.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate, s};
use relata::format::Precision;

use crate::Result;
use crate::checkpoint::Scope;
use crate::onnx::{Attribute, Element, Graph, Value};

/// Where the values of a layer's input lie.
#[derive(Clone, Copy)]
pub enum Spread {
    /// On both sides of 0.
    Signed,
    /// After GELU or ReLU, so above −0.171.
    Activated,
}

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

    /// Computes in int8 where the graph does. The input's scale is taken from the whole batch.
    pub fn apply_quantised<'g>(&self, x: Value<'g>) -> Value<'g> {
        let g = x.graph;
        if !g.computes_in_int8() {
            return x.matmul(self.dequantised_matrix(g)) + self.offset(g);
        }
        let [weight, scales] = self.quantised_matrix(g);
        let inputs = [x, weight, scales, g.absent(), self.offset(g)];
        g.op("com.microsoft.DynamicQuantizeMatMul", &inputs, &[])
    }

    /// Like [`apply_quantised`](Self::apply_quantised), with a scale for each row of the input. It
    /// costs a little more, and keeps a few huge rows from coarsening all the others.
    pub fn apply_quantised_by_row<'g>(&self, x: Value<'g>, spread: Spread) -> Value<'g> {
        let g = x.graph;
        if !g.computes_in_int8() {
            return self.apply_quantised(x);
        }
        // The byte that stands for 0, and the least peak at which the bytes below it are enough.
        let (sizes, zero, least_peak) = match spread {
            Spread::Signed => (g.op("Abs", &[x], &[]), 128, 1e-6),
            Spread::Activated => (x, 32, 1.2),
        };
        let peaks = g.op("ReduceMax", &[sizes, g.ints(&[-1])], &[]);
        let step = g.op("Clip", &[peaks, g.scalar(least_peak)], &[])
            * g.scalar(1.0 / f32::from(255 - zero));
        let zero = g.constant(Element::U8, &[], vec![zero]);
        let zeros = g.op("Expand", &[zero, g.op("Shape", &[step], &[])], &[]);
        let by_row = [("axis", -1), ("block_size", self.weight.nrows() as i64)];
        let steps = g.op(
            "QuantizeLinear",
            &[x, step, zeros],
            &by_row.map(|(k, v)| Attribute::of_int(k, v)),
        );
        self.times_steps(steps, g.scalar(1.0), zero) * step + self.offset(g)
    }

    /// `(steps − zero) · step · weight`, in integers.
    pub fn times_steps<'g>(&self, steps: Value<'g>, step: Value<'g>, zero: Value<'g>) -> Value<'g> {
        let [weight, scales] = self.quantised_matrix(steps.graph);
        steps.graph.op(
            "com.microsoft.MatMulIntegerToFloat",
            &[steps, weight, step, scales, zero],
            &[],
        )
    }

    pub fn matrix<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        g.weight(&self.name, &self.weight)
    }

    fn quantised_matrix<'g>(&self, g: &'g Graph<'g>) -> [Value<'g>; 2] {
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
        let epsilon = Attribute::of_float("epsilon", self.epsilon);
        g.op("com.microsoft.SkipLayerNormalization", &[x, residual, gain, bias], &[epsilon])
    }
}
