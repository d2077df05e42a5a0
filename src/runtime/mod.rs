//! The boundary with ONNX Runtime: finding it, loading it, and running graphs on a device.

#[allow(unsafe_code)]
mod binding;
mod device;
mod inputs;
#[allow(unsafe_code)]
#[cfg_attr(feature = "load-runtime", path = "shared_library.rs")]
#[cfg_attr(not(feature = "load-runtime"), path = "linked_library.rs")]
mod library;
#[allow(unsafe_code)]
mod load;
mod locate;
#[allow(unsafe_code)]
mod outputs;
#[allow(unsafe_code)]
mod placement;
#[allow(unsafe_code)]
mod session;

pub use device::Device;
pub(crate) use inputs::Inputs;
pub(crate) use load::Runtime;
pub use load::environment;
pub use locate::{Package, is_installed};
pub(crate) use outputs::Outputs;
pub(crate) use placement::Placement;
pub(crate) use session::{Residents, Session};
