//! Reads a TSV or CSV table as people save it.

use std::borrow::Cow;

use crate::{ErrorKind, Result};

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];
/// How far down the header may be, below a title.
const HEADER_SEARCH_LINES: usize = 20;
const MOST_CELL_LINES: usize = 100;

/// A kind of table: `N` columns that every row needs, and perhaps one more.
pub struct Table<const N: usize> {
    /// For messages, as in "a gazetteer".
    pub what: &'static str,
    /// The titles that each column may have. With no header, these are the first columns.
    pub needed: [&'static [&'static str]; N],
    /// The title of a column that only a header can name.
    pub optional: Option<&'static str>,
    /// Whether a row with more cells than the first is refused, since its last was probably cut
    /// at a comma.
    pub is_even: bool,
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
    width: usize,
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
        let mut rows = (1..).zip(lines).skip(columns.first_row);
        while let Some((number, line)) = rows.next() {
            let line = whole_row(line, columns.separator, &mut rows);
            let cells = cells(&line, columns.separator);
            if self.is_even && cells.iter().skip(columns.width).any(|cell| !cell.is_empty()) {
                return Err(ErrorKind::Input
                    .error(format_args!("line {number} has more cells than the first: {line:?}")));
            }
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
                Some(Columns { first_row, separator, width: cells.len(), needed, optional })
            })
        });
        let headless = || {
            let line = lines.into_iter().find(|line| !line.trim().is_empty())?;
            let separator = SEPARATORS.into_iter().find(|&s| cells(line, s).len() >= N)?;
            let needed = std::array::from_fn(|column| column);
            let width = cells(line, separator).len();
            Some(Columns { first_row: 0, separator, width, needed, optional: None })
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

/// Takes the next few lines too, if they close a quoted cell of a CSV row. TSV is seldom quoted, and
/// a stray quotation mark must not swallow the rows below it.
fn whole_row<'a>(
    line: &'a str,
    separator: char,
    rest: &mut (impl Iterator<Item = (usize, &'a str)> + Clone),
) -> Cow<'a, str> {
    let has_odd_quotes = |line: &str| line.contains('"') && line.matches('"').count() % 2 == 1;
    let opens_a_cell = || line.split(separator).any(|cell| cell.starts_with('"'));
    if separator == '\t' || !has_odd_quotes(line) || !opens_a_cell() {
        return line.into();
    }
    let closing =
        rest.clone().take(MOST_CELL_LINES).enumerate().find(|(_, own)| has_odd_quotes(own.1));
    match closing {
        Some((last, (_, own))) if own.ends_with('"') || own.contains(&format!("\"{separator}")) => {
            rest.take(last + 1).fold(line.to_owned(), |row, (_, more)| row + "\n" + more).into()
        }
        _ => line.into(),
    }
}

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
