//! A checkpoint's tensors. Each is taken once, by name and shape, and none may be left over.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use ndarray::{Array, Array2, ArrayD, Dim, Dimension, IntoDimension};
use pytorch_reader::PytorchReader;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// In an expected shape, any size but 0.
pub const ANY: usize = usize::MAX;

/// Floating-point tensors by name.
pub type Tensors = BTreeMap<String, ArrayD<f32>>;

/// The floating-point tensors of a safetensors or PyTorch file.
pub fn read_tensors(path: &Path) -> Result<Tensors> {
    let float = |(name, Tensor { shape, values }): (String, Tensor)| {
        let tensor = ArrayD::from_shape_vec(shape, values.ok()?);
        let fault = |_| Error::at(path, format_args!("the tensor {name} is cut short"));
        Some(tensor.map_err(fault).map(|tensor| (name.clone(), tensor)))
    };
    Weights::read(path)?.tensors.into_inner().into_iter().filter_map(float).collect()
}

/// A safetensors file, with `notes` in its header.
pub fn tensor_bytes<'a>(
    tensors: &'a Tensors,
    notes: Option<HashMap<String, String>>,
) -> Result<Vec<u8>> {
    let view = |(name, tensor): (&'a String, &'a ArrayD<f32>)| {
        let bytes = bytemuck::cast_slice(tensor.as_slice()?);
        Some((name, TensorView::new(Dtype::F32, tensor.shape().to_vec(), bytes).ok()?))
    };
    let views: Option<Vec<_>> = tensors.iter().map(view).collect();
    let views = views.ok_or_else(|| Error("a tensor is not row by row".to_owned()))?;
    safetensors::serialize(views, notes).map_err(|error| Error(error.to_string()))
}

pub struct Weights {
    path: PathBuf,
    hash: String,
    tensors: RefCell<Stored>,
}

type Stored = BTreeMap<String, Tensor>;

struct Tensor {
    shape: Vec<usize>,
    /// Or the name of the type, if it is not floating point.
    values: Result<Vec<f32>, String>,
}

impl Tensor {
    /// Both readers name their types alike: `F32`, `BF16`, `I64` and so on.
    fn decode(kind: impl std::fmt::Debug, shape: &[usize], bytes: &[u8]) -> Self {
        fn each<const N: usize>(bytes: &[u8], decode: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().copied().map(decode).collect()
        }
        let values = match format!("{kind:?}").as_str() {
            "F32" => Ok(each(bytes, f32::from_le_bytes)),
            "F16" => Ok(each(bytes, |x| f16::from_le_bytes(x).to_f32())),
            "BF16" => Ok(each(bytes, |x| bf16::from_le_bytes(x).to_f32())),
            "F64" => Ok(each(bytes, |x| f64::from_le_bytes(x) as f32)),
            other => Err(other.to_owned()),
        };
        Self { shape: shape.to_vec(), values }
    }
}

impl Weights {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::at(path, error))?;
        let tensors = match path.extension().is_some_and(|extension| extension == "safetensors") {
            true => read_safetensors(&bytes),
            false => read_pytorch(path),
        };
        let tensors = tensors.map_err(|cause| Error::at(path, cause))?;
        Ok(Self {
            path: path.to_owned(),
            hash: hex::encode(Sha256::digest(bytes)),
            tensors: tensors.into(),
        })
    }

    pub fn root(&self) -> Scope<'_> {
        Scope { weights: self, name: String::new() }
    }

    /// Checks that every tensor was used, and returns the file's SHA-256.
    pub fn finish(self) -> Result<String> {
        let left: Vec<_> = self.tensors.into_inner().into_keys().collect();
        match left.is_empty() {
            true => Ok(self.hash),
            false => {
                Err(Error::at(&self.path, format_args!("unexpected tensors: {}", left.join(", "))))
            }
        }
    }
}

fn read_safetensors(bytes: &[u8]) -> Result<Stored, Box<dyn std::error::Error>> {
    let file = SafeTensors::deserialize(bytes)?;
    Ok(file
        .iter()
        .map(|(name, t)| (name.to_owned(), Tensor::decode(t.dtype(), t.shape(), t.data())))
        .collect())
}

