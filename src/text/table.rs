//! Reads a TSV or CSV table as people save it.

use std::borrow::Cow;

use crate::{ErrorKind, Result};

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];
/// How far down the header may be, below a title.
const HEADER_SEARCH_LINES: usize = 20;

/// A kind of table: `N` columns that every row needs, and perhaps one more.
pub struct Table<const N: usize> {
    /// For messages, as in "a gazetteer".
    pub what: &'static str,
    /// The titles that each column may have. With no header, these are the first columns.
    pub needed: [&'static [&'static str]; N],
    /// The title of a column that only a header can name.
    pub optional: Option<&'static str>,
}

/// A row's cells, without the spaces around them.
pub struct Row<'a, const N: usize> {
    /// From 1.
    pub line: usize,
    /// None is empty.
    pub needed: [&'a str; N],
    /// None if it is empty.
    pub optional: Option<&'a str>,
}

/// Where a table's rows begin, and which columns matter.
struct Columns<const N: usize> {
    first_row: usize,
    separator: char,
    needed: [usize; N],
    optional: Option<usize>,
}

impl<const N: usize> Table<N> {
    /// Gives `take` each row that is not blank.
    pub fn read(&self, bytes: &[u8], mut take: impl FnMut(Row<'_, N>) -> Result<()>) -> Result<()> {
        let table = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            ErrorKind::Input.error(format_args!("line {line} is not UTF-8"))
        })?;
        let lines = table.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let columns = self.find_columns(lines.clone())?;
        for (number, line) in (1..).zip(lines).skip(columns.first_row) {
            let cells = cells(line, columns.separator);
            let cell = |column: usize| cells.get(column).map_or("", |cell| cell);
            let needed = columns.needed.map(cell);
            if !needed.contains(&"") {
                let optional = columns.optional.map(cell).filter(|cell| !cell.is_empty());
                take(Row { line: number, needed, optional })?;
            } else if needed != [""; N] {
                let titles = self.titles();
                return Err(ErrorKind::Input
                    .error(format_args!("line {number} needs the columns {titles}: {line:?}")));
            }
        }
        Ok(())
    }

    fn find_columns<'a>(&self, lines: impl Iterator<Item = &'a str> + Clone) -> Result<Columns<N>> {
        let mut top = (1..).zip(lines.clone()).take(HEADER_SEARCH_LINES);
        let header = top.find_map(|(first_row, line)| {
            SEPARATORS.into_iter().find_map(|separator| {
                let cells = cells(line, separator);
                let column = |title| cells.iter().position(|c| c.eq_ignore_ascii_case(title));
                let mut needed = [0; N];
                for (needed, titles) in needed.iter_mut().zip(self.needed) {
                    *needed = titles.iter().copied().find_map(column)?;
                }
                let optional = self.optional.and_then(column);
                Some(Columns { first_row, separator, needed, optional })
            })
        });
        let headless = || {
            let line = lines.into_iter().find(|line| !line.trim().is_empty())?;
            let separator = SEPARATORS.into_iter().find(|&s| cells(line, s).len() >= N)?;
            let needed = std::array::from_fn(|column| column);
            Some(Columns { first_row: 0, separator, needed, optional: None })
        };
        header.or_else(headless).ok_or_else(|| {
            let (what, titles) = (self.what, self.titles());
            ErrorKind::Input.error(format_args!("{what} needs the columns {titles}, as TSV or CSV"))
        })
    }

    fn titles(&self) -> String {
        let titles = self.needed.map(|titles| titles[0]);
        format!("{} and {}", titles[..N - 1].join(", "), titles[N - 1])
    }
}

/// A line at a time, so that a stray quotation mark cannot swallow the rows below it.
fn cells(line: &str, separator: char) -> Vec<Cow<'_, str>> {
    let as_written = || line.split(separator).map(|cell| cell.trim().into()).collect();
    let quotes_a_cell = |cell: &str| cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"');
    if !line.contains('"') || (separator == '\t' && !line.split('\t').any(quotes_a_cell)) {
        return as_written();
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator as u8)
        .trim(csv::Trim::All)
        .from_reader(line.as_bytes());
    reader.deserialize().next().and_then(|row| row.ok()).unwrap_or_else(as_written)
}
