//! Turns a CGRE or RRC checkpoint, or a token classifier, into a `.relata` model file, with no
//! Python.
//!
//! ```no_run
//! use relata_export::{Checkpoint, Precision, export};
//!
//! export(&Checkpoint::folder("checkpoints/mine"), Precision::Int8, "mine.relata".as_ref())?;
//! # Ok::<(), relata_export::Error>(())
//! ```

mod archive;
mod bert;
mod cgre;
mod checkpoint;
mod constraint_graph;
mod convolution;
mod draft;
mod fused;
mod graph_layers;
mod int8;
mod layers;
mod marked_bert;
mod onnx;
pub mod parts;
mod pcnn;
mod rrc;
mod tagger;
mod unfold;
mod wordpiece;

use std::fmt::Display;
use std::path::Path;

pub use checkpoint::Checkpoint;
pub use relata::format::Precision;
use relata::format::{self, Manifest};

/// Why a checkpoint cannot be exported. The message names the file or tensor at fault.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    fn at(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

/// Writes the model file at `output`, whole or not at all. The same input gives the same bytes.
pub fn export(checkpoint: &Checkpoint, precision: Precision, output: &Path) -> Result<Manifest> {
    let mut archive = archive::Archive::new(precision);
    let model = match checkpoint.token_classifier() {
        Some(name) => tagger::export(name, &checkpoint.type_map, &mut archive)?,
        None if !checkpoint.type_map.is_empty() => {
            return Err(Error("only a token classifier's labels can be mapped".to_owned()));
        }
        None if checkpoint.is_rrc()? => rrc::export(checkpoint, &mut archive)?,
        None => cgre::export(checkpoint, &mut archive)?,
    };
    if let Some(path) = &checkpoint.gazetteer {
        let table = std::fs::read(path).map_err(|error| Error::at(path, error))?;
        relata::Gazetteer::read(&table[..])
            .and_then(|gazetteer| gazetteer.type_ids(&model.types))
            .map_err(|error| Error::at(path, error))?;
        archive.add(format::GAZETTEER, table);
    }
    archive.write(model, checkpoint.name(), output)
}
