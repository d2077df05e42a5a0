//! The `relata` command.

mod documents;
mod eval;
mod export;
mod extract;
mod facts;
mod gazetteer;
mod html;
mod info;
mod label;
mod model;
mod output;
mod score;
mod setup;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Turns text into (subject, relation, object) facts
#[derive(Parser)]
#[command(name = "relata", version)]
enum Command {
    /// Find the entities and triples in texts
    Extract(extract::Args),
    /// Score the relations of entity pairs, from the sentences that name them
    Score(score::Args),
    /// Rank the facts of a whole corpus, with their evidence
    Facts(facts::Args),
    /// Make training data for a scorer, from a table of facts and raw text
    Label(label::Args),
    /// Measure a model on labelled data
    Eval(eval::Args),
    /// Make a model file of a checkpoint
    Export(export::Args),
    /// Build a table of names into a file that opens at once
    Gazetteer(gazetteer::Args),
    /// Describe a model, and the device and runtime that it would use
    Info(info::Args),
    /// Install ONNX Runtime into your cache
    Setup(setup::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Extract(args) => extract::run(&args),
        Command::Score(args) => score::run(&args),
        Command::Facts(args) => facts::run(&args),
        Command::Label(args) => label::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Export(args) => export::run(args),
        Command::Gazetteer(args) => gazetteer::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Setup(args) => setup::run(&args),
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            output::tell(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// As when the output goes to `head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
