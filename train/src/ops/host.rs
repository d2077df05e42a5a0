//! Lets a CPU kernel, and its backward pass, stand in Burn's graph.

use std::fmt;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use ndarray::{Array2, ArrayView2};

use super::{Matrix, data};

/// The size of a thread's share of work that goes row by row. It does not depend on the number of
/// threads, and so neither does any sum.
pub const TASK_VALUES: usize = 1 << 15;

/// A matrix in memory, row after row.
pub struct Host(FlexTensor);

impl Host {
    fn new(tensor: FlexTensor) -> Self {
        Self(tensor.to_contiguous())
    }

    /// `matrix` is on the CPU, without autodiff.
    pub fn of(matrix: Matrix) -> Self {
        Self::new(matrix.try_into_primitive::<Flex>().expect("fused kernels run on the CPU"))
    }

    pub fn into_matrix(self) -> Matrix {
        Matrix::from_primitive::<Flex>(self.0)
    }

    pub fn values(&self) -> &[f32] {
        self.0.as_slice().expect("it is contiguous f32")
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        let (start, end) = self.0.layout().contiguous_offsets().expect("it is contiguous");
        &mut self.0.storage_mut()[start..end]
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        let shape = self.0.layout().shape();
        ArrayView2::from_shape((shape[0], shape[1]), self.values()).expect("it is a matrix")
    }
}

/// The values of a matrix that was made here.
pub fn flat(matrix: &mut Array2<f32>) -> &mut [f32] {
    matrix.as_slice_mut().expect("new matrices go row by row")
}

/// `forward` returns its output, and a function from the output's gradient to the inputs'.
pub fn fuse<const N: usize, B>(
    inputs: [Matrix; N],
    forward: impl FnOnce([Host; N]) -> (Array2<f32>, B),
) -> Matrix
where
    B: FnOnce(Host) -> [Array2<f32>; N] + Send + 'static,
{
    let inputs = inputs.map(|input| {
        input.try_into_primitive::<Autodiff<Flex>>().expect("fused kernels run on the CPU")
    });
    let (output, backward) = forward(inputs.each_ref().map(|x| Host::new(x.primitive().clone())));
    let output = FlexTensor::from_data(data(output));
    let nodes = inputs.each_ref().map(|input| input.node());
    let step = Step(Box::new(backward)).prepare::<NoCheckpointing>(nodes);
    Matrix::from_primitive::<Autodiff<Flex>>(match step.compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish((), output),
        OpsKind::UnTracked(step) => step.finish(output),
    })
}

struct Step<const N: usize>(Box<dyn FnOnce(Host) -> [Array2<f32>; N] + Send>);

impl<const N: usize> fmt::Debug for Step<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a fused kernel")
    }
}

impl<const N: usize> Backward<Flex, N> for Step<N> {
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let of_inputs = self.0(Host::new(gradients.consume::<Flex>(&ops.node)));
        for (input, gradient) in ops.parents.into_iter().zip(of_inputs) {
            if let Some(input) = input {
                gradients.register::<Flex>(input.id, FlexTensor::from_data(data(gradient)));
            }
        }
    }
}
