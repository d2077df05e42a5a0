//! The options that both models take.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use burn::tensor::Device;
use relata_export::Precision;

use crate::ops::{Kernels, Ops};

#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    pub data: DataOptions,
    /// The folder for the checkpoint and model.relata. A run that was cut short goes on from it
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Start afresh, even if the folder holds another run or model
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub recipe: Recipe,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(clap::Args, Debug)]
pub struct DataOptions {
    /// Labelled files or folders, in any format that `relata eval` reads
    #[arg(long, value_name = "DATA", num_args = 1.., required_unless_present = "partly_labelled")]
    pub train: Vec<PathBuf>,
    /// Training data in which true triples may be unlabelled
    #[arg(long, value_name = "DATA", num_args = 1..)]
    pub partly_labelled: Vec<PathBuf>,
    /// Data to stop early and choose the threshold on [default: held out from the training data]
    #[arg(long, value_name = "DATA", num_args = 1..)]
    pub dev: Vec<PathBuf>,
    /// The share of the training data to hold out. With 0, nothing is measured
    #[arg(long, value_name = "SHARE", default_value = "0.1", value_parser = share, conflicts_with = "dev")]
    pub hold_out: f32,
    /// How often an epoch uses each record of one training file, such as big.json=0.25
    #[arg(long, value_name = "DATA=TIMES", value_parser = weight)]
    pub weight: Vec<(PathBuf, f32)>,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Training")]
pub struct Recipe {
    /// The most passes over the data [default: by its size]
    #[arg(long, value_name = "N")]
    pub epochs: Option<NonZeroUsize>,
    /// Stop after this many epochs with no better dev score [default: a third of them, at least 5]
    #[arg(long, value_name = "N")]
    pub patience: Option<NonZeroUsize>,
    /// Tokens a step for rrc, bags for cgre [default: by the size of the data]
    #[arg(long, value_name = "N")]
    pub batch: Option<NonZeroUsize>,
    /// The peak learning rate of the layers above the encoder
    #[arg(long, value_name = "RATE", value_parser = not_negative)]
    pub learning_rate: Option<f32>,
    /// The peak learning rate of the BERT encoder or the word vectors. 0 freezes them
    #[arg(long, value_name = "RATE", value_parser = not_negative)]
    pub encoder_rate: Option<f32>,
    /// [default: 0.1 for rrc, 0.5 for cgre]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub dropout: Option<f32>,
    /// The same seed gives the same model on the same kind of processor
    #[arg(long, default_value = "0")]
    pub seed: u64,
    /// Of model.relata: f32, f16 or int8 [default: int8 for rrc, f32 for cgre]
    #[arg(long, value_parser = named::<Precision>)]
    pub precision: Option<Precision>,
    /// Never round to bf16, which processors with AVX-512 BF16 otherwise do for speed
    #[arg(long)]
    pub no_bf16: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    /// cpu; or cuda[:N] or vulkan, in a build with that feature
    #[arg(long, default_value = "cpu")]
    device: String,
    /// [default: the CPUs that this process may use]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl Common {
    /// A run must not write over the model that it starts from, or over the files beside its data.
    pub fn check_apart(&self, start: Option<&Path>) -> Result<()> {
        let Ok(output) = self.output.canonicalize() else { return Ok(()) };
        let data = self.data.train.iter().chain(&self.data.partly_labelled).map(PathBuf::as_path);
        for input in data.chain(start).flat_map(Path::canonicalize) {
            let folder = if input.is_dir() { Some(&*input) } else { input.parent() };
            if folder == Some(&output) {
                bail!(
                    "this run reads from {}, so it must write to another folder",
                    self.output.display()
                );
            }
        }
        Ok(())
    }
    pub fn ops(&self) -> Result<Ops> {
        let fused = if self.recipe.no_bf16 { Kernels::Fused } else { Kernels::FusedBf16 };
        let named = self.machine.device.as_str();
        let (device, kernels) = match named.split_once(':').unwrap_or((named, "0")) {
            ("cpu", "0") => (Device::flex(), fused),
            #[cfg(feature = "cuda")]
            ("cuda", number) => (Device::cuda(number.parse::<usize>()?), Kernels::Burn),
            #[cfg(feature = "vulkan")]
            ("vulkan", "0") => {
                (Device::vulkan(burn::tensor::DeviceKind::DefaultDevice), Kernels::Burn)
            }
            (kind, _) if ["cuda", "vulkan"].contains(&kind) => {
                bail!("this build has no device {named}: build it with `--features {kind}`")
            }
            _ => bail!("unknown device {named:?}; the choices are cpu, cuda[:N] and vulkan"),
        };
        Ok(Ops { device: device.autodiff(), kernels })
    }
}

/// A value by its name in a checkpoint, in either case.
pub fn named<T: serde::de::DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.to_uppercase().into())
        .or_else(|_| serde_json::from_value(name.to_lowercase().into()))
}

pub fn not_negative(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|x| (0.0..f32::INFINITY).contains(x))
        .ok_or("it must be a number, 0 or more")
}

pub fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|x| (0.0..1.0).contains(x)).ok_or("it must be at least 0 and under 1")
}

fn weight(text: &str) -> Result<(PathBuf, f32), &'static str> {
    let (path, times) = text.rsplit_once('=').ok_or("it must be a file, = and a number")?;
    Ok((path.into(), not_negative(times)?))
}
