//! Writes results in the format that was asked for, and keeps count of what failed.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use std::panic::resume_unwind;
use std::path::Path;
use std::thread;

use anyhow::{Result, bail};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use relata::collapse_spaces;
use serde::Serialize;
use tabwriter::TabWriter;

use crate::documents::Record;
use crate::html::{self, Page};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Jsonl,
    Tsv,
    Html,
    #[value(aliases = ["nt", "n-triples"])]
    Ntriples,
}

/// Takes the formats up to the `LAST`.
#[derive(clap::Args)]
pub struct FormatArg<const LAST: usize = { Format::Tsv as usize }> {
    /// [default: table on a terminal, jsonl otherwise]
    #[arg(long, value_parser = formats_up_to(LAST))]
    format: Option<Format>,
}

fn formats_up_to(last: usize) -> impl TypedValueParser<Value = Format> {
    let names = Format::value_variants()[..=last].iter().filter_map(Format::to_possible_value);
    PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, false))
}

impl<const LAST: usize> FormatArg<LAST> {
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
        if matches!(format, Format::Table | Format::Tsv) {
            output.row(columns)?;
        }
        Ok(output)
    }

    /// For a command that writes its own results: failures go only to standard error.
    pub fn silent(progress: ProgressBar) -> Self {
        Self { format: Format::Tsv, pending: Vec::new(), progress, failures: 0 }
    }

    /// If the format is HTML, starts the page.
    pub fn open_page(&mut self, page: &Page) -> Result<()> {
        if self.format == Format::Html {
            page.open(&mut self.pending)?;
        }
        Ok(())
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// For a format that its command writes.
    pub fn raw(&mut self) -> &mut impl Write {
        &mut self.pending
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Jsonl
    }

    pub fn json(&mut self, line: &impl Serialize) -> Result<()> {
        push_json(&mut self.pending, line)
    }

    /// Lines in their order, written by so many threads.
    pub fn many_json(&mut self, lines: &[impl Serialize + Sync], threads: usize) -> Result<()> {
        const WORTH_A_THREAD: usize = 64;
        let written = |lines: &[_]| {
            let mut bytes = Vec::new();
            lines.iter().try_for_each(|line| push_json(&mut bytes, line)).map(|()| bytes)
        };
        thread::scope(|scope| {
            let shares = lines.chunks(lines.len().div_ceil(threads).max(WORTH_A_THREAD));
            for share in Vec::from_iter(shares.map(|lines| scope.spawn(move || written(lines)))) {
                self.pending.extend(share.join().unwrap_or_else(|panic| resume_unwind(panic))?);
            }
            Ok(())
        })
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
        match self.format {
            Format::Jsonl => self.json(&Failure { id, error: error.to_string() }),
            Format::Html => Ok(html::failure(&mut self.pending, &format!("{name}: {error}"))?),
            _ => Ok(()),
        }
    }

    /// Reports the records that could not be read, and those of the rest that were `rejected`.
    pub fn failures(
        &mut self,
        records: &[Record],
        rejected: Vec<(usize, relata::Error)>,
    ) -> Result<()> {
        let (mut rejected, mut readable) = (rejected.into_iter().peekable(), 0..);
        for record in records {
            let error = record.body.as_ref().err().cloned().or_else(|| {
                let own = readable.next();
                rejected
                    .next_if(|&(index, _)| Some(index) == own)
                    .map(|(_, error)| error.to_string())
            });
            error.map_or(Ok(()), |error| self.failure(&record.id, record.name(), error))?;
        }
        Ok(())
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
        if self.format == Format::Html {
            self.pending.extend(html::CLOSE.bytes());
        }
        self.flush()?;
        if self.failures > 0 {
            bail!("{} of the {inputs} failed", self.failures);
        }
        Ok(())
    }
}

fn push_json(bytes: &mut Vec<u8>, line: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *bytes, line)?;
    bytes.push(b'\n');
    Ok(())
}

/// A terminal would act on escape codes in a user's text.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    match text.contains(char::is_control) {
        true => text.replace(char::is_control, "\u{fffd}").into(),
        false => text.into(),
    }
}

/// A spreadsheet would run a cell that starts like a formula.
fn not_a_formula(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

/// Whether both exist, and writing one would replace the other.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
