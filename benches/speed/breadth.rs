//! Every feature through every interface, on inputs of several shapes and sizes.

use std::fs;

use serde_json::Value;

use crate::inputs::{Row, articles, read, shared, strings, text_row};
use crate::interfaces::{Work, command};
use crate::is_wanted;
use crate::race::{race, race_for};

const TEXTS: usize = 500;
const INSTANCES: usize = 10_000;
const ARTICLES: usize = 4;

pub fn compare() {
    let articles: Vec<_> =
        articles().iter().map(|file| text_row(&fs::read_to_string(file).unwrap())).collect();
    let (some, many) = (&articles[40..][..ARTICLES], &articles[40..][..10 * ARTICLES]);
    let joined = [text_row(&many.concat().join(" "))];
    let (instances, gazetteer) = (instances("MISC"), shared("data/gazetteer.tsv"));
    let texts: Vec<_> = instances[..10 * TEXTS].iter().map(|row| text_row(&row[0])).collect();

    for (job, model) in [("extract", "extractor"), ("facts", "scorer")] {
        let of = |rows| Work::new(job, model, rows);
        usual("one short text a call", of(&texts[..100]).one_a_call());
        usual("500 short texts", of(&texts[..TEXTS]));
        usual("4 articles, kB", of(some).in_kilobytes());
        large("5,000 short texts", of(&texts));
        large("40 articles as one text, kB", of(&joined).in_kilobytes());
    }
    let listed = |job, rows| Work { typing: &gazetteer, ..Work::new(job, "scorer", rows) };
    usual("4 articles by a gazetteer, kB", listed("facts", some).in_kilobytes());
    large("40 articles by a gazetteer, kB", listed("facts", many).in_kilobytes());

    let score = |rows| Work::new("score", "scorer", rows);
    let mut one_bag = instances.clone();
    one_bag.iter_mut().for_each(|row| [row[2], row[5]] = ["a", "b"].map(String::from));
    usual("one sentence a call", score(&instances[..2000]).one_a_call());
    usual("10,000 sentences", score(&instances[..INSTANCES]));
    large("100,000 sentences", score(&instances));
    large("one bag of 100,000", score(&one_bag));

    let untyped = self::instances("");
    let tagged = |rows| Work { typing: "tagger", ..score(rows) };
    usual("10,000 typed by a gazetteer", listed("score", &untyped[..INSTANCES]));
    usual("one a call typed by the tagger", tagged(&untyped[..100]).one_a_call());
    usual("500 typed by the tagger", tagged(&untyped[..TEXTS]));

    let terms = |rows| Work::new("terms", "extractor", rows).one_a_call();
    usual("one short text a call", terms(&texts[..TEXTS]));
    usual("one article a call", terms(some));
    commands();
}

fn usual(input: &str, work: Work<'_>) {
    let title = format!("{}: {input}", work.job);
    if is_wanted(&title) {
        race(&title, work.contenders());
    }
}

/// Ten times the usual size, so it runs once.
fn large(input: &str, work: Work<'_>) {
    let title = format!("{}: {input}", work.job);
    if is_wanted(&title) {
        race_for(1, &title, work.contenders());
    }
}

/// What the libraries do not offer.
fn commands() {
    let scratch = tempfile::tempdir().unwrap();
    let output = scratch.path().join("model.relata").display().to_string();
    let [cgre, rrc] = ["cgre", "rrc"].map(|name| shared(&format!("checkpoints/{name}-wiki")));
    let [documents, bags, train] = ["docred/dev", "wiki-bags/test", "wiki-bags/train"]
        .map(|n| shared(&format!("data/{n}.json")));
    for (title, arguments) in [
        ("export: CGRE in f32", &["export", &cgre, "-o", &output][..]),
        ("export: RRC in int8", &["export", &rrc, "--precision", "int8", "-o", &output]),
        ("eval: the extractor on docred/dev", &["eval", &documents]),
        ("eval: the scorer on wiki-bags/test", &["eval", &bags, "--model", "models/scorer.relata"]),
        (
            "eval: the scorer on wiki-bags/train",
            &["eval", &train, "--model", "models/scorer.relata"],
        ),
        (
            "start: extract one short text",
            &["extract", "--text", "Marie Curie was born in Warsaw."],
        ),
    ] {
        if is_wanted(title) {
            race(title, vec![command("The command", 1, arguments)]);
        }
    }
}

/// FewRel's sentences, whose entities all have this type. They repeat under new ids.
fn instances(kind: &str) -> Vec<Row> {
    let parse = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        let words: Vec<_> = strings(&record["token"]).collect();
        let [head, tail] = ["h", "t"].map(|side| {
            let at = |end: usize| record[side]["pos"][end].as_u64().unwrap() as usize;
            words[at(0)..at(1)].join(" ")
        });
        let (text, [low_head, low_tail]) =
            (words.join(" "), [&head, &tail].map(|n| n.to_lowercase()));
        let is_plain = text.is_ascii()
            && !text.contains(char::is_control)
            && !low_head.contains(&low_tail)
            && !low_tail.contains(&low_head);
        is_plain.then_some([text, head, tail])
    };
    let distinct: Vec<_> = read("data/wiki80/instances.jsonl").lines().filter_map(parse).collect();
    let row = |(number, [text, head, tail]): (usize, &[String; 3])| {
        let id = |name| format!("{name} {}", number / distinct.len());
        [text, head, &id(head), kind, tail, &id(tail), kind].map(String::from).into()
    };
    distinct.iter().cycle().take(10 * INSTANCES).enumerate().map(row).collect()
}
