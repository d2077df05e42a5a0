//! A table of names, with their types and ids: rows → an index → look-ups and scans.

mod build;
mod bytes;
mod file;
mod filter;
mod hash;
mod index;
mod scan;

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;
use filter::Filters;
use hash::Hash;
use index::Index;
use indexmap::IndexMap;
pub use scan::ListedName;

use crate::names::fold;
use crate::{Error, ErrorKind, Result, utf8_reader};

/// Names, with their types and ids. Names match whatever their case, spacing or Unicode form, and
/// `_` counts as a space. A name that is listed twice keeps its first type.
pub struct Gazetteer {
    /// With the line that each first stands on.
    types: IndexMap<String, usize>,
    filters: Filters,
    index: Index,
    /// From each id to the place of its line in `aliases`. Places rise with ids, so one also leads
    /// back to its id.
    ids: fst::Map<Bytes>,
    /// For each of the index's entries, its id's place. Empty if the table has no ids.
    entry_ids: Bytes,
    /// A line for each id, with the normal forms of its first few names.
    aliases: Bytes,
}

/// What a row says of a name: the number of its type, and these flags.
#[derive(Clone, Copy, PartialEq)]
struct Sense(u16);

impl Sense {
    /// The name is the row's, folded. It types mentions, and is found in texts.
    const LISTED: u16 = 1 << 15;
    /// The name is the normal form of the row's, and the row has an id.
    const HAS_ID: u16 = 1 << 14;
    /// The row's name has a capital.
    const CAPITALISED: u16 = 1 << 13;
    const MOST_TYPES: usize = Self::CAPITALISED as usize;

    fn is(self, flag: u16) -> bool {
        self.0 & flag != 0
    }

    fn kind(self) -> usize {
        usize::from(self.0) % Self::MOST_TYPES
    }
}

/// A mapped file must not be written to, so only one that takes long to read is mapped.
const MOST_READ_BYTES: u64 = 64 << 20;

fn io_error(error: io::Error) -> Error {
    ErrorKind::Io.error(error)
}

impl Gazetteer {
    /// Opens a table, or a file that [`write`](Self::write) made: see [`read`](Self::read).
    ///
    /// Such a file of over 64 MiB is mapped, not read. While it is open, replace it by renaming
    /// another over it, as you would a shared library: writing into it can end the process.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let mut file = fs::File::open(path).map_err(io_error)?;
            let mut start = Vec::new();
            (&mut file).take(file::START_BYTES).read_to_end(&mut start).map_err(io_error)?;
            match file::is_built(&start)
                && file.metadata().map_err(io_error)?.len() > MOST_READ_BYTES
            {
                true => file::read(&Bytes::map(&file).map_err(io_error)?),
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
            true => file::read(&bytes.into()),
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
        self.senses(Hash::of(&fold(name)), Sense::LISTED).map(|(_, sense)| sense.kind())
    }

    /// The one id that the table gives a name, in its normal form, with a type that is `wanted`.
    pub(super) fn id_of(&self, name: &str, wanted: impl Fn(usize) -> bool) -> Option<String> {
        let ids = self.has_ids().then(|| self.entry_ids.as_chunks().0)?;
        let mut ids = (self.senses(Hash::of(name), Sense::HAS_ID))
            .filter(|(_, sense)| wanted(sense.kind()))
            .filter_map(|(place, _)| ids.get(place).copied().map(u32::from_le_bytes));
        let first = ids.next()?;
        let id = ids.all(|id| id == first).then(|| self.ids.as_fst().get_key(first.into()))?;
        String::from_utf8(id?).ok()
    }

    pub(super) fn has_ids(&self) -> bool {
        !self.ids.is_empty()
    }

    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.ids.contains_key(id)
    }

    /// The normal forms of the first few names that the table lists with `id`.
    pub(crate) fn names_of(&self, id: &str) -> Vec<&str> {
        let rest = self.ids.get(id).and_then(|place| self.aliases.get(place as usize..));
        let line = rest.and_then(|rest| rest.split(|&byte| byte == b'\n').next());
        line.and_then(|line| str::from_utf8(line).ok())
            .iter()
            .flat_map(|own| own.split('\t'))
            .collect()
    }

    fn senses(&self, name: Hash, flag: u16) -> impl Iterator<Item = (usize, Sense)> {
        let is_usable = move |sense: Sense| sense.is(flag) && sense.kind() < self.types.len();
        self.index.senses(name).filter(move |&(_, sense)| is_usable(sense))
    }
}

impl Default for Gazetteer {
    fn default() -> Self {
        Self::of_names([]).expect("an empty table has no fault")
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
        let mut file = Vec::new();
        Gazetteer::read(table.as_bytes()).unwrap().write(&mut file).unwrap();
        Gazetteer::read(&file[..]).unwrap()
    }

    #[test]
    fn tables_read_the_same_however_they_were_saved() {
        for table in [
            "name\ttype\nPorto\tLOC\nMarsh, Zoë\tPER\nMarsh, Zoë\tORG\n",
            "\"Porto\tLOC\nMarsh, Zoë\tPER",
            "\u{feff}Type,Name,id\r\nLOC,Porto,1\r\n\r\nPER,\"Marsh, Zoë\",2\r\n,,\r\n",
            "name,note,type\n\"Marsh, Zoë\",\"paints\r\n\r\nand \"\"sings\"\"\",PER\n",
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
             Q90,PARIS,LOC\n,Paris,ORG\nn/a,Paris,ORG\nQ90,The City of Light,LOC",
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
