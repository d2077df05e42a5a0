//! Label Studio's JSON export: tasks, each with its annotations.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::entity_with_id;
use super::spans::{self, Mark, Unit};
use crate::{Example, Fact};

#[derive(Deserialize)]
pub(super) struct Task {
    data: Map<String, Value>,
    annotations: Vec<Annotation>,
}

#[derive(Deserialize)]
struct Annotation {
    result: Vec<Item>,
    #[serde(default)]
    was_cancelled: bool,
    #[serde(default)]
    ground_truth: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Item {
    Labels {
        id: String,
        value: Region,
    },
    Relation(Relation),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Region {
    start: usize,
    end: usize,
    text: Option<String>,
    #[serde(default)]
    labels: Vec<String>,
}

#[derive(Deserialize)]
struct Relation {
    from_id: String,
    to_id: String,
    #[serde(default)]
    direction: Direction,
    #[serde(default)]
    labels: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    #[default]
    Right,
    Left,
    Bi,
}

/// Of the annotation that is marked as ground truth, else the last. None if the task has none.
pub(super) fn example(task: Task) -> Result<Option<Example>, String> {
    let done = task.annotations.into_iter().filter(|annotation| !annotation.was_cancelled);
    let Some(annotation) = done.max_by_key(|annotation| annotation.ground_truth) else {
        return Ok(None);
    };
    let text = text_of(&task.data)?.to_owned();
    let (mut ids, mut marks, mut relations) = (Vec::new(), Vec::new(), Vec::new());
    for item in annotation.result {
        match item {
            Item::Labels { id, value: Region { start, end, text: quote, labels } } => {
                // It quotes a line break as a backslash and an n.
                let unescape =
                    |q: String| if text.contains(&q) { q } else { q.replace("\\n", "\n") };
                let (quote, kind) = (quote.map(unescape), labels.into_iter().next());
                ids.push(id);
                marks.push(Mark { span: start..end, quote, kind });
            }
            Item::Relation(relation) => relations.push(relation),
            Item::Other => {}
        }
    }
    let entities = spans::entities(&text, &marks, &[Unit::Utf16, Unit::Characters])?;
    let mut facts = Vec::new();
    for Relation { from_id, to_id, direction, labels } in relations {
        let (from, to) = (entity_with_id(&ids, &from_id)?, entity_with_id(&ids, &to_id)?);
        if labels.is_empty() {
            let (from, to) = (&entities[from].name, &entities[to].name);
            return Err(format!("the relation from {from:?} to {to:?} has no label"));
        }
        let ways = match direction {
            Direction::Right => vec![(from, to)],
            Direction::Left => vec![(to, from)],
            Direction::Bi => vec![(from, to), (to, from)],
        };
        for ((subject, object), label) in ways.into_iter().cartesian_product(&labels) {
            facts.push(Fact::new(subject, label, object));
        }
    }
    Ok(Some(Example { text, entities, facts, ..Example::default() }))
}

/// A project may call its text anything.
fn text_of(data: &Map<String, Value>) -> Result<&str, String> {
    let only_string = || data.values().filter_map(Value::as_str).exactly_one().ok();
    let text = data.get("text").and_then(Value::as_str).or_else(only_string);
    text.ok_or_else(|| {
        format!("the task's data has no \"text\", only {:?}", data.keys().collect_vec())
    })
}
