//! Where ONNX Runtime has put the nodes of a graph.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, c_char};
use std::ptr;

use ort::session::Session;
use ort::{AsPointer, ortsys};

use super::Device;

const CPU: &str = "CPUExecutionProvider";

#[derive(Default, serde::Serialize)]
pub(crate) struct Placement {
    /// How many each execution provider runs.
    nodes: BTreeMap<String, usize>,
    /// The operators that an accelerator leaves to the CPU.
    fallbacks: BTreeSet<String>,
}

impl Placement {
    pub(super) fn of(session: &Session, device: Device) -> ort::Result<Self> {
        let (mut placement, mut parts, mut count) = (Self::default(), ptr::null(), 0);
        ortsys![unsafe Session_GetEpGraphAssignmentInfo(session.ptr(), &mut parts, &mut count)?];
        // SAFETY: the session owns every list and string here, and gives each list's length.
        for part in (0..count).map(|number| unsafe { *parts.add(number) }) {
            let (mut name, mut nodes, mut count) = (ptr::null(), ptr::null(), 0);
            ortsys![unsafe EpAssignedSubgraph_GetEpName(part, &mut name)?];
            ortsys![unsafe EpAssignedSubgraph_GetNodes(part, &mut nodes, &mut count)?];
            // SAFETY: as above.
            let text = |name: *const c_char| unsafe { CStr::from_ptr(name) }.to_string_lossy();
            let provider = text(name).into_owned();
            if provider == CPU && device != Device::Cpu {
                // SAFETY: as above.
                for node in (0..count).map(|number| unsafe { *nodes.add(number) }) {
                    ortsys![unsafe EpAssignedNode_GetOperatorType(node, &mut name)?];
                    placement.fallbacks.insert(text(name).into_owned());
                }
            }
            *placement.nodes.entry(provider).or_default() += count;
        }
        Ok(placement)
    }
}
