//! Collects a model's graphs and tables, and writes the file.

use std::collections::BTreeMap;
use std::path::Path;

use relata::format::{self, Architecture, Manifest, Precision, Stage, Target};
use sha2::{Digest, Sha256};

use crate::draft::Draft;
use crate::onnx::{Graph, Store};
use crate::{Error, Result};

/// Names that data sets give the type of "anything else", the most telling first.
const OTHER_TYPES: [&str; 8] = ["NONE", "OTHER", "OTHERS", "O", "UNK", "UNKNOWN", "MISC", "ENTITY"];

/// The part of the manifest that comes from the checkpoint.
pub struct Description {
    pub architecture: Architecture,
    pub threshold: f32,
    pub relations: Vec<String>,
    pub types: Vec<String>,
    pub type_pairs: Option<Vec<Vec<[usize; 2]>>>,
    pub checkpoint_hash: String,
}

pub struct Archive {
    precision: Precision,
    store: Store,
    entries: BTreeMap<String, Vec<u8>>,
}

impl Archive {
    pub fn new(precision: Precision) -> Self {
        Self { precision, store: Store::default(), entries: BTreeMap::new() }
    }

    pub fn add(&mut self, entry: &str, bytes: Vec<u8>) {
        self.entries.insert(entry.to_owned(), bytes);
    }

    pub fn add_graph(&mut self, entry: &str, target: Target, build: impl Fn(&Graph<'_>)) {
        let graph = Graph::new(target, self.precision, &self.store);
        build(&graph);
        let bytes = graph.finish(entry);
        self.add(entry, bytes);
    }

    /// Builds the stage for the CPU and for GPUs, over the same weights.
    pub fn add_stage(&mut self, stage: Stage, build: impl Fn(&Graph<'_>)) {
        for target in [Target::Cpu, Target::Gpu] {
            self.add_graph(&stage.entry(target), target, &build);
        }
    }

    pub fn write(mut self, model: Description, name: String, output: &Path) -> Result<Manifest> {
        self.entries.insert(format::WEIGHTS.to_owned(), self.store.into_bytes()?);

        let mut manifest = Manifest {
            format: format::VERSION,
            architecture: model.architecture,
            precision: self.precision,
            threshold: model.threshold,
            other_type: other_type(&model.types).map(|kind| model.types[kind].clone()),
            relations: model.relations,
            types: model.types,
            // These add nothing to what the graphs decide, so they come after the fingerprint.
            type_pairs: None,
            name: String::new(),
            made_by: String::new(),
            checkpoint: String::new(),
            fingerprint: String::new(),
        };
        manifest.check().map_err(|rule| Error(format!("the checkpoint is not usable: {rule}")))?;
        manifest.fingerprint = fingerprint(&manifest, &self.entries);
        manifest.type_pairs = model.type_pairs;
        manifest.name = name;
        manifest.made_by = format!("relata-export {}", relata::VERSION);
        manifest.checkpoint = model.checkpoint_hash;
        let json = to_json(&manifest);
        let entries = self.entries.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]));
        let entries = [(format::MANIFEST, &json[..])].into_iter().chain(entries);
        Draft::new(output)?.finish(|file| format::write_zip(file, entries))?;
        Ok(manifest)
    }
}

/// Which of `types` is that of an entity that nothing else types.
pub fn other_type(types: &[String]) -> Option<usize> {
    OTHER_TYPES
        .into_iter()
        .find_map(|other| types.iter().position(|t| t.eq_ignore_ascii_case(other)))
}

fn fingerprint(manifest: &Manifest, entries: &BTreeMap<String, Vec<u8>>) -> String {
    let mut hash = Sha256::new_with_prefix(to_json(manifest));
    for (name, bytes) in entries {
        hash.update(format!("{name} {}\n", bytes.len()));
        hash.update(bytes);
    }
    hex::encode(hash.finalize())
}

fn to_json(manifest: &Manifest) -> Vec<u8> {
    serde_json::to_vec_pretty(manifest).expect("every key is a string")
}
