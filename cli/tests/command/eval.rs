//! What `relata eval` reports.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, fixture};

const CURIE: &str = "Marie Curie was born in Warsaw.";

fn with_data(record: Value) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("data.json", record.to_string());
    scratch
}

fn failure(scratch: &Scratch, arguments: &[&str]) -> String {
    let outcome = scratch.run(arguments);
    assert_eq!((outcome.status, &*outcome.stdout), (Some(1), ""));
    outcome.stderr
}

#[test]
fn an_extractor_is_measured_by_its_triples() {
    let scratch = with_data(json!({
        "text": CURIE,
        "triple_list": [["Marie Curie", "place of birth", "Warsaw"], ["Marie Curie", "tutor", "Sklodowski"]],
        "false_list": [["Warsaw", "spouse", "Marie Curie"]],
    }));
    let outcome = scratch.run(&["eval", "data.json", "--errors", "--plot", "curve.svg"]);
    assert!(outcome.stderr.contains("1 of 2 labels count as missed"), "{}", outcome.stderr);
    assert!(outcome.stderr.contains("\"Sklodowski\" in data.json:1"), "{}", outcome.stderr);
    let report: Value = serde_json::from_str(&outcome.success()).unwrap();
    for (field, due) in [
        ("/recall", 0.5),
        ("/entity_f1", 0.8),
        ("/false_left_out", 1.0),
        ("/absent_names", 1.0),
        ("/unknown_words", 0.0),
        ("/by_relation/place of birth/f1", 1.0),
        ("/by_overlap/seo/texts", 1.0),
        ("/by_triples/2/right", 1.0),
    ] {
        assert_eq!(report.pointer(field).and_then(Value::as_f64), Some(due), "{field}");
    }
    let missed = json!({"source": "data.json:1", "error": "missed", "score": null,
                        "subject": "Marie Curie", "relation": "tutor", "object": "Sklodowski"});
    assert_eq!(report["errors"][0], missed);
    let svg = fs::read_to_string(scratch.0.path().join("curve.svg")).unwrap();
    assert!(svg.contains("<circle cx=\"200\""), "{svg}");
}

#[test]
fn what_extract_writes_is_all_right_as_data() {
    let mut record = Scratch::new().lines(&["extract", "--text", CURIE]).remove(0);
    record["text"] = CURIE.into();
    let report = with_data(record).lines(&["eval", "data.json"]).remove(0);
    assert_eq!((&report["f1"], &report["entity_f1"]), (&json!(1.0), &json!(1.0)));
}

#[test]
fn relations_that_are_misspelt_or_all_unknown_are_errors() {
    let error = |relation| {
        let record = json!({"text": CURIE, "triple_list": [["Marie Curie", relation, "Warsaw"]]});
        failure(&with_data(record), &["eval", "data.json"])
    };
    assert_eq!(
        error("places of birth"),
        "relata: data.json:1: the model has no relation \"places of birth\", but it has \"place of birth\"\n"
    );
    assert!(error("cradle").contains("no relation \"cradle\", nor any other"));
}

#[test]
fn a_scorer_is_measured_on_the_scores_that_score_gives() {
    let (scratch, data) = (Scratch::new(), fixture("cgre/instances.json"));
    scratch.export(&fixture("cgre/pcnn-gcn"), "f32");
    let records: Vec<Value> = serde_json::from_slice(&fs::read(&data).unwrap()).unwrap();
    let (bags, mut cells) = (scratch.lines(&["score", &data, "--model", "m"]), Vec::new());
    for bag in &bags {
        let own = |r: &&Value| r["sub"]["id"] == bag["head"] && r["obj"]["id"] == bag["tail"];
        for (name, score) in bag["scores"].as_object().unwrap().iter().filter(|s| s.0 != "NA") {
            let is_gold = records.iter().filter(own).any(|record| record["rel"] == **name);
            cells.push((score.as_f64().unwrap(), is_gold));
        }
    }
    let gold: Vec<_> = cells.iter().filter(|cell| cell.1).collect();
    let precision_at = |least: f64| {
        let above = || cells.iter().filter(|cell| cell.0 >= least);
        above().filter(|cell| cell.1).count() as f64 / above().count() as f64
    };
    let auc = gold.iter().map(|cell| precision_at(cell.0)).sum::<f64>() / gold.len() as f64;

    let report = scratch.lines(&["eval", &data, "--model", "m", "--train", &data]).remove(0);
    assert!((report["auc"].as_f64().unwrap() - auc).abs() < 1e-4, "{report} against {auc}");
    assert_eq!((&report["bags"], &report["hits@20"]), (&json!(bags.len()), &json!(1.0)));
    assert!(report["unknown_words"].as_f64().is_some_and(|share| 0.0 < share && share < 1.0));
    let several = bags.iter().filter(|bag| bag["sentences"] != 1).count();
    assert_eq!(report["by_sentences"]["one"]["bags"], several);
    assert_ne!(report["by_sentences"]["one"]["auc"], report["by_sentences"]["all"]["auc"]);
}

#[test]
fn a_scorer_refuses_a_relation_that_it_lacks() {
    let scratch =
        with_data(json!({"text": CURIE, "triple_list": [["Curie", "Born-in", "Warsaw"]]}));
    scratch.export(&fixture("cgre/pcnn-gcn"), "f32");
    let error = failure(&scratch, &["eval", "data.json", "--model", "m"]);
    assert!(error.contains("no relation \"Born-in\", but it has \"born_in\""), "{error}");
}
