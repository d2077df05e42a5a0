//! How `relata score` reads and writes.

use serde_json::json;

use crate::support::{Scratch, fixture, json_lines, root};

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.export(&fixture("cgre/pcnn-gcn"), "f32");
    scratch
}

#[test]
fn the_default_scorer_has_the_extractors_labels_and_needs_no_types() {
    let (scratch, path) = (Scratch::new(), root().join("models/scorer.relata"));
    let text = "Ines Varga was born in Porto.";
    scratch.write(
        "a.jsonl",
        json!({"text": text, "sub": {"name": "Ines Varga"}, "obj": {"name": "Porto"}}).to_string(),
    );
    let bag = scratch.lines(&["score", "a.jsonl"]).remove(0);
    assert!(bag["scores"]["place of birth"].as_f64().unwrap() > 0.5, "{bag}");
    let [scorer, extractor] = [&["info", path.to_str().unwrap()][..], &["info"]]
        .map(|info| scratch.lines(info).remove(0));
    for labels in ["relations", "types"] {
        assert_eq!(
            scorer[labels].as_array().unwrap()[1..],
            extractor[labels].as_array().unwrap()[..]
        );
    }
    assert!(path.metadata().unwrap().len() <= 8_000_000);
}

#[test]
fn every_format_gives_the_same_bag() {
    let (scratch, raw) = (scratch(), "Zoë Marsh was born in Tromsø.");
    scratch.write("types.csv", "name,type\nZoë Marsh,PERSON\nTromsø,GPE\n");
    let prepared = json!({
        "text": "zoë_marsh was born in tromsø .",
        "sub": {"id": "1", "name": "zoë_marsh", "type": "PERSON"},
        "obj": {"id": "2", "name": "tromsø", "type": "GPE"},
    });
    let tokens = ["Zoë", "Marsh", "was", "born", "in", "Tromsø", "."];
    let score = |file: String| {
        scratch.write("instances", file);
        let mut bags =
            scratch.lines(&["score", "instances", "--model", "m", "--gazetteer", "types.csv"]);
        bags[0]["typed_by"].take();
        bags
    };
    let expected = score(prepared.to_string());
    assert_eq!(
        (&expected[0]["head"], &expected[0]["evidence"][0]["weight"]),
        (&json!("1"), &json!(1.0))
    );
    for file in [
        format!("\u{feff}\r\n{:#}\r\n", json!([prepared])),
        json!({"text": raw, "sub": {"id": 1, "name": "Zoë Marsh"}, "obj": {"id": 2, "start": 23, "end": 30}}).to_string(),
        json!({"text": raw, "h": {"id": 1, "pos": [0, 9]}, "t": {"id": 2, "name": "Tromsø", "pos": [22, 28]}}).to_string(),
        json!({"token": tokens, "h": {"id": 1, "pos": [0, 2]}, "t": {"id": 2, "pos": [5, 6]}}).to_string(),
        "1\t2\tZoë_Marsh\tTromsø\tNA\tZoë_Marsh was born in Tromsø . ###END### \r\n\r\n".to_owned(),
    ] {
        assert_eq!(score(file.clone()), expected, "{file}");
    }
}

#[test]
fn a_bad_record_is_named_and_the_rest_are_scored() {
    let scratch = scratch();
    let record = |text: &str, tail| json!({"text": text, "sub": {"name": "tariq"}, "obj": tail});
    let records = json!([
        record("tariq left porto", json!({"name": "lahore"})),
        record("tariq left lahore", json!({"name": "lahore", "pos": [6, 10]})),
        record("tariq left ? lahore", json!({"name": "lahore"})),
        record("tariq left lahore", json!({"name": "lahore"})),
    ]);
    let bytes: Vec<_> =
        records.to_string().bytes().map(|byte| if byte == b'?' { 0xff } else { byte }).collect();
    scratch.write("instances.json", bytes);
    let outcome = scratch.run(&["score", "instances.json", "--model", "m"]);
    let lines = json_lines(&outcome.stdout);
    let expected = [
        json!({"id": 0, "error": "the tail \"lahore\" is not in the sentence"}),
        json!({"id": 1, "error": "the span of \"lahore\" holds \"left\""}),
        json!({"id": 2, "error": "the record is not UTF-8"}),
    ];
    assert_eq!(lines[..3], expected);
    assert_eq!(
        (lines.len(), &lines[3]["evidence"][0]["instance"], outcome.status),
        (4, &json!(3), Some(1))
    );
}

#[test]
fn an_array_that_is_cut_short_keeps_what_came_before() {
    let scratch = scratch();
    let record =
        json!({"text": "tariq left porto", "sub": {"name": "tariq"}, "obj": {"name": "porto"}});
    scratch.write("instances.json", format!("[{record}, {{\"text\": \"tar"));
    let lines = json_lines(&scratch.run(&["score", "instances.json", "--model", "m"]).stdout);
    assert!(lines[0]["error"].as_str().unwrap().contains("EOF while parsing"), "{lines:?}");
    assert_eq!((&lines[0]["id"], &lines[1]["tail"]), (&json!(1), &json!("porto")));
}

#[test]
fn a_table_has_a_row_for_each_bags_best_relation() {
    let table = scratch()
        .run(&[
            "score",
            &fixture("cgre/instances.json"),
            "--model",
            "m",
            "--format",
            "tsv",
            "--threshold",
            "1",
        ])
        .success();
    assert_eq!(table.lines().next(), Some("head\trelation\ttail\tscore\tsentences\tevidence"));
    assert!(table.lines().count() == 1 + 43 && !table.contains("\tNA\t"));
}

#[test]
fn a_labelled_text_gives_a_bag_for_each_ordered_pair() {
    let scratch = scratch();
    let record = json!({"text": "Tariq left Porto.", "triple_list": [["Tariq", "left", "Porto"]]});
    scratch.write("data.jsonl", format!("{record}\n{record}"));
    let bags = scratch.lines(&["score", "data.jsonl", "--model", "m"]);
    let heads: Vec<_> = bags.iter().map(|bag| &bag["head"]).collect();
    assert_eq!(heads, ["0:0:Tariq", "0:1:Porto", "1:0:Tariq", "1:1:Porto"]);
    assert_eq!(bags[2]["evidence"][0]["instance"], 1);
}
