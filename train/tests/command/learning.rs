//! Each model learns a tiny task, and is then right about sentences that it has not seen.

use relata::Options;

use crate::support::{Scratch, assert_has};

const FROM_NOTHING: &str = "rrc --encoder tiny --batch 128 --hold-out 0 --threads 1";

#[test]
fn rrc_learns_in_both_object_modes() {
    let scratch = Scratch::new();
    for objects in ["entities", "tokens"] {
        scratch.train(&format!(
            "{FROM_NOTHING} --train train.jsonl --weight train.jsonl=15 --epochs 15 --objects {objects} -o {objects}"
        ));
        let [seen, unseen] = ["train.jsonl", "test.jsonl"].map(|data| scratch.f1(objects, data));
        assert!(seen > 0.95 && unseen > 0.5, "{objects}: {seen}, {unseen}");
    }
    let model = scratch.model("tokens");
    let found = model.extract("Kofi was born in New York.", &Options::default()).unwrap();
    let entities: Vec<_> =
        found.entities.iter().map(|e| (e.span.clone(), &*model.types()[e.kind])).collect();
    assert_eq!(entities, [(0..4, "PER"), (17..25, "ENTITY")]);
}

#[test]
fn the_default_extractor_learns_new_relations_and_can_be_tuned_again() {
    let scratch = Scratch::new();
    scratch.train("rrc --train train.jsonl --epochs 8 --swap-names 0.3 -o first");
    assert_eq!(scratch.model("first").relations(), ["born in", "founded"]);
    assert!(scratch.f1("first", "test.jsonl") > 0.9, "{}", scratch.f1("first", "test.jsonl"));
    // With no learning, what comes out is what went in.
    for from in ["first", "first/model.relata"] {
        scratch.train(&format!("rrc --from {from} --train train.jsonl --epochs 1 --learning-rate 0 --encoder-rate 0 -o second --overwrite"));
        assert!(
            scratch.f1("second", "test.jsonl") > 0.9,
            "{from}: {}",
            scratch.f1("second", "test.jsonl")
        );
    }
}

#[test]
fn missing_labels_are_not_learned_as_false_where_they_may_be_missing() {
    let scratch = Scratch::new();
    let full = String::from_utf8(scratch.read("train.jsonl")).unwrap();
    let unlabelled = full
        .lines()
        .map(|line| format!("{}\"triples\": []}}\n", line.split("\"triples\"").next().unwrap()));
    scratch.write("silent.jsonl", unlabelled.collect::<String>().repeat(3));
    for (flag, is_learned) in [("--partly-labelled", true), ("--train", false)] {
        scratch.train(&format!(
            "{FROM_NOTHING} --train train.jsonl {flag} silent.jsonl --weight train.jsonl=5 --weight silent.jsonl=5 --epochs 5 -o out --overwrite"
        ));
        assert_eq!(
            scratch.f1("out", "train.jsonl") > 0.7,
            is_learned,
            "{flag}: {}",
            scratch.f1("out", "train.jsonl")
        );
    }
}

#[test]
fn a_mention_is_its_own_object_only_if_the_data_has_that() {
    let scratch = Scratch::new();
    let record = |name| {
        format!(
            r#"{{"text": "{name} runs itself", "triple_list": [["{name}", "runs", "{name}"]]}}"#
        )
    };
    scratch.write("own.jsonl", ["Ajax", "Porto", "Kestrel", "Orion"].map(record).join("\n"));
    scratch.train(&format!(
        "{FROM_NOTHING} --train own.jsonl --weight own.jsonl=200 --epochs 10 -o own"
    ));
    let found = scratch.model("own").extract("Ajax runs itself", &Options::default()).unwrap();
    assert_eq!(found.triples.iter().map(|t| (t.subject, t.object)).collect::<Vec<_>>(), [(0, 0)]);
}

#[test]
fn cgre_learns_with_an_induced_graph() {
    let scratch = Scratch::new();
    let told = scratch.train("cgre --train train.jsonl --epochs 12 -o out");
    assert_has(&told, &["induced 2 constraints", "dev AUC"]);
    let auc = relata_eval::bags::score(&scratch.model("out"), &scratch.examples("test.jsonl"))
        .unwrap()
        .auc();
    assert!(auc > 0.95, "{auc}");
}

#[test]
fn a_run_that_stops_improving_ends_early() {
    let scratch = Scratch::new();
    let told =
        scratch.train("cgre --train train.jsonl --dev test.jsonl --epochs 200 --patience 2 -o out");
    assert!(told.contains("epoch 3/200") && !told.contains("epoch 40/200"), "{told}");
}
