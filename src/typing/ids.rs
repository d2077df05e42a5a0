//! A gazetteer's ids, and the names of each.

use foldhash::HashMap;
use indexmap::IndexMap;

use crate::names::MAX_NAMES;

/// Names are in their normal form, and types are the gazetteer's own numbers.
#[derive(Debug, Default)]
pub(super) struct Ids {
    /// A place in `names`, or none for a name and type that have two ids.
    places: HashMap<(String, usize), Option<usize>>,
    names: IndexMap<Box<str>, Vec<String>, foldhash::fast::RandomState>,
}

impl Ids {
    pub fn insert(&mut self, name: String, kind: usize, id: &str) {
        let entry = self.names.entry(id.into());
        let (place, names) = (Some(entry.index()), entry.or_default());
        if names.len() < MAX_NAMES && !names.contains(&name) {
            names.push(name.clone());
        }
        let first = self.places.entry((name, kind)).or_insert(place);
        *first = first.filter(|_| *first == place);
    }

    pub fn id_of(&self, name: &str, kind: usize) -> Option<&str> {
        let place = (*self.places.get(&(name.to_owned(), kind))?)?;
        Some(self.names.get_index(place)?.0)
    }

    /// The first few, in the order of the table.
    pub fn names_of(&self, id: &str) -> &[String] {
        self.names.get(id).map_or(&[], Vec::as_slice)
    }
}
