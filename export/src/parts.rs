//! The parts of a checkpoint, and where to get them.
//!
//! These items are public so that the trainer writes what the exporter reads. They are not a
//! stable API.

pub use crate::archive::other_type;
pub use crate::bert::{Activation, BertConfig};
pub use crate::cgre::CgreConfig;
pub use crate::checkpoint::{
    Pretrained, Tensors, read_json, read_labels, read_tensors, read_text, tensor_bytes,
};
pub use crate::constraint_graph::{Constraints, TypePairs};
pub use crate::draft::Draft;
pub use crate::graph_layers::{Edges, LEAKY_SLOPE};
pub use crate::rrc::{CASES, NORM_EPSILON, RrcConfig, WINDOW_TOKENS};
pub use crate::unfold::{Unfolded, unfold};
pub use crate::wordpiece::wordpiece_tokenizer;
