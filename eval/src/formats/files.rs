//! Chooses the files that hold a data set's records.

use std::collections::HashSet;
use std::path::PathBuf;

use super::brat;
use crate::input::{self, Source};

/// What lies beside the records in the folders of published data sets and of brat.
const SIDE_FILE_ENDINGS: [&str; 9] = [
    "2id.json",
    "2id.txt",
    "_types.json",
    "rel_info.json",
    "constraint_graph.json",
    ".conf",
    ".md",
    "readme",
    "license",
];

/// As [`input::sources`], without a folder's side files. A brat document is listed once, as its
/// `.ann` file.
pub fn sources(paths: &[PathBuf]) -> Vec<Source> {
    let all = input::sources(paths);
    let listed: HashSet<_> = all.iter().filter_map(|source| source.path.clone()).collect();
    let choose = |source: Source| match source.path.as_deref().and_then(brat::annotations_of) {
        Some(annotations) => (!listed.contains(&annotations)).then(|| Source::file(&annotations)),
        None => (!is_side_file(&source)).then_some(source),
    };
    all.into_iter().filter_map(choose).collect()
}

fn is_side_file(source: &Source) -> bool {
    let name = source.name.to_lowercase();
    source.is_listed && SIDE_FILE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
