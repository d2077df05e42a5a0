//! A table of names, with their types and ids: rows → two automata → look-ups and scans.

mod build;
mod file;
mod scan;

use std::fs;
use std::io::{self, Cursor, Read};
use std::path::Path;

use fst::raw::Fst;
use indexmap::IndexMap;
pub use scan::ListedName;

use crate::names::fold;
use crate::{Error, ErrorKind, Result, utf8_reader};

/// Names, with their types and ids. Names match whatever their case, spacing or Unicode form, and
/// `_` counts as a space. A name that is listed twice keeps its first type.
#[derive(Default)]
pub struct Gazetteer {
    /// With the line that each first stands on.
    types: IndexMap<String, usize>,
    names: Names,
    ids: Names,
    /// A [`Sense`] for each row of each name, in the order of the table.
    senses: Vec<u8>,
    /// For each sense, its id's place in `aliases`. Empty if the table has no ids.
    sense_ids: Vec<u8>,
    /// For each id, the places in `senses` of its first few names. The last is marked.
    aliases: Vec<u8>,
}

/// From a key to the place of its first record. Places rise with keys, so one leads back to its key.
#[derive(Default)]
struct Names(fst::Map<Vec<u8>>);

/// What a row says of a key: the number of its type, and these flags.
#[derive(Clone, Copy, PartialEq)]
struct Sense(u16);

impl Sense {
    /// It is the last of its key.
    const LAST: u16 = 1 << 15;
    /// The key is the row's name, folded. It types mentions, and is found in texts.
    const FOLDED: u16 = 1 << 14;
    /// The key is the normal form of the row's name, and the row has an id.
    const NORMAL: u16 = 1 << 13;
    /// The row's name has a capital.
    const CAPITALISED: u16 = 1 << 12;
    const MOST_TYPES: usize = Self::CAPITALISED as usize;

    fn is(self, flag: u16) -> bool {
        self.0 & flag != 0
    }

    fn kind(self) -> usize {
        usize::from(self.0) % Self::MOST_TYPES
    }
}

/// Marks an id's last alias.
const LAST_ALIAS: u32 = 1 << 31;

fn io_error(error: io::Error) -> Error {
    ErrorKind::Io.error(error)
}

impl Gazetteer {
    /// Opens a table, or a file that [`write`](Self::write) made: see [`read`](Self::read).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let mut file = fs::File::open(path).map_err(io_error)?;
            let mut start = Vec::new();
            (&mut file).take(file::START_BYTES).read_to_end(&mut start).map_err(io_error)?;
            // Only a file, unlike a pipe, can be read where it lies.
            match path.is_file() && file::is_built(&start) {
                true => file::read(file),
                false => Self::read(start.chain(file)),
            }
        };
        open().map_err(|error| error.about(path.display()))
    }

    /// Reads a TSV or CSV table with the columns `name`, `type` and optionally `id`. With no
    /// header, the first two columns are the name and the type. It also reads what
    /// [`write`](Self::write) wrote.
    pub fn read(table: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        utf8_reader(table).read_to_end(&mut bytes).map_err(io_error)?;
        match file::is_built(&bytes) {
            true => file::read(Cursor::new(bytes)),
            false => build::of_table(&bytes),
        }
    }

    /// Writes it in a form that opens at once, however many names it has.
    pub fn write(&self, to: impl io::Write) -> io::Result<()> {
        file::write(self, to)
    }

    /// The types that the table uses.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.types.keys().map(String::as_str)
    }

    /// The type that the table gives `name`.
    pub fn type_of(&self, name: &str) -> Option<&str> {
        Some(self.types.get_index(self.kinds_of(name).next()?)?.0)
    }

    /// The listed names that stand in `text` as whole words, the longest at each place. Where a
    /// name is also an ordinary word, as "Reading" is, the word is passed over.
    pub fn find(&self, text: &str) -> Vec<ListedName<'_>> {
        scan::scan(self, text)
    }

    /// The place in `types` of each of the table's types. One that is not there is an error.
    pub fn type_ids(&self, types: &[String]) -> Result<Vec<usize>> {
        self.type_ids_by(|name| super::type_named(types, name))
    }

    pub(super) fn type_ids_by(&self, id: impl Fn(&str) -> Result<usize>) -> Result<Vec<usize>> {
        let id = |(name, line): (&String, &usize)| {
            id(name).map_err(|error| error.about(format_args!("line {line} of the gazetteer")))
        };
        self.types.iter().map(id).collect()
    }

    /// The numbers of the types that the table lists `name` with.
    pub(super) fn kinds_of(&self, name: &str) -> impl Iterator<Item = usize> {
        let senses = self.senses_from(self.names.place(&fold(name)));
        senses.filter(|(_, sense)| sense.is(Sense::FOLDED)).map(|(_, sense)| sense.kind())
    }

    /// The one id that the table gives a name, in its normal form, with a type that is `wanted`.
    pub(super) fn id_of(&self, name: &str, wanted: impl Fn(usize) -> bool) -> Option<String> {
        let ids = self.has_ids().then(|| self.sense_ids.as_chunks().0)?;
        let senses = self.senses_from(self.names.place(name));
        let mut ids = senses
            .filter(|(_, sense)| sense.is(Sense::NORMAL) && wanted(sense.kind()))
            .filter_map(|(place, _)| ids.get(place).copied().map(u32::from_le_bytes));
        let first = ids.next()?;
        ids.all(|id| id == first).then(|| self.ids.key(first))?
    }

    pub(super) fn has_ids(&self) -> bool {
        !self.sense_ids.is_empty()
    }

    /// The normal forms of the first few names that the table lists with `id`.
    pub(crate) fn names_of(&self, id: &str) -> Vec<String> {
        let aliases = self.ids.place(id).and_then(|first| self.aliases.as_chunks().0.get(first..));
        let aliases = aliases.unwrap_or_default().iter().copied().map(u32::from_le_bytes);
        let aliases = up_to_last(aliases, |alias| alias & LAST_ALIAS != 0);
        aliases.filter_map(|alias| self.names.key(alias & !LAST_ALIAS)).collect()
    }

    /// A key's senses, each after its place.
    fn senses_from(&self, first: Option<usize>) -> impl Iterator<Item = (usize, Sense)> {
        let senses = first.and_then(|first| self.senses.as_chunks().0.get(first..));
        let senses = senses.unwrap_or_default().iter().map(|&s| Sense(u16::from_le_bytes(s)));
        (first.unwrap_or(0)..).zip(up_to_last(senses, |sense| sense.is(Sense::LAST)))
    }
}

