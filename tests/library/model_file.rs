//! Model files that are damaged, foreign or new, and devices that are not there.

use std::io::{Cursor, Write};

use relata::{Config, Device, ErrorKind, Model, Options};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{fixture, replaced};

fn whole() -> Vec<u8> {
    std::fs::read(fixture("format-1/rrc-tiny.relata")).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    let error = Model::from_bytes(bytes, &Config::default()).err().expect("the file was accepted");
    assert_eq!(error.kind(), ErrorKind::Model, "{error}");
    error.to_string()
}

fn edited(entry: &str, from: &str, to: &str) -> Vec<u8> {
    replaced(&whole(), entry, from, to)
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = whole();
    for length in [0, 3, whole.len() / 2, whole.len() - 10] {
        assert!(refusal(&whole[..length]).starts_with("not a relata model, or a damaged one"));
    }
}

#[test]
fn a_flipped_byte_is_refused_or_changes_nothing() {
    let whole = whole();
    let result = |model: Model| {
        model.extract("Ines was born in Porto and Tariq in Lahore.", &Options::default())
    };
    let expected = result(Model::from_bytes(&whole, &Config::default()).unwrap());
    let places =
        (0..whole.len()).filter(|at| at % 211 == 0 || (whole.len() - at < 500 && at % 3 == 0));
    for at in places {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        match Model::from_bytes(&flipped, &Config::default()) {
            // Such as in a time stamp, or between entries.
            Ok(model) => assert_eq!(result(model), expected, "byte {at}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Model, "byte {at}: {error}"),
        }
    }
}

#[test]
fn a_damaged_name_does_not_hide_the_gazetteer() {
    let mut bytes = std::fs::read(fixture("format-1/pcnn-gat.relata")).unwrap();
    let in_directory = bytes.windows(9).rposition(|window| window == b"gazetteer").unwrap();
    bytes[in_directory] = b'h';
    assert!(refusal(&bytes).contains("hazetteer.txt"));
}

#[test]
fn a_zip_bomb_is_refused_unread() {
    let mut bomb = ZipWriter::new(Cursor::new(Vec::new()));
    bomb.start_file(
        "weights.bin",
        SimpleFileOptions::default().compression_method(CompressionMethod::Deflated),
    )
    .unwrap();
    bomb.write_all(&vec![0; 1 << 24]).unwrap();
    assert!(refusal(bomb.finish().unwrap().get_ref()).contains("weights.bin is compressed"));
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let message = refusal(&edited("manifest.json", "\"format\": 1", "\"format\": 99"));
    assert!(message.contains("format 99") && message.ends_with("upgrade relata"), "{message}");
}

#[test]
fn a_manifest_that_does_not_fit_is_refused() {
    assert!(
        refusal(&edited("manifest.json", "\"max_tokens\": 128", "\"max_tokens\": 0"))
            .contains("max_tokens")
    );
    let model = Model::from_bytes(
        &edited("manifest.json", "\"PER\",", "\"PER\", \"ORG\","),
        &Config::default(),
    );
    assert_eq!(
        model.unwrap().extract("Ines", &Options::default()).unwrap_err().kind(),
        ErrorKind::Model
    );
}

#[test]
fn a_graph_takes_weights_from_no_other_file() {
    // A file in the working folder, with a name of the same length.
    assert!(std::path::Path::new("LICENSE-MIT").is_file());
    assert!(
        refusal(&edited("encoder.cpu.onnx", "weights.bin", "LICENSE-MIT"))
            .contains("not found from the table")
    );
}

#[test]
fn a_missing_file_is_named() {
    let error = Model::open("no-such.relata", &Config::default()).err().unwrap();
    assert!(error.kind() == ErrorKind::Io && error.to_string().starts_with("no-such.relata: "));
}

#[test]
fn the_default_scorer_keeps_the_fingerprint_that_saved_instances_need() {
    let model = Model::default_scorer(&Config::default()).unwrap();
    assert!(model.fingerprint().starts_with("3c1cf571eaed2140"));
}

#[test]
fn only_auto_falls_back() {
    let open = |device| Model::from_bytes(&whole(), Config::default().device(device));
    let error = open(Device::Cuda(99)).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Device);
    assert!(error.to_string().starts_with("the device cuda:99 is not available: "));
    assert_ne!(open(Device::Auto).unwrap().device(), Device::Auto);
}
