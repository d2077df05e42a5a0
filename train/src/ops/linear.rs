//! `x·weightᵀ + bias`.

use ndarray::{Array2, ArrayView2, Axis};

use super::host::{Host, fuse};
use super::product::add_product;
use super::{Kernels, Matrix, Ops};

impl Ops {
    /// `weight` has a row for each output, as in a checkpoint.
    pub fn linear(&self, x: Matrix, weight: Matrix, bias: Matrix) -> Matrix {
        let kernels = self.kernels;
        if kernels == Kernels::Burn {
            return x.matmul(weight.transpose()) + bias;
        }
        fuse([x, weight, bias], |[x, weight, bias]| {
            let shape = (x.view().nrows(), bias.values().len());
            let mut y = Array2::from_shape_vec(shape, bias.values().repeat(shape.0))
                .expect("it is sized so");
            add_product(y.view_mut(), x.view(), weight.view().t(), kernels);
            let backward = move |dy: Host| {
                let product = |a: ArrayView2<'_, f32>, b: ArrayView2<'_, f32>| {
                    let mut product = Array2::zeros((a.nrows(), b.ncols()));
                    add_product(product.view_mut(), a, b, kernels);
                    product
                };
                let dy = dy.view();
                let of_bias = dy.sum_axis(Axis(0)).insert_axis(Axis(0));
                [product(dy, weight.view()), product(dy.t(), x.view()), of_bias]
            };
            (y, backward)
        })
    }
}
