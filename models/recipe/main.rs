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
use template::{Record, Template};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TEMPLATES: [&str; 6] = [
    include_str!("templates/organisations.txt"),
    include_str!("templates/people.txt"),
    include_str!("templates/places.txt"),
    include_str!("templates/structure.txt"),
    include_str!("templates/wording.txt"),
    include_str!("templates/works.txt"),
];
const NEWS: &str = include_str!("templates/news.txt");
const SENTENCES_PER_TEMPLATE: usize = 40;
const PARALLEL: f32 = 0.3;
/// Templates this near each other in a file are mostly about the same relation.
const NEAR: usize = 6;
const LINKS: [&str; 10] =
    [", and ", ", and ", " and ", " and ", ", while ", ", whereas ", ", but ", "; ", ". ", ". "];

fn main() -> Result<()> {
    let [_, data, output] = &std::env::args_os().map(PathBuf::from).collect::<Vec<_>>()[..] else {
        return Err("usage: recipe DATA_DIR OUTPUT_DIR".into());
    };
    fs::create_dir_all(output)?;
    let documents =
        ["train_sparse", "train_revised"].map(|name| data.join(format!("docred/{name}.json")));
    let documents = relata_eval::read(&documents)?;
    let relations: HashSet<_> =
        documents.iter().flat_map(|d| &d.facts).map(|fact| &*fact.relation).collect();

    let (names, mut rng) = (Names::new(include_str!("names.txt"), &documents)?, Rng::with_seed(0));
    for (name, files) in [("sentences.jsonl", &TEMPLATES[..]), ("news.jsonl", &[NEWS])] {
        let (templates, mut sentences) = (parse(files, &relations)?, String::new());
        for number in (0..templates.len()).flat_map(|number| [number; SENTENCES_PER_TEMPLATE]) {
            let record = sentence(&templates, number, &names, &mut rng)?;
            writeln!(sentences, "{}", serde_json::to_string(&record)?)?;
        }
        fs::write(output.join(name), sentences)?;
    }

    let mut pairs = String::new();
    for line in fs::read_to_string(data.join("wiki80/instances.jsonl"))?.lines() {
        let record: Value = serde_json::from_str(line)?;
        if record["relation"].as_str().is_some_and(|relation| relations.contains(relation)) {
            writeln!(pairs, "{line}")?;
        }
    }
    Ok(fs::write(output.join("wiki80.jsonl"), pairs)?)
}

fn parse<'a>(files: &[&'a str], relations: &HashSet<&str>) -> Result<Vec<Template<'a>>> {
    let mut templates = Vec::new();
    for file in files {
        let mut is_headline = false;
        for line in file.lines().filter(|line| !line.trim().is_empty()) {
            if line.starts_with('#') {
                is_headline = line == "# headlines";
            } else {
                let template = Template::parse(line, is_headline, relations);
                templates.push(template.map_err(|fault| format!("{line}: {fault}"))?);
            }
        }
    }
    Ok(templates)
}

/// Sometimes with a second clause that is much like the first, whose pairs are easy to cross.
fn sentence(
    templates: &[Template<'_>],
    number: usize,
    names: &Names,
    rng: &mut Rng,
) -> Result<Record> {
    let mut record = Record::default();
    templates[number].fill(&mut record, names, rng)?;
    let reach = if rng.bool() { NEAR } else { 0 };
    let second = templates.get(rng.usize(number.saturating_sub(reach)..=number + reach));
    if let Some(second) =
        second.filter(|second| second.is_clause() && templates[number].is_clause())
        && rng.f32() < PARALLEL
    {
        record.text.pop();
        record.text += LINKS[rng.usize(..LINKS.len())];
        second.fill(&mut record, names, rng)?;
    }
    Ok(record)
}
