//! A kernel's tensors. A model file chooses their shapes and indices, so each is checked.

use std::slice::ChunksExact;

use ort::operator::ComputeContext;
use ort::value::{PrimitiveTensorElementType as Element, ValueRef};
use ort::{Error, Result};

pub(super) struct Arguments<'a> {
    context: &'a ComputeContext,
    inputs: Vec<ValueRef<'a>>,
}

/// A tensor as rows along its last axis.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a, T> {
    pub values: &'a [T],
    pub width: usize,
    /// The other axes.
    pub outer: &'a [i64],
}

pub(super) fn misfit() -> Error {
    Error::new("the kernel's inputs do not fit each other")
}

pub(super) fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(misfit()) }
}

impl<'a> Arguments<'a> {
    pub fn new(context: &'a ComputeContext, inputs: usize) -> Result<Self> {
        let input = |number| context.input(number)?.ok_or_else(misfit);
        Ok(Self { context, inputs: (0..inputs).map(input).collect::<Result<_>>()? })
    }

    pub fn rows<T: Element>(&self, input: usize) -> Result<Rows<'_, T>> {
        let (shape, values) = self.inputs[input].try_extract_tensor()?;
        let (&width, outer) = shape.split_last().unwrap_or((&1, &[]));
        require(width > 0)?;
        Ok(Rows { values, width: width as usize, outer })
    }

    /// Rows of a width that is already known.
    pub fn rows_of<T: Element>(&self, input: usize, width: usize) -> Result<Rows<'_, T>> {
        self.rows(input).and_then(|rows| require(rows.width == width).map(|()| rows))
    }

    pub fn vector<T: Element>(&self, input: usize, length: usize) -> Result<&[T]> {
        let values = self.rows(input)?.values;
        require(values.len() == length).map(|()| values)
    }

    pub fn scalar<T: Element + Copy>(&self, input: usize) -> Result<T> {
        Ok(self.vector(input, 1)?[0])
    }

    /// Makes an output, which `fill` must write all of.
    pub fn output<T: Element>(
        &self,
        output: usize,
        outer: &[i64],
        width: usize,
        fill: impl FnOnce(&mut [T]) -> Result<()>,
    ) -> Result<()> {
        let shape = [outer, &[width as i64]].concat();
        let mut value = self.context.output(output, shape)?.ok_or_else(misfit)?;
        fill(value.try_extract_tensor_mut()?.1)
    }
}

impl<'a, T> Rows<'a, T> {
    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    #[inline(always)]
    pub fn iter(&self) -> ChunksExact<'a, T> {
        self.values.chunks_exact(self.width)
    }

    #[inline(always)]
    pub fn at(&self, row: i32) -> Result<&'a [T]> {
        let start = (row as u32 as usize).saturating_mul(self.width);
        self.values.get(start..start.saturating_add(self.width)).ok_or_else(misfit)
    }
}
