//! A tensor in a graph, and the operators on it.

use std::ops::{Add, Div, Mul, Sub};

use super::{Attribute, Element, Graph};

#[derive(Clone, Copy)]
pub struct Value<'g> {
    pub graph: &'g Graph<'g>,
    pub(super) id: usize,
}

impl Value<'_> {
    fn unary(self, op: &str) -> Self {
        self.graph.op(op, &[self], &[])
    }

    pub fn relu(self) -> Self {
        self.unary("Relu")
    }

    pub fn leaky_relu(self, slope: f32) -> Self {
        self.graph.op("LeakyRelu", &[self], &[Attribute::of_float("alpha", slope)])
    }

    /// The exact form, with erf.
    pub fn gelu(self) -> Self {
        self.unary("com.microsoft.Gelu")
    }

    /// The tanh approximation.
    pub fn fast_gelu(self) -> Self {
        self.unary("com.microsoft.FastGelu")
    }

    pub fn sigmoid(self) -> Self {
        self.unary("Sigmoid")
    }

    pub fn tanh(self) -> Self {
        self.unary("Tanh")
    }

    /// Over the last axis.
    pub fn softmax(self) -> Self {
        self.unary("Softmax")
    }

    pub fn matmul(self, other: Self) -> Self {
        self.graph.op("MatMul", &[self, other], &[])
    }

    pub fn rows(self, indices: Self) -> Self {
        self.graph.op("Gather", &[self, indices], &[])
    }

    pub fn slice_rows(self, start: i64, end: i64) -> Self {
        self.graph.op("Slice", &[self, self.graph.ints(&[start]), self.graph.ints(&[end])], &[])
    }

    /// 0 keeps an axis as it is, and -1 takes what is left.
    pub fn reshape(self, shape: &[i64]) -> Self {
        self.graph.op("Reshape", &[self, self.graph.ints(shape)], &[])
    }

    pub fn transpose(self, order: &[i64]) -> Self {
        self.graph.op("Transpose", &[self], &[Attribute::of_ints("perm", order)])
    }

    /// Over the last axis, which stays.
    pub fn reduce(self, op: &str) -> Self {
        self.graph.op(op, &[self, self.graph.ints(&[-1])], &[])
    }

    pub fn max_over(self, axis: i64) -> Self {
        let inputs = [self, self.graph.ints(&[axis])];
        self.graph.op("ReduceMax", &inputs, &[Attribute::of_int("keepdims", 0)])
    }

    /// Along the last axis.
    pub fn concat(parts: &[Self]) -> Self {
        parts[0].graph.op("Concat", parts, &[Attribute::of_int("axis", -1)])
    }

    /// Along the last axis.
    pub fn split<const N: usize>(self, widths: [usize; N]) -> [Self; N] {
        let widths = self.graph.ints(&widths.map(|width| width as i64));
        self.graph.op_with_outputs("Split", &[self, widths], &[Attribute::of_int("axis", -1)])
    }

    /// Along the last axis.
    pub fn split_evenly<const N: usize>(self) -> [Self; N] {
        let parts = [Attribute::of_int("axis", -1), Attribute::of_int("num_outputs", N as i64)];
        self.graph.op_with_outputs("Split", &[self], &parts)
    }

    /// The size of one axis, as a vector of one element.
    pub fn size(self, axis: i64) -> Self {
        let range = [Attribute::of_int("start", axis), Attribute::of_int("end", axis + 1)];
        self.graph.op("Shape", &[self], &range)
    }

    pub fn cast(self, from: Element, to: Element) -> Self {
        match from == to {
            true => self,
            false => self.graph.op("Cast", &[self], &[Attribute::of_int("to", to as i64)]),
        }
    }
}

macro_rules! operator {
    ($op:ident, $method:ident) => {
        impl $op for Value<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.graph.op(stringify!($op), &[self, other], &[])
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);
