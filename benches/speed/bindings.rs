//! Each binding beside Rust. A host's time is from its language's own strings to its own results.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use relata::{Document, Instance, Mention, Options, Place};
use serde_json::Value;

use crate::host::{Host, Language};
use crate::race::{Contender, race};
use crate::{instance, open, some_articles};

const EXTRACTOR: &str = "models/extractor.relata";
const TINY_EXTRACTOR: &str = "tests/fixtures/format-1/rrc-tiny.relata";
/// Until the JVM has compiled its side.
const WARM_UP_SECONDS: f64 = 3.0;

struct Hosts(Vec<(&'static str, RefCell<Host>)>);

pub fn compare(shared: &Path) {
    let wanted = env::var("RELATA_BINDINGS").unwrap_or_default();
    let all = [("cpp", Language::Cpp), ("go", Language::Go), ("java", Language::Java)];
    let here = all.into_iter().filter(|(name, _)| wanted.contains(name));
    let hosts = here.map(|(name, language)| (name, Host::start(&mut language.command(&[])).into()));
    let hosts = Hosts(hosts.collect());
    extract(&hosts, shared);
    score(&hosts, shared);
    index_terms(&hosts, shared);
    hosts.0.into_iter().for_each(|(_, host)| host.into_inner().finish());
}

fn extract(hosts: &Hosts, shared: &Path) {
    let sentences = fs::read_to_string(shared.join("data/nyt24/sentences.txt")).unwrap();
    let short = "Marie Curie was born in Warsaw.\n".repeat(2000);
    for (title, path, texts, rows, batch) in [
        ("Default extractor, 500 of nyt24 in one call", EXTRACTOR, &sentences, 500, 500),
        ("Default extractor, one short text a call", EXTRACTOR, &short, 50, 1),
        // The model's own time would hide the binding's.
        ("A tiny extractor, one short text a call", TINY_EXTRACTOR, &short, 2000, 1),
    ] {
        let (model, documents) = (open(path.as_ref()), texts.lines().map(Document::new));
        let documents: Vec<_> = documents.take(rows).collect();
        let in_rust = || {
            for batch in documents.chunks(batch) {
                model.extract_batch(batch, &Options::default()).unwrap();
            }
        };
        hosts.prepare(path, texts);
        hosts.race(title, "extract", [rows, batch], in_rust);
    }
}

fn score(hosts: &Hosts, shared: &Path) {
    const SCORER: &str = "models/scorer.relata";
    let data = fs::read(shared.join("data/wiki-bags/test.json")).unwrap();
    let records: Vec<Value> = serde_json::from_slice(&data).unwrap();
    let instances: Vec<_> = (0..).zip(&records).map(instance).collect();
    let columns = |Mention { place, id, kind }: &Mention<'_>| match place {
        Place::Name(name) => [name, id.unwrap(), kind.unwrap()].join("\t"),
        Place::Span(_) => unreachable!("the data gives names"),
    };
    let row =
        |i: &Instance<'_>| format!("{}\t{}\t{}\n", i.text, columns(&i.head), columns(&i.tail));
    hosts.prepare(SCORER, &instances.iter().map(row).collect::<String>());
    let model = open(SCORER.as_ref());
    for (title, rows, batch) in [
        ("Default scorer, wiki-bags in one call", instances.len(), instances.len()),
        ("Default scorer, one sentence a call", 1000, 1),
    ] {
        let in_rust = || {
            for batch in instances[..rows].chunks(batch) {
                assert!(model.score(batch, &Options::default()).unwrap().rejected.is_empty());
            }
        };
        hosts.race(title, "score", [rows, batch], in_rust);
    }
}

fn index_terms(hosts: &Hosts, shared: &Path) {
    let sentences = fs::read_to_string(shared.join("data/nyt24/sentences.txt")).unwrap();
    let one_line =
        |file: &PathBuf| fs::read_to_string(file).unwrap().replace(char::is_control, " ");
    let articles: Vec<_> = some_articles(shared).iter().map(one_line).collect();
    let (model, options) = (open(EXTRACTOR.as_ref()), Options::default());
    for (title, texts) in [
        ("Index terms of a sentence of nyt24", sentences),
        ("Index terms of a Wikipedia article", articles.join("\n") + "\n"),
    ] {
        let extract = |text| (text, model.extract(text, &options).unwrap());
        let kept: Vec<_> = texts.lines().map(extract).collect();
        let in_rust = || {
            for (text, found) in &kept {
                model.index_terms(text, found, &[], &options).unwrap();
            }
        };
        hosts.prepare(EXTRACTOR, &texts);
        hosts.tell(&["keep"]);
        hosts.race(title, "terms", [kept.len(), 1], in_rust);
    }
}

impl Hosts {
    fn tell(&self, command: &[&str]) {
        self.0.iter().for_each(|(_, host)| drop(host.borrow_mut().ask(command).unwrap()));
    }

    fn prepare(&self, model: &str, rows: &str) {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, rows).unwrap();
        self.0.iter().for_each(|(_, host)| drop(host.borrow_mut().open(model)));
        self.tell(&["load", file.path().to_str().unwrap()]);
    }

    fn race(&self, title: &str, job: &str, [rows, batch]: [usize; 2], in_rust: impl FnMut()) {
        let mut contenders: Vec<Contender<'_>> = vec![crate::race::timed("Rust", rows, in_rust)];
        for (name, host) in &self.0 {
            let run = move || rows as f64 / host.borrow_mut().run(job, rows, batch)[0];
            contenders.push((name, Box::new(run)));
        }
        for (_, run) in &mut contenders {
            let start = Instant::now();
            while start.elapsed().as_secs_f64() < WARM_UP_SECONDS {
                run();
            }
        }
        race(&format!("{title}, texts/s"), contenders);
    }
}
