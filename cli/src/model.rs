//! Opens the model of a command that runs one, as its flags say.

use std::path::{Path, PathBuf};

use anyhow::Result;
use relata::{Config, Device, Model, Options};

use crate::{gazetteer, output};

#[derive(clap::Args)]
pub struct RunArgs {
    /// cpu, cuda[:N], tensorrt[:N], webgpu, coreml, directml or auto
    #[arg(long, default_value = "cpu")]
    pub device: Device,
    /// Worker threads [default: the CPUs that this process may use]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Show the messages of relata and ONNX Runtime, such as why `auto` passed over a device
    #[arg(long)]
    verbose: bool,
}

#[derive(clap::Args)]
pub struct SelectionArgs {
    /// Report what scores above this, from 0 to 1 [default: the model's]
    #[arg(long, value_name = "T")]
    threshold: Option<f32>,
    /// Report only this relation; may be repeated
    #[arg(long, value_name = "NAME")]
    relation: Vec<String>,
}

impl SelectionArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        if let Some(threshold) = self.threshold {
            options.threshold(threshold);
        }
        for name in &self.relation {
            options.relation(name);
        }
        options
    }
}

#[derive(clap::Args)]
pub struct TypingArgs {
    /// A table of names, types and ids, or what `relata gazetteer` made of one
    #[arg(long, value_name = "FILE")]
    pub gazetteer: Option<PathBuf>,
    /// Take this label of the gazetteer or the tagger to mean this type; may be repeated
    #[arg(long, value_name = "LABEL=TYPE", value_parser = label_and_type)]
    map_type: Vec<(String, String)>,
}

pub fn label_and_type(pair: &str) -> Result<(String, String), &'static str> {
    let parts = pair.split_once('=').filter(|(label, kind)| !label.is_empty() && !kind.is_empty());
    parts.map(|(label, kind)| (label.into(), kind.into())).ok_or("write it as LABEL=TYPE")
}

/// What a flag for a model file takes to mean the built-in extractor.
pub const BUILT_IN: &str = "built-in";

impl TypingArgs {
    pub fn config(&self, tagger: Option<&Path>) -> Result<Config> {
        let mut config = Config::default();
        if let Some(path) = &self.gazetteer {
            config.gazetteer(gazetteer::open(path)?);
        }
        for (label, kind) in &self.map_type {
            config.map_type(label, kind);
        }
        match tagger {
            Some(path) if path.as_os_str() == BUILT_IN => config.default_tagger(),
            Some(path) => config.tagger(path),
            None => &mut config,
        };
        Ok(config)
    }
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
        self.load(config, |config| match path {
            Some(path) => Model::open(path, config),
            None => default(config),
        })
    }

    /// Runs `open`, and installs ONNX Runtime if it needs that.
    pub fn load<T>(
        &self,
        config: &mut Config,
        open: impl Fn(&Config) -> relata::Result<T>,
    ) -> Result<T> {
        if self.verbose && log::set_logger(&ToStderr).is_ok() {
            log::set_max_level(log::LevelFilter::Info);
        }
        config.device(self.device).threads(self.threads.unwrap_or(0));
        relata_setup::with_runtime(|| open(config), |news| output::tell(news))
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
