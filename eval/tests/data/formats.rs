//! Each format's records.

use relata_eval::Labelled;
use serde_json::{Value, json};

use crate::support::{facts, mentions, read, read_files};

/// "Zoë" is at byte 5, character 2 and UTF-16 unit 3; "Tromsø" at 15, 11 and 12.
const TEXT: &str = "🦊 Zoë left Tromsø.";
const TOKENS: [&str; 5] = ["🦊", "Zoë", "left", "Tromsø", "."];

fn doccano(head: [usize; 2], tail: [usize; 2]) -> Value {
    json!({"text": TEXT, "relations": [{"id": 1, "from_id": 7, "to_id": 9, "type": "left"}],
           "entities": [{"id": 7, "label": "PER", "start_offset": head[0], "end_offset": head[1]},
                        {"id": 9, "label": "LOC", "start_offset": tail[0], "end_offset": tail[1]}]})
}

fn label_studio(start: usize, direction: &str, labels: &[&str]) -> Value {
    json!({"data": {"sentence": TEXT}, "annotations": [{"result": [
        {"type": "relation", "from_id": "b", "to_id": "a", "direction": direction, "labels": labels},
        {"id": "a", "type": "labels", "value": {"start": start, "end": 6, "text": "Zoë", "labels": ["PER"]}},
        {"id": "b", "type": "labels", "value": {"start": 11, "end": 18, "text": " Tromsø", "labels": ["LOC"]}},
        {"id": "c", "type": "choices", "value": {"choices": ["news"]}},
    ]}, {"was_cancelled": true, "result": []}]})
}

#[test]
fn every_format_gives_the_same_example() {
    let records = [
        json!({"text": TEXT, "sub": {"name": "Zoë"}, "obj": {"start": 15, "end": 22}, "rel": "left"}),
        json!({"text": TEXT, "h": {"pos": [2, 5]}, "t": {"pos": [11, 17]}, "relation": "left"}),
        json!({"token": TOKENS, "h": {"pos": [1, 2]}, "t": {"pos": [3, 4]}, "relation": "left"}),
        json!({"text": TEXT, "triple_list": [["Zoë", "left", "Tromsø"]]}),
        json!({"sents": [TOKENS], "labels": [{"h": 0, "t": 1, "r": "left"}],
               "vertexSet": [[{"sent_id": 0, "pos": [1, 2]}], [{"sent_id": 0, "pos": [3, 4]}]]}),
        json!({"tokens": TOKENS, "entities": [{"start": 1, "end": 2}, {"start": 3, "end": 4}],
               "relations": [{"head": 0, "tail": 1, "type": "left"}]}),
        doccano([2, 5], [11, 17]),
        doccano([3, 6], [12, 18]),
        label_studio(3, "left", &["left"]),
        json!({"text": TEXT, "triples": [{"subject": 0, "relation": "left", "object": 1}],
               "entities": [{"text": "Zoë", "start": 5, "end": 9}, {"text": "Tromsø", "start": 15, "end": 22}]}),
    ];
    let mut examples = Vec::from(records.map(|record| read(record).unwrap()));
    let riedel = format!("1\t2\tZoë\tTromsø\tleft\t{TEXT} ###END###\n");
    examples.extend(read_files(&[("a.tsv", riedel.as_bytes())], "a.tsv").unwrap());
    let brat = "T1\tPER 2 5\tZoë\nR1\tleft Arg1:T1 Arg2:T2\t\n#1\tNotes T1\ta fox\nT2\tLOC 11 17\tTromsø\n";
    for path in ["", "a.ann", "a.txt"] {
        let files = [
            ("a.txt", TEXT.as_bytes()),
            ("a.ann", brat.as_bytes()),
            ("annotation.conf", b"[entities]"),
        ];
        examples.extend(read_files(&files, path).unwrap());
    }
    assert_eq!(examples.len(), 14);
    for example in &examples {
        assert_eq!(example.text, TEXT);
        assert_eq!(mentions(example), [[(5, "Zoë")], [(15, "Tromsø")]], "{example:?}");
        assert_eq!(facts(example), ["Zoë left Tromsø"]);
    }
}

