//! Matrix products on the CPU.

use ndarray::{ArrayView2, ArrayViewMut2};

use super::Kernels;

/// Below this many multiplications, threads and rounding cost more than they save.
const LARGE: usize = 1 << 22;

/// `sum += a·b`. Each factor is a whole matrix or its transpose.
pub fn add_product(
    sum: ArrayViewMut2<'_, f32>,
    a: ArrayView2<'_, f32>,
    b: ArrayView2<'_, f32>,
    kernels: Kernels,
) {
    let is_large = sum.len() * a.ncols() >= LARGE;
    match kernels {
        #[cfg(target_arch = "x86_64")]
        Kernels::FusedBf16 if is_large && super::bf16::is_supported() => {
            super::bf16::add_product(sum, a, b)
        }
        _ if is_large => in_f32(sum, a, b, 1.0, gemm::Parallelism::Rayon(0)),
        _ => add_scaled_product(sum, a, b, 1.0),
    }
}

/// `sum += scale·a·b`, on this thread.
pub fn add_scaled_product(
    sum: ArrayViewMut2<'_, f32>,
    a: ArrayView2<'_, f32>,
    b: ArrayView2<'_, f32>,
    scale: f32,
) {
    in_f32(sum, a, b, scale, gemm::Parallelism::None);
}

#[allow(unsafe_code)]
fn in_f32(
    mut sum: ArrayViewMut2<'_, f32>,
    a: ArrayView2<'_, f32>,
    b: ArrayView2<'_, f32>,
    scale: f32,
    threads: gemm::Parallelism,
) {
    let ((rows, columns), depth) = (sum.dim(), a.ncols());
    assert_eq!((a.nrows(), b.dim()), (rows, (depth, columns)));
    let [to, left, right] = [sum.strides(), a.strides(), b.strides()].map(|s| [s[0], s[1]]);
    // SAFETY: each pointer comes with its own view's strides, the sizes are the views', and `sum`
    // is borrowed exclusively.
    #[rustfmt::skip]
    unsafe {
        gemm::gemm(
            rows, columns, depth,
            sum.as_mut_ptr(), to[1], to[0], true,
            a.as_ptr(), left[1], left[0],
            b.as_ptr(), right[1], right[0],
            1.0, scale, false, false, false, threads,
        );
    };
}
