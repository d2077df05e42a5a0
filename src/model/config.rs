//! What is chosen when a model is opened.

use std::path::PathBuf;
use std::sync::Arc;

use crate::typing::{Choice, TypeMap};
use crate::{Device, Gazetteer, Model};

/// How to open a model.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub(crate) device: Device,
    pub(crate) threads: usize,
    pub(crate) runtime: Option<PathBuf>,
    pub(crate) gazetteer: Option<Arc<Gazetteer>>,
    pub(crate) tagger: Option<Choice>,
    pub(crate) type_map: TypeMap,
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

    /// Types the entities that callers give without a type, gives names their ids, and finds them
    /// in documents that are added to bags, in place of the model's own gazetteer.
    pub fn gazetteer(&mut self, gazetteer: impl Into<Arc<Gazetteer>>) -> &mut Self {
        self.gazetteer = Some(gazetteer.into());
        self
    }

    /// Names an extractor or a tagger for a scorer. It types the entities that neither the caller
    /// nor the gazetteer does, and finds those of documents that are added to bags.
    pub fn tagger(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.tagger = Some(Choice::File(path.into()));
        self
    }

    /// Makes the built-in extractor the [`tagger`](Self::tagger). It opens when it is first needed.
    pub fn default_tagger(&mut self) -> &mut Self {
        self.tagger = Some(Choice::BuiltIn(Model::default_extractor));
        self
    }

    /// Takes `label`, of the gazetteer or the tagger, to mean the model's type `kind`.
    pub fn map_type(&mut self, label: impl Into<String>, kind: impl Into<String>) -> &mut Self {
        self.type_map.0.insert(label.into(), kind.into());
        self
    }
}