fn up_to_last<T>(
    items: impl Iterator<Item = T>,
    is_last: impl Fn(&T) -> bool,
) -> impl Iterator<Item = T> {
    let mut is_over = false;
    items.take_while(move |item| !std::mem::replace(&mut is_over, is_last(item)))
}

impl Names {
    fn automaton(&self) -> &Fst<Vec<u8>> {
        self.0.as_fst()
    }

    fn place(&self, key: &str) -> Option<usize> {
        self.0.get(key).map(|place| place as usize)
    }

    fn key(&self, place: u32) -> Option<String> {
        String::from_utf8(self.automaton().get_key(place.into())?).ok()
    }
}

impl std::fmt::Debug for Gazetteer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gazetteer").field("types", &self.types.keys()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As it is after a trip through its file.
    pub fn gazetteer(table: &str) -> Gazetteer {
        let mut file = Cursor::new(Vec::new());
        Gazetteer::read(table.as_bytes()).unwrap().write(&mut file).unwrap();
        Gazetteer::read(&file.get_ref()[..]).unwrap()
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
            assert_eq!(gazetteer(table).type_of("MARSH,_zoe\u{308}"), Some("PER"), "{table:?}");
            assert_eq!(gazetteer(table).type_of("name"), None);
        }
    }

    #[test]
    fn an_id_belongs_to_a_name_and_a_type_that_have_no_other() {
        let gazetteer = gazetteer(
            "ID,name,type\nQ90,Paris,LOC\nQ8,Paris,PER\nQ9,Paris,PER\nQ8,Paris,PER\n\
             Q90,PARIS,LOC\n,Paris,ORG\nQ90,The City of Light,LOC",
        );
        let ids = [0, 1, 2].map(|kind| gazetteer.id_of("paris", |own| own == kind));
        assert_eq!(ids, [Some("Q90".to_owned()), None, None]);
        assert_eq!(gazetteer.names_of("Q90"), ["paris", "city of light"]);
        assert_eq!(gazetteer.type_of("City of Light"), None);
    }

    #[test]
    fn keys_that_begin_one_another_are_told_apart() {
        let rows: String = (0..300).map(|n| format!("n{n},T,Q{}\n", 299 - n)).collect();
        let gazetteer = gazetteer(&format!("name,type,id\n{rows}"));
        for (name, id) in (0..300).map(|n| (format!("n{n}"), format!("Q{}", 299 - n))) {
            assert_eq!(gazetteer.names_of(&id), [&*name]);
            assert_eq!(gazetteer.id_of(&name, |_| true), Some(id));
        }
    }

    #[test]
    fn a_bad_row_is_named() {
        let error = |table: &[u8]| Gazetteer::read(table).unwrap_err().to_string();
        assert!(error(b"name\ttype\nPorto\tLOC\nLahore\n").starts_with("line 3 needs"));
        assert_eq!(error(b"name\ttype\nTroms\xf8\tLOC\n"), "line 2 is not UTF-8");
    }
}
