//! ONNX Runtime as the linker gave it to us, under the feature `link-runtime`.

use std::path::{Path, PathBuf};

use ort::environment::EnvironmentBuilder;
use ort::sys::OrtApiBase;

use super::locate;
use crate::{Config, ErrorKind, Result};

/// The file that it was linked into.
pub(super) fn path(config: &Config) -> Result<PathBuf> {
    match &config.runtime {
        None => Ok(locate::own_file().unwrap_or_default()),
        Some(named) => Err(ErrorKind::Runtime.error(format_args!(
            "cannot load {}: this build of relata has ONNX Runtime linked in",
            named.display()
        ))),
    }
}

pub(super) fn open(_: &Path) -> Result<&'static OrtApiBase, String> {
    // SAFETY: ONNX Runtime returns static data.
    Ok(unsafe { &*ort::sys::OrtGetApiBase() })
}

pub(super) fn init(_: &Path) -> Result<EnvironmentBuilder, String> {
    Ok(ort::init())
}
