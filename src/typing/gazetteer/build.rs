//! Makes a gazetteer of rows.

use std::ops::Range;

use indexmap::IndexMap;

use super::filter::FilterBuilder;
use super::hash::Hash;
use super::index::Index;
use super::{Bytes, Gazetteer, Sense};
use crate::names::{MAX_NAMES, fold, normalise_folded};
use crate::text::{Row, Table};
use crate::{ErrorKind, Result};

const TABLE: Table<2> = Table {
    what: "a gazetteer",
    needed: [&["name"], &["type"]],
    optional: Some("id"),
    is_even: false,
};
/// What programs write for a missing value. Taken as an id, it would make many names one entity.
const NO_ID: [&str; 8] = ["NA", "N/A", "#N/A", "NaN", "None", "NULL", "\\N", "-"];

#[derive(Default)]
struct Builder {
    types: IndexMap<String, usize>,
    /// Each with its row's place in `with_ids`, if it gives an id.
    senses: Vec<(Hash, Sense, Option<u32>)>,
    filters: FilterBuilder,
    /// Ids and normal names, as ranges of `text`. A string each would take several times the memory.
    with_ids: Vec<[Range<u32>; 2]>,
    text: String,
}

pub(super) fn of_table(bytes: &[u8]) -> Result<Gazetteer> {
    let mut builder = Builder::default();
    TABLE.read(bytes, |row| builder.add(row))?;
    builder.finish()
}

impl Gazetteer {
    /// A gazetteer that only finds `names`.
    #[doc(hidden)]
    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut builder = Builder::default();
        for name in names {
            builder.add(Row { line: 0, needed: [name, ""], optional: None })?;
        }
        builder.finish()
    }
}

impl Builder {
    fn add(&mut self, Row { line, needed: [name, kind], optional: id }: Row<'_, 2>) -> Result<()> {
        let known = self.types.get_index_of(kind);
        let kind = known.unwrap_or_else(|| self.types.insert_full(kind.to_owned(), line).0);
        if kind == Sense::MOST_TYPES {
            return Err(
                ErrorKind::Input.error(format_args!("line {line} brings the types to over {kind}"))
            );
        }
        let capitalised = if name.contains(char::is_uppercase) { Sense::CAPITALISED } else { 0 };
        let (folded, sense) = (fold(name), |flags| Sense(kind as u16 | capitalised | flags));
        self.filters.add(&folded, capitalised == 0);
        // Folding can join words, as it does "Zip™".
        if !name.is_ascii() {
            self.filters.add(name, capitalised == 0);
        }
        let mut listed = (Hash::of(&folded), sense(Sense::LISTED), None);
        if let Some(id) = id.filter(|id| !NO_ID.iter().any(|none| id.eq_ignore_ascii_case(none))) {
            let (normal, row) = (normalise_folded(&folded), Some(self.with_ids.len() as u32));
            let ranges = [self.store(id)?, self.store(&normal)?];
            self.with_ids.push(ranges);
            match normal == folded {
                true => listed = (listed.0, sense(Sense::LISTED | Sense::HAS_ID), row),
                false => self.senses.push((Hash::of(&normal), sense(Sense::HAS_ID), row)),
            }
        }
        self.senses.push(listed);
        Ok(())
    }

    fn store(&mut self, text: &str) -> Result<Range<u32>> {
        self.text.push_str(text);
        let end = i32::try_from(self.text.len())
            .map_err(|_| ErrorKind::TooLarge.error("the names and ids are over 2 GiB"))?;
        Ok(end as u32 - text.len() as u32..end as u32)
    }

    fn finish(self) -> Result<Gazetteer> {
        let Self { types, mut senses, filters, with_ids, text } = self;
        let part = |row: usize, part: usize| {
            &text[with_ids[row][part].start as usize..with_ids[row][part].end as usize]
        };
        let mut rows: Vec<_> = (0..with_ids.len()).collect();
        rows.sort_by_key(|&row| part(row, 0));
        let (mut id_of_row, mut aliases) = (vec![0; rows.len()], String::new());
        let ids = rows.chunk_by(|&a, &b| part(a, 0) == part(b, 0)).map(|own| {
            let (place, mut names) = (aliases.len() as u32, Vec::new());
            for &row in own {
                id_of_row[row] = place;
                if names.len() < MAX_NAMES && !names.contains(&part(row, 1)) {
                    names.push(part(row, 1));
                }
            }
            aliases.extend([&names.join("\t"), "\n"]);
            (part(own[0], 0), u64::from(place))
        });
        let ids = fst::Map::from_iter(ids).and_then(|ids| ids.map_data(Bytes::from));
        let ids = ids.map_err(|error| ErrorKind::Internal.error(error))?;

        let id = |row: Option<u32>| row.map_or(0, |row| id_of_row[row as usize]);
        senses.sort_by_key(|&(hash, ..)| hash);
        senses.dedup_by_key(|&mut (hash, sense, row)| (hash, sense, id(row)));
        let index = Index::new(senses.iter().map(|&(hash, sense, _)| (hash, sense)));
        let entry_ids = senses.iter().take_while(|_| !ids.is_empty()).map(|&(.., row)| id(row));
        let entry_ids = Vec::from_iter(entry_ids.flat_map(u32::to_le_bytes)).into();
        let (filters, aliases) = (filters.finish(), aliases.into_bytes().into());
        Ok(Gazetteer { types, filters, index, ids, entry_ids, aliases })
    }
}
