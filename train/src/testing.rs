//! Trains tiny models for the tests that hold the trainer's forward pass to the exported graph.

use std::path::Path;

use burn::tensor::Device;
use clap::Parser;
use relata::{Config, Model};
use relata_export::parts::read_tensors;
use tempfile::TempDir;

use crate::Command;
use crate::folder::{MODEL, WEIGHTS};
use crate::ops::{Kernels, Ops};
use crate::parameters::Parameters;

pub const TOLERANCE: f32 = 1e-4;

pub fn fixture(name: &str) -> String {
    format!("{}/../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub struct Trained {
    pub command: Command,
    pub model: Model,
    folder: TempDir,
}

impl Trained {
    /// In `options`, `ENCODER` stands for a tiny BERT.
    pub fn new(options: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (encoder, output) = (fixture("train/encoder"), folder.path().to_str().unwrap());
        let own =
            options.split_whitespace().map(|word| if word == "ENCODER" { &encoder } else { word });
        let data = fixture("train/sentences.jsonl");
        let usual = [
            "--train",
            &data,
            "--epochs",
            "2",
            "--precision",
            "f32",
            "--threads",
            "1",
            "-o",
            output,
        ];
        let command = Command::parse_from(["relata-train"].into_iter().chain(own).chain(usual));
        command.run().unwrap();
        let model = Model::open(Path::new(output).join(MODEL), &Config::default()).unwrap();
        Self { command, model, folder }
    }

    /// The checkpoint's weights, once for each exact form of the operations.
    pub fn parameters(&self) -> [Parameters; 2] {
        [Kernels::Fused, Kernels::Burn].map(|kernels| {
            let tensors = read_tensors(&self.folder.path().join(WEIGHTS)).unwrap();
            Parameters::new(Ops { device: Device::flex().autodiff(), kernels }, tensors, |_| 1.0)
        })
    }
}

/// Holds the gradient that `loss` gives to its finite differences.
#[track_caller]
pub fn check_gradient<const N: usize>(
    shape: (usize, usize),
    loss: impl Fn([ndarray::Array2<f32>; N]) -> (f32, [ndarray::Array2<f32>; N]),
) {
    const STEP: f32 = 0.02;
    let mut rng = fastrand::Rng::with_seed(1);
    let logits: [_; N] = std::array::from_fn(|_| {
        ndarray::Array2::from_shape_simple_fn(shape, || 3.0 * rng.f32() - 2.0)
    });
    let gradients = loss(logits.clone()).1;
    assert!(gradients.iter().all(|gradient| gradient.iter().any(|slope| slope.abs() > 0.02)));
    for (side, gradient) in gradients.iter().enumerate() {
        for (cell, slope) in gradient.indexed_iter() {
            let [below, above] = [-STEP, STEP].map(|step| {
                let mut moved = logits.clone();
                moved[side][cell] += step;
                loss(moved).0
            });
            assert!(
                ((above - below) / (2.0 * STEP) - slope).abs() < 2e-3,
                "side {side}, cell {cell:?}"
            );
        }
    }
}
