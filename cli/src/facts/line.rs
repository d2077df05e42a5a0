//! A fact as the command writes it.

use std::ops::Range;

use anyhow::Result;
use relata::{Fact, Model, Party, Quote, TypedBy};
use serde::Serialize;

use crate::output::{Format, Output};

/// A terminal has no room for the rest.
const TABLE_COLUMNS: usize = 6;
const COLUMNS: [&str; 14] = [
    "subject",
    "relation",
    "object",
    "score",
    "sentences",
    "document",
    "start",
    "end",
    "weight",
    "evidence",
    "subject_type",
    "object_type",
    "subject_id",
    "object_id",
];

pub fn columns(format: Format) -> &'static [&'static str] {
    if format == Format::Table { &COLUMNS[..TABLE_COLUMNS] } else { &COLUMNS }
}

#[derive(Serialize)]
pub struct Line<'a> {
    pub subject: Entity<'a>,
    pub relation: &'a str,
    pub object: Entity<'a>,
    pub score: f32,
    bag_score: Option<f32>,
    triple_score: Option<f32>,
    pub sentences: u64,
    pub evidence: Vec<Evidence<'a>>,
}

#[derive(Serialize)]
pub struct Entity<'a> {
    pub id: &'a str,
    pub name: &'a str,
    #[serde(rename = "type")]
    pub kind: &'a str,
    typed_by: TypedBy,
}

#[derive(Serialize)]
pub struct Evidence<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<u64>,
    pub document: &'a str,
    #[serde(flatten)]
    pub span: &'a Range<usize>,
    pub text: &'a str,
    pub subject: &'a Range<usize>,
    pub object: &'a Range<usize>,
    pub weight: f32,
}

impl<'a> Line<'a> {
    pub fn new(model: &'a Model, fact: &'a Fact) -> Self {
        let entity = |Party { id, name, kind, .. }: &'a Party| Entity {
            id,
            name,
            kind: &model.types()[kind.kind()],
            typed_by: kind.typed_by(),
        };
        let evidence = |quote: &'a Quote| {
            let Quote { instance, document, text, span, subject, object, weight, .. } = quote;
            Evidence { instance: *instance, document, span, text, subject, object, weight: *weight }
        };
        Self {
            subject: entity(&fact.subject),
            relation: &model.relations()[fact.relation],
            object: entity(&fact.object),
            score: fact.score,
            bag_score: fact.bag_score,
            triple_score: fact.triple_score,
            sentences: fact.sentences,
            evidence: fact.evidence.iter().map(evidence).collect(),
        }
    }

    /// With its best evidence.
    pub fn row(&self, output: &mut Output) -> Result<()> {
        let (Self { subject, object, .. }, best) = (self, &self.evidence[0]);
        let cells = [
            subject.name,
            self.relation,
            object.name,
            &format!("{:.3}", self.score),
            &self.sentences.to_string(),
            &best.source(),
            &best.span.start.to_string(),
            &best.span.end.to_string(),
            &format!("{:.3}", best.weight),
            best.text,
            subject.kind,
            object.kind,
            subject.id,
            object.id,
        ];
        output.row(&cells[..columns(output.format()).len()])
    }
}

impl Evidence<'_> {
    pub fn source(&self) -> String {
        self.instance
            .map_or_else(|| self.document.to_owned(), |number| format!("instance {number}"))
    }
}
