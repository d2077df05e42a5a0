//! The named tensors that go into a graph and come out of it.

use std::borrow::Cow;

use ort::value::DynValue;

use crate::{ErrorKind, Result};

pub(super) enum Elements<'a> {
    Ints(Cow<'a, [i32]>),
    Floats(Cow<'a, [f32]>),
}

#[derive(Default)]
pub(crate) struct Inputs<'a>(pub(super) Vec<(&'static str, Vec<usize>, Elements<'a>)>);

impl<'a> Inputs<'a> {
    pub fn ints(
        mut self,
        name: &'static str,
        shape: &[usize],
        elements: impl Into<Cow<'a, [i32]>>,
    ) -> Self {
        self.0.push((name, shape.to_vec(), Elements::Ints(elements.into())));
        self
    }

    pub fn floats(
        mut self,
        name: &'static str,
        shape: &[usize],
        elements: impl Into<Cow<'a, [f32]>>,
    ) -> Self {
        self.0.push((name, shape.to_vec(), Elements::Floats(elements.into())));
        self
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// The same tensors, uncopied, to add more to.
    pub fn borrowed(&self) -> Inputs<'_> {
        self.0.iter().fold(Inputs::default(), |inputs, (name, shape, elements)| match elements {
            Elements::Ints(elements) => inputs.ints(name, shape, &elements[..]),
            Elements::Floats(elements) => inputs.floats(name, shape, &elements[..]),
        })
    }
}

pub(crate) struct Outputs<'s>(pub(super) Vec<(&'s str, DynValue)>);

impl Outputs<'_> {
    /// An output as `rows` rows of the same length.
    pub fn rows(&self, name: &str, rows: usize) -> Result<&[f32]> {
        let output = self.0.iter().find(|(output, _)| *output == name);
        match output.and_then(|(_, value)| value.try_extract_tensor::<f32>().ok()) {
            Some((_, elements)) if !elements.is_empty() && elements.len() % rows == 0 => {
                Ok(elements)
            }
            _ => Err(misshapen(name)),
        }
    }

    /// An output whose size the manifest fixes.
    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<&[f32]> {
        let elements = self.rows(name, rows)?;
        if elements.len() == rows * columns { Ok(elements) } else { Err(misshapen(name)) }
    }
}

fn misshapen(name: &str) -> crate::Error {
    ErrorKind::Model.error(format_args!("the model's output {name:?} does not fit its manifest"))
}
