//! The DocRED format: sentences of tokens, entities with all their mentions, and labels.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use indicatif::ProgressBar;
use itertools::Itertools;
use serde::Deserialize;

use super::entity_index;
use super::tokens::Joined;
use crate::input::Source;
use crate::input::records::parse_json;
use crate::labels::letters;
use crate::{Entity, Example, Fact};

#[derive(Deserialize)]
pub(super) struct Record {
    sents: Vec<Vec<String>>,
    #[serde(rename = "vertexSet")]
    entities: Vec<Vec<Mention>>,
    /// DocRED's own test set has none.
    #[serde(default)]
    labels: Vec<Label>,
}

#[derive(Deserialize)]
struct Mention {
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    sent_id: usize,
    pos: [usize; 2],
}

#[derive(Deserialize)]
struct Label {
    h: usize,
    r: String,
    t: usize,
    #[serde(default)]
    evidence: Vec<usize>,
}

/// The names of relation ids, read when a record first needs them.
pub(super) struct RelationNames {
    file: Option<PathBuf>,
    names: OnceCell<Result<HashMap<String, String>, String>>,
}

impl RelationNames {
    pub fn beside(source: &Source) -> Self {
        let file = source.path.as_ref().map(|path| path.with_file_name("rel_info.json"));
        Self { file, names: OnceCell::new() }
    }

    fn name<'a>(&'a self, id: &'a str) -> Result<&'a str, String> {
        let names = self.names.get_or_init(|| match &self.file {
            Some(file) if file.exists() => (Source::file(file).read_whole(&ProgressBar::hidden()))
                .map_err(|error| error.to_string())
                .and_then(|json| parse_json(json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&json)))
                .map_err(|error| format!("{}: {error}", file.display())),
            _ => Ok(HashMap::new()),
        });
        Ok(names.as_ref()?.get(id).map_or(id, String::as_str))
    }
}

pub(super) fn example(record: Record, relations: &RelationNames) -> Result<Example, String> {
    let joined = Joined::new(record.sents.iter().flatten());
    let (mut token_runs, mut sentences) = (Vec::new(), Vec::<Range<usize>>::new());
    for sentence in &record.sents {
        let first = token_runs.last().map_or(0, |run: &Range<usize>| run.end);
        token_runs.push(first..first + sentence.len());
        // A blank sentence keeps its number, which evidence refers to.
        let end = sentences.last().map_or(0, |last| last.end);
        sentences.push(joined.span(first..first + sentence.len()).unwrap_or(end..end));
    }
    let entity = |mentions: &Vec<Mention>| {
        let first = mentions.first().ok_or("an entity has no mentions")?;
        // DocRED itself has a misplaced mention, so one is let go while its entity has another.
        let (mut spans, mut faults): (Vec<_>, Vec<_>) =
            mentions.iter().map(|mention| mention.span(&joined, &token_runs)).partition_result();
        if spans.is_empty() {
            return Err(faults.remove(0));
        }
        let named = Entity::at(&joined.text, spans[0].clone(), first.kind.clone());
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        Ok(Entity { mentions: spans, ..named })
    };
    let entities = record.entities.iter().map(entity).collect::<Result<Vec<_>, String>>()?;
    let fact = |Label { h, r, t, evidence }| {
        if let Some(number) = evidence.iter().find(|&&number| number >= sentences.len()) {
            return Err(format!("a label's evidence is sentence {number}, which is not there"));
        }
        let [subject, object] = [h, t].map(|index| entity_index(index, entities.len()));
        Ok(Fact { evidence, ..Fact::new(subject?, relations.name(&r)?, object?) })
    };
    let facts = record.labels.into_iter().map(fact).collect::<Result<_, _>>()?;
    Ok(Example {
        text: joined.text,
        sentences,
        entities,
        facts,
        coreference: true,
        ..Example::default()
    })
}

impl Mention {
    fn span(&self, joined: &Joined, sentences: &[Range<usize>]) -> Result<Range<usize>, String> {
        let Self { sent_id, pos: [start, end], .. } = *self;
        let span = (sentences.get(sent_id).filter(|tokens| start < end && end <= tokens.len()))
            .and_then(|tokens| joined.span(tokens.start + start..tokens.start + end).ok())
            .ok_or_else(|| format!("the span {start}..{end} does not fit sentence {sent_id}"))?;
        let held = &joined.text[span.clone()];
        match &self.name {
            // Some of DocRED's own names have a list number before them.
            Some(name) if !letters(name).ends_with(&letters(held)) => {
                Err(format!("the span of {name:?} holds {held:?}"))
            }
            _ => Ok(span),
        }
    }
}
