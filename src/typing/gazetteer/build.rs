//! Makes a gazetteer of rows.

use std::ops::Range;

use indexmap::IndexMap;

use super::{Gazetteer, LAST_ALIAS, Names, Sense};
use crate::names::{MAX_NAMES, fold, normalise_folded};
use crate::text::{Row, Table};
use crate::{ErrorKind, Result};

const TABLE: Table<2> =
    Table { what: "a gazetteer", needed: [&["name"], &["type"]], optional: Some("id") };

#[derive(Default)]
struct Builder {
    types: IndexMap<String, usize>,
    /// Keys and ids end to end. A string each would take several times the memory.
    text: String,
    entries: Vec<Entry>,
}

/// Its key's place in the text also tells the order of the rows.
struct Entry {
    key: Range<u32>,
    id: Range<u32>,
    sense: Sense,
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
        let folded = fold(name);
        let normal = id.map(|_| normalise_folded(&folded));
        let id = self.store(id.unwrap_or_default())?;
        let mut add = |key: &str, flags| {
            if !key.is_empty() {
                let (key, sense) = (self.store(key)?, Sense(kind as u16 | capitalised | flags));
                self.entries.push(Entry { key, id: id.clone(), sense });
            }
            Ok(())
        };
        match normal {
            Some(normal) if normal == folded => add(&folded, Sense::FOLDED | Sense::NORMAL),
            Some(normal) => add(&folded, Sense::FOLDED).and(add(&normal, Sense::NORMAL)),
            None => add(&folded, Sense::FOLDED),
        }
    }

    fn store(&mut self, text: &str) -> Result<Range<u32>> {
        self.text.push_str(text);
        let end = i32::try_from(self.text.len())
            .map_err(|_| ErrorKind::TooLarge.error("the names and ids are over 2 GiB"))?;
        Ok(end as u32 - text.len() as u32..end as u32)
    }

    fn finish(self) -> Result<Gazetteer> {
        let Self { types, text, mut entries } = self;
        let text = |range: &Range<u32>| &text.as_bytes()[range.start as usize..range.end as usize];
        entries.sort_unstable_by_key(|entry| (text(&entry.key), entry.key.start));
        let said = |entry: &Entry| (entry.sense, text(&entry.key), text(&entry.id));
        entries.dedup_by(|entry, before| said(entry) == said(before));

        // Each sense that has an id, with the first sense of its name.
        let (mut senses, mut names, mut with_ids) = (Vec::new(), Vec::new(), Vec::new());
        let mut first = 0;
        for own in entries.chunk_by(|a, b| text(&a.key) == text(&b.key)) {
            names.push(first as u32);
            for (place, entry) in (first..).zip(own) {
                let last = if place + 1 == first + own.len() { Sense::LAST } else { 0 };
                senses.extend((entry.sense.0 | last).to_le_bytes());
                with_ids.extend(entry.sense.is(Sense::NORMAL).then_some((place, first as u32)));
            }
            first += own.len();
        }
        let names = automaton(names.iter().map(|&at| (text(&entries[at as usize].key), at)))?;

        let id = |&(place, _): &(usize, u32)| text(&entries[place].id);
        with_ids.sort_unstable_by_key(|sense| (id(sense), entries[sense.0].key.start));
        let mut sense_ids = vec![0; if with_ids.is_empty() { 0 } else { entries.len() }];
        let mut aliases: Vec<u32> = Vec::new();
        let ids = automaton(with_ids.chunk_by(|a, b| id(a) == id(b)).map(|own| {
            let first = aliases.len();
            for &(place, name) in own {
                sense_ids[place] = first as u32;
                if aliases.len() < first + MAX_NAMES && !aliases[first..].contains(&name) {
                    aliases.push(name);
                }
            }
            aliases.last_mut().into_iter().for_each(|last| *last |= LAST_ALIAS);
            (id(&own[0]), first as u32)
        }))?;
        let [sense_ids, aliases] =
            [sense_ids, aliases].map(|all| all.into_iter().flat_map(u32::to_le_bytes).collect());
        Ok(Gazetteer { types, names, ids, senses, sense_ids, aliases })
    }
}

fn automaton<'a>(sorted: impl Iterator<Item = (&'a [u8], u32)>) -> Result<Names> {
    let map = fst::Map::from_iter(sorted.map(|(key, place)| (key, place.into())));
    map.map(Names).map_err(|error| ErrorKind::Internal.error(error))
}
