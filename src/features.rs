//! The steps from text to a model's inputs, and from its outputs to mentions and scores.
//!
//! These items are public so that the trainer and the data readers see text exactly as the runtime
//! does. They are not a stable API.

pub use crate::cgre::{BertInput, Packed, Sentence, Tokens, WordInput};
pub use crate::corpus::{Passage, Reader, Reading, Sighting};
pub use crate::math::{exp_of_negative, fold_lanes, sigmoid, softmax};
#[cfg(feature = "default-models")]
pub use crate::model::DEFAULT_EXTRACTOR;
pub use crate::model::{ModelFile, ample_bytes};
pub use crate::names::{Name, full_names};
pub use crate::rrc::{FIRST_TOKEN_ROW, Places, distance_bucket, tag, tag_count, tagged_tokens};
pub use crate::text::{
    Case, Opens, Row, Table, Token, Tokenizer, Window, Windows, find_name, word_form,
};
pub use crate::typing::Typing;
