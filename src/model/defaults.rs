//! The default models, built in so that a program has no file to find or to ship.

use crate::{Config, Model, Result};

/// The file of the default extractor.
#[cfg(feature = "default-models")]
pub static DEFAULT_EXTRACTOR: &[u8] = include_bytes!("../../models/extractor.relata");
#[cfg(feature = "default-models")]
static DEFAULT_SCORER: &[u8] = include_bytes!("../../models/scorer.relata");

// The C ABI is the same in every build, so these exist without the models too.
impl Model {
    /// Opens the built-in English extractor.
    pub fn default_extractor(config: &Config) -> Result<Self> {
        cfg_select! {
            feature = "default-models" => Self::from_bytes(DEFAULT_EXTRACTOR, config),
            _ => left_out(config),
        }
    }

    /// Opens the built-in English scorer.
    pub fn default_scorer(config: &Config) -> Result<Self> {
        cfg_select! {
            feature = "default-models" => Self::from_bytes(DEFAULT_SCORER, config),
            _ => left_out(config),
        }
    }
}

#[cfg(not(feature = "default-models"))]
fn left_out(_: &Config) -> Result<Model> {
    Err(crate::ErrorKind::Model
        .error("this build of relata lacks the feature `default-models`; open a model file"))
}
