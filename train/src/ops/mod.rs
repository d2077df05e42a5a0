//! The operations that the networks are made of.
//!
//! Each has two forms. One is a few lines of Burn, which define it and run on any device. The other
//! is a fused CPU kernel with its own backward pass, several times as fast. A test holds them equal.

mod attention;
#[cfg(target_arch = "x86_64")]
mod bf16;
mod host;
mod linear;
mod norm;
mod pointwise;
mod product;
mod rows;
#[cfg(test)]
mod tests;

pub use attention::Segment;
use burn::tensor::{Device, Int, Tensor, TensorData};
pub use host::{Host, TASK_VALUES};
use ndarray::Array2;
pub use pointwise::Curve;

/// Everything that the networks compute is a matrix. A vector is one row.
pub type Matrix = Tensor<2>;

/// Which form of the operations runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    Burn,
    Fused,
    /// Large products round their factors to bf16 on processors that are then twice as fast.
    FusedBf16,
}

#[derive(Clone)]
pub struct Ops {
    /// With autodiff.
    pub device: Device,
    pub kernels: Kernels,
}

impl Ops {
    pub fn constant(&self, values: Array2<f32>) -> Matrix {
        Tensor::from_data(data(values), &self.device)
    }

    fn indices(&self, indices: impl IntoIterator<Item = usize>) -> Tensor<1, Int> {
        let indices: Vec<_> = indices.into_iter().map(|index| index as i32).collect();
        let shape = [indices.len()];
        Tensor::from_data(TensorData::new(indices, shape), &self.device)
    }
}

pub fn data(values: Array2<f32>) -> TensorData {
    let shape = [values.nrows(), values.ncols()];
    let values = match values.is_standard_layout() {
        true => values.into_raw_vec_and_offset().0,
        false => values.iter().copied().collect(),
    };
    TensorData::new(values, shape)
}

/// Copies a matrix from its device.
pub fn values(matrix: &Matrix) -> Array2<f32> {
    let [rows, columns] = matrix.dims();
    let values = matrix.clone().try_into_vec_as().expect("the device can be read");
    Array2::from_shape_vec((rows, columns), values).expect("the shape is the tensor's")
}
