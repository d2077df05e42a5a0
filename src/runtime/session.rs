//! One graph, loaded once and run from many threads.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};

use ort::session::builder::{GraphOptimizationLevel, SessionBuilder};
use ort::sys::OrtValue;
use ort::value::Outlet;
use ort::{AsPointer, ortsys};

use super::binding::Binding;
use super::{Device, Inputs, Outputs, Placement, Runtime};
use crate::format::{Precision, WEIGHTS};
use crate::{ErrorKind, Result, kernels};

#[derive(Clone)]
pub(crate) struct Session(Arc<Loaded>);

/// Which of a graph's tensors stay on its device.
#[derive(Default)]
pub(crate) struct Residents {
    /// Inputs that are the same in every run.
    pub constants: Option<Outputs>,
    /// Outputs that only another graph reads.
    pub states: &'static [&'static str],
}

struct Loaded {
    /// Dropped in the device's turn.
    graph: ManuallyDrop<(Option<Binding>, ort::session::Session)>,
    device: Device,
    constants: Option<Outputs>,
    /// Of the inputs that each run is given, and of the outputs.
    names: [Vec<CString>; 2],
}

impl Session {
    pub fn open(
        runtime: &Runtime,
        device: Device,
        [graph, weights]: [&[u8]; 2],
        precision: Precision,
        residents: Residents,
    ) -> Result<Self> {
        let _turn = device.take_turn();
        let refused = |cause| match device {
            Device::Cpu => ErrorKind::Model.error(cause),
            _ => device.unavailable(cause),
        };
        let builder = builder(runtime, device).map_err(|error| ErrorKind::Internal.error(error))?;
        let builder = device.attach(builder, runtime, precision)?;
        let commit = || commit(builder, graph, weights);
        let graph = if device == Device::Cpu { first_alone(commit) } else { commit() };
        let graph = graph.map_err(refused)?;
        let binding = (device != Device::Cpu).then(|| Binding::new(&graph, device, &residents));
        let binding = binding.transpose().map_err(refused)?;
        // A binding has its own copy of them.
        let is_bound = |outlet: &&Outlet| {
            let constants = residents.constants.as_ref().filter(|_| binding.is_some());
            constants.is_some_and(|constants| constants.value(outlet.name()).is_some())
        };
        let name = |outlet: &Outlet| CString::new(outlet.name()).unwrap_or_default();
        let inputs = graph.inputs().iter().filter(|input| !is_bound(input)).map(name).collect();
        let names = [inputs, graph.outputs().iter().map(name).collect()];
        let graph = ManuallyDrop::new((binding, graph));
        Ok(Self(Arc::new(Loaded { graph, device, constants: residents.constants, names })))
    }

    pub(super) fn graph(&self) -> &ort::session::Session {
        &self.0.graph.1
    }

    pub(super) fn device(&self) -> Device {
        self.0.device
    }

    pub fn takes(&self, input: &str) -> bool {
        self.graph().inputs().iter().any(|outlet| outlet.name() == input)
    }

    pub fn placement(&self) -> Option<Placement> {
        Placement::of(self.graph(), self.device()).inspect_err(|error| log::warn!("{error}")).ok()
    }

    /// Runs the graph on those of `inputs` that it declares.
    pub fn run(&self, inputs: &Inputs<'_>) -> Result<Outputs> {
        self.try_run(inputs).map_err(|error| ErrorKind::Internal.error(error).about(self.device()))
    }

    fn try_run(&self, inputs: &Inputs<'_>) -> ort::Result<Outputs> {
        let Loaded { graph, device, constants, names } = &*self.0;
        let value = |name: &CString| {
            let name = name.to_str().unwrap_or_default();
            let constant = constants.as_ref().and_then(|constants| constants.value(name));
            constant.map_or_else(|| inputs.value(name), |constant| Ok(constant.view()))
        };
        let values = names[0].iter().map(value).collect::<ort::Result<Vec<_>>>()?;
        let pointers: Vec<_> = values.iter().map(|value| value.ptr()).collect();
        let outputs = match &graph.0 {
            None => self.run_shared(&pointers)?,
            Some(binding) => binding.run(&device.take_turn(), &graph.1, names, &pointers)?,
        };
        // SAFETY: the run made these values for us to own.
        Ok(unsafe { Outputs::new(self.clone(), outputs) })
    }

    /// `ort` only runs a session that it has to itself, which would take a copy of the weights for
    /// each thread. This calls the C API, whose `Run` is documented as thread-safe on the CPU.
    fn run_shared(&self, inputs: &[*const OrtValue]) -> ort::Result<Vec<*mut OrtValue>> {
        let [input_names, output_names] =
            self.0.names.each_ref().map(|names| Vec::from_iter(names.iter().map(|n| n.as_ptr())));
        let mut outputs = vec![ptr::null_mut(); output_names.len()];
        ortsys![unsafe Run(
            self.graph().ptr().cast_mut(),
            ptr::null(),
            input_names.as_ptr(),
            inputs.as_ptr(),
            inputs.len(),
            output_names.as_ptr(),
            output_names.len(),
            outputs.as_mut_ptr()
        )?];
        Ok(outputs)
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        let _turn = self.device.take_turn();
        // SAFETY: the field is not used again.
        unsafe { ManuallyDrop::drop(&mut self.graph) }
    }
}

fn builder(runtime: &Runtime, device: Device) -> ort::Result<SessionBuilder> {
    let builder = SessionBuilder::new(&runtime.environment)?
        // Our workers supply the parallelism, so ONNX Runtime starts no thread.
        .with_intra_threads(1)?
        // The graphs come fused. Higher levels only slow loading, and swap in slower kernels.
        .with_optimization_level(GraphOptimizationLevel::Level1)?
        // A pattern is cached for each input shape, without bound.
        .with_memory_pattern(false)?
        .with_config_entry("session.record_ep_graph_assignment_info", "1")?;
    Ok(if device == Device::Cpu { builder.with_operators(kernels::domain()?)? } else { builder })
}

/// The first session with our kernels adds their domain to a table of the whole process. ONNX Runtime
/// looks and then adds, so a second session at that moment would fail.
fn first_alone<T>(commit: impl FnOnce() -> ort::Result<T>) -> ort::Result<T> {
    static HAS_DOMAIN: Mutex<bool> = Mutex::new(false);
    let mut has_domain = HAS_DOMAIN.lock().unwrap_or_else(PoisonError::into_inner);
    if *has_domain {
        drop(has_domain);
        return commit();
    }
    commit().inspect(|_| *has_domain = true)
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
