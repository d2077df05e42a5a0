//! Writes the default extractor's extra training data: sentences from the templates, and the part of
//! FewRel whose relations are DocRED's. `models/README.md` has the command and the files' syntax.

mod names;
mod template;

use std::collections::HashSet;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use names::Names;
use serde_json::Value;
use template::Template;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TEMPLATES: [&str; 4] = [
    include_str!("templates/organisations.txt"),
    include_str!("templates/people.txt"),
    include_str!("templates/places.txt"),
    include_str!("templates/works.txt"),
];
const SENTENCES_PER_TEMPLATE: usize = 50;

fn main() -> Result<()> {
    let [_, data, output] = &std::env::args_os().map(PathBuf::from).collect::<Vec<_>>()[..] else {
        return Err("usage: recipe DATA_DIR OUTPUT_DIR".into());
    };
    fs::create_dir_all(output)?;
    let documents = ["train_sparse", "train_revised"].map(|name| data.join(format!("docred/{name}.json")));
    let documents = relata_eval::read(&documents)?;
    let relations: HashSet<_> = documents.iter().flat_map(|d| &d.facts).map(|fact| &*fact.relation).collect();

    let (names, mut rng) = (Names::new(include_str!("names.txt"), &documents)?, Rng::with_seed(0));
    let mut sentences = String::new();
    for file in TEMPLATES {
        let mut is_headline = false;
        for line in file.lines().filter(|line| !line.trim().is_empty()) {
            if line.starts_with('#') {
                is_headline = line == "# headlines";
                continue;
            }
            let template = Template::parse(line, is_headline, &relations).map_err(|fault| format!("{line}: {fault}"))?;
            for _ in 0..SENTENCES_PER_TEMPLATE {
                writeln!(sentences, "{}", template.fill(&names, &mut rng)?)?;
            }
        }
    }
    fs::write(output.join("sentences.jsonl"), sentences)?;

    let mut pairs = String::new();
    for line in fs::read_to_string(data.join("wiki80/instances.jsonl"))?.lines() {
        let record: Value = serde_json::from_str(line)?;
        if record["relation"].as_str().is_some_and(|relation| relations.contains(relation)) {
            writeln!(pairs, "{line}")?;
        }
    }
    Ok(fs::write(output.join("wiki80.jsonl"), pairs)?)
}