fn read_pytorch(path: &Path) -> Result<Stored, Box<dyn std::error::Error>> {
    let file = PytorchReader::with_top_level_key(path, "state_dict")
        .or_else(|_| PytorchReader::new(path))?;
    let decode = |(name, tensor): (&String, &pytorch_reader::Tensor)| {
        // `DataParallel` puts this before every name.
        let name = name.strip_prefix("module.").unwrap_or(name).to_owned();
        Ok((name, Tensor::decode(tensor.dtype(), tensor.shape(), &tensor.read()?)))
    };
    file.tensors().iter().map(decode).collect()
}

/// The tensors whose names begin with a module's.
pub struct Scope<'w> {
    weights: &'w Weights,
    name: String,
}

impl Scope<'_> {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn at(&self, child: &str) -> Self {
        Self { weights: self.weights, name: self.full_name(child) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.weights.tensors.borrow().contains_key(&self.full_name(name))
    }

    /// Drops tensors that may be there and that inference has no use for.
    pub fn ignore(&self, names: &[&str]) {
        names.iter().for_each(|name| drop(self.take(name)));
    }

    /// The number of elements in a tensor, which stays here.
    pub fn length_of(&self, name: &str) -> Result<usize> {
        let tensors = self.weights.tensors.borrow();
        let tensor =
            tensors.get(&self.full_name(name)).ok_or_else(|| self.fault(name, "is missing"))?;
        Ok(tensor.shape.iter().product())
    }

    pub fn tensor<const N: usize>(
        &self,
        name: &str,
        shape: [usize; N],
    ) -> Result<Array<f32, Dim<[usize; N]>>>
    where
        [usize; N]: IntoDimension<Dim = Dim<[usize; N]>>,
        Dim<[usize; N]>: Dimension,
    {
        self.tensor_or_older(&[name], shape)
    }

    /// A tensor that libraries' versions name differently. If several names are there, as when two
    /// layers share it, they must agree.
    pub fn tensor_or_older<const N: usize>(
        &self,
        names: &[&str],
        expected: [usize; N],
    ) -> Result<Array<f32, Dim<[usize; N]>>>
    where
        [usize; N]: IntoDimension<Dim = Dim<[usize; N]>>,
        Dim<[usize; N]>: Dimension,
    {
        let mut found = names.iter().filter_map(|name| Some((name, self.take(name)?)));
        let (name, tensor) = found.next().ok_or_else(|| self.fault(names[0], "is missing"))?;
        if let Some((other, _)) = found.find(|(_, other)| other.values != tensor.values) {
            return Err(self.fault(name, format_args!("differs from {}", self.full_name(other))));
        }
        let fits = |shape: &[usize; N]| {
            shape.iter().zip(expected).all(|(&size, due)| size > 0 && (size == due || due == ANY))
        };
        let Some(shape) = <[usize; N]>::try_from(&tensor.shape[..]).ok().filter(fits) else {
            let due =
                expected.map(|size| if size == ANY { "any".into() } else { size.to_string() });
            let (has, due) = (&tensor.shape, due.join(", "));
            return Err(self.fault(name, format_args!("has the shape {has:?}, and not [{due}]")));
        };
        let values = tensor
            .values
            .map_err(|kind| self.fault(name, format_args!("is {kind}, not a float")))?;
        if !values.iter().all(|value| value.is_finite()) {
            return Err(self.fault(name, "holds NaN or infinity"));
        }
        Array::from_shape_vec(shape.into_dimension(), values)
            .map_err(|_| self.fault(name, "is cut short"))
    }

    pub fn require_rows(&self, name: &str, table: &Array2<f32>, needed: usize) -> Result<()> {
        match table.nrows() {
            rows if rows >= needed => Ok(()),
            rows => Err(self.fault(name, format_args!("has {rows} rows, and {needed} are needed"))),
        }
    }

    fn take(&self, name: &str) -> Option<Tensor> {
        self.weights.tensors.borrow_mut().remove(&self.full_name(name))
    }

    fn fault(&self, name: &str, fault: impl std::fmt::Display) -> Error {
        Error::at(&self.weights.path, format_args!("the tensor {} {fault}", self.full_name(name)))
    }

    fn full_name(&self, child: &str) -> String {
        if self.name.is_empty() { child.to_owned() } else { format!("{}.{child}", self.name) }
    }
}
