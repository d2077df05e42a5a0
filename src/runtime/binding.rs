//! Runs a graph on an accelerator, and leaves there what the host does not read.

use std::ffi::CString;
use std::ptr;

use ort::memory::Allocator;
use ort::session::{IoBinding, Session};
use ort::sys::{OrtMemoryInfo, OrtValue};
use ort::{AsPointer, ortsys};

use super::device::Turn;
use super::{Device, Residents};

pub(super) struct Binding {
    bound: IoBinding,
    host: Allocator,
    /// For each output, the memory that it is left in. The session and `host` own these.
    homes: Vec<*const OrtMemoryInfo>,
    has_constants: bool,
}

// SAFETY: it is used only in the device's turn.
unsafe impl Send for Binding {}
// SAFETY: as above.
unsafe impl Sync for Binding {}

impl Binding {
    pub fn new(session: &Session, device: Device, residents: &Residents) -> ort::Result<Self> {
        let (mut bound, host) = (session.create_binding()?, Allocator::default());
        // Binding an input copies it to the device, where it stays until it is replaced.
        for (name, value) in residents.constants.iter().flat_map(|constants| constants.iter()) {
            bound.bind_input(name, value)?;
        }
        let mut homes = vec![ptr::null(); session.outputs().len()];
        ortsys![unsafe SessionGetMemoryInfoForOutputs(session.ptr(), homes.as_mut_ptr(), homes.len())?];
        for (home, output) in homes.iter_mut().zip(session.outputs()) {
            if !(device.shares_memory() && residents.states.contains(&output.name())) {
                *home = host.memory_info().ptr();
            }
        }
        Ok(Self { bound, host, homes, has_constants: residents.constants.is_some() })
    }

    /// The caller owns the values that come back.
    pub fn run(
        &self,
        _: &Turn,
        session: &Session,
        names: &[Vec<CString>; 2],
        inputs: &[*const OrtValue],
    ) -> ort::Result<Vec<*mut OrtValue>> {
        let outputs = self.bind_and_run(session, names, inputs);
        ortsys![unsafe ClearBoundOutputs(self.bound.ptr().cast_mut())];
        // Another session's states must not outlive it. A graph with constants takes none.
        if !self.has_constants {
            ortsys![unsafe ClearBoundInputs(self.bound.ptr().cast_mut())];
        }
        outputs
    }

    fn bind_and_run(
        &self,
        session: &Session,
        [input_names, output_names]: &[Vec<CString>; 2],
        inputs: &[*const OrtValue],
    ) -> ort::Result<Vec<*mut OrtValue>> {
        let (bound, host) = (self.bound.ptr().cast_mut(), self.host.ptr().cast_mut());
        for (name, &value) in input_names.iter().zip(inputs) {
            ortsys![unsafe BindInput(bound, name.as_ptr(), value)?];
        }
        for (name, &home) in output_names.iter().zip(&self.homes) {
            ortsys![unsafe BindOutputToDevice(bound, name.as_ptr(), home)?];
        }
        ortsys![unsafe RunWithBinding(session.ptr().cast_mut(), ptr::null(), bound)?];
        let (mut list, mut count) = (ptr::null_mut(), 0);
        ortsys![unsafe GetBoundOutputValues(bound, host, &mut list, &mut count)?];
        // SAFETY: the list has so many values, in the order that they were bound.
        let outputs = (0..count).map(|number| unsafe { *list.add(number) }).collect();
        // SAFETY: this allocator made the list.
        unsafe { self.host.free(list) };
        Ok(outputs)
    }
}
