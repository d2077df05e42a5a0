//! The public data, as the rows that hosts take.

use std::path::{Path, PathBuf};
use std::{env, fs};

use relata::format::Precision;
use relata_export::{Checkpoint, export};
use serde_json::Value;

/// A text, then for `score` a name, an id and a type for each entity.
pub type Row = Vec<String>;

/// In the folder that `RELATA_SHARED` names.
pub fn shared(name: &str) -> String {
    format!("{}/{name}", env::var("RELATA_SHARED").unwrap_or("../shared".into()))
}

pub fn read(name: &str) -> String {
    fs::read_to_string(shared(name)).unwrap()
}

pub fn text_row(text: &str) -> Row {
    vec![text.replace(char::is_control, " ")]
}

pub fn texts_of(rows: &[Row]) -> String {
    rows.iter().map(|row| format!("{}\n", row[0])).collect()
}

pub fn articles() -> Vec<PathBuf> {
    let folder = fs::read_dir(shared("data/wikipedia")).unwrap();
    let mut files: Vec<_> = folder.map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

pub fn records(name: &str) -> Vec<Value> {
    serde_json::from_str(&read(name)).unwrap()
}

pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap())
}

/// The model file, in `folder`.
pub fn exported(checkpoint: &Path, precision: Precision, folder: &Path) -> String {
    let path = folder.join(format!("{precision}.relata"));
    export(&Checkpoint::folder(checkpoint), precision, &path).unwrap();
    path.display().to_string()
}
