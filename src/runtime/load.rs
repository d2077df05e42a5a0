//! Starts ONNX Runtime, once for the process.

use std::ffi::CStr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ort::environment::{Environment, EnvironmentBuilder};
use ort::logging::LogLevel;

use super::{library, locate};
use crate::{Config, ErrorKind, Result};

const FIRST_MINOR_WITH_TELEMETRY: u32 = 29;

pub(crate) struct Runtime {
    pub(super) environment: Environment,
    pub path: PathBuf,
    pub version: String,
    has_webgpu: Mutex<bool>,
}

/// ONNX Runtime's environment, for a Rust program that has `ort` sessions of its own. `ort` allows
/// one environment in a process, so take this one in place of `ort::init`.
pub fn environment(config: &Config) -> Result<Environment> {
    Ok(Runtime::get(config)?.environment.clone())
}

impl Runtime {
    /// The first call that succeeds decides which library the process uses.
    pub fn get(config: &Config) -> Result<&'static Self> {
        // ONNX Runtime allows one environment in a process's life, so this is never dropped.
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        static LOADING: Mutex<()> = Mutex::new(());
        let _loading = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(runtime) = RUNTIME.get() {
            return Ok(runtime);
        }
        let path = library::path(config)?;
        let runtime = Self::start(path.clone()).map_err(|cause| {
            ErrorKind::Runtime.error(format_args!(
                "cannot use {} as ONNX Runtime (1.{} or newer is needed): {cause}",
                path.display(),
                ort::MINOR_VERSION
            ))
        })?;
        log::info!("loaded ONNX Runtime {} from {}", runtime.version, runtime.path.display());
        Ok(RUNTIME.get_or_init(|| runtime))
    }

    fn start(path: PathBuf) -> Result<Self, String> {
        let base = library::open(&path)?;
        // SAFETY: ONNX Runtime returns a static string.
        let version = unsafe { CStr::from_ptr((base.GetVersionString)()) };
        let version = version.to_string_lossy().into_owned();
        let minor = version.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(0);
        if minor < ort::MINOR_VERSION {
            return Err(format!("it is version {version}"));
        }
        if minor >= FIRST_MINOR_WITH_TELEMETRY {
            disable_telemetry();
        }
        let environment = build(library::init(&path)?)?;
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

fn build(builder: EnvironmentBuilder) -> Result<Environment, String> {
    let builder =
        builder.with_name("relata").with_telemetry(false).with_logger(Arc::new(forward_to_log));
    let environment = builder.build().map_err(|error| {
        format!("{error}; a Rust program shares relata's through `relata::runtime::environment`")
    })?;
    environment.set_log_level(LogLevel::Warning);
    Ok(environment)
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
