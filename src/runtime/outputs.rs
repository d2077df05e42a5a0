//! The named tensors that come out of a graph.

use std::ptr::NonNull;

use ort::sys::OrtValue;
use ort::value::DynValue;

use super::Session;
use crate::{ErrorKind, Result};

pub(crate) struct Outputs {
    values: Vec<DynValue>,
    /// It owns their memory.
    session: Session,
}

impl Outputs {
    /// # Safety
    /// `values` are the outputs of a run of `session`, in its order, and nothing else owns them.
    pub(super) unsafe fn new(session: Session, values: Vec<*mut OrtValue>) -> Self {
        // SAFETY: the caller's promise.
        let own = |value| unsafe { DynValue::from_ptr(value, Some(session.graph().allocator())) };
        Self { values: values.into_iter().map_while(NonNull::new).map(own).collect(), session }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &DynValue)> {
        self.session.graph().outputs().iter().map(|outlet| outlet.name()).zip(&self.values)
    }

    pub(super) fn value(&self, name: &str) -> Option<&DynValue> {
        self.iter().find_map(|(own, value)| (own == name).then_some(value))
    }

    /// An output as `rows` rows of the same length.
    pub fn rows(&self, name: &str, rows: usize) -> Result<&[f32]> {
        match self.value(name).and_then(|value| value.try_extract_tensor::<f32>().ok()) {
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

impl Drop for Outputs {
    fn drop(&mut self) {
        let _turn = self.session.device().take_turn();
        self.values.clear();
    }
}

fn misshapen(name: &str) -> crate::Error {
    ErrorKind::Model.error(format_args!("the model's output {name:?} does not fit its manifest"))
}
