//! The Rust library as a host: it takes those commands of `host.rs` that the benchmark gives.

use std::time::Instant;
use std::{fs, io};

use relata::{Config, Document, Extraction, Gazetteer, Instance, Mention, Model, Options, Place};

use crate::inputs::Row;

/// The argument that makes the benchmark's own program this host.
pub const ARGUMENT: &str = "host";

pub fn serve() {
    let (mut model, mut rows, mut kept) = (None, Vec::new(), Vec::new());
    for line in io::stdin().lines().map(Result::unwrap) {
        let mut answer = String::new();
        match (&line.split('\t').collect::<Vec<_>>()[..], &model) {
            (["open", name, device, _, typing], _) => model = Some(open(name, device, typing)),
            (["load", path], _) => {
                let row = |line: &str| line.split('\t').map(String::from).collect();
                rows = fs::read_to_string(path).unwrap().lines().map(row).collect();
            }
            (["keep"], Some(model)) => kept = extract(model, &rows),
            ([job, count, batch], Some(model)) => {
                let [count, batch] = [count, batch].map(|number| number.parse().unwrap());
                let start = Instant::now();
                let results: usize = ((0..).step_by(batch).zip(rows[..count].chunks(batch)))
                    .map(|(first, rows)| run(model, job, rows, kept.get(first)))
                    .sum();
                answer = format!("{}\t{results}", start.elapsed().as_secs_f64());
            }
            _ => panic!("{line}"),
        }
        println!("ok\t{answer}");
    }
}

fn open(name: &str, device: &str, typing: &str) -> Model {
    let mut config = Config::default();
    match typing {
        "" => &mut config,
        "tagger" => config.default_tagger(),
        path => config.gazetteer(Gazetteer::open(path).unwrap()),
    }
    .device(device.parse().unwrap());
    let model = match name {
        "extractor" => Model::default_extractor(&config),
        "scorer" => Model::default_scorer(&config),
        path => Model::open(path, &config),
    };
    model.unwrap()
}

/// Returns how many results there were.
fn run(model: &Model, job: &str, rows: &[Row], kept: Option<&Extraction>) -> usize {
    let options = Options::default();
    match job {
        "extract" => extract(model, rows).iter().map(|found| found.triples.len()).sum(),
        "score" => {
            model.score(&Vec::from_iter(rows.iter().map(instance)), &options).unwrap().bags.len()
        }
        "facts" => {
            let documents: Vec<_> = rows.iter().map(|row| ("", Document::new(&row[0]))).collect();
            let mut bags = model.bags(&options).unwrap();
            bags.add_documents(&documents).unwrap();
            bags.rank().unwrap().len()
        }
        _ => model.index_terms(&rows[0][0], kept.unwrap(), &[], &options).unwrap().len(),
    }
}

fn extract(model: &Model, rows: &[Row]) -> Vec<Extraction> {
    let documents: Vec<_> = rows.iter().map(|row| Document::new(&row[0])).collect();
    let found = model.extract_batch(&documents, &Options::default()).unwrap();
    found.into_iter().map(Result::unwrap).collect()
}

fn instance(row: &Row) -> Instance<'_> {
    let [head, tail] = [&row[1..4], &row[4..]].map(|side| Mention {
        place: Place::Name(&side[0]),
        id: Some(&side[1]),
        kind: Some(&*side[2]).filter(|kind| !kind.is_empty()),
    });
    Instance { text: &row[0], head, tail, source: 0 }
}
