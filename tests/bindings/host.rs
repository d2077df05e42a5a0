//! Drives a program of `hosts/`. It reads a command a line, with tabs between the fields, and
//! answers each with a line that starts with `ok` or `error`. At the end of its input it exits.
//!
//! | Command | Does | Answers |
//! |---|---|---|
//! | `open MODEL DEVICE RUNTIME TYPING` | Closes its model, and opens `extractor`, `scorer` or a path. TYPING is empty, `tagger` or a gazetteer | Its info |
//! | `load FILE` | Reads rows: a text, then for `score` a name, an id and a type for each entity | |
//! | `extract ROWS BATCH` | Extracts from the first rows, in batches | Seconds, and the triples |
//! | `score ROWS BATCH` | Scores them | Seconds, and the last bag's best score |
//! | `facts ROWS BATCH` | Ranks the facts of each batch | Seconds, and the facts |
//! | `keep` | Extracts from all rows, for `terms` | |
//! | `terms ROWS BATCH` | Makes the index terms of what it kept | Seconds, and the terms |
//! | `transcript UNIT` | Prints the rows' transcript first | |
//! | `busy` | Starts a thread that extracts for ever | |

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Go,
    Java,
}

/// A file that `make` has put in the folder of this build.
pub fn built(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name)
}

impl Language {
    pub fn command(self, java_options: &[&str]) -> Command {
        match self {
            Self::Cpp => Command::new(built("hosts/cpp")),
            Self::Go => Command::new(built("hosts/go")),
            Self::Java => {
                let classes = ["hosts/java", "java/relata.jar", "java/jna.jar"].map(built);
                let mut java = Command::new("java");
                java.args(java_options).arg("-cp").arg(std::env::join_paths(classes).unwrap());
                java.arg("Host");
                java
            }
        }
    }
}

pub struct Host {
    pub process: Child,
    answers: BufReader<ChildStdout>,
    /// What it printed before its answers.
    pub printed: String,
}

impl Host {
    pub fn start(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = piped.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers, printed: String::new() }
    }

    pub fn ask(&mut self, command: &[&str]) -> Result<String, String> {
        writeln!(self.process.stdin.as_mut().unwrap(), "{}", command.join("\t")).unwrap();
        for line in (&mut self.answers).lines().map(Result::unwrap) {
            match line.split_once('\t') {
                Some(("ok", answer)) => return Ok(answer.to_owned()),
                Some(("error", message)) => return Err(message.to_owned()),
                _ => self.printed.extend([&line, "\n"]),
            }
        }
        let stderr = std::io::read_to_string(self.process.stderr.take().unwrap());
        panic!("the host ended at {command:?}: {}", stderr.unwrap());
    }

    pub fn open(&mut self, model: &str) -> String {
        self.ask(&["open", model, "cpu", "", ""]).unwrap()
    }

    /// The seconds that `extract`, `score`, `facts` or `terms` took, and its result.
    pub fn run(&mut self, job: &str, rows: usize, batch: usize) -> [f64; 2] {
        let answer = self.ask(&[job, &rows.to_string(), &batch.to_string()]).unwrap();
        <[_; 2]>::from(answer.split_once('\t').unwrap()).map(|figure| figure.parse().unwrap())
    }

    /// A file of its folder in `/proc`.
    pub fn of_process(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.process.id())).unwrap()
    }

    /// A figure of its process, such as `VmRSS`.
    pub fn kilobytes(&self, figure: &str) -> u64 {
        let status = self.of_process("status");
        let line = status.lines().find_map(|line| line.strip_prefix(figure)).unwrap();
        line.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap()
    }

    /// Ends its input, and expects a quiet exit with status 0.
    pub fn finish(self) {
        let Output { status, stderr, .. } = self.process.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(status.success() && stderr.is_empty(), "{status}: {stderr}");
    }
}
