//! A graph under construction: its inputs, outputs, constants and weights.

use std::cell::RefCell;

use ndarray::{Array, Array2, Axis, Dimension};
use prost::Message;
use relata::format::{Precision, Target};

use super::proto::{self, Attribute, Element, Tensor};
use super::{Store, Value};

const CONTRIB: &str = "com.microsoft";

/// One axis of an input or output.
#[derive(Clone, Copy)]
pub enum Dim {
    Named(&'static str),
    Fixed(usize),
}

pub struct Graph<'s> {
    pub target: Target,
    pub precision: Precision,
    store: &'s Store,
    body: RefCell<proto::Graph>,
    /// The name of each [`Value`].
    names: RefCell<Vec<String>>,
}

impl<'s> Graph<'s> {
    pub fn new(target: Target, precision: Precision, store: &'s Store) -> Self {
        Self { target, precision, store, body: RefCell::default(), names: RefCell::default() }
    }

    /// The type that the graph computes in. Its inputs and outputs are always f32.
    pub fn float(&self) -> Element {
        match (self.target, self.precision) {
            (Target::Gpu, Precision::F16 | Precision::Int8) => Element::F16,
            _ => Element::F32,
        }
    }

    pub fn computes_in_int8(&self) -> bool {
        (self.target, self.precision) == (Target::Cpu, Precision::Int8)
    }

