//! Runs the command in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use relata::{Config, Model};
use relata_eval::Example;
use tempfile::TempDir;

pub fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(name)
}

/// It starts with `train.jsonl`, the unseen `test.jsonl`, and a tiny encoder in `tiny`.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        let sentences = fs::read_to_string(fixture("train/sentences.jsonl")).unwrap();
        let lines: Vec<_> = sentences.lines().collect();
        scratch.write("train.jsonl", lines[..66].join("\n"));
        scratch.write("test.jsonl", lines[66..].join("\n"));
        for file in ["config.json", "pytorch_model.bin", "vocab.txt"] {
            scratch.write(
                &format!("tiny/{file}"),
                fs::read(fixture("train/encoder").join(file)).unwrap(),
            );
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relata-train"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Returns what it told the user.
    #[track_caller]
    pub fn train(&self, arguments: &str) -> String {
        self.run(arguments, 0)
    }

    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        self.run(arguments, 1)
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let told = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {told}");
        told
    }

    pub fn model(&self, folder: &str) -> Model {
        Model::open(self.path(folder).join("model.relata"), &Config::default()).unwrap()
    }

    pub fn examples(&self, file: &str) -> Vec<Example> {
        relata_eval::read(&[self.path(file)]).unwrap()
    }

    pub fn f1(&self, folder: &str, file: &str) -> f64 {
        let (model, examples) = (self.model(folder), self.examples(file));
        let predictions = relata_eval::triples::predict(&model, &examples, model.threshold());
        predictions.unwrap().counts(model.threshold()).f1()
    }
}

#[track_caller]
pub fn assert_has(told: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| told.contains(part)), "{parts:?} are not all in:\n{told}");
}
