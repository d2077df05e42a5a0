//! The boundary with ONNX Runtime: finding it, loading it, and running graphs on a device.

mod device;
#[allow(unsafe_code)]
mod load;
mod locate;
#[allow(unsafe_code)]
mod session;
mod tensors;

pub use device::Device;
pub(crate) use load::Runtime;
pub use locate::{Package, is_installed};
pub(crate) use session::Session;
pub(crate) use tensors::{Inputs, Outputs};
