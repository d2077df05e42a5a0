//! The files, folders and streams that commands read.

pub mod records;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use relata::{MAX_TEXT_BYTES, utf8_reader};
use walkdir::WalkDir;

const BUFFER_BYTES: usize = 1 << 16;
/// One byte more than the library takes, so that it refuses a text that was cut here.
const MOST_READ: u64 = MAX_TEXT_BYTES as u64 + 1;

/// A source's bytes, unzipped and as UTF-8.
pub type Reader = BufReader<Box<dyn Read>>;

/// A file, or standard input.
pub struct Source {
    /// For messages.
    pub name: String,
    /// None for standard input.
    pub path: Option<PathBuf>,
    /// Whether it was found in a folder, and not named itself.
    pub(crate) is_listed: bool,
    /// Why a folder could not be listed.
    fault: Option<String>,
}

/// Folders stand for their files, in order of name and without hidden ones. No path, or `-`, is
/// standard input.
pub fn sources(paths: &[PathBuf]) -> Vec<Source> {
    let stdin = || Source { name: "stdin".to_owned(), path: None, is_listed: false, fault: None };
    let file = |path: &Path, fault| Source { is_listed: true, fault, ..Source::file(path) };
    let mut sources = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            sources.push(stdin());
        } else if path.is_dir() {
            let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
            let is_shown = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            sources.extend(walk.filter_entry(is_shown).filter_map(|entry| match entry {
                Ok(entry) => entry.file_type().is_file().then(|| file(entry.path(), None)),
                Err(error) => Some(file(error.path().unwrap_or(path), Some(error.to_string()))),
            }));
        } else {
            sources.push(Source::file(path));
        }
    }
    if paths.is_empty() { vec![stdin()] } else { sources }
}

/// Counts the bytes read. It shows only on a terminal, and only if their number is known.
pub fn progress(sources: &[Source]) -> ProgressBar {
    let size =
        |source: &Source| Some(source.path.as_ref()?.metadata().map_or(0, |file| file.len()));
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left");
    match sources.iter().map(size).sum() {
        Some(total @ 1..) => ProgressBar::new(total)
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear),
        _ => ProgressBar::hidden(),
    }
}

impl Source {
    /// One file, even if it is named `-`.
    pub fn file(path: &Path) -> Self {
        let name = path.display().to_string();
        Self { name, path: Some(path.into()), is_listed: false, fault: None }
    }

    /// Adds what is read of a file to `progress`.
    pub fn open(&self, progress: &ProgressBar) -> io::Result<Reader> {
        let mut bytes: Box<dyn Read> = match (&self.fault, &self.path) {
            (Some(fault), _) => return Err(io::Error::other(fault.clone())),
            (None, Some(path)) => Box::new(progress.wrap_read(File::open(path)?)),
            (None, None) => Box::new(io::stdin()),
        };
        if self.name.to_lowercase().ends_with(".gz") {
            bytes = Box::new(MultiGzDecoder::new(bytes));
        }
        Ok(BufReader::with_capacity(BUFFER_BYTES, Box::new(utf8_reader(bytes))))
    }

    /// All of it, or enough that the library refuses it as too large.
    pub fn read_whole(&self, progress: &ProgressBar) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(progress)?.take(MOST_READ).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Whether its name says that it holds JSON.
    pub fn is_json(&self) -> bool {
        let name = self.name.to_lowercase();
        [".jsonl", ".ndjson", ".json"]
            .iter()
            .any(|ending| name.trim_end_matches(".gz").ends_with(ending))
    }
}
