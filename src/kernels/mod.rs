//! CPU kernels for the steps between a graph's matrix products.
//!
//! A model file defines each as an ONNX function of standard operators, so any runtime can run it.
//! These take one pass over memory where those take many. `export/src/fused.rs` has the
//! definitions, and what a name computes never changes, since stored files use it.

mod arguments;
mod bert;
mod int8;
mod words;

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arguments::Arguments;
use ort::operator::{
    ComputeContext, Kernel, KernelContext, Operator, OperatorDomain, OperatorInput, OperatorOutput,
};
use ort::value::TensorElementType;

use crate::format::FUSED_DOMAIN;

trait Fused: 'static {
    const NAME: &str;
    const INPUTS: &[TensorElementType];
    const OUTPUTS: &[TensorElementType];

    fn compute(arguments: &Arguments<'_>) -> ort::Result<()>;
}

/// Every kernel, for a session on the CPU.
pub(crate) fn domain() -> ort::Result<OperatorDomain> {
    OperatorDomain::new(FUSED_DOMAIN)?
        .add(Stateless::<int8::Quantise>(PhantomData))?
        .add(Stateless::<int8::Rescale>(PhantomData))?
        .add(Stateless::<int8::RescaleGeluQuantise>(PhantomData))?
        .add(Stateless::<int8::RescaleThirds>(PhantomData))?
        .add(Stateless::<int8::QuantiseTriples>(PhantomData))?
        .add(Stateless::<bert::NormaliseSum>(PhantomData))?
        .add(Stateless::<words::GateWords>(PhantomData))?
        .add(Stateless::<words::MaxOfPieces>(PhantomData))
}

/// It has no bytes, so the threads that run a session at once have nothing to race for.
struct Stateless<K>(PhantomData<fn() -> K>);

impl<K: Fused> Operator for Stateless<K> {
    type Kernel<'attr> = Self;

    fn name(&self) -> &str {
        K::NAME
    }

    fn versions(&self) -> std::ops::RangeInclusive<u32> {
        1..=1
    }

    fn inputs(&self) -> impl IntoIterator<Item = OperatorInput> {
        K::INPUTS.iter().copied().map(OperatorInput::required)
    }

    fn outputs(&self) -> impl IntoIterator<Item = OperatorOutput> {
        K::OUTPUTS.iter().copied().map(OperatorOutput::required)
    }

    fn create_kernel<'attr>(&self, _: &KernelContext<'attr>) -> ort::Result<Self> {
        Ok(Self(PhantomData))
    }
}

impl<K: Fused> Kernel for Stateless<K> {
    fn compute(&mut self, context: &ComputeContext) -> ort::Result<()> {
        let compute = || K::compute(&Arguments::new(context, K::INPUTS.len())?);
        // A panic must not unwind into ONNX Runtime.
        catch_unwind(AssertUnwindSafe(compute)).unwrap_or_else(|_| Err(arguments::misfit()))
    }
}
