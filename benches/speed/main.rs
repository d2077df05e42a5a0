//! Times each job through each interface. `docs/performance.md` has the method. An argument runs
//! one part, and a second only those of its races whose title has that text.

mod baselines;
mod breadth;
mod corpus;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/bindings/host.rs"]
mod host;
mod in_rust;
mod inputs;
mod interfaces;
mod race;

use std::env;

const PARTS: [(&str, fn()); 3] =
    [("baselines", baselines::compare), ("breadth", breadth::compare), ("corpus", corpus::compare)];

fn main() {
    match argument(0) {
        Some(name) if name == in_rust::ARGUMENT => in_rust::serve(),
        Some(name) => PARTS.iter().find(|part| part.0 == name).expect("no part has that name").1(),
        None => PARTS.iter().for_each(|(_, run)| run()),
    }
}

/// Cargo adds `--bench`.
fn argument(number: usize) -> Option<String> {
    env::args().skip(1).filter(|argument| argument != "--bench").nth(number)
}

fn is_wanted(title: &str) -> bool {
    argument(1).is_none_or(|wanted| title.contains(&wanted))
}
