//! What is chosen when a model is opened.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Device, Gazetteer};

/// How to open a model.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub(crate) device: Device,
    pub(super) threads: usize,
    pub(crate) runtime: Option<PathBuf>,
    pub(super) gazetteer: Option<Arc<Gazetteer>>,
}

impl Config {
    /// Sets the device. The default is the CPU.
    pub fn device(&mut self, device: Device) -> &mut Self {
        self.device = device;
        self
    }

    /// Sets the number of worker threads; 0, the default, means the CPUs that the process may use.
    /// Models with the same number share their workers.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = threads;
        self
    }

    /// Names ONNX Runtime's shared library. A process loads one runtime: the first that works.
    pub fn runtime(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.runtime = Some(path.into());
        self
    }

    /// Types the entities that callers give without a type, and gives names their ids in index
    /// terms, in place of the model's own gazetteer.
    pub fn gazetteer(&mut self, gazetteer: impl Into<Arc<Gazetteer>>) -> &mut Self {
        self.gazetteer = Some(gazetteer.into());
        self
    }
}
