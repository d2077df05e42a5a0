//! The boundary with ONNX Runtime: finding it, loading it, and running graphs on a device.

mod device;
#[allow(unsafe_code)]
#[cfg_attr(feature = "load-runtime", path = "shared_library.rs")]
#[cfg_attr(not(feature = "load-runtime"), path = "linked_library.rs")]
mod library;
#[allow(unsafe_code)]
mod load;
mod locate;
#[allow(unsafe_code)]
mod session;
mod tensors;

pub use device::Device;
pub(crate) use load::Runtime;
pub use load::environment;
pub use locate::{Package, is_installed};
pub(crate) use session::Session;
pub(crate) use tensors::{Inputs, Outputs};
