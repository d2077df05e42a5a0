//! `relata gazetteer`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use relata::Gazetteer;
use relata_eval::input::Source;
use relata_export::parts::Draft;

use crate::output::{is_same_file, tell};

#[derive(clap::Args)]
pub struct Args {
    /// A TSV or CSV table with the columns name, type and optionally id
    table: PathBuf,
    /// The file to write, which --gazetteer takes in place of the table
    #[arg(short, long, value_name = "NAME.gazetteer")]
    output: PathBuf,
}

/// A table may be gzipped, like any other input.
pub fn open(path: &Path) -> Result<Gazetteer> {
    if path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("gz")) {
        return Ok(Gazetteer::open(path)?);
    }
    let read = || anyhow::Ok(Gazetteer::read(Source::file(path).open(&ProgressBar::hidden())?)?);
    read().with_context(|| path.display().to_string())
}

pub fn run(Args { table, output }: &Args) -> Result<()> {
    ensure!(!is_same_file(table, output), "the output would replace the table; name another file");
    let draft = Draft::new(output)?;
    let gazetteer = open(table)?;
    draft.finish(|file| gazetteer.write(file))?;
    let megabytes = output.metadata()?.len() as f64 / 1e6;
    tell(format_args!("wrote {} ({megabytes:.1} MB)", output.display()));
    Ok(())
}
