//! The named tensors that go into a graph.

use std::borrow::Cow;

use ort::value::{TensorRef, ValueRef};

use super::Outputs;

enum Input<'a> {
    Ints(Vec<usize>, Cow<'a, [i32]>),
    Floats(Vec<usize>, Cow<'a, [f32]>),
    /// Another graph's output of the same name, wherever it lies.
    State(&'a Outputs),
}

#[derive(Default)]
pub(crate) struct Inputs<'a>(Vec<(&'static str, Input<'a>)>);

impl<'a> Inputs<'a> {
    pub fn ints(
        self,
        name: &'static str,
        shape: &[usize],
        ints: impl Into<Cow<'a, [i32]>>,
    ) -> Self {
        self.with(name, Input::Ints(shape.to_vec(), ints.into()))
    }

    pub fn floats(
        self,
        name: &'static str,
        shape: &[usize],
        floats: impl Into<Cow<'a, [f32]>>,
    ) -> Self {
        self.with(name, Input::Floats(shape.to_vec(), floats.into()))
    }

    pub fn state(self, name: &'static str, of: &'a Outputs) -> Self {
        self.with(name, Input::State(of))
    }

    fn with(mut self, name: &'static str, input: Input<'a>) -> Self {
        self.0.push((name, input));
        self
    }

    pub(super) fn value(&self, name: &str) -> ort::Result<ValueRef<'_>> {
        let unknown = || ort::Error::new(format!("unknown graph input {name:?}"));
        Ok(match &self.0.iter().find(|(own, _)| *own == name).ok_or_else(unknown)?.1 {
            Input::Ints(shape, x) => TensorRef::from_array_view((&shape[..], &x[..]))?.into_dyn(),
            Input::Floats(shape, x) => TensorRef::from_array_view((&shape[..], &x[..]))?.into_dyn(),
            Input::State(outputs) => outputs.value(name).ok_or_else(unknown)?.view(),
        })
    }
}
