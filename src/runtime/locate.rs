//! Where ONNX Runtime and its WebGPU plugin are looked for.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use crate::Device;

/// One of Microsoft's builds that `relata setup` installs into the user's cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    /// ONNX Runtime for the CPU.
    Cpu,
    /// ONNX Runtime for the CPU, CUDA and TensorRT.
    Cuda,
    /// The WebGPU plugin, which works beside either of the others.
    WebGpu,
}

impl Package {
    /// The name that Microsoft publishes it under.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "onnxruntime",
            Self::Cuda => "onnxruntime-gpu",
            Self::WebGpu => "onnxruntime-ep-webgpu",
        }
    }

    /// The pinned version. 1.28.0 is the last runtime with no telemetry uploader.
    pub fn version(self) -> &'static str {
        match self {
            Self::Cpu | Self::Cuda => "1.28.0",
            Self::WebGpu => "0.5.0",
        }
    }

    /// The file name of its main library on this platform.
    pub fn library_name(self) -> String {
        let suffix = if self == Self::WebGpu { "_providers_webgpu" } else { "" };
        format!("{DLL_PREFIX}onnxruntime{suffix}{DLL_SUFFIX}")
    }

    /// Its folder in the user's cache, if the user has a cache.
    pub fn folder(self) -> Option<PathBuf> {
        Some(dirs::cache_dir()?.join("relata").join(format!("{}-{}", self.name(), self.version())))
    }

    fn cached(self) -> Option<PathBuf> {
        Some(self.folder()?.join(self.library_name()))
    }
}

/// Whether a runtime is named by `ORT_DYLIB_PATH`, lies beside relata, or is in the user's cache.
pub fn is_installed() -> bool {
    runtime(Device::Cpu).is_some()
}

pub(super) fn runtime(device: Device) -> Option<PathBuf> {
    let named = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty());
    named.map(PathBuf::from).or_else(|| {
        // What comes with relata is for the CPU, and must not hide the build that a GPU needs.
        let wants_cuda = matches!(device, Device::Cuda(_) | Device::TensorRt(_) | Device::Auto);
        let for_device = Package::Cuda.cached().filter(|_| wants_cuda);
        // A process can load only one runtime, and the CUDA build serves the CPU as well.
        let cached = [Package::Cuda.cached(), Package::Cpu.cached()];
        first_file([for_device].into_iter().chain(shipped()).chain(cached))
    })
}

/// Beside us, or in an installation's `lib/relata`: in `lib` it would replace the user's own.
fn shipped() -> [Option<PathBuf>; 2] {
    let ours = own_file();
    let folder = ours.as_deref().and_then(Path::parent);
    let installed = folder.and_then(|folder| match folder.ends_with("bin") {
        true => Some(folder.parent()?.join("lib/relata")),
        false => Some(folder.join("relata")),
    });
    [folder, installed.as_deref()].map(|folder| Some(folder?.join(Package::Cpu.library_name())))
}

/// The shared library or the program that this code is in.
pub(super) fn own_file() -> Option<PathBuf> {
    // Linked into a program, this is its `argv[0]`, which may name anything in the working folder.
    process_path::get_dylib_path()
        .filter(|path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().contains(DLL_SUFFIX))
        })
        .and_then(|path| path.canonicalize().ok())
        .or_else(|| std::env::current_exe().ok())
}

pub(super) fn webgpu_plugin(runtime: &Path) -> Option<PathBuf> {
    let beside_runtime = runtime.with_file_name(Package::WebGpu.library_name());
    first_file([Some(beside_runtime), Package::WebGpu.cached()])
}

fn first_file(paths: impl IntoIterator<Item = Option<PathBuf>>) -> Option<PathBuf> {
    paths.into_iter().flatten().find(|path| path.is_file())
}
