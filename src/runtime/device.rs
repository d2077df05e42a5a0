//! The devices that a model can run on, and their execution providers.

use std::fmt;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ort::ep::{self, ExecutionProvider, ExecutionProviderDispatch};
use ort::session::builder::SessionBuilder;

use super::Runtime;
use crate::format::Precision;
use crate::{Error, ErrorKind, Result};

/// Where a model runs. Written `cpu`, `cuda[:N]`, `tensorrt[:N]`, `webgpu`, `coreml`, `directml`
/// or `auto`. A named device that is not available is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The CPU.
    #[default]
    Cpu,
    /// The NVIDIA GPU of this number, through CUDA.
    Cuda(u16),
    /// The NVIDIA GPU of this number, through TensorRT.
    TensorRt(u16),
    /// A GPU through Vulkan, Metal or Direct3D 12.
    WebGpu,
    /// Apple's accelerators.
    CoreMl,
    /// A Direct3D 12 GPU.
    DirectMl,
    /// CUDA if it works, else WebGPU if it works, else the CPU.
    Auto,
}

const WEBGPU: &str = "WebGpuExecutionProvider";

/// The right to use a device, for as long as it is held.
pub(super) type Turn = Option<MutexGuard<'static, ()>>;

impl Device {
    pub(crate) const TRIED_BY_AUTO: [Self; 2] = [Self::Cuda(0), Self::WebGpu];

    pub(crate) fn unavailable(self, cause: impl fmt::Display) -> Error {
        ErrorKind::Device.error(format_args!("the device {self} is not available: {cause}"))
    }

    /// The CPU provider allows concurrent runs of one session. The others do not, and some share
    /// state between sessions, so their users take turns.
    pub(super) fn take_turn(self) -> Turn {
        static ACCELERATOR: Mutex<()> = Mutex::new(());
        (self != Self::Cpu).then(|| ACCELERATOR.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether one session can read what another has left in the device's memory.
    pub(super) fn shares_memory(self) -> bool {
        matches!(self, Self::Cuda(_) | Self::TensorRt(_) | Self::WebGpu)
    }

    pub(super) fn attach(
        self,
        builder: SessionBuilder,
        runtime: &Runtime,
        precision: Precision,
    ) -> Result<SessionBuilder> {
        let cuda = |id: u16| ep::CUDA::default().with_device_id(id.into()).with_tf32(false).build();
        let providers = match self {
            Self::Cpu | Self::Auto => vec![ep::CPU::default().with_arena_allocator(true).build()],
            Self::Cuda(id) => self.require::<ep::CUDA>(runtime, vec![cuda(id)])?,
            Self::TensorRt(id) => {
                // It chooses its own precision, whatever the graph's is.
                let tensorrt = ep::TensorRT::default()
                    .with_device_id(id.into())
                    .with_fp16(precision != Precision::F32)
                    .with_layer_norm_fp32_fallback(true)
                    .build();
                self.require::<ep::TensorRT>(runtime, vec![tensorrt, cuda(id)])?
            }
            Self::CoreMl => {
                self.require::<ep::CoreML>(runtime, vec![ep::CoreML::default().build()])?
            }
            Self::DirectMl => {
                self.require::<ep::DirectML>(runtime, vec![ep::DirectML::default().build()])?
            }
            Self::WebGpu => {
                return attach_webgpu(builder, runtime).map_err(|cause| self.unavailable(cause));
            }
        };
        let providers: Vec<_> = providers.into_iter().map(|p| p.error_on_failure()).collect();
        builder.with_execution_providers(providers).map_err(|cause| self.unavailable(cause))
    }

    fn require<P: ExecutionProvider>(
        self,
        runtime: &Runtime,
        providers: Vec<ExecutionProviderDispatch>,
    ) -> Result<Vec<ExecutionProviderDispatch>> {
        if P::is_available().map_err(|cause| self.unavailable(cause))? {
            return Ok(providers);
        }
        let remedy = match self {
            Self::Cuda(_) | Self::TensorRt(_) => "; `relata setup --device cuda` gets one that has",
            _ => "",
        };
        let path = runtime.path.display();
        Err(self.unavailable(format_args!("the ONNX Runtime at {path} has no {}{remedy}", P::NAME)))
    }
}

fn attach_webgpu(builder: SessionBuilder, runtime: &Runtime) -> Result<SessionBuilder, String> {
    runtime.load_webgpu()?;
    let mut devices = runtime.environment.devices();
    let gpu = devices.find(|device| device.ep().is_ok_and(|name| name == WEBGPU));
    let options = [(format!("{WEBGPU}.enableInt64"), "1".to_owned())];
    builder
        .with_devices([gpu.ok_or("no GPU was found")?], Some(&options))
        .map_err(|e| e.to_string())
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_ascii_lowercase();
        let (name, number) = match lower.split_once(':') {
            Some((name, number)) => (name, Some(number.parse())),
            None => (lower.as_str(), None),
        };
        Ok(match (name, number) {
            ("cpu", None) => Self::Cpu,
            ("cuda", None) => Self::Cuda(0),
            ("cuda", Some(Ok(id))) => Self::Cuda(id),
            ("tensorrt", None) => Self::TensorRt(0),
            ("tensorrt", Some(Ok(id))) => Self::TensorRt(id),
            ("webgpu", None) => Self::WebGpu,
            ("coreml", None) => Self::CoreMl,
            ("directml", None) => Self::DirectMl,
            ("auto", None) => Self::Auto,
            _ => {
                return Err(ErrorKind::Argument.error(format_args!(
                    "unknown device {text:?}; use cpu, cuda[:N], tensorrt[:N], webgpu, coreml, \
                     directml or auto"
                )));
            }
        })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("cpu"),
            Self::Cuda(id) => write!(f, "cuda:{id}"),
            Self::TensorRt(id) => write!(f, "tensorrt:{id}"),
            Self::WebGpu => f.write_str("webgpu"),
            Self::CoreMl => f.write_str("coreml"),
            Self::DirectMl => f.write_str("directml"),
            Self::Auto => f.write_str("auto"),
        }
    }
}
