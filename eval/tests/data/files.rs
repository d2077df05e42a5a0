//! The ways in which a file holds its records.

use std::io::Write;

use flate2::write::GzEncoder;

use crate::support::{facts, read_files};

const RECORD: &str = r#"{"text": "Zoë left Tromsø.", "triple_list": [["Zoë", "left", "Tromsø"]]}"#;

#[test]
fn layout_encoding_and_compression_make_no_difference() {
    let lines = format!("\u{feff}\r\n{RECORD}\r\n\r\n{RECORD}\r\n \r\n");
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(lines.as_bytes()).unwrap();
    for (name, bytes, last) in [
        ("a.json", format!("\u{feff}[\n{RECORD},\n{RECORD}]").into_bytes(), 2),
        ("a.jsonl", lines.clone().into_bytes(), 4),
        ("a.txt", lines.encode_utf16().flat_map(u16::to_le_bytes).collect(), 4),
        ("a.jsonl.gz", gzip.finish().unwrap(), 4),
    ] {
        let examples = read_files(&[(name, &bytes)], name).unwrap();
        assert_eq!(Vec::from_iter(examples.iter().flat_map(facts)), ["Zoë left Tromsø"; 2]);
        assert_eq!(examples[1].source, format!("{name}:{last}"));
    }
}

#[test]
fn a_folder_is_its_data_files_in_order_of_name() {
    let (record, side) = (RECORD.as_bytes(), &b"{\n\"NA\": 0\n}"[..]);
    let files = [
        ("b.json", record),
        ("rel2id.json", side),
        ("constraint_graph.json", side),
        ("a.json", record),
    ];
    let sources = Vec::from_iter(read_files(&files, "").unwrap().into_iter().map(|e| e.source));
    assert_eq!(sources, ["a.json:1", "b.json:1"]);
    assert!(read_files(&files, "rel2id.json").unwrap_err().starts_with("rel2id.json:1: "));
}

#[test]
fn lines_that_end_in_cr_alone_are_not_taken_for_one_sentence() {
    let lines = "1\t2\tInes\tPorto\tNA\tInes left Porto ###END###\r".repeat(2);
    let error = read_files(&[("a.tsv", lines.as_bytes())], "a.tsv").unwrap_err();
    assert!(error.ends_with("end lines with LF or CRLF"), "{error}");
}

#[test]
fn a_file_that_is_absent_empty_or_cut_short_is_named() {
    let error = |bytes: &str, path| read_files(&[("a.json", bytes.as_bytes())], path).unwrap_err();
    assert_eq!(error("", "b.json").matches("b.json").count(), 1);
    assert_eq!(error("[]", "a.json"), "a.json: no labelled records were found");
    assert!(
        error(&format!("[{RECORD}, {{"), "a.json").starts_with("a.json:2: the file cannot be read")
    );
}