    pub fn int_input(&self, name: &str, shape: &[Dim]) -> Value<'_> {
        self.body.borrow_mut().input.push(value_info(name, Element::I32, shape));
        self.value(name.to_owned())
    }

    pub fn float_input(&self, name: &str, shape: &[Dim]) -> Value<'_> {
        self.body.borrow_mut().input.push(value_info(name, Element::F32, shape));
        self.value(name.to_owned()).cast(Element::F32, self.float())
    }

    pub fn output(&self, name: &str, value: Value<'_>, shape: &[Dim]) {
        let value = value.cast(self.float(), Element::F32);
        self.push_node("Identity", &[value], &[], &[self.value(name.to_owned())]);
        self.body.borrow_mut().output.push(value_info(name, Element::F32, shape));
    }

    /// A learned tensor. Matrices are stored as f16 unless the file is f32; vectors are too small
    /// to matter. ONNX Runtime folds the cast when it loads the graph.
    pub fn weight<D: Dimension>(&self, name: &str, values: &Array<f32, D>) -> Value<'_> {
        let (value, element) = self.stored_weight(name, values);
        value.cast(element, self.float())
    }

    pub fn stored_weight<D: Dimension>(
        &self,
        name: &str,
        values: &Array<f32, D>,
    ) -> (Value<'_>, Element) {
        let is_halved = self.precision != Precision::F32 && values.ndim() > 1;
        let element = if is_halved { Element::F16 } else { Element::F32 };
        (self.initializer(self.store.floats(name, values.view().into_dyn(), element)), element)
    }

    /// A matrix as int8 values and f32 scales, one scale for each lane along `axis`.
    pub fn quantised_weight(&self, name: &str, matrix: &Array2<f32>, axis: Axis) -> [Value<'_>; 2] {
        self.store.quantised(name, matrix.view(), axis).map(|tensor| self.initializer(tensor))
    }

    pub fn floats(&self, shape: &[usize], values: impl IntoIterator<Item = f32>) -> Value<'_> {
        let bytes = values.into_iter().flat_map(f32::to_le_bytes).collect();
        self.constant(Element::F32, shape, bytes).cast(Element::F32, self.float())
    }

    /// A matrix that is kept in f32 whatever the file's precision.
    pub fn exact_matrix(&self, matrix: &Array2<f32>) -> Value<'_> {
        self.floats(matrix.shape(), matrix.iter().copied())
    }

    pub fn scalar(&self, value: f32) -> Value<'_> {
        self.floats(&[], [value])
    }

    pub fn ints(&self, values: &[i64]) -> Value<'_> {
        self.shaped_ints(&[values.len()], values)
    }

    pub fn shaped_ints(&self, shape: &[usize], values: &[i64]) -> Value<'_> {
        self.constant(Element::I64, shape, values.iter().flat_map(|x| x.to_le_bytes()).collect())
    }

    pub fn constant(&self, element: Element, shape: &[usize], raw_data: Vec<u8>) -> Value<'_> {
        self.initializer(Tensor {
            raw_data,
            ..Tensor::empty(&self.fresh_name("c"), element, shape)
        })
    }

    /// Stands for an optional input that is left out.
    pub fn absent(&self) -> Value<'_> {
        self.value(String::new())
    }

    /// Adds a node. `com.microsoft.Name` is one of ONNX Runtime's fused operators.
    pub fn op(&self, op: &str, inputs: &[Value<'_>], attributes: &[Attribute]) -> Value<'_> {
        let [output] = self.op_with_outputs(op, inputs, attributes);
        output
    }

    pub fn op_with_outputs<const N: usize>(
        &self,
        op: &str,
        inputs: &[Value<'_>],
        attributes: &[Attribute],
    ) -> [Value<'_>; N] {
        let outputs = std::array::from_fn(|_| self.value(self.fresh_name("v")));
        self.push_node(op, inputs, attributes, &outputs);
        outputs
    }

    pub fn finish(self, name: &str) -> Vec<u8> {
        // The CPU has the standard `Attention` from opset 23. GPU providers cover 18 best.
        let (ir_version, opset) = if self.target == Target::Cpu { (11, 23) } else { (8, 18) };
        let import =
            |(domain, version): (&str, _)| proto::OperatorSet { domain: domain.into(), version };
        let model = proto::Model {
            ir_version,
            producer_name: "relata".to_owned(),
            graph: proto::Graph { name: name.to_owned(), ..self.body.into_inner() },
            opset_import: [("", opset), (CONTRIB, 1)].map(import).into(),
        };
        model.encode_to_vec()
    }

    fn push_node(
        &self,
        op: &str,
        inputs: &[Value<'_>],
        attributes: &[Attribute],
        outputs: &[Value<'_>],
    ) {
        let (domain, op_type) = op.rsplit_once('.').unwrap_or(("", op));
        let names = |values: &[Value<'_>]| -> Vec<_> {
            values.iter().map(|value| self.names.borrow()[value.id].clone()).collect()
        };
        let nodes = &mut self.body.borrow_mut().node;
        nodes.push(proto::Node {
            input: names(inputs),
            output: names(outputs),
            name: format!("{op_type}{}", nodes.len()),
            op_type: op_type.to_owned(),
            attribute: attributes.to_vec(),
            domain: domain.to_owned(),
        });
    }

    fn initializer(&self, tensor: Tensor) -> Value<'_> {
        let value = self.value(tensor.name.clone());
        let initializers = &mut self.body.borrow_mut().initializer;
        if initializers.iter().all(|other| other.name != tensor.name) {
            initializers.push(tensor);
        }
        value
    }

    fn fresh_name(&self, prefix: &str) -> String {
        format!("{prefix}{}", self.names.borrow().len())
    }

    fn value(&self, name: String) -> Value<'_> {
        let mut names = self.names.borrow_mut();
        names.push(name);
        Value { graph: self, id: names.len() - 1 }
    }
}

fn value_info(name: &str, element: Element, shape: &[Dim]) -> proto::ValueInfo {
    let dimension = |dim: &Dim| match *dim {
        Dim::Named(name) => proto::Dimension { dim_param: Some(name.to_owned()), dim_value: None },
        Dim::Fixed(size) => proto::Dimension { dim_param: None, dim_value: Some(size as i64) },
    };
    let shape = proto::Shape { dim: shape.iter().map(dimension).collect() };
    let tensor_type = proto::TensorType { elem_type: element as i32, shape };
    proto::ValueInfo { name: name.to_owned(), kind: proto::Type { tensor_type } }
}
