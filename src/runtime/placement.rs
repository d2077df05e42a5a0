//! Where ONNX Runtime has put the nodes of a graph.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::ptr;

use ort::session::Session;
use ort::{AsPointer, ortsys};

use super::Device;

/// It counts the CPU's share, since ONNX Runtime does not record that of every other provider.
#[derive(serde::Serialize)]
pub(crate) struct Placement {
    device: String,
    cpu_nodes: usize,
    /// The operators that an accelerator leaves to the CPU.
    fallbacks: BTreeSet<String>,
}

impl Placement {
    pub(super) fn of(session: &Session, device: Device) -> ort::Result<Self> {
        let operators = cpu_operators(session)?;
        let cpu_nodes = operators.len();
        let fallbacks = operators.into_iter().filter(|_| device != Device::Cpu).collect();
        Ok(Self { device: device.to_string(), cpu_nodes, fallbacks })
    }
}

/// The operator of each node that runs on the CPU.
fn cpu_operators(session: &Session) -> ort::Result<Vec<String>> {
    let (mut operators, mut parts, mut count) = (Vec::new(), ptr::null(), 0);
    ortsys![unsafe Session_GetEpGraphAssignmentInfo(session.ptr(), &mut parts, &mut count)?];
    // SAFETY: the session owns every list and string here, and gives each list's length.
    let text = |name: *const c_char| unsafe { CStr::from_ptr(name) }.to_string_lossy();
    // SAFETY: as above.
    for part in (0..count).map(|number| unsafe { *parts.add(number) }) {
        let (mut name, mut nodes, mut count) = (ptr::null(), ptr::null(), 0);
        ortsys![unsafe EpAssignedSubgraph_GetEpName(part, &mut name)?];
        if text(name) == "CPUExecutionProvider" {
            ortsys![unsafe EpAssignedSubgraph_GetNodes(part, &mut nodes, &mut count)?];
        }
        // SAFETY: as above.
        for node in (0..count).map(|number| unsafe { *nodes.add(number) }) {
            ortsys![unsafe EpAssignedNode_GetOperatorType(node, &mut name)?];
            operators.push(text(name).into_owned());
        }
    }
    Ok(operators)
}
