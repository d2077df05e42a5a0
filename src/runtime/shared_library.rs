//! ONNX Runtime as a shared library that is found and loaded while the program runs.

use std::error::Error as _;
use std::path::{Path, PathBuf};

use ort::environment::EnvironmentBuilder;
use ort::sys::OrtApiBase;

use super::locate;
use crate::{Config, ErrorKind, Result};

pub(super) fn path(config: &Config) -> Result<PathBuf> {
    // ONNX Runtime would load, and then crash.
    #[cfg(target_os = "linux")]
    if is_fully_static() {
        return Err(ErrorKind::Runtime.error(
            "a fully static program cannot load ONNX Runtime: link it without -static, or build \
             relata with the feature `link-runtime`",
        ));
    }
    let path = config.runtime.clone().or_else(|| locate::runtime(config.device));
    let path = path.ok_or_else(|| {
        ErrorKind::Runtime.error(
            "ONNX Runtime was not found: run `relata setup`, put its library beside relata's or \
             beside the program that relata is linked into, or set ORT_DYLIB_PATH to it",
        )
    })?;
    // `ort` would look for a relative path beside the host's executable.
    Ok(std::path::absolute(&path).ok().filter(|path| path.exists()).unwrap_or(path))
}

/// Such a program has no loader that knows its code.
#[cfg(target_os = "linux")]
fn is_fully_static() -> bool {
    let mut found = std::mem::MaybeUninit::uninit();
    // SAFETY: it takes any address, and only writes to `found`.
    unsafe { libc::dladdr(is_fully_static as *const _, found.as_mut_ptr()) == 0 }
}

/// Before `ort` loads it, since its version decides whether telemetry must be switched off first.
pub(super) fn open(path: &Path) -> Result<&'static OrtApiBase, String> {
    type GetApiBase = unsafe extern "system" fn() -> *const OrtApiBase;
    // SAFETY: the user chose this library, and ONNX Runtime gives `OrtGetApiBase` this signature
    // and returns static data from it.
    unsafe {
        let library = libloading::Library::new(path).map_err(|error| {
            error.source().map_or_else(|| error.to_string(), ToString::to_string)
        })?;
        let base = library
            .get::<GetApiBase>(b"OrtGetApiBase")
            .map_err(|_| "it is some other library, with no OrtGetApiBase")?();
        // ONNX Runtime is not written to be unloaded.
        std::mem::forget(library);
        Ok(&*base)
    }
}

pub(super) fn init(path: &Path) -> Result<EnvironmentBuilder, String> {
    ort::init_from(path).map_err(|error| error.to_string())
}
