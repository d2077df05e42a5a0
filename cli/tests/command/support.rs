//! Runs the command, and compares its output with expected files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn fixture(name: &str) -> String {
    root().join("tests/fixtures").join(name).display().to_string()
}

/// Every pair of a sentence encoder and a graph encoder.
pub fn cgre_checkpoints() -> impl Iterator<Item = String> {
    let with_graphs =
        |own| ["gcn", "gat", "sage"].map(|graph| fixture(&format!("cgre/{own}-{graph}")));
    ["pcnn", "cnn", "bert"].into_iter().flat_map(with_graphs)
}

/// In the folder that `RELATA_SHARED` names.
pub fn shared(name: &str) -> String {
    let folder = std::env::var_os("RELATA_SHARED").unwrap_or("../shared".into());
    root().join(folder).join(name).display().to_string()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn spawn_piped(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let mut child = spawn_piped(command);
        child.stdin.take().unwrap().write_all(stdin).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }
}

/// A working folder for the command.
pub struct Scratch(pub TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relata"));
        command.args(arguments).current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments), b"")
    }

    pub fn lines(&self, arguments: &[&str]) -> Vec<Value> {
        json_lines(&self.run(arguments).success())
    }

    /// Writes the model file `m`.
    pub fn export(&self, checkpoint: &str, precision: &str) {
        self.run(&["export", checkpoint, "-o", "m", "--precision", precision]).success();
    }
}

pub fn expected(checkpoint: &str) -> Vec<Value> {
    let lines = json_lines(&fs::read_to_string(format!("{checkpoint}/expected.jsonl")).unwrap());
    assert!(!lines.is_empty());
    lines
}

fn assert_close(found: &Value, expected: &Value, tolerance: f64, checkpoint: &str) {
    let gap = (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs();
    assert!(gap <= tolerance, "{checkpoint}: {found} is not within {tolerance} of {expected}");
}

pub fn assert_scores(bags: &[Value], checkpoint: &str, tolerance: f64) {
    for due in expected(checkpoint) {
        let bag = bags
            .iter()
            .find(|bag| bag["head"] == due["head"] && bag["tail"] == due["tail"])
            .unwrap();
        for (relation, score) in due["scores"].as_object().unwrap() {
            assert_close(&bag["scores"][relation], score, tolerance, checkpoint);
        }
    }
}

pub fn assert_extractions(documents: &[Value], checkpoint: &str, tolerance: f64) {
    let items = |document: &Value, list: &str| document[list].as_array().unwrap().clone();
    let unscored = |mut items: Vec<Value>| {
        items.iter_mut().for_each(|item| drop(item.as_object_mut().unwrap().remove("score")));
        items
    };
    let expected = expected(checkpoint);
    assert_eq!(documents.len(), expected.len());
    for (found, due) in documents.iter().zip(&expected) {
        for list in ["entities", "triples"] {
            assert_eq!(unscored(items(found, list)), unscored(items(due, list)));
        }
        for (found, due) in items(found, "triples").iter().zip(items(due, "triples")) {
            assert_close(&found["score"], &due["score"], tolerance, checkpoint);
        }
    }
}

/// By what `relata info` gave: nothing but the arithmetic of shapes is left to the CPU.
pub fn assert_on_the_device(info: &Value) {
    let graphs = info["placement"].as_object().unwrap();
    assert!(!graphs.is_empty());
    for (name, graph) in graphs {
        let fallbacks = graph["fallbacks"].as_array().unwrap();
        let is_placed =
            graph["device"] == info["device"] && fallbacks.iter().all(|op| op == "Shape");
        assert!(is_placed, "{} in {}, {name}: {graph}", info["name"], info["precision"]);
    }
}
