//! How `relata extract` reads and writes.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, json_lines, spawn_piped};

const CURIE: &str = "Marie Curie was born in Warsaw.";

fn ids(documents: &[Value]) -> Value {
    documents.iter().map(|document| document["id"].clone()).collect()
}

#[test]
fn a_pipe_gets_json_lines() {
    let mut found = Scratch::new().lines(&["extract", "--text", CURIE]).remove(0);
    for pointer in ["/entities/0/score", "/entities/1/score", "/triples/0/score"] {
        assert!(found.pointer_mut(pointer).unwrap().take().as_f64().unwrap() > 0.9);
    }
    let expected = json!({
        "id": "text:1",
        "entities": [
            {"text": "Marie Curie", "start": 0, "end": 11, "type": "PER", "score": null},
            {"text": "Warsaw", "start": 24, "end": 30, "type": "LOC", "score": null},
        ],
        "triples": [{"subject": 0, "relation": "place of birth", "object": 1, "score": null}],
    });
    assert_eq!(found, expected);
}

#[test]
fn a_folder_is_read_in_order_however_its_files_were_saved() {
    let scratch = Scratch::new();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(CURIE.as_bytes()).unwrap();
    let utf16: Vec<_> =
        format!("\u{feff}{CURIE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("d/a.txt", format!("\u{feff}{CURIE}\r\n"));
    scratch.write("d/b.txt.gz", gzip.finish().unwrap());
    scratch.write("d/c.txt", utf16);
    scratch.write("d/e/f.jsonl", format!("\u{feff}{}\r\n\r\n", json!({"id": 7, "text": CURIE})));
    scratch.write("d/g.json", format!("{:#}", json!([{"text": CURIE}])));
    scratch.write("d/.hidden", b"\xff");
    let found = scratch.lines(&["extract", "d"]);
    assert_eq!(ids(&found), json!(["d/a.txt", "d/b.txt.gz", "d/c.txt", 7, "d/g.json:1"]));
    assert!(found.iter().all(|document| document["triples"] == found[0]["triples"]));
    // Offsets count the bytes of a UTF-8 file, its byte order mark included.
    assert!(
        found
            .iter()
            .map(|document| &document["entities"][1]["start"])
            .eq(&[27, 24, 24, 24, 24].map(Value::from))
    );
}

#[test]
fn a_bad_document_gets_an_error_and_the_rest_go_on() {
    let scratch = Scratch::new();
    scratch.write("a.txt", b"Ines \xff\xfe\n\nInes left Porto.");
    scratch
        .write("b.jsonl", "{\"id\": \"x\", \"body\": \"Ines\"}\n{\"text\": \n{\"text\": \"Ines\"}");
    scratch.write("c.gz", "This is no gzip file.");
    let outcome = scratch.run(&["extract", "--lines", "a.txt", "missing.txt", "b.jsonl", "c.gz"]);
    let found = json_lines(&outcome.stdout);
    let expected =
        ["a.txt:1", "a.txt:2", "a.txt:3", "missing.txt", "x", "b.jsonl:2", "b.jsonl:3", "c.gz:1"];
    assert_eq!(ids(&found), json!(expected));
    assert!(
        found
            .iter()
            .map(|d| d["error"].is_string())
            .eq([true, false, false, true, true, true, false, true])
    );
    assert_eq!(found[4]["error"], "the record has no \"text\", only [\"body\", \"id\"]");
    assert!(outcome.status == Some(1) && outcome.stderr.ends_with("5 of the documents failed\n"));
}

#[test]
fn a_line_over_the_limit_is_refused_and_the_next_is_read() {
    let scratch = Scratch::new();
    scratch.write("a.txt", " ".repeat(relata::MAX_TEXT_BYTES + 100) + "\nInes left.");
    let found = json_lines(&scratch.run(&["extract", "--lines", "a.txt"]).stdout);
    assert_eq!(found[0]["error"], "the text is over 64 MiB; split it");
    assert_eq!((found.len(), &found[1]["entities"][0]["text"]), (2, &json!("Ines")));
}

#[test]
fn records_may_name_their_fields_and_bring_their_entities() {
    let record = json!({"key": "k", "body": CURIE, "own": [{"start": 24, "end": 30}, {"start": 0, "end": 11, "type": "PER"}]});
    let flags =
        ["extract", "--jsonl", "--id-field=key", "--text-field=body", "--entities-field=own"];
    let scratch = Scratch::new();
    let found = json_lines(
        &Outcome::of(&mut scratch.command(&flags), record.to_string().as_bytes()).success(),
    );
    assert_eq!((ids(&found), &found[0]["triples"][0]["subject"]), (json!(["k"]), &json!(1)));
}

#[test]
fn users_text_stays_text_in_tables() {
    let scratch = Scratch::new();
    scratch.write(
        "a.jsonl",
        json!({"id": "=SUM(A1)\u{1b}[2J", "text": "Marie\t\nCurie was born in Warsaw."})
            .to_string(),
    );
    let tsv = scratch.run(&["extract", "a.jsonl", "--format", "tsv"]).success();
    let row = "'=SUM(A1)\u{fffd}[2J\tMarie Curie\tPER\tplace of birth\tWarsaw\tLOC\t0.9";
    assert!(tsv.lines().nth(1).unwrap().starts_with(row), "{tsv}");
    let table = scratch.run(&["extract", "a.jsonl", "--format", "table"]).success();
    assert!(table.contains("Marie Curie  PER") && !table.contains('\u{1b}'), "{table}");
}

#[test]
fn standard_input_streams_and_a_closed_pipe_stops_it_quietly() {
    let scratch = Scratch::new();
    let mut child = spawn_piped(&mut scratch.command(&["extract", "--lines"]));
    let (mut stdin, mut first) = (child.stdin.take().unwrap(), String::new());
    writeln!(stdin, "{CURIE}").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut first).unwrap();
    assert!(first.contains("place of birth"));
    writeln!(stdin, "{CURIE}").unwrap();
    drop(stdin);
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), end.stderr), (Some(0), vec![]));
}
