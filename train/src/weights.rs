//! A model's tensors, under the names that its checkpoint gives them.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use ndarray::{ArrayD, IxDyn};
use relata_export::parts::Tensors;

/// Adds the tensors that a model needs and does not have yet.
pub struct Fresh<'a> {
    pub tensors: &'a mut Tensors,
    pub rng: &'a mut Rng,
}

impl Fresh<'_> {
    pub fn tensor(&mut self, name: &str) -> &mut ArrayD<f32> {
        self.tensors.get_mut(name).expect("it was just added")
    }
    pub fn filled(&mut self, name: &str, shape: &[usize], value: f32) {
        self.tensors
            .entry(name.to_owned())
            .or_insert_with(|| ArrayD::from_elem(IxDyn(shape), value));
    }

    /// Uniform within ±`bound`.
    pub fn random(&mut self, name: &str, shape: &[usize], bound: f32) {
        let draw = || bound * (2.0 * self.rng.f32() - 1.0);
        self.tensors
            .entry(name.to_owned())
            .or_insert_with(|| ArrayD::from_shape_simple_fn(IxDyn(shape), draw));
    }

    /// Xavier's. The shape is outputs, inputs, and perhaps a kernel's width.
    pub fn matrix(&mut self, name: &str, shape: &[usize]) {
        let fans = (shape[0] + shape[1]) * shape[2..].iter().product::<usize>();
        self.random(name, shape, (6.0 / fans as f32).sqrt());
    }

    pub fn linear(&mut self, name: &str, inputs: usize, outputs: usize) {
        self.matrix(&format!("{name}.weight"), &[outputs, inputs]);
        self.filled(&format!("{name}.bias"), &[outputs], 0.0);
    }

    pub fn norm(&mut self, name: &str, width: usize) {
        self.filled(&format!("{name}.weight"), &[width], 1.0);
        self.filled(&format!("{name}.bias"), &[width], 0.0);
    }
}

/// Whole or not at all, even if the process is killed.
pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let draft = path.with_added_extension("draft");
    (std::fs::File::create(&draft))
        .and_then(|mut file| file.write_all(bytes.as_ref()))
        .and_then(|()| std::fs::rename(&draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write_file(path, serde_json::to_vec_pretty(value)?)
}
