//! A large gazetteer, and facts from a gazetteer's mentions beside plain scoring.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use relata::features::{Reader, Typing};
use relata::{Config, Document, Gazetteer, Instance, Mention, Model, Options, Place};
use serde_json::json;

use crate::inputs::{articles, shared};
use crate::interfaces::command;
use crate::race::{race, timed};

const NAMES: usize = 5_000_000;

pub fn compare() {
    let scratch = tempfile::tempdir().unwrap();
    let (table, files) = (shared("data/gazetteer.tsv"), articles());
    let texts: Vec<_> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let built = scratch.path().join("real");
    Gazetteer::open(&table).unwrap().write(File::create(&built).unwrap()).unwrap();
    open_and_scan("The real gazetteer", &built, &texts);
    facts_beside_score(&built, &files, &texts, scratch.path());

    let (large, start) = (enlarged(&fs::read_to_string(table).unwrap()), Instant::now());
    Gazetteer::read(large.as_bytes()).unwrap().write(File::create(&built).unwrap()).unwrap();
    let megabytes = built.metadata().unwrap().len() / 1_000_000;
    println!("{NAMES} names with ids: built in {:.1?}, {megabytes} MB", start.elapsed());
    open_and_scan("That gazetteer", &built, &texts);
}

/// The real names, and new ones of two or three of their words, each with an id.
fn enlarged(table: &str) -> String {
    let rows: Vec<_> = table.lines().skip(1).filter_map(|line| line.split_once('\t')).collect();
    let words: Vec<_> = rows.iter().flat_map(|(name, _)| name.split(' ')).collect();
    let (mut seen, mut large, mut state) = (HashSet::new(), "name\ttype\tid\n".to_owned(), 1_u64);
    let mut draw = |among: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % among
    };
    let made_up = std::iter::repeat_with(|| {
        let name: Vec<_> = (0..2 + draw(2)).map(|_| words[draw(words.len())]).collect();
        (name.join(" "), rows[draw(rows.len())].1)
    });
    let all = rows.iter().map(|&(name, kind)| (name.to_owned(), kind)).chain(made_up);
    let is_usable = |name: &str| name.starts_with(char::is_alphanumeric);
    let distinct = all.filter(|(name, _)| is_usable(name) && seen.insert(name.to_lowercase()));
    for (number, (name, kind)) in distinct.take(NAMES).enumerate() {
        writeln!(large, "{name}\t{kind}\tQ{}", number * 23).unwrap();
    }
    large
}

fn open_and_scan(title: &str, built: &Path, texts: &[String]) {
    let gazetteer = Gazetteer::open(built).unwrap();
    let open = || drop(Gazetteer::open(built).unwrap());
    race(&format!("{title}, opening"), vec![timed("Rust", 1, open)]);
    let scan = || assert!(texts.iter().all(|text| !gazetteer.find(text).is_empty()));
    let kilobytes = texts.iter().map(String::len).sum::<usize>() / 1000;
    race(&format!("{title}, kB scanned on one thread"), vec![timed("Rust", kilobytes, scan)]);
}

/// `score` is given the very sentences, spans and types that `facts` has to find.
fn facts_beside_score(gazetteer: &Path, files: &[PathBuf], texts: &[String], scratch: &Path) {
    let (mut config, options) = (Config::default(), Options::default());
    config.gazetteer(Gazetteer::open(gazetteer).unwrap());
    let (model, typing) =
        (Model::default_scorer(&config).unwrap(), Typing::of_sources("NONE", &config).unwrap());
    let documents: Vec<_> = texts.iter().map(|text| ("", Document::new(text))).collect();
    let nothing = Gazetteer::default();
    let readings = Reader::finding(&nothing, &typing, &config, &options).unwrap().read(&documents);
    let mut pairs: Vec<_> =
        readings.unwrap().into_iter().flat_map(|own| own.unwrap().pairs).collect();
    let mut seen = HashSet::new();
    pairs.retain(|(ids, sighting)| seen.insert((ids.clone(), sighting.passage.hash)));

    let (mut instances, mut records) = (Vec::new(), String::new());
    for (ids, sighting) in &pairs {
        let (text, spans) = (&*sighting.passage.text, sighting.spans());
        let kinds = sighting.types.map(|own| &*typing.types()[own.kind()]);
        let [head, tail] = [0, 1].map(|side| Mention {
            place: Place::Span(spans[side].clone()),
            id: Some(&ids[side]),
            kind: Some(kinds[side]),
        });
        instances.push(Instance { text, head, tail, source: 0 });
        let [sub, obj] = [0, 1].map(|side| {
            json!({"id": *ids[side], "type": kinds[side], "start": spans[side].start, "end": spans[side].end})
        });
        writeln!(records, "{}", json!({"text": text, "sub": sub, "obj": obj})).unwrap();
    }
    let file = scratch.join("instances.jsonl");
    fs::write(&file, records).unwrap();

    let count = instances.len();
    let facts = || {
        let mut bags = model.bags(&options).unwrap();
        bags.add_documents(&documents).unwrap();
        assert!(bags.sentences() == count as u64 && !bags.rank().unwrap().is_empty());
    };
    let score = || assert!(model.score(&instances, &options).unwrap().rejected.is_empty());
    let title = format!("{count} sentences of pairs in the Wikipedia articles");
    race(
        &format!("Rust: {title}"),
        vec![timed("score", count, score), timed("facts", count, facts)],
    );
    let paths = [gazetteer].into_iter().chain(files.iter().map(PathBuf::as_path));
    let paths = paths.map(|path| path.to_str().unwrap());
    race(
        &format!("The command: {title}"),
        vec![
            command("score", count, &["score", file.to_str().unwrap()]),
            command(
                "facts",
                count,
                &Vec::from_iter(["facts", "--gazetteer"].into_iter().chain(paths)),
            ),
        ],
    );
}
