//! Each model beside its stock export on ONNX Runtime, on the same threads.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use ndarray::ArrayD;
use relata::features::{DEFAULT_EXTRACTOR, ModelFile, Tokenizer, Windows};
use relata::format::{self, Architecture, Precision};
use relata_export::parts::{Pretrained, read_tensors, tensor_bytes};
use serde_json::Value;

use crate::inputs::{Row, exported, read, records, shared, strings, text_row, texts_of};
use crate::interfaces::{Work, file};
use crate::is_wanted;
use crate::race::{Contender, Lap, race};

const CGRE: &str = "checkpoints/cgre-wiki";
const BAGS: &str = "data/wiki-bags/test.json";
const BERT: &str = "google-bert/bert-base-uncased";

pub fn compare() {
    let (scratch, instances) = (tempfile::tempdir().unwrap(), instances());
    for precision in [Precision::F32, Precision::Int8] {
        let model = exported(shared(CGRE).as_ref(), precision, scratch.path());
        let (title, work) =
            (format!("CGRE PCNN {precision}"), Work::new("score", &model, &instances));
        beside(&format!("{title}, sentences"), work, "cgre.py", &[&shared(CGRE), &shared(BAGS)]);
        let title = format!("{title}, one sentence a call");
        if is_wanted(&title) {
            race(&title, Work::new("score", &model, &instances[..2000]).one_a_call().contenders());
        }
    }
    let sentences: Vec<_> = read("data/nyt24/sentences.txt").lines().map(text_row).collect();
    for (title, rows) in [("nyt24, sentences", sentences), ("docred, documents", documents())] {
        let work = Work::new("extract", "extractor", &rows);
        beside_encoder(&format!("Default extractor on {title}"), work, &[]);
    }
    let title = "CGRE BERT-base int8, sentences";
    if is_wanted(title) {
        let model = exported(bert_checkpoint(scratch.path()), Precision::Int8, scratch.path());
        let some: Vec<_> = instances.into_iter().step_by(24).collect();
        beside_encoder(title, Work::new("score", &model, &some), &["--encoder", BERT]);
    }
}

fn beside_encoder(title: &str, work: Work<'_>, flags: &[&str]) {
    let texts = file(".txt", texts_of(work.rows));
    beside(title, work, "encoder.py", &[&[texts.path().to_str().unwrap()], flags].concat());
}

fn beside(title: &str, work: Work<'_>, script: &str, arguments: &[&str]) {
    if is_wanted(title) {
        race(title, baseline(script, arguments).into_iter().chain(work.contenders()).collect());
    }
}

/// The `ort` figure that a baseline script reports, if a Python to run it is named.
fn baseline(script: &str, arguments: &[&str]) -> Option<Contender<'static>> {
    let mut command = Command::new(env::var_os("RELATA_BASELINE_PYTHON")?);
    command.arg(shared(&format!("baselines/{script}"))).args(arguments);
    command.arg(format!("--threads={}", std::thread::available_parallelism().unwrap()));
    let run = move || {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let rates: Value = serde_json::from_slice(&output.stdout).unwrap();
        Lap { rate: rates["ort"].as_f64().unwrap(), peak_kilobytes: None }
    };
    Some(("Stock ONNX Runtime", Box::new(run)))
}

fn instances() -> Vec<Row> {
    let row = |record: &Value| {
        let sides = ["sub", "obj"].map(|side| ["name", "id", "type"].map(|key| &record[side][key]));
        let fields = [&record["text"]].into_iter().chain(sides.into_iter().flatten());
        fields.map(|field| field.as_str().unwrap().to_owned()).collect()
    };
    records(BAGS).iter().map(row).collect()
}

/// Those of `docred/test.json` that fit the encoder, since the baseline takes no others.
fn documents() -> Vec<Row> {
    let model = ModelFile::parse(DEFAULT_EXTRACTOR).unwrap();
    let tokenizer = Tokenizer::from_json(model.entry(format::TOKENIZER).unwrap()).unwrap();
    let Architecture::Rrc(settings) = &model.manifest.architecture else { unreachable!() };
    let row = |record: &Value| {
        let words = record["sents"].as_array().unwrap().iter().flat_map(strings);
        text_row(&words.collect::<Vec<_>>().join(" "))
    };
    let fits = |row: &Row| Windows::new(&tokenizer, &row[0], settings).count() == 1;
    records("data/docred/test.json").iter().map(row).filter(fits).collect()
}

/// The PCNN checkpoint with BERT-base for its sentence encoder. It is untrained, which changes no time.
fn bert_checkpoint(folder: &Path) -> &Path {
    for name in ["rel2id.json", "type2id.json", "constraint_graph.json"] {
        fs::write(folder.join(name), read(&format!("{CGRE}/{name}"))).unwrap();
    }
    let config = read(&format!("{CGRE}/config.yaml")).replace("PCNN", "BERT");
    fs::write(folder.join("config.yaml"), config).unwrap();
    let mut tensors = read_tensors(shared(&format!("{CGRE}/model.pth.tar")).as_ref()).unwrap();
    let (bert, width) =
        (Pretrained::open(BERT).unwrap(), 3 * tensors["sent_encoder.cnn.bias"].len());
    tensors.retain(|name, _| !name.starts_with("Embedding.") && !name.starts_with("sent_encoder."));
    tensors.extend(bert.tensors("sent_encoder.bert").unwrap());
    for (name, shape) in [("weight", &[width, 2 * bert.config.hidden_size][..]), ("bias", &[width])]
    {
        tensors.insert(format!("sent_encoder.linear.{name}"), ArrayD::from_elem(shape, 0.001));
    }
    fs::write(folder.join("model.safetensors"), tensor_bytes(&tensors, None).unwrap()).unwrap();
    folder
}
