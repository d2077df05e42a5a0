//! Taggers, facts and distant supervision, on a published model and on public data.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::process::Command;

use relata_eval::Example;
use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, assert_extractions, fixture, shared};

/// A subject's name, a relation and an object's name.
type Said = [String; 3];

fn said(parts: [&str; 3]) -> Said {
    parts.map(|part| part.to_lowercase().split_whitespace().collect())
}

/// Writes DocRED's documents as raw text.
fn documents(scratch: &Scratch, name: &str) -> Vec<Example> {
    let examples =
        relata_eval::read(&[shared(&format!("data/docred/{name}.json")).into()]).unwrap();
    let lines = examples.iter().map(|example| format!("{}\n", json!({"text": example.text})));
    scratch.write(&format!("{name}.jsonl"), lines.collect::<String>());
    examples
}

/// Average precision over a whole corpus. A fact is known by the longest names of its entities, and
/// found by any of their names. Only the first finding of anything counts.
fn auc(examples: &[Example], mut found: Vec<(f64, Said)>) -> f64 {
    let (mut facts, mut ways_to_say) = (HashSet::new(), HashMap::new());
    for example in examples {
        let names = |entity: usize| {
            example.entities[entity].mentions.iter().map(|span| &example.text[span.clone()])
        };
        let longest = |entity| names(entity).max_by_key(|name| name.len()).unwrap();
        for fact in example.stated() {
            let own = said([longest(fact.subject), &fact.relation, longest(fact.object)]);
            for subject in names(fact.subject) {
                for object in names(fact.object) {
                    ways_to_say
                        .entry(said([subject, &fact.relation, object]))
                        .or_insert(own.clone());
                }
            }
            facts.insert(own);
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut seen, mut right, mut area) = (HashSet::new(), 0.0, 0.0);
    for (_, said) in &found {
        let fact = ways_to_say.get(said);
        if seen.insert(fact.unwrap_or(said)) && fact.is_some() {
            right += 1.0;
            area += right / seen.len() as f64;
        }
    }
    area / facts.len() as f64
}

fn scored(score: &Value, parts: [&Value; 3]) -> Option<(f64, Said)> {
    Some((score.as_f64()?, said(parts.map(|part| part.as_str().unwrap()))))
}

fn facts(scratch: &Scratch, score: &str, flags: &[&str]) -> Vec<(f64, Said)> {
    let facts = scratch.run(&[&["facts", "test.jsonl"], flags].concat()).success();
    let facts = facts.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    facts
        .filter_map(|own| {
            scored(&own[score], [&own["subject"]["name"], &own["relation"], &own["object"]["name"]])
        })
        .collect()
}

fn triples(scratch: &Scratch, flags: &[&str]) -> Vec<(f64, Said)> {
    let mut triples = Vec::new();
    for document in scratch.lines(&[&["extract", "test.jsonl"], flags].concat()) {
        for triple in document["triples"].as_array().unwrap() {
            let name =
                |side: &str| &document["entities"][triple[side].as_u64().unwrap() as usize]["text"];
            triples.extend(scored(
                &triple["score"],
                [name("subject"), &triple["relation"], name("object")],
            ));
        }
    }
    triples
}

#[test]
#[ignore = "needs the shared checkpoints and data"]
fn facts_rank_better_than_the_extractors_triples() {
    let scratch = Scratch::new();
    let examples = documents(&scratch, "test");
    for (for_facts, for_triples) in
        [(&[][..], &[][..]), (&["--threshold=0.003"], &["--threshold=0.0001"])]
    {
        let [facts, triples] =
            [facts(&scratch, "score", for_facts), triples(&scratch, for_triples)];
        let [facts, triples] = [facts, triples].map(|found| auc(&examples, found));
        println!("facts {for_facts:?}: {facts:.3}; triples {for_triples:?}: {triples:.3}");
        assert!(facts > triples);
    }
    let filtered =
        auc(&examples, facts(&scratch, "score", &["--threshold=0.003", "--hard-filter"]));
    println!("with the hard filter: {filtered:.3}");
    assert!(filtered > 0.55);
}

#[test]
#[ignore = "needs the shared data, and `make test` to have built the trainer"]
fn a_table_of_facts_and_raw_text_give_a_model() {
    let scratch = Scratch::new();
    let mut table = csv::Writer::from_writer(Vec::new());
    for example in documents(&scratch, "train_revised") {
        for fact in example.stated() {
            let [subject, object] =
                [fact.subject, fact.object].map(|own| &example.entities[own].name);
            table.write_record([subject, &fact.relation, object]).unwrap();
        }
    }
    scratch.write("kb.csv", table.into_inner().unwrap());
    scratch
        .run(&["label", "--kb", "kb.csv", "train_revised.jsonl", "-o", "labelled.jsonl"])
        .success();
    let mut train =
        Command::new(Path::new(env!("CARGO_BIN_EXE_relata")).with_file_name("relata-train"));
    train.args(["cgre", "--train", "labelled.jsonl", "-o", "mine", "--vectors"]);
    Outcome::of(train.arg(shared("data/glove-50d.txt")).current_dir(&scratch.0), b"").success();

    let examples = documents(&scratch, "test");
    let [mine, default] = [&["--model=mine/model.relata"][..], &[]].map(|model| {
        auc(&examples, facts(&scratch, "bag_score", &[&["--threshold=0.003"], model].concat()))
    });
    println!("by the bags' scores alone: {mine:.3}, and with the default scorer {default:.3}");
    assert!(mine > 0.6 * default);
}

#[test]
#[ignore = "fetches a model from the Hugging Face hub"]
fn bert_base_ner_gives_the_entities_that_transformers_gives() {
    let scratch = Scratch::new();
    scratch.export("dslim/bert-base-NER", "f32");
    let found =
        scratch.lines(&["extract", "--lines", &fixture("rrc-wiki/texts.txt"), "--model", "m"]);
    assert_extractions(&found, &fixture("bert-base-ner"), 0.0);
    let facts =
        scratch.lines(&["facts", "--tagger", "m", "--text", "Tariq Osei was born in Lahore."]);
    assert_eq!([&facts[0]["relation"], &facts[0]["object"]["type"]], ["place of birth", "LOC"]);
}