#[test]
fn a_bad_record_is_an_error_that_names_its_cause() {
    let (head, tail) = (json!({"name": "Zoë"}), json!({"start": 1, "end": 3}));
    for (record, cause) in [
        (json!({"text": TEXT, "sub": head, "obj": head}), "has no label"),
        (json!({"text": TEXT, "sub": head, "rel": "left"}), "missing field `obj`"),
        (json!({"text": TEXT, "sub": head, "obj": tail, "rel": "left"}), "1..3 does not fit"),
        (json!({"text": TEXT, "triple_list": [["Zoë", "left"]]}), "invalid length 2"),
        (json!({"sents": [TOKENS], "vertexSet": [[{"sent_id": 1, "pos": [0, 1]}]]}), "sentence 1"),
        (
            json!({"sents": [TOKENS], "vertexSet": [[{"name": "Zoë", "sent_id": 0, "pos": [2, 3]}]]}),
            "holds \"left\"",
        ),
        (
            json!({"tokens": TOKENS, "entities": [{"start": 4, "end": 6}], "relations": []}),
            "4..6 does not fit",
        ),
        (
            json!({"tokens": TOKENS, "entities": [], "relations": [{"head": 0, "tail": 1, "type": "x"}]}),
            "entity 0",
        ),
        (doccano([2, 5], [11, 30]), "11..30 does not fit"),
        (label_studio(4, "left", &["left"]), "the span of \"Zoë\" holds \"oë\""),
        (label_studio(3, "left", &[]), "from \"Tromsø\" to \"Zoë\" has no label"),
        (json!({"entities": [], "triples": []}), "missing field `text`"),
        (json!({"body": TEXT}), "no known format has the fields [\"body\"]"),
    ] {
        let error = read(record).unwrap_err();
        assert!(error.starts_with("data:1: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_pair_may_have_no_relation_and_a_name_that_is_absent() {
    for label in ["NA", "no_relation", "NONE", "other"] {
        let record =
            json!({"text": TEXT, "sub": {"name": "Zoë"}, "obj": {"name": "Trom"}, "rel": label});
        let example = read(record).unwrap();
        assert_eq!((example.labelled, example.facts.len()), (Labelled::OnePair, 0));
        assert_eq!(mentions(&example), [vec![(5, "Zoë")], vec![]]);
    }
}

#[test]
fn a_named_pair_is_where_the_scorer_finds_it() {
    let starts = |text, head, tail| {
        let record =
            json!({"text": text, "sub": {"name": head}, "obj": {"name": tail}, "rel": "NA"});
        Vec::from_iter(read(record).unwrap().entities.iter().map(|entity| entity.mentions[0].start))
    };
    assert_eq!(starts("Lyon Foods is in Lyon.", "Lyon", "Lyon Foods"), [17, 0]);
    assert_eq!(starts("windsor. h_e left windsor today", "h_e", "windsor"), [9, 18]);
    let inside = json!({"text": "Lyon Foods", "sub": {"name": "Lyon"}, "obj": {"name": "Lyon Foods"}, "rel": "NA"});
    assert_eq!(mentions(&read(inside).unwrap()), [vec![], vec![(0, "Lyon Foods")]]);
}

#[test]
fn casrel_names_have_all_their_whole_word_mentions() {
    let example = read(json!({
        "text": "US, USA, US and us",
        "triple_list": [["US", "is", "US"], ["US", "near", "Cuba"]],
        "false_list": [["USA", "near", "US"]],
    }))
    .unwrap();
    assert_eq!(example.labelled, Labelled::Names);
    assert_eq!(mentions(&example), [vec![(0, "US"), (9, "US")], vec![], vec![(4, "USA")]]);
    assert_eq!(facts(&example), ["US is US", "US near Cuba", "USA near US (False)"]);
}

#[test]
fn docred_has_sentences_evidence_and_named_relations() {
    let record = json!({
        "sents": [["Ines", "Vaz", "(", "b.", "\u{a0}", "1990", ")", "ran", "."], [], ["Vaz", "'s", "'sad", "Porto"]],
        "vertexSet": [
            [{"name": "Vaz", "sent_id": 2, "pos": [0, 1], "type": "PER"}, {"sent_id": 0, "pos": [0, 2]}],
            [{"name": "Porto", "sent_id": 0, "pos": [7, 8]}, {"name": "4.\nPorto", "sent_id": 2, "pos": [3, 4]}],
        ],
        "labels": [{"h": 0, "t": 1, "r": "P551", "evidence": [2]}],
    })
    .to_string();
    let files = [("dev.json", record.as_bytes()), ("rel_info.json", br#"{"P551": "residence"}"#)];
    let example = read_files(&files, "").unwrap().remove(0);
    assert_eq!(example.text, "Ines Vaz (b. 1990) ran. Vaz's 'sad Porto");
    assert_eq!(example.sentences, [0..23, 23..23, 24..40]);
    assert_eq!(mentions(&example), [vec![(0, "Ines Vaz"), (24, "Vaz")], vec![(35, "Porto")]]);
    assert_eq!(facts(&example), ["Vaz residence Porto"]);
    assert_eq!(
        (example.facts[0].evidence[0], example.entities[0].kind.as_deref()),
        (2, Some("PER"))
    );
}

#[test]
fn label_studio_relations_may_go_both_ways_and_unlabelled_tasks_are_passed_over() {
    let tasks = json!([{"data": {"text": "Not yet."}, "annotations": []}, label_studio(3, "bi", &["near"])]);
    let example = read(tasks).unwrap();
    assert_eq!(example.source, "data:2");
    assert_eq!(facts(&example), ["Tromsø near Zoë", "Zoë near Tromsø"]);
}

#[test]
fn extracted_mentions_with_one_text_are_one_entity() {
    let example = read(json!({
        "text": "Ines left Porto. Ines ran.",
        "entities": [{"start": 17, "end": 21}, {"start": 10, "end": 15}, {"start": 0, "end": 4}],
        "triples": [{"subject": 2, "relation": "born in", "object": 1, "unsure": true}],
    }))
    .unwrap();
    assert_eq!(mentions(&example), [vec![(0, "Ines"), (17, "Ines")], vec![(10, "Porto")]]);
    assert_eq!(facts(&example), ["Ines born in Porto (Unsure)"]);
}

#[test]
fn brat_offsets_survive_a_windows_editor_and_bad_lines_are_named() {
    let read = |annotations: &str| {
        let text = "\u{feff}Ines\r\nleft New big York".as_bytes();
        read_files(&[("a.txt", text), ("a.ann", annotations.as_bytes())], "")
    };
    let example =
        read("\u{feff}T1\tX 5 9\tleft\r\n\r\nT2\tX 10 13;18 22\tNew York\r\n").unwrap().remove(0);
    assert_eq!(mentions(&example), [[(5, "left")], [(10, "New big York")]]);
    assert!(read("\nT1\tX five").unwrap_err().starts_with("a.ann: line 2 is not like"));
    assert!(read("R1\tx Arg1:E1 Arg2:T2").unwrap_err().contains("refers to E1"));
}
