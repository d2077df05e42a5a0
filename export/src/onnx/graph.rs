//! A graph under construction: its inputs, outputs, constants and weights.

use std::cell::RefCell;

use ndarray::{Array, Array2, Axis, Dimension};
use prost::Message;
use relata::format::{FUSED_DOMAIN, Precision, Target};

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
    functions: RefCell<Vec<proto::Function>>,
    /// The name of each [`Value`].
    names: RefCell<Vec<String>>,
}

impl<'s> Graph<'s> {
    pub fn new(target: Target, precision: Precision, store: &'s Store) -> Self {
        let (body, functions, names) = Default::default();
        Self { target, precision, store, body, functions, names }
    }

    /// The type that the graph computes in. What the host gives or reads is always f32.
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
        self.input(name, Element::I32, shape)
    }

    pub fn float_input(&self, name: &str, shape: &[Dim]) -> Value<'_> {
        self.input(name, Element::F32, shape).cast(Element::F32, self.float())
    }

    /// Another graph's [`state_output`](Self::state_output).
    pub fn state_input(&self, name: &str, shape: &[Dim]) -> Value<'_> {
        self.input(name, self.float(), shape)
    }

    fn input(&self, name: &str, element: Element, shape: &[Dim]) -> Value<'_> {
        self.body.borrow_mut().input.push(value_info(name, element, shape));
        self.value(name.to_owned())
    }

    pub fn output(&self, name: &str, value: Value<'_>, shape: &[Dim]) {
        self.output_as(name, Element::F32, value, shape);
    }

    /// An output that stays on the device, for another graph.
    pub fn state_output(&self, name: &str, value: Value<'_>, shape: &[Dim]) {
        self.output_as(name, self.float(), value, shape);
    }

    fn output_as(&self, name: &str, element: Element, value: Value<'_>, shape: &[Dim]) {
        let value = value.cast(self.float(), element);
        self.push_node("Identity", &[value], &[], &[self.value(name.to_owned())]);
        self.body.borrow_mut().output.push(value_info(name, element, shape));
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

    pub fn byte(&self, value: u8) -> Value<'_> {
        self.constant(Element::U8, &[], vec![value])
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

    /// On the CPU, a call of a function that the runtime has a kernel for. Elsewhere, its body.
    pub fn fused<'g, const I: usize, const O: usize>(
        &'g self,
        name: &str,
        inputs: [Value<'g>; I],
        body: impl for<'f> Fn([Value<'f>; I]) -> [Value<'f>; O],
    ) -> [Value<'g>; O] {
        if self.target == Target::Gpu {
            return body(inputs);
        }
        if self.functions.borrow().iter().all(|function| function.name != name) {
            let inner = Graph::new(self.target, self.precision, self.store);
            let parameters = std::array::from_fn(|_| inner.value(inner.fresh_name("p")));
            let (input, output) = (inner.names_of(&parameters), inner.names_of(&body(parameters)));
            self.functions.borrow_mut().push(inner.into_function(name, input, output));
        }
        self.op_with_outputs(&format!("{FUSED_DOMAIN}.{name}"), &inputs, &[])
    }

    fn into_function(self, name: &str, input: Vec<String>, output: Vec<String>) -> proto::Function {
        let opset_import = self.imports();
        let proto::Graph { node, initializer, .. } = self.body.into_inner();
        // A function has no initializers.
        let constants = initializer.into_iter().map(|tensor| proto::Node {
            output: vec![tensor.name.clone()],
            op_type: "Constant".to_owned(),
            attribute: vec![Attribute::of_tensor("value", tensor)],
            ..Default::default()
        });
        let (node, domain) = (constants.chain(node).collect(), FUSED_DOMAIN.to_owned());
        proto::Function { name: name.to_owned(), input, output, node, opset_import, domain }
    }

    pub fn finish(self, name: &str) -> Vec<u8> {
        let model = proto::Model {
            ir_version: if self.target == Target::Cpu { 11 } else { 8 },
            producer_name: "relata".to_owned(),
            opset_import: self.imports(),
            graph: proto::Graph { name: name.to_owned(), ..self.body.into_inner() },
            functions: self.functions.into_inner(),
        };
        model.encode_to_vec()
    }

    fn imports(&self) -> Vec<proto::OperatorSet> {
        // The CPU has the standard `Attention` from opset 23. GPU providers cover 18 best.
        let opset = if self.target == Target::Cpu { 23 } else { 18 };
        let fused = (!self.functions.borrow().is_empty()).then_some((FUSED_DOMAIN, 1));
        let import =
            |(domain, version): (&str, _)| proto::OperatorSet { domain: domain.into(), version };
        [("", opset), (CONTRIB, 1)].into_iter().chain(fused).map(import).collect()
    }

    fn names_of(&self, values: &[Value<'_>]) -> Vec<String> {
        values.iter().map(|value| self.names.borrow()[value.id].clone()).collect()
    }

    fn push_node(
        &self,
        op: &str,
        inputs: &[Value<'_>],
        attributes: &[Attribute],
        outputs: &[Value<'_>],
    ) {
        let (domain, op_type) = op.rsplit_once('.').unwrap_or(("", op));
        let nodes = &mut self.body.borrow_mut().node;
        nodes.push(proto::Node {
            input: self.names_of(inputs),
            output: self.names_of(outputs),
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
