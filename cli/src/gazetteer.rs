//! `relata gazetteer`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use relata::Gazetteer;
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

pub fn run(Args { table, output }: &Args) -> Result<()> {
    ensure!(!is_same_file(table, output), "the output would replace the table; name another file");
    let draft = Draft::new(output)?;
    let gazetteer = Gazetteer::open(table)?;
    draft.finish(|file| gazetteer.write(file))?;
    let megabytes = output.metadata()?.len() as f64 / 1e6;
    tell(format_args!("wrote {} ({megabytes:.1} MB)", output.display()));
    Ok(())
}
