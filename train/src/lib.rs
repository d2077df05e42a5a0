//! Trains relata's models: labelled data in, a checkpoint and a `.relata` file out.
//!
//! ```no_run
//! use clap::Parser;
//!
//! let arguments = ["relata-train", "rrc", "--train", "labelled.json", "-o", "mine"];
//! relata_train::Command::parse_from(arguments).run()?;
//! # anyhow::Ok(())
//! ```

mod bert;
mod cgre;
mod data;
mod folder;
mod ops;
mod options;
mod parameters;
mod pass;
mod rrc;
mod rules;
mod run;
mod schedule;
mod task;
#[cfg(test)]
mod testing;
mod weights;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
pub use run::interrupt;

/// Trains a relata model from labelled data
#[derive(clap::Parser)]
#[command(name = "relata-train", version)]
pub enum Command {
    /// Train an extractor, which finds entities and triples in raw text
    Rrc(rrc::Args),
    /// Train a scorer, which finds the relations of an entity pair in a bag of sentences
    Cgre(cgre::Args),
}

impl Command {
    /// Trains to the end, or goes on with the same run if its folder holds one that was cut short.
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Rrc(rrc::Args { common, model }) => {
                common
                    .check_apart(model.from.as_deref().or(model.encoder.as_ref().map(Path::new)))?;
                run::train(common, model, rrc::Rrc::new)
            }
            Self::Cgre(cgre::Args { common, model }) => {
                common.check_apart(model.encoder.as_ref().map(Path::new))?;
                run::train(common, model, cgre::Cgre::new)
            }
        }
    }
}

/// Writes a line to standard error, even if that is closed. Names from the data stay text.
pub fn tell(message: &str) {
    let message = message.replace(|c: char| c.is_control() && c != '\n', " ");
    let _ = writeln!(std::io::stderr(), "{message}");
}
