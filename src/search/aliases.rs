//! Every name and id that a document's entities can be asked for by.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::part::Part;
use crate::names::{MAX_NAMES, Name, full_names, is_person, without_legal_form};
use crate::{Extraction, Gazetteer, Model};

/// For each mention, its parts, which begin with "any".
pub(super) struct Aliases(Vec<Vec<Part>>);

/// The mentions that one full name and its short forms cover.
#[derive(Default)]
struct Entity<'a> {
    /// The first mention of each of its names, the longest name first.
    namings: Vec<usize>,
    given_ids: HashSet<&'a str>,
}

impl Aliases {
    /// `written` has each mention as the text has it, and `ids` is as long or empty.
    pub fn new(model: &Model, found: &Extraction, written: &[&str], ids: &[Option<&str>]) -> Self {
        let mut names = IndexSet::<_, foldhash::fast::RandomState>::default();
        let number = |(mention, text): (&crate::Entity, &&str)| {
            let kind = model.types().get(mention.kind).map_or("", String::as_str);
            names.insert_full(Name::new(text, kind))
        };
        let (name_of, is_first): (Vec<_>, Vec<_>) =
            found.entities.iter().zip(written).map(number).unzip();
        let names: Vec<_> = names.into_iter().collect();
        let related: HashSet<_> =
            found.triples.iter().map(|t| (name_of[t.subject], name_of[t.object])).collect();
        let full =
            full_names(&names, |a, b| related.contains(&(a, b)) || related.contains(&(b, a)));

        let name = |mention: usize| &names[name_of[mention]];
        let given_id = |mention: usize| ids.get(mention)?.filter(|id| !id.is_empty());
        let mut entities: HashMap<usize, Entity<'_>> = HashMap::default();
        for (mention, is_first) in is_first.into_iter().enumerate() {
            let entity = entities.entry(full[name_of[mention]]).or_default();
            entity.given_ids.extend(given_id(mention));
            if is_first {
                entity.namings.push(mention);
                entity.namings.sort_by_key(|&naming| std::cmp::Reverse(name(naming).text.len()));
                entity.namings.truncate(MAX_NAMES);
            }
        }

        let listed = model.typing().gazetteer().map(|table| Listed::new(table, &names));
        let parts = |mention: usize| {
            let entity = &entities[&full[name_of[mention]]];
            let (mut known, mut id) = (vec![name(mention)], given_id(mention));
            // With two ids, the caller has said that these mentions are not one entity.
            if entity.given_ids.len() <= 1 {
                known = entity.namings.iter().map(|&naming| name(naming)).chain(known).collect();
                id = entity.given_ids.iter().next().copied();
            }
            let id = id.or_else(|| listed.as_ref()?.id_of(&known));
            let aliases = listed.as_ref().zip(id).map(|(listed, id)| listed.table.names_of(id));
            let names = (known.iter().map(|name| name.text.as_str()))
                .chain(known.iter().copied().filter_map(without_legal_form))
                .chain(aliases.into_iter().flatten().map(String::as_str));
            let mut parts = vec![Part::ANY];
            for part in names.filter_map(Part::normal_name).chain(id.and_then(Part::id)) {
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
            parts
        };
        Self((0..written.len()).map(parts).collect())
    }

    pub fn of(&self, mention: usize) -> &[Part] {
        &self.0[mention]
    }
}

/// A gazetteer, as far as one document can trust it: its "Curie" or "ABC" need not be the one that
/// the document names in full.
struct Listed<'a> {
    table: &'a Gazetteer,
    words_of_full_names: HashSet<&'a str>,
}

impl<'a> Listed<'a> {
    fn new(table: &'a Gazetteer, names: &'a [Name<'_>]) -> Self {
        let people = names.iter().filter(|name| is_person(name.kind) && name.text.contains(' '));
        Self { table, words_of_full_names: people.flat_map(|name| name.text.split(' ')).collect() }
    }

    /// The id of the first that has one, among one entity's names.
    fn id_of(&self, names: &[&Name<'_>]) -> Option<&'a str> {
        let is_spelt_out = names.iter().any(|name| name.text.contains(' '));
        let is_doubtful = |name: &Name<'_>| {
            let is_acronym = is_spelt_out && name.is_in_capitals && !name.text.contains(' ');
            is_acronym || (is_person(name.kind) && self.words_of_full_names.contains(&*name.text))
        };
        let mut trusted = names.iter().filter(|name| !is_doubtful(name));
        trusted.find_map(|name| self.table.id_of(&name.text, name.kind))
    }
}
