//! Writes files, reads them back, and describes what was read.

use std::fs;

use relata_eval::{Example, Truth};
use serde_json::Value;

/// Reads `path` in a folder of `files`. Errors and sources leave the folder out.
pub fn read_files(files: &[(&str, &[u8])], path: &str) -> Result<Vec<Example>, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let short = |message: &str| message.replace(&folder.path().join("").display().to_string(), "");
    let examples =
        relata_eval::read(&[folder.path().join(path)]).map_err(|e| short(&e.to_string()))?;
    Ok(examples.into_iter().map(|e| Example { source: short(&e.source), ..e }).collect())
}

pub fn read(record: Value) -> Result<Example, String> {
    Ok(read_files(&[("data", record.to_string().as_bytes())], "data")?.remove(0))
}

/// For each entity, the start and text of each mention.
pub fn mentions(example: &Example) -> Vec<Vec<(usize, &str)>> {
    let held = |span: &std::ops::Range<usize>| (span.start, &example.text[span.clone()]);
    example.entities.iter().map(|entity| entity.mentions.iter().map(held).collect()).collect()
}

pub fn facts(example: &Example) -> Vec<String> {
    let name = |entity: usize| &example.entities[entity].name;
    let facts = example.facts.iter().map(|fact| {
        let triple = format!("{} {} {}", name(fact.subject), fact.relation, name(fact.object));
        if fact.truth == Truth::Stated { triple } else { format!("{triple} ({:?})", fact.truth) }
    });
    facts.collect()
}
