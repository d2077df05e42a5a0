//! One piece of work through each interface, each in a process of its own.
//!
//! A library's time is from its language's own strings to its own results. The command's is its
//! whole process: starting, opening the model, reading the input and writing JSON.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::json;
use tempfile::NamedTempFile;

use crate::host::{Host, Language, built};
use crate::in_rust;
use crate::inputs::{Row, texts_of};
use crate::race::{Contender, Lap};

#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// `extract`, `score`, `facts` or `terms`.
    pub job: &'a str,
    /// `extractor`, `scorer` or a path.
    pub model: &'a str,
    /// Nothing, `tagger` or the path of a gazetteer.
    pub typing: &'a str,
    pub rows: &'a [Row],
    /// The rows of one call.
    pub batch: usize,
    /// What the rows count as, in all.
    pub items: usize,
}

impl<'a> Work<'a> {
    /// All rows in one call.
    pub fn new(job: &'a str, model: &'a str, rows: &'a [Row]) -> Self {
        Self { job, model, typing: "", rows, batch: rows.len(), items: rows.len() }
    }

    pub fn one_a_call(self) -> Self {
        Self { batch: 1, ..self }
    }

    pub fn in_kilobytes(self) -> Self {
        Self { items: self.rows.iter().map(|row| row[0].len()).sum::<usize>() / 1000, ..self }
    }

    pub fn contenders(self) -> Vec<Contender<'static>> {
        let mut rust = Command::new(env::current_exe().unwrap());
        rust.arg(in_rust::ARGUMENT);
        let mut programs = vec![("Rust", rust), ("C", Command::new(built("hosts/timer")))];
        let here = env::var("RELATA_BINDINGS").unwrap_or_default();
        for (key, name, language) in [
            ("cpp", "C++", Language::Cpp),
            ("go", "Go", Language::Go),
            ("java", "Java", Language::Java),
        ] {
            programs.extend(here.contains(key).then(|| (name, language.command(&[]))));
        }
        let hosts = programs.into_iter().map(|(name, program)| self.in_host(name, program));
        hosts.chain((self.job != "terms").then(|| self.in_command())).collect()
    }

    fn in_host(self, name: &'static str, mut program: Command) -> Contender<'static> {
        let rows = file("", self.rows.iter().map(|row| row.join("\t") + "\n").collect());
        let mut host = Host::start(&mut program);
        host.ask(&["open", self.model, &device(), "", self.typing]).unwrap();
        host.ask(&["load", rows.path().to_str().unwrap()]).unwrap();
        if self.job == "terms" {
            host.ask(&["keep"]).unwrap();
        }
        let (job, rows, Self { batch, items, .. }) = (self.job.to_owned(), self.rows.len(), self);
        // Until the JVM has compiled its side. One huge text needs none of that.
        let (warm_up, start) = (if name == "Java" { 1500 } else { 1 }, Instant::now());
        while rows > 1 && start.elapsed() < Duration::from_millis(warm_up) {
            host.run(&job, rows.div_ceil(20), batch);
        }
        let run = move || Lap {
            rate: items as f64 / host.run(&job, rows, batch)[0],
            peak_kilobytes: Some(host.kilobytes("VmHWM") as f64),
        };
        (name, Box::new(run))
    }

    /// A process makes one call.
    fn in_command(self) -> Contender<'static> {
        let (rows, mut arguments) = (&self.rows[..self.batch], vec![self.job]);
        let instance = |row: &Row| {
            let [sub, obj] = [&row[1..4], &row[4..]].map(|side| {
                let kind = Some(&side[2]).filter(|kind| !kind.is_empty());
                json!({"name": side[0], "id": side[1], "type": kind})
            });
            format!("{}\n", json!({"text": row[0], "sub": sub, "obj": obj}))
        };
        let input = if self.job == "score" {
            arguments
                .extend(["--tagger", if self.typing == "tagger" { "built-in" } else { "none" }]);
            file(".jsonl", rows.iter().map(instance).collect())
        } else {
            arguments.push("--lines");
            file(".txt", texts_of(rows))
        };
        if !["extractor", "scorer"].contains(&self.model) {
            arguments.extend(["--model", self.model]);
        }
        if !["", "tagger"].contains(&self.typing) {
            arguments.extend(["--gazetteer", self.typing]);
        }
        let device = device();
        arguments.extend(["--device", &device, input.path().to_str().unwrap()]);
        let (name, mut run) =
            command("The command", self.items * rows.len() / self.rows.len(), &arguments);
        (name, Box::new(move || (run(), &input).0))
    }
}

fn device() -> String {
    env::var("RELATA_DEVICE").unwrap_or("cpu".into())
}

pub fn file(suffix: &str, text: String) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(suffix).unwrap();
    fs::write(&file, text).unwrap();
    file
}

/// Under GNU `time`, since a child's own peak would count this process's memory too.
pub fn command(name: &'static str, items: usize, arguments: &[&str]) -> Contender<'static> {
    let mut command = Command::new("time");
    command.args(["--format", "%M"]).arg(built("relata")).args(arguments).stdout(Stdio::null());
    let run = move || {
        let (start, output) = (Instant::now(), command.output().expect("GNU time is needed"));
        let rate = items as f64 / start.elapsed().as_secs_f64();
        let told = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{told}");
        Lap { rate, peak_kilobytes: told.lines().last().map(|peak| peak.parse().unwrap()) }
    };
    (name, Box::new(run))
}
