//! `relata label`.

use serde_json::{Value, json};

use crate::support::Scratch;

const TEXT: &str = "Marie Skłodowska Curie was a physicist. Marie Curie was born in Warsaw in 1867. \
                    Curie left Warsaw for Paris. Curie left Warsaw for Paris. \
                    Tariq Osei was born in Lahore. The drug zorbatol treats gleep fever.";

fn said(records: &[Value]) -> Vec<String> {
    let said = |own: &Value| {
        [&own["sub"]["name"], &own["rel"], &own["obj"]["name"]]
            .map(|part| part.as_str().unwrap())
            .join(" | ")
    };
    records.iter().map(said).collect()
}

#[test]
fn known_facts_label_their_sentences_and_only_safe_pairs_are_na() {
    let scratch = Scratch::new();
    scratch.write("text.txt", TEXT);
    let facts = "Object,Subject,Predicate\r\nWarsaw,marie_curie,born in\r\nWarsaw,Marie Curie,lived in\r\n\
                 gleep fever,zorbatol,treats\r\nParis,Ines Varga,visited\r\n";
    scratch.write("kb.csv", facts);
    let outcome = scratch.run(&["label", "--kb", "kb.csv", "text.txt"]);
    assert!(outcome.stderr.contains("the relations [\"visited\"]"), "{}", outcome.stderr);
    let records = crate::support::json_lines(&outcome.success());
    let said = said(&records);
    let count = |wanted: &str| said.iter().filter(|own| *own == wanted).count();
    for wanted in [
        "Marie Curie | born in | Warsaw",
        "Marie Curie | lived in | Warsaw",
        "Curie | born in | Warsaw",
        "zorbatol | treats | gleep fever",
        "Curie | NA | Paris",
        "Marie Curie | NA | 1867",
    ] {
        assert_eq!(count(wanted), 1, "{wanted} in {said:#?}");
    }
    assert_eq!(count("Tariq Osei | NA | Lahore"), 0);
    assert_eq!(
        records.iter().find(|record| record["rel"] == "born in").unwrap()["obj"],
        json!({"id": "warsaw", "name": "Warsaw", "type": "LOC", "start": 24, "end": 30})
    );

    scratch
        .run(&["label", "--kb", "kb.csv", "text.txt", "--na-ratio", "0", "-o", "out.jsonl"])
        .success();
    assert_eq!(scratch.lines(&["score", "out.jsonl"]).len(), 2);
}

#[test]
fn a_knowledge_base_may_name_a_gazetteers_ids() {
    let scratch = Scratch::new();
    scratch.write("names.tsv", "name\ttype\tid\nMarie Curie\tsavant\t1\nWarsaw\tcity\t2\n");
    scratch.write("kb.tsv", "1\tborn in\t2\n");
    let records =
        scratch.lines(&["label", "--kb", "kb.tsv", "--gazetteer", "names.tsv", "--text", TEXT]);
    let over = ["label", "--kb", "kb.tsv", "--gazetteer", "names.tsv", "-o", "names.tsv"];
    assert!(scratch.run(&over).stderr.contains("would replace an input"));
    assert_eq!(
        [&records[0]["sub"]["id"], &records[0]["sub"]["type"], &records[0]["rel"]],
        ["1", "savant", "born in"]
    );
}

#[test]
fn a_base_that_cannot_label_is_an_error() {
    let scratch = Scratch::new();
    for (facts, cause) in [
        ("Ines\tborn in\tPorto\n", "no sentence names both"),
        (
            "Ines\tborn in\tPorto\nTariq\t\tLahore\n",
            "kb: line 2 needs the columns subject, relation and object",
        ),
        ("Ines,born in,Porto\nTariq,born in,Washington, D.C.\n", "kb: line 2 has more cells"),
        ("subject,relation,object\n", "kb: it has no facts"),
    ] {
        scratch.write("kb", facts);
        let outcome = scratch.run(&["label", "--kb", "kb", "--text", TEXT]);
        assert!(outcome.status == Some(1) && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}
