//! `relata setup`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use relata::runtime::Package;

use crate::output::tell;

#[derive(clap::Args)]
pub struct Args {
    /// Also install what this device needs
    #[arg(long, value_enum, default_value = "cpu")]
    device: Device,
    /// Also copy the libraries and their notices into this folder, to ship beside a program
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Device {
    Cpu,
    #[value(alias = "tensorrt")]
    Cuda,
    Webgpu,
}

pub fn run(args: &Args) -> Result<()> {
    let packages: &[_] = match args.device {
        Device::Cpu => &[Package::Cpu],
        Device::Cuda => &[Package::Cuda],
        Device::Webgpu => &[Package::Cpu, Package::WebGpu],
    };
    for &package in packages {
        let cached = relata_setup::install(package, |news| tell(news))?;
        if let Some(folder) = &args.into {
            relata_setup::copy(package, &cached, folder).with_context(|| {
                format!("cannot copy {} to {}", package.name(), folder.display())
            })?;
        }
    }
    Ok(())
}
