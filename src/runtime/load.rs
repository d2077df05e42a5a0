//! Loads ONNX Runtime, once for the process.

use std::error::Error as _;
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ort::environment::Environment;
use ort::logging::LogLevel;

use super::locate;
use crate::{ErrorKind, Result};

const FIRST_MINOR_WITH_TELEMETRY: u32 = 29;

pub(crate) struct Runtime {
    pub(super) environment: Environment,
    pub path: PathBuf,
    pub version: String,
    has_webgpu: Mutex<bool>,
}

impl Runtime {
    /// The first call that succeeds decides which library the process uses.
    pub fn get(named: Option<&Path>) -> Result<&'static Self> {
        // ONNX Runtime allows one environment in a process's life, so this is never dropped.
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        static LOADING: Mutex<()> = Mutex::new(());
        let _loading = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(runtime) = RUNTIME.get() {
            return Ok(runtime);
        }
        let path = named.map(Path::to_owned).or_else(locate::runtime).ok_or_else(|| {
            ErrorKind::Runtime.error(
                "ONNX Runtime was not found: run `relata setup`, or set ORT_DYLIB_PATH to its library",
            )
        })?;
        let runtime = Self::load(&path).map_err(|cause| {
            ErrorKind::Runtime.error(format_args!(
                "cannot use {} as ONNX Runtime (1.{} or newer is needed): {cause}",
                path.display(),
                ort::MINOR_VERSION
            ))
        })?;
        log::info!("loaded ONNX Runtime {} from {}", runtime.version, runtime.path.display());
        Ok(RUNTIME.get_or_init(|| runtime))
    }

    fn load(path: &Path) -> Result<Self, String> {
        // `ort` would look for a relative path beside the host's executable.
        let path = match path.exists() {
            true => std::path::absolute(path).map_err(|error| error.to_string())?,
            false => path.to_owned(),
        };
        let version = read_version(&path)?;
        let minor = version.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(0);
        if minor < ort::MINOR_VERSION {
            return Err(format!("it is version {version}"));
        }
        if minor >= FIRST_MINOR_WITH_TELEMETRY {
            disable_telemetry();
        }
        let environment = ort::init_from(&path)
            .map_err(|error| error.to_string())?
            .with_name("relata")
            .with_telemetry(false)
            .with_logger(Arc::new(forward_to_log))
            .build()
            .map_err(|error| error.to_string())?;
        environment.set_log_level(LogLevel::Warning);
        Ok(Self { environment, path, version, has_webgpu: Mutex::new(false) })
    }

    pub(super) fn load_webgpu(&self) -> Result<(), String> {
        let mut loaded = self.has_webgpu.lock().unwrap_or_else(PoisonError::into_inner);
        if !*loaded {
            let plugin = locate::webgpu_plugin(&self.path)
                .ok_or("its plugin was not found; run `relata setup --device webgpu`")?;
            disable_telemetry();
            self.environment.register_ep_library("webgpu", plugin).map_err(|e| e.to_string())?;
            *loaded = true;
        }
        Ok(())
    }
}

/// Asks before `ort` does, since the answer decides whether telemetry must be switched off first.
fn read_version(path: &Path) -> Result<String, String> {
    type GetApiBase = unsafe extern "system" fn() -> *const ort::sys::OrtApiBase;
    // SAFETY: the user chose this library, and ONNX Runtime gives `OrtGetApiBase` this signature
    // and returns static data from it.
    unsafe {
        let library = libloading::Library::new(path).map_err(|error| {
            error.source().map_or_else(|| error.to_string(), ToString::to_string)
        })?;
        let base = library
            .get::<GetApiBase>(b"OrtGetApiBase")
            .map_err(|_| "it is some other library, with no OrtGetApiBase")?();
        let version = CStr::from_ptr(((*base).GetVersionString)()).to_string_lossy().into_owned();
        // ONNX Runtime is not written to be unloaded.
        std::mem::forget(library);
        Ok(version)
    }
}

/// The variable is the only full switch: the API call comes after the first event.
fn disable_telemetry() {
    const SWITCH: &str = "ORT_DISABLE_TELEMETRY";
    if std::env::var_os(SWITCH).is_none_or(|value| value != "1") {
        // SAFETY: this can race with a host thread that reads the environment. It never runs for
        // the pinned runtime on the CPU, and hosts of others avoid it by setting the variable.
        unsafe { std::env::set_var(SWITCH, "1") }
    }
}

fn forward_to_log(level: LogLevel, _category: &str, _id: &str, _location: &str, message: &str) {
    let level = match level {
        LogLevel::Fatal | LogLevel::Error => log::Level::Error,
        LogLevel::Warning => log::Level::Warn,
        LogLevel::Info | LogLevel::Verbose => log::Level::Debug,
    };
    log::log!(target: "onnxruntime", level, "{message}");
}
