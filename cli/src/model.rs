//! Opens the model of a command that runs one.

use std::path::Path;

use anyhow::Result;
use relata::{Config, Device, Model};

use crate::output;

#[derive(clap::Args)]
pub struct RunArgs {
    /// cpu, cuda[:N], tensorrt[:N], webgpu, coreml, directml or auto
    #[arg(long, default_value = "cpu")]
    device: Device,
    /// Worker threads [default: the CPUs that this process may use]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Show the messages of relata and ONNX Runtime, such as why `auto` passed over a device
    #[arg(long)]
    verbose: bool,
}

impl RunArgs {
    /// With no path, opens the default extractor.
    pub fn open(&self, path: Option<&Path>, config: &mut Config) -> Result<Model> {
        self.open_or(path, Model::default_extractor, config)
    }

    /// With no path, opens the default scorer.
    pub fn open_scorer(&self, path: Option<&Path>, config: &mut Config) -> Result<Model> {
        self.open_or(path, Model::default_scorer, config)
    }

    fn open_or(
        &self,
        path: Option<&Path>,
        default: fn(&Config) -> relata::Result<Model>,
        config: &mut Config,
    ) -> Result<Model> {
        if self.verbose && log::set_logger(&ToStderr).is_ok() {
            log::set_max_level(log::LevelFilter::Info);
        }
        config.device(self.device).threads(self.threads.unwrap_or(0));
        let open = || match path {
            Some(path) => Model::open(path, config),
            None => default(config),
        };
        relata_setup::with_runtime(open, |news| output::tell(news))
    }
}

struct ToStderr;

impl log::Log for ToStderr {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        output::tell(record.args());
    }

    fn flush(&self) {}
}
