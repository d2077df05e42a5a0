//! Each fused kernel against its definition in Burn, in values and in gradients.

use super::*;

fn wavy([rows, columns]: [usize; 2], phase: usize) -> Array2<f32> {
    Array2::from_shape_fn((rows, columns), |(r, c)| {
        ((r * 37 + c * c + phase * 11 + 1) as f32 * 0.61).sin() * 1.5
    })
}

/// The output, then each input's gradient.
fn run<const N: usize>(
    kernels: Kernels,
    shapes: [[usize; 2]; N],
    op: impl Fn(&Ops, [Matrix; N]) -> Matrix,
) -> Vec<Array2<f32>> {
    let ops = Ops { device: Device::flex().autodiff(), kernels };
    let inputs: [_; N] = std::array::from_fn(|n| ops.constant(wavy(shapes[n], n)).require_grad());
    let output = op(&ops, inputs.clone());
    let gradients = (output.clone() * ops.constant(wavy(output.dims(), 9))).sum().backward();
    let of_inputs = inputs.iter().map(|input| values(&input.grad(&gradients).unwrap()));
    [values(&output)].into_iter().chain(of_inputs).collect()
}

#[track_caller]
fn agree<const N: usize>(
    kernels: Kernels,
    tolerance: f32,
    shapes: [[usize; 2]; N],
    op: impl Fn(&Ops, [Matrix; N]) -> Matrix,
) {
    let size = |x: &Array2<f32>| x.fold(0.0, |size: f32, x| size.max(x.abs()));
    for (number, (fused, defined)) in
        run(kernels, shapes, &op).iter().zip(run(Kernels::Burn, shapes, &op)).enumerate()
    {
        let error = size(&(fused - &defined)) / size(&defined);
        assert!(
            error < tolerance && fused.iter().all(|x| x.is_finite()),
            "result {number} is off by {error}"
        );
    }
}

#[test]
fn linear_layers_of_awkward_sizes() {
    for [rows, inputs, outputs] in
        [[1, 1, 1], [7, 5, 3], [131, 1027, 49], [2051, 97, 385], [4100, 1030, 1]]
    {
        let shapes = [[rows, inputs], [outputs, inputs], [1, outputs]];
        let linear = |ops: &Ops, [x, weight, bias]: [Matrix; 3]| ops.linear(x, weight, bias);
        agree(Kernels::Fused, 1e-4, shapes, linear);
        agree(Kernels::FusedBf16, 3e-2, shapes, linear);
    }
}

#[test]
fn curves() {
    for curve in [Curve::Gelu, Curve::Sigmoid, Curve::Tanh] {
        agree(Kernels::Fused, 1e-5, [[300, 131]], |ops, [x]| ops.apply(curve, x * 4.0));
    }
}

#[test]
fn layer_norm() {
    agree(Kernels::Fused, 1e-5, [[9, 21], [1, 21], [1, 21]], |ops, [x, gain, bias]| {
        ops.layer_norm(x, gain, bias, 1e-5)
    });
}

#[test]
fn rows_and_peaks() {
    agree(Kernels::Fused, 1e-6, [[6, 19]], |ops, [x]| ops.rows(x, [5, 0, 5, 2]));
    agree(Kernels::Fused, 1e-6, [[9, 19]], |ops, [x]| {
        ops.positive_peaks(x, &[0..4, 4..4, 4..5, 6..9])
    });
}

#[test]
fn attention_over_texts_of_different_lengths() {
    let segments = [(3, 5), (0, 2), (8, 11)].map(|(queries, keys)| Segment { queries, keys });
    for heads in [1, 3] {
        agree(Kernels::Fused, 1e-4, [[11, 12], [18, 12], [18, 12]], |ops, x| {
            ops.attention(x, &segments, heads)
        });
    }
}

#[test]
fn dropout_drops_its_share_and_keeps_the_mean() {
    for kernels in [Kernels::Burn, Kernels::Fused] {
        let ops = Ops { device: Device::flex().autodiff(), kernels };
        let x = ops.constant(Array2::ones((300, 300))).require_grad();
        let y = ops.dropout(x.clone(), 0.2, 7);
        let kept = values(&y);
        assert!((kept.mean().unwrap() - 1.0).abs() < 0.01);
        assert!((kept.mapv(|x| f32::from(x == 0.0)).mean().unwrap() - 0.2).abs() < 0.01);
        assert_eq!(values(&x.grad(&y.sum().backward()).unwrap()), kept);
    }
}
