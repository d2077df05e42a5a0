//! One graph, loaded once and run from many threads.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ort::session::builder::{GraphOptimizationLevel, SessionBuilder};
use ort::value::{DynValue, Outlet, TensorRef};
use ort::{AsPointer, ortsys};

use super::tensors::Elements;
use super::{Device, Inputs, Outputs, Runtime};
use crate::format::WEIGHTS;
use crate::{ErrorKind, Result};

pub(crate) struct Session {
    inner: ManuallyDrop<ort::session::Session>,
    device: Device,
    input_names: Vec<CString>,
    output_names: Vec<CString>,
}

/// The CPU provider allows concurrent runs of one session. The others do not, and some share state
/// between sessions, so their users take turns.
fn wait_for(device: Device) -> Option<MutexGuard<'static, ()>> {
    static ACCELERATOR: Mutex<()> = Mutex::new(());
    (device != Device::Cpu).then(|| ACCELERATOR.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Session {
    pub fn open(runtime: &Runtime, device: Device, graph: &[u8], weights: &[u8]) -> Result<Self> {
        let _turn = wait_for(device);
        let builder = builder(runtime).map_err(|error| ErrorKind::Internal.error(error))?;
        let inner =
            commit(device.attach(builder, runtime)?, graph, weights).map_err(
                |cause| match device {
                    Device::Cpu => ErrorKind::Model.error(cause),
                    _ => device.unavailable(cause),
                },
            )?;
        let names = |outlets: &[Outlet]| {
            outlets.iter().map(|outlet| CString::new(outlet.name()).unwrap_or_default()).collect()
        };
        Ok(Self {
            input_names: names(inner.inputs()),
            output_names: names(inner.outputs()),
            inner: ManuallyDrop::new(inner),
            device,
        })
    }

    pub fn takes(&self, input: &str) -> bool {
        self.inner.inputs().iter().any(|outlet| outlet.name() == input)
    }

    /// Runs the graph on those of `inputs` that it declares.
    pub fn run(&self, inputs: &Inputs<'_>) -> Result<Outputs<'_>> {
        let _turn = wait_for(self.device);
        self.run_shared(inputs).map_err(|error| ErrorKind::Internal.error(error).about(self.device))
    }

    /// `ort` only runs a session that it has to itself, which would take a copy of the weights for
    /// each thread. This calls the C API, whose `Run` is documented as thread-safe.
    fn run_shared(&self, inputs: &Inputs<'_>) -> ort::Result<Outputs<'_>> {
        let mut values = Vec::with_capacity(self.input_names.len());
        for outlet in self.inner.inputs() {
            let input = inputs.0.iter().find(|(name, ..)| *name == outlet.name());
            let unknown = || ort::Error::new(format!("unknown graph input {:?}", outlet.name()));
            let (_, shape, elements) = input.ok_or_else(unknown)?;
            values.push(match elements {
                Elements::Ints(x) => TensorRef::from_array_view((&shape[..], &x[..]))?.into_dyn(),
                Elements::Floats(x) => TensorRef::from_array_view((&shape[..], &x[..]))?.into_dyn(),
            });
        }
        let pointers = |names: &[CString]| names.iter().map(|n| n.as_ptr()).collect::<Vec<_>>();
        let (input_names, output_names) =
            (pointers(&self.input_names), pointers(&self.output_names));
        let input_values: Vec<_> = values.iter().map(|value| value.ptr()).collect();
        let mut output_values = vec![ptr::null_mut(); output_names.len()];
        ortsys![unsafe Run(
            self.inner.ptr().cast_mut(),
            ptr::null(),
            input_names.as_ptr(),
            input_values.as_ptr(),
            input_values.len(),
            output_names.as_ptr(),
            output_names.len(),
            output_values.as_mut_ptr()
        )?];
        let named = self.inner.outputs().iter().zip(output_values).filter_map(|(outlet, value)| {
            // SAFETY: `Run` made this value for us to own, and `Outputs` borrows the session.
            let value =
                unsafe { DynValue::from_ptr(NonNull::new(value)?, Some(self.inner.allocator())) };
            Some((outlet.name(), value))
        });
        Ok(Outputs(named.collect()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _turn = wait_for(self.device);
        // SAFETY: the field is not used again.
        unsafe { ManuallyDrop::drop(&mut self.inner) }
    }
}

fn builder(runtime: &Runtime) -> ort::Result<SessionBuilder> {
    Ok(SessionBuilder::new(&runtime.environment)?
        // Our workers supply the parallelism, so ONNX Runtime starts no thread.
        .with_intra_threads(1)?
        // The graphs come fused. Higher levels only slow loading, and swap in slower kernels.
        .with_optimization_level(GraphOptimizationLevel::Level1)?
        // A pattern is cached for each input shape, without bound.
        .with_memory_pattern(false)?)
}

/// Lends the weights for the load only: `ort`'s own wrapper would keep a second copy alive.
fn commit(
    mut builder: SessionBuilder,
    graph: &[u8],
    weights: &[u8],
) -> ort::Result<ort::session::Session> {
    let name: Vec<_> = WEIGHTS.bytes().chain([0]).map(|byte| byte as ort::sys::os_char).collect();
    ortsys![unsafe AddExternalInitializersFromMemory(
        builder.ptr_mut(),
        &name.as_ptr(),
        &weights.as_ptr().cast_mut().cast(),
        &weights.len(),
        1
    )?];
    builder.commit_from_memory(graph)
}
