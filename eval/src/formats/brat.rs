//! brat's standoff format: `NAME.txt` beside `NAME.ann`.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::entity_with_id;
use super::spans::{self, Mark, Unit};
use crate::input::Source;
use crate::{Example, Fact};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) fn is_annotations(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ann")
}

/// The `.ann` file beside a `.txt` file.
pub(super) fn annotations_of(path: &Path) -> Option<PathBuf> {
    let annotations = path.with_extension("ann");
    (path.extension()? == "txt" && annotations.is_file()).then_some(annotations)
}

/// Reads entities and relations. Events, attributes and notes are passed over.
pub(super) fn read(path: &Path, progress: &ProgressBar) -> Result<Example, String> {
    let annotations = read_text(path, progress)?;
    let text_path = path.with_extension("txt");
    let text = read_text(&text_path, &ProgressBar::hidden())
        .map_err(|error| format!("its text, {}: {error}", text_path.display()))?;
    let (mut ids, mut marks, mut relations) = (Vec::new(), Vec::new(), Vec::new());
    for (number, line) in (1..).zip(annotations.trim_start_matches(BYTE_ORDER_MARK).lines()) {
        let expected = |form: &str| format!("line {number} is not like {form:?}");
        if line.starts_with('T') {
            let (id, mark) = entity(line).ok_or_else(|| expected("T1\tType 0 4\tText"))?;
            ids.push(id);
            marks.push(mark);
        } else if line.starts_with('R') {
            relations.push(relation(line).ok_or_else(|| expected("R1\tName Arg1:T1 Arg2:T2"))?);
        }
    }
    // An editor may have added a mark or carriage returns since the offsets were counted.
    let plain = text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
    let place = |text: String| {
        spans::entities(&text, &marks, &[Unit::Characters, Unit::Utf16]).map(|found| (text, found))
    };
    let (text, entities) = place(text).or_else(|error| place(plain).map_err(|_| error))?;
    let fact = |[subject, name, object]: [&str; 3]| {
        Ok(Fact::new(entity_with_id(&ids, &subject)?, name, entity_with_id(&ids, &object)?))
    };
    let facts = relations.into_iter().map(fact).collect::<Result<_, String>>()?;
    Ok(Example { text, entities, facts, ..Example::default() })
}

fn read_text(path: &Path, progress: &ProgressBar) -> Result<String, String> {
    let bytes = Source::file(path).read_whole(progress).map_err(|error| error.to_string())?;
    String::from_utf8(bytes).map_err(|error| format!("the file is not UTF-8: {error}"))
}

/// A mention in pieces, as `0 4;9 12`, reaches from its first piece to its last.
fn entity(line: &str) -> Option<(&str, Mark)> {
    let mut fields = line.splitn(3, '\t');
    let (id, (kind, offsets)) = (fields.next()?, fields.next()?.split_once(' ')?);
    let offsets = offsets.trim().split([' ', ';']).map(|offset| offset.parse().ok());
    let offsets: Vec<usize> = offsets.collect::<Option<_>>()?;
    let [start, .., end] = offsets[..] else { return None };
    let quote = fields.next().filter(|_| offsets.len() == 2).map(str::to_owned);
    Some((id, Mark { span: start..end, quote, kind: Some(kind.to_owned()) }))
}

/// The subject's id, the relation's name and the object's id.
fn relation(line: &str) -> Option<[&str; 3]> {
    let mut fields = line.split_whitespace().skip(1);
    let name = fields.next()?;
    let mut arguments = [fields.next()?.split_once(':')?, fields.next()?.split_once(':')?];
    if arguments[0].0 == "Arg2" {
        arguments.reverse();
    }
    Some([arguments[0].1, name, arguments[1].1])
}
