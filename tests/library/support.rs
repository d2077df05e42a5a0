//! Models and data for the tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use relata::{Config, Extraction, Gazetteer, Model, Options};
use relata_export::{Checkpoint, Precision, export};

pub static EXTRACTOR: LazyLock<Model> = LazyLock::new(|| extractor(&Config::default()));

pub fn extractor(config: &Config) -> Model {
    Model::default_extractor(config).unwrap()
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(name: &str) -> PathBuf {
    root().join("tests/fixtures").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

pub fn exported(checkpoint: &str, precision: Precision, config: &Config) -> Model {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.relata");
    export(&Checkpoint::folder(fixture(checkpoint)), precision, &path).unwrap();
    Model::open(path, config).unwrap()
}

pub fn gazetteer(table: &str) -> Gazetteer {
    Gazetteer::read(table.as_bytes()).unwrap()
}

pub fn extract(text: &str) -> Extraction {
    EXTRACTOR.extract(text, &Options::default()).unwrap()
}

/// Each triple as "subject | relation | object".
pub fn facts(text: &str, found: &Extraction) -> Vec<String> {
    let name = |entity: usize| relata::collapse_spaces(&text[found.entities[entity].span.clone()]);
    let fact = |triple: &relata::Triple| {
        let relation = &EXTRACTOR.relations()[triple.relation];
        format!("{} | {relation} | {}", name(triple.subject), name(triple.object))
    };
    found.triples.iter().map(fact).collect()
}

/// Seeded texts of the characters that tokenizers and offsets trip over.
pub fn awkward_texts() -> impl Iterator<Item = String> {
    const PIECES: [&str; 26] = [
        "Ines",
        "Porto",
        " ",
        " ",
        "\n\n",
        ". ",
        "\u{301}",
        "\u{93e}",
        "\u{feff}",
        "\0",
        "🦊",
        "\u{200d}",
        "İ",
        "ẞ",
        "ﬁ",
        "한국",
        "北京",
        "。",
        "القاهرة",
        "_",
        "'s",
        "[SEP]",
        "\u{85}",
        "\u{a0}",
        "\u{1d165}",
        "é",
    ];
    let mut state = 1_u64;
    (0..300).map(move |number| {
        let piece = |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            PIECES[(state >> 33) as usize % PIECES.len()]
        };
        (0..if number % 20 == 0 { 2000 } else { number % 30 }).map(piece).collect()
    })
}
