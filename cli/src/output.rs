//! Writes results as JSON Lines, a table or TSV, and keeps count of what failed.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use relata::collapse_spaces;
use serde::Serialize;
use tabwriter::TabWriter;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Jsonl,
    Tsv,
}

#[derive(clap::Args)]
pub struct FormatArg {
    /// [default: table on a terminal, jsonl otherwise]
    #[arg(long)]
    format: Option<Format>,
}

impl FormatArg {
    pub fn get(&self) -> Format {
        self.format.unwrap_or(if io::stdout().is_terminal() {
            Format::Table
        } else {
            Format::Jsonl
        })
    }
}

/// Writes to standard error, even if that is closed.
pub fn tell(message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(without_controls).collect();
    let _ = writeln!(io::stderr(), "relata: {}", lines.join("\n"));
}

pub struct Output {
    format: Format,
    /// Held until [`flush`](Self::flush), so that a table's columns line up.
    pending: Vec<u8>,
    progress: ProgressBar,
    failures: u64,
}

impl Output {
    pub fn new(format: Format, progress: ProgressBar, columns: &[&str]) -> Result<Self> {
        let mut output = Self { format, pending: Vec::new(), progress, failures: 0 };
        if !output.is_json() {
            output.row(columns)?;
        }
        Ok(output)
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Jsonl
    }

    pub fn json(&mut self, line: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.pending, line)?;
        self.pending.push(b'\n');
        Ok(())
    }

    pub fn row(&mut self, cells: &[&str]) -> Result<()> {
        let cells = cells.iter().map(|cell| without_controls(&collapse_spaces(cell)).into_owned());
        if self.format == Format::Table {
            return Ok(writeln!(self.pending, "{}", cells.collect::<Vec<_>>().join("\t"))?);
        }
        let mut tsv = csv::WriterBuilder::new().delimiter(b'\t').from_writer(&mut self.pending);
        tsv.write_record(cells.map(not_a_formula))?;
        Ok(tsv.flush()?)
    }

    /// Reports an input that has no result. `name` is how a person would find it.
    pub fn failure(
        &mut self,
        id: &impl Serialize,
        name: impl Display,
        error: impl Display,
    ) -> Result<()> {
        #[derive(Serialize)]
        struct Failure<T> {
            id: T,
            error: String,
        }
        self.failures += 1;
        self.progress.suspend(|| tell(format_args!("{name}: {error}")));
        if self.is_json() { self.json(&Failure { id, error: error.to_string() }) } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.progress.suspend(|| match self.format {
            Format::Table => {
                let mut table = TabWriter::new(io::stdout());
                table.write_all(&self.pending).and_then(|()| table.flush())
            }
            _ => io::stdout().write_all(&self.pending),
        })?;
        self.pending.clear();
        Ok(())
    }

    pub fn finish(mut self, inputs: &str) -> Result<()> {
        self.progress.finish_and_clear();
        self.flush()?;
        if self.failures > 0 {
            bail!("{} of the {inputs} failed", self.failures);
        }
        Ok(())
    }
}

/// A terminal would act on escape codes in a user's text.
fn without_controls(text: &str) -> Cow<'_, str> {
    match text.contains(char::is_control) {
        true => text.replace(char::is_control, "\u{fffd}").into(),
        false => text.into(),
    }
}

/// A spreadsheet would run a cell that starts like a formula.
fn not_a_formula(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
