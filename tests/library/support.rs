//! Models and data for the tests.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use relata::format::write_zip;
use relata::{Config, Extraction, Gazetteer, Instance, Mention, Model, Options, Place};
use relata_export::{Checkpoint, Precision, export};
use serde_json::Value;
use zip::ZipArchive;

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

pub fn exported_file(checkpoint: &str, precision: Precision) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.relata");
    export(&Checkpoint::folder(fixture(checkpoint)), precision, &path).unwrap();
    fs::read(path).unwrap()
}

pub fn exported(checkpoint: &str, precision: Precision, config: &Config) -> Model {
    Model::from_bytes(&exported_file(checkpoint, precision), config).unwrap()
}

/// A model file with sound checksums, and every `from` replaced in the entries whose names end so.
pub fn replaced(file: &[u8], entry: &str, from: &str, to: &str) -> Vec<u8> {
    let (mut old, mut entries) = (ZipArchive::new(Cursor::new(file)).unwrap(), Vec::new());
    for index in 0..old.len() {
        let (mut own, mut bytes) = (old.by_index(index).unwrap(), Vec::new());
        let name = String::from_utf8(own.name_raw().to_vec()).unwrap();
        own.read_to_end(&mut bytes).unwrap();
        for at in (0..bytes.len()).rev().filter(|_| name.ends_with(entry)) {
            if bytes[at..].starts_with(from.as_bytes()) {
                bytes.splice(at..at + from.len(), to.bytes());
            }
        }
        entries.push((name, bytes));
    }
    let mut new = Vec::new();
    write_zip(&mut new, entries.iter().map(|(name, bytes)| (&name[..], &bytes[..]))).unwrap();
    new
}

/// The instances of the CGRE fixtures, with no ids and no types.
pub fn instances() -> Vec<Instance<'static>> {
    static RECORDS: LazyLock<Vec<Value>> =
        LazyLock::new(|| serde_json::from_str(&read("cgre/instances.json")).unwrap());
    let instance = |record: &'static Value| {
        let names = ["sub", "obj"].map(|side| record[side]["name"].as_str().unwrap());
        named(record["text"].as_str().unwrap(), names, [None; 2])
    };
    RECORDS.iter().map(instance).collect()
}

pub fn named<'a>(text: &'a str, names: [&'a str; 2], kinds: [Option<&'a str>; 2]) -> Instance<'a> {
    let [head, tail] =
        [0, 1].map(|side| Mention { place: Place::Name(names[side]), id: None, kind: kinds[side] });
    Instance { text, head, tail, source: 0 }
}

/// Of every bag, end to end.
pub fn scores(model: &Model, instances: &[Instance<'_>]) -> Vec<f32> {
    let bags = model.score(instances, &Options::default()).unwrap().bags;
    bags.into_iter().flat_map(|bag| bag.scores).collect()
}

pub fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    assert!(!expected.is_empty() && found.len() == expected.len());
    let gap = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp);
    assert!(gap <= Some(tolerance), "{gap:?}");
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
