//! Times each job through each interface, beside the baselines. `docs/performance.md` has the
//! method. An argument, `baselines`, `bindings` or `corpus`, runs only that part.

mod bindings;
mod corpus;
#[path = "../../tests/bindings/host.rs"]
mod host;
mod race;
#[allow(unsafe_code)]
mod through_c;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use host::built;
use race::{Contender, race, timed};
use relata::{Config, Document, Instance, Mention, Model, Options, Place};
use relata_export::{Checkpoint, Precision, export};
use serde_json::Value;
use through_c::CModel;

const THREADS: usize = 2;

fn main() {
    let shared = PathBuf::from(env::var_os("RELATA_SHARED").unwrap_or("../shared".into()));
    let parts = [
        ("baselines", beside_baselines as fn(&Path)),
        ("bindings", bindings::compare),
        ("corpus", corpus::compare),
    ];
    let asked = parts.iter().find(|(name, _)| env::args().any(|argument| argument == *name));
    asked.map_or(&parts[..], std::slice::from_ref).iter().for_each(|(_, run)| run(&shared));
}

fn beside_baselines(shared: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    for precision in [Precision::F32, Precision::Int8] {
        let path = scratch.path().join(format!("cgre-{precision}.relata"));
        export(&Checkpoint::folder(shared.join("checkpoints/cgre-wiki")), precision, &path)
            .unwrap();
        score(shared, &path, precision);
    }
    extract(shared, Path::new("models/extractor.relata"));
}

fn score(shared: &Path, path: &Path, precision: Precision) {
    let data = shared.join("data/wiki-bags/test.json");
    let records: Vec<Value> = serde_json::from_slice(&fs::read(&data).unwrap()).unwrap();
    let instances: Vec<_> = (0..).zip(&records).map(instance).collect();
    let (model, c_model, options) = (open(path), CModel::open(path), Options::default());
    let count = instances.len();

    let checkpoint = shared.join("checkpoints/cgre-wiki");
    let mut contenders = Vec::from_iter(baseline(shared, "cgre.py", &[&checkpoint, &data]));
    contenders.extend([
        timed("Rust", count, || {
            assert!(model.score(&instances, &options).unwrap().rejected.is_empty())
        }),
        timed("C", count, c_model.score(&instances)),
        timed("command", count, command(&["score", "--model"], &[path, &data])),
    ]);
    race(&format!("CGRE {precision} on wiki-bags, sentences/s"), contenders);

    let mut calls: Vec<_> = instances[..2000].chunks(1).map(|one| c_model.score(one)).collect();
    let one_by_one =
        || instances[..2000].chunks(1).for_each(|one| drop(model.score(one, &options).unwrap()));
    race(
        &format!("CGRE {precision}, one sentence a call, calls/s"),
        vec![
            timed("Rust", 2000, one_by_one),
            timed("C", 2000, move || calls.iter_mut().for_each(|call| call())),
        ],
    );
}

fn extract(shared: &Path, path: &Path) {
    let (model, c_model, options) = (open(path), CModel::open(path), Options::default());
    let in_rust = |texts: &[&str]| {
        let documents: Vec<_> = texts.iter().copied().map(Document::new).collect();
        assert!(model.extract_batch(&documents, &options).unwrap().iter().all(Result::is_ok));
    };
    let data = shared.join("data/nyt24/sentences.txt");
    let sentences = fs::read_to_string(&data).unwrap();
    let sentences: Vec<_> = sentences.lines().collect();
    let mut contenders = Vec::from_iter(baseline(shared, "encoder.py", &[&data]));
    contenders.extend([
        timed("Rust", sentences.len(), || in_rust(&sentences)),
        timed("C", sentences.len(), c_model.extract(&sentences)),
        timed("command", sentences.len(), command(&["extract", "--lines"], &[&data])),
    ]);
    race("Default extractor on nyt24, texts/s", contenders);

    let mut calls: Vec<_> = sentences[..300].chunks(1).map(|one| c_model.extract(one)).collect();
    race(
        "Default extractor, one sentence a call, calls/s",
        vec![
            timed("Rust", 300, || sentences[..300].chunks(1).for_each(in_rust)),
            timed("C", 300, move || calls.iter_mut().for_each(|call| call())),
        ],
    );

    let files = some_articles(shared);
    let files: Vec<_> = files.iter().map(PathBuf::as_path).collect();
    let articles: Vec<_> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let articles: Vec<_> = articles.iter().map(String::as_str).collect();
    let kilobytes = articles.concat().len() / 1000;
    race(
        "Default extractor on every tenth Wikipedia article, kB/s",
        vec![
            timed("Rust", kilobytes, || in_rust(&articles)),
            timed("C", kilobytes, c_model.extract(&articles)),
            timed("command", kilobytes, command(&["extract"], &files)),
        ],
    );
}

/// Every tenth of the Wikipedia articles.
fn some_articles(shared: &Path) -> Vec<PathBuf> {
    articles(shared).into_iter().step_by(10).collect()
}

fn articles(shared: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        fs::read_dir(shared.join("data/wikipedia")).unwrap().map(|f| f.unwrap().path()).collect();
    files.sort();
    files
}

fn open(path: &Path) -> Model {
    Model::open(path, Config::default().threads(THREADS)).unwrap()
}

fn instance((source, record): (u64, &Value)) -> Instance<'_> {
    let [head, tail] = [&record["sub"], &record["obj"]].map(|side| Mention {
        place: Place::Name(side["name"].as_str().unwrap()),
        id: side["id"].as_str(),
        kind: side["type"].as_str(),
    });
    Instance { text: record["text"].as_str().unwrap(), head, tail, source }
}

/// The whole process: starting, opening the model, reading the input and writing JSON.
fn command(arguments: &[&str], paths: &[&Path]) -> impl FnMut() + use<> {
    let mut command = Command::new(built("relata"));
    command.args(arguments).args(paths).arg(format!("--threads={THREADS}")).stdout(Stdio::null());
    move || assert!(command.status().unwrap().success())
}

/// The `ort` figure that a baseline script reports, if a Python to run it is named.
fn baseline<'a>(shared: &Path, script: &str, paths: &[&Path]) -> Option<Contender<'a>> {
    let mut command = Command::new(env::var_os("RELATA_BASELINE_PYTHON")?);
    command
        .arg(shared.join("baselines").join(script))
        .args(paths)
        .arg(format!("--threads={THREADS}"));
    let run = move || {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["ort"].as_f64().unwrap()
    };
    Some(("stock ONNX Runtime", Box::new(run)))
}
