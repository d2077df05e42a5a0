//! The one set of weights that all of a model's graphs refer to.

use std::cell::RefCell;
use std::collections::HashMap;

use half::f16;
use ndarray::{ArrayD, ArrayView1, ArrayView2, ArrayViewD, Axis};
use relata::format::WEIGHTS;

use super::proto::{Element, Entry, Tensor};
use crate::{Error, Result};

const ALIGNMENT: usize = 64;

#[derive(Default)]
pub struct Store(RefCell<Contents>);

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    tensors: HashMap<String, Tensor>,
    /// The first tensor with a value that its element type cannot hold.
    overflowed: Option<String>,
}

impl Store {
    pub(super) fn floats(
        &self,
        name: &str,
        values: ArrayViewD<'_, f32>,
        element: Element,
    ) -> Tensor {
        if element == Element::F16 && values.iter().any(|x| x.abs() > f16::MAX.to_f32()) {
            self.0.borrow_mut().overflowed.get_or_insert_with(|| name.to_owned());
        }
        self.put(name, element, values.shape(), |bytes| match element {
            Element::F16 => {
                bytes.extend(values.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()))
            }
            _ => bytes.extend(values.iter().flat_map(|x| x.to_le_bytes())),
        })
    }

    /// Symmetric int8 values, and an f32 scale for each lane along `axis`.
    pub(super) fn quantised(
        &self,
        name: &str,
        matrix: ArrayView2<'_, f32>,
        axis: Axis,
    ) -> [Tensor; 2] {
        let scales = matrix.map_axis(axis, step_of);
        let values = self.put(name, Element::I8, matrix.shape(), |bytes| {
            let steps = &matrix / &scales.view().insert_axis(axis);
            bytes.extend(steps.iter().map(|steps| steps.round() as i8 as u8));
        });
        [values, self.floats(&format!("{name}.scales"), scales.view().into_dyn(), Element::F32)]
    }

    /// A name that is already here keeps its bytes, which is how graphs share them.
    fn put(
        &self,
        name: &str,
        element: Element,
        shape: &[usize],
        write: impl FnOnce(&mut Vec<u8>),
    ) -> Tensor {
        let Contents { bytes, tensors, .. } = &mut *self.0.borrow_mut();
        let append = || {
            let offset = bytes.len().next_multiple_of(ALIGNMENT);
            bytes.resize(offset, 0);
            write(bytes);
            let place = [
                ("location", WEIGHTS.to_owned()),
                ("offset", offset.to_string()),
                ("length", (bytes.len() - offset).to_string()),
            ];
            let external_data =
                place.map(|(key, value)| Entry { key: key.to_owned(), value }).into();
            Tensor { external_data, is_external: true, ..Tensor::empty(name, element, shape) }
        };
        tensors.entry(name.to_owned()).or_insert_with(append).clone()
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self.0.into_inner() {
            Contents { overflowed: Some(name), .. } => {
                Err(Error(format!("the tensor {name} is out of range for f16: export it as f32")))
            }
            Contents { bytes, .. } => Ok(bytes),
        }
    }
}

/// A stored tensor's values, if they lie in `bytes`.
pub fn stored_values(tensor: &Tensor, bytes: &[u8]) -> Option<ArrayD<f32>> {
    let place =
        |key| tensor.external_data.iter().find(|entry| entry.key == key)?.value.parse().ok();
    let bytes = bytes.get(place("offset")?..)?.get(..place("length")?)?;
    let is = |element: Element| tensor.data_type == element as i32;
    let values = if is(Element::I8) {
        bytes.iter().map(|&byte| f32::from(byte as i8)).collect()
    } else if is(Element::F16) {
        bytes.as_chunks().0.iter().map(|&x| f16::from_le_bytes(x).to_f32()).collect()
    } else {
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    };
    let shape: Vec<_> = tensor.dims.iter().map(|&size| size as usize).collect();
    ArrayD::from_shape_vec(shape, values).ok()
}

/// x86 without VNNI adds the products of two neighbouring weights in 16 bits, which overflows
/// unless their sum stays within ±128. Leaving room for that costs less than dropping to 7 bits.
fn step_of(lane: ArrayView1<'_, f32>) -> f32 {
    let pairs = lane.exact_chunks(2).into_iter().map(|pair| pair.sum());
    let peak = lane.iter().copied().chain(pairs).fold(0.0, |peak: f32, x| peak.max(x.abs()));
    if peak > 0.0 { peak / 127.0 } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn no_pair_of_weights_overflows_sixteen_bits() {
        let column = Array2::from_shape_fn((401, 1), |(row, _)| (row as f32 / 9.0).sin());
        let store = Store::default();
        store.quantised("column", column.view(), Axis(0));
        let steps: Vec<_> =
            store.into_bytes().unwrap().iter().map(|&b| i32::from(b as i8)).collect();
        let largest = steps[..401].chunks(2).map(|pair| pair.iter().sum::<i32>().abs()).max();
        assert!(matches!(largest, Some(126..=128)), "{largest:?}");
    }
}
