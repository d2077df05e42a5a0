//! Reads whole data sets.

use std::path::PathBuf;

use indicatif::ProgressBar;
use itertools::Itertools;

use crate::formats::{self, Record};
use crate::{Error, Example, Result};

/// The examples in these files and folders, in order. The first bad record is an error, and so is
/// finding none.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for source in formats::sources(paths) {
        formats::read(&source, &ProgressBar::hidden(), &mut |number, record| {
            let place = match number {
                Some(number) => format!("{}:{number}", source.name),
                None => source.name.clone(),
            };
            match record.and_then(Record::into_example) {
                Ok(example) => examples.push(Example { source: place, ..example }),
                // A file that cannot be opened is named in its error already.
                Err(cause) => {
                    let cause = cause.strip_prefix(&format!("{place}: ")).unwrap_or(&cause);
                    return Err(Error::data(&place, cause));
                }
            }
            Ok(())
        })?;
    }
    if examples.is_empty() {
        let place = paths.iter().map(|path| path.display()).join(", ");
        let place = if paths.is_empty() { "stdin" } else { &place };
        return Err(Error::data(place, "no labelled records were found"));
    }
    Ok(examples)
}
