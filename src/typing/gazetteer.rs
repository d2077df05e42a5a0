//! A table of names, with their types and ids.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::ids::Ids;
use crate::names::{fold, normalise_folded};
use crate::options::find_label;
use crate::{ErrorKind, Result, utf8_reader};

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];
/// How far down the header may be, below a title.
const HEADER_SEARCH_LINES: usize = 20;

/// Names, with their types and ids. Names match whatever their case, spacing or Unicode form, and
/// `_` counts as a space. A name that is listed twice keeps its first type.
#[derive(Debug, Default)]
pub struct Gazetteer {
    names: HashMap<Box<str>, usize>,
    ids: Ids,
    /// With the line that each first stands on.
    types: IndexMap<String, usize>,
}

/// Where a table's rows begin, and which columns matter.
struct Columns {
    first_row: usize,
    separator: char,
    name: usize,
    kind: usize,
    id: Option<usize>,
}

impl Gazetteer {
    /// Reads the table in a file: see [`read`](Self::read).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| ErrorKind::Io.error(error));
        file.and_then(Self::read).map_err(|error| error.about(path.display()))
    }

    /// Reads a TSV or CSV table with the columns `name`, `type` and optionally `id`. With no
    /// header, the first two columns are the name and the type.
    pub fn read(table: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        utf8_reader(table).read_to_end(&mut bytes).map_err(|error| ErrorKind::Io.error(error))?;
        let table = str::from_utf8(&bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            ErrorKind::Input.error(format_args!("line {line} is not UTF-8"))
        })?;
        let lines: Vec<_> = table
            .trim_start_matches('\u{feff}')
            .lines()
            .flat_map(|line| line.split('\r'))
            .collect();
        let columns = Columns::find(&lines)?;
        let mut gazetteer = Self::default();
        for (number, line) in (1..).zip(lines).skip(columns.first_row) {
            let cells = cells(line, columns.separator);
            let cell = |column: usize| cells.get(column).filter(|cell| !cell.is_empty());
            match (cell(columns.name), cell(columns.kind)) {
                (Some(name), Some(kind)) => {
                    let kind = gazetteer.types.entry(kind.clone());
                    let folded = fold(name);
                    if let Some(id) = columns.id.and_then(cell) {
                        gazetteer.ids.insert(normalise_folded(&folded), kind.index(), id);
                    }
                    gazetteer.names.entry(folded.into()).or_insert(kind.index());
                    kind.or_insert(number);
                }
                (None, None) => {}
                _ => {
                    return Err(ErrorKind::Input
                        .error(format_args!("line {number} needs a name and a type: {line:?}")));
                }
            }
        }
        Ok(gazetteer)
    }

    /// The place in `types` of each of the table's types. One that is not there is an error.
    pub fn type_ids(&self, types: &[String]) -> Result<Vec<usize>> {
        let id = |(name, line): (&String, &usize)| {
            find_label(types, "type", name)
                .map_err(|error| error.about(format_args!("line {line} of the gazetteer")))
        };
        self.types.iter().map(id).collect()
    }

    /// The types that the table uses.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.types.keys().map(String::as_str)
    }

    /// The type that the table gives `name`.
    pub fn type_of(&self, name: &str) -> Option<&str> {
        Some(self.types.get_index(self.find(name)?)?.0)
    }

    /// The one id that the table gives a name of this type. The name is in its normal form.
    pub(crate) fn id_of(&self, name: &str, kind: &str) -> Option<&str> {
        self.ids.id_of(name, self.types.get_index_of(kind)?)
    }

    /// The normal forms of the names that the table lists with `id`.
    pub(crate) fn names_of(&self, id: &str) -> &[String] {
        self.ids.names_of(id)
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.names.get(fold(name).as_str()).copied()
    }
}

impl Columns {
    fn find(lines: &[&str]) -> Result<Self> {
        let header = (1..).zip(lines).take(HEADER_SEARCH_LINES).find_map(|(first_row, line)| {
            SEPARATORS.into_iter().find_map(|separator| {
                let cells = cells(line, separator);
                let column = |title| cells.iter().position(|c| c.eq_ignore_ascii_case(title));
                let (name, kind, id) = (column("name")?, column("type")?, column("id"));
                Some(Self { first_row, separator, name, kind, id })
            })
        });
        let headless = || {
            let line = lines.iter().find(|line| !line.trim().is_empty())?;
            let separator = SEPARATORS.into_iter().find(|&s| cells(line, s).len() > 1)?;
            Some(Self { first_row: 0, separator, name: 0, kind: 1, id: None })
        };
        header.or_else(headless).ok_or_else(|| {
            ErrorKind::Input.error("a gazetteer needs the columns name and type, as TSV or CSV")
        })
    }
}

/// A line at a time, so that a stray quotation mark cannot swallow the rows below it.
fn cells(line: &str, separator: char) -> Vec<String> {
    let as_written = || line.split(separator).map(|cell| cell.trim().to_owned()).collect();
    let quotes_a_cell = |cell: &str| cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"');
    let is_quoted = match separator {
        '\t' => line.split('\t').any(quotes_a_cell),
        _ => line.contains('"'),
    };
    if !is_quoted {
        return as_written();
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator as u8)
        .trim(csv::Trim::All)
        .from_reader(line.as_bytes());
    reader.deserialize().next().and_then(|row| row.ok()).unwrap_or_else(as_written)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn type_of(table: &str, name: &str) -> Option<String> {
        let gazetteer = Gazetteer::read(table.as_bytes()).unwrap();
        gazetteer.find(name).map(|kind| gazetteer.types.get_index(kind).unwrap().0.clone())
    }

    #[test]
    fn tables_read_the_same_however_they_were_saved() {
        for table in [
            "name\ttype\nPorto\tLOC\nMarsh, Zoë\tPER\nMarsh, Zoë\tORG\n",
            "\"Porto\tLOC\nMarsh, Zoë\tPER",
            "\u{feff}Type,Name,id\r\nLOC,Porto,1\r\n\r\nPER,\"Marsh, Zoë\",2\r\n,,\r\n",
            "name,type\rPorto,LOC\r\"Marsh, Zoë\",PER\r",
            "People we know\n\nNAME;TYPE\n Marsh,  Zoë ; PER\n",
            "\"name\"\t\"type\"\n\"Marsh, Zoë\"\t\"PER\"\n",
        ] {
            assert_eq!(type_of(table, "MARSH,_zoe\u{308}").as_deref(), Some("PER"), "{table:?}");
            assert_eq!(type_of(table, "name"), None);
        }
    }

    #[test]
    fn an_id_belongs_to_a_name_and_a_type_that_have_no_other() {
        let table = "ID,name,type\nQ90,Paris,LOC\nQ8,Paris,PER\nQ9,Paris,PER\nQ8,Paris,PER\n\
                     Q90,PARIS,LOC\nQ90,The City of Light,LOC";
        let gazetteer = Gazetteer::read(table.as_bytes()).unwrap();
        let ids = ["LOC", "PER", "ORG"].map(|kind| gazetteer.id_of("paris", kind));
        assert_eq!(ids, [Some("Q90"), None, None]);
        assert_eq!(gazetteer.names_of("Q90"), ["paris", "city of light"]);
    }

    #[test]
    fn a_bad_row_is_named() {
        let error = |table: &[u8]| Gazetteer::read(table).unwrap_err().to_string();
        assert!(error(b"name\ttype\nPorto\tLOC\nLahore\n").starts_with("line 3 needs"));
        assert_eq!(error(b"name\ttype\nTroms\xf8\tLOC\n"), "line 2 is not UTF-8");
    }
}
