//! Writes what was measured, as one JSON object or as tables.

use std::io::{self, Write};

use anyhow::Result;
use indexmap::IndexMap;
use indicatif::ProgressBar;
use relata_eval::{Counts, Example};
use serde::Serialize;
use serde_json::Value;

use crate::output::{Format, Output};

/// Shares and counts, by name.
pub type Figures = IndexMap<String, Value>;
/// Named rows of the same figures.
pub type Table = IndexMap<String, Figures>;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub figures: Figures,
    threshold: f32,
    #[serde(flatten)]
    pub tables: IndexMap<&'static str, Table>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<Vec<Mistake>>,
}

#[derive(Serialize)]
pub struct Mistake {
    source: String,
    error: &'static str,
    subject: String,
    relation: String,
    object: String,
    score: Option<f32>,
}

impl Mistake {
    pub fn new(example: &Example, triple: [&str; 3], is_gold: bool, score: Option<f32>) -> Self {
        let [subject, relation, object] = triple.map(str::to_owned);
        let error = if is_gold { "missed" } else { "wrong" };
        Self { source: example.source.clone(), error, subject, relation, object, score }
    }

    fn row(&self) -> Vec<String> {
        let score = self.score.map(|score| format!("{score:.3}")).unwrap_or_default();
        let Self { source, error, subject, relation, object, .. } = self;
        // As columns, one long name would widen every row.
        let triple = format!("{subject} | {relation} | {object}");
        vec![source.clone(), (*error).to_owned(), score, triple]
    }
}

pub fn accuracy(counts: Counts) -> Figures {
    Figures::from([
        ("precision".into(), counts.precision().into()),
        ("recall".into(), counts.recall().into()),
        ("f1".into(), counts.f1().into()),
        ("right".into(), counts.right.into()),
        ("found".into(), counts.found.into()),
        ("gold".into(), counts.gold.into()),
    ])
}

impl Report {
    /// Starts with `figures`, and then the accuracy of `counts`.
    pub fn new(mut figures: Figures, counts: Counts, threshold: f32) -> Self {
        figures.extend(accuracy(counts));
        Self { figures, threshold, tables: IndexMap::new(), errors: None }
    }

    pub fn write_json(&self) -> Result<()> {
        let mut output = Output::new(Format::Jsonl, ProgressBar::hidden(), &[])?;
        output.json(self)?;
        output.flush()
    }

    /// The longest come first, so that the headline figures stay on the screen.
    pub fn write_tables(&self) -> Result<()> {
        if let Some(errors) = &self.errors {
            let columns = ["source", "error", "score", "triple"];
            write_table(&columns, errors.iter().map(Mistake::row))?;
        }
        for (&title, table) in self.tables.iter().rev() {
            let Some((_, first)) = table.first() else { continue };
            let columns =
                Vec::from_iter([title].into_iter().chain(first.keys().map(String::as_str)));
            write_table(&columns, table.iter().map(|(name, row)| cells(name, row.values())))?;
        }
        let figures = self.figures.iter().map(|(name, figure)| cells(name, [figure]));
        let threshold = vec!["threshold".to_owned(), self.threshold.to_string()];
        write_table(&["overall", ""], figures.chain([threshold]))
    }
}

fn cells<'a>(name: &str, figures: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let cell = |figure: &Value| match figure.as_f64().filter(|_| figure.is_f64()) {
        Some(share) => format!("{share:.3}"),
        None => figure.to_string(),
    };
    [name.to_owned()].into_iter().chain(figures.into_iter().map(cell)).collect()
}

fn write_table(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Result<()> {
    let mut output = Output::new(Format::Table, ProgressBar::hidden(), columns)?;
    for row in rows {
        output.row(&Vec::from_iter(row.iter().map(String::as_str)))?;
    }
    output.flush()?;
    Ok(writeln!(io::stdout())?)
}
