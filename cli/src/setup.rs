//! `relata setup`.

use anyhow::Result;
use relata::runtime::Package;

use crate::output::tell;

#[derive(clap::Args)]
pub struct Args {
    /// Also install what this device needs
    #[arg(long, value_enum, default_value = "cpu")]
    device: Device,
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
    packages.iter().try_for_each(|&package| relata_setup::install(package, |news| tell(news)))
}
