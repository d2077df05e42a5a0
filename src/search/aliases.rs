//! Every name and id that a document's entities can be asked for by.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::part::Part;
use crate::names::{Name, full_names, is_person};
use crate::{Extraction, Model};

/// A triple's terms grow with the square of this.
const MAX_NAMES: usize = 6;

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

        let parts = |mention: usize| {
            let entity = &entities[&full[name_of[mention]]];
            let (mut namings, mut id) = (vec![mention], given_id(mention));
            // With two ids, the caller has said that these mentions are not one entity.
            if entity.given_ids.len() <= 1 {
                namings.extend(&entity.namings);
                id = entity.given_ids.iter().next().copied();
            }
            let has_full_name = namings.iter().any(|&naming| name(naming).text.contains(' '));
            let listed_id = |&naming: &usize| {
                // The gazetteer's "Curie" need not be the Curie whom this document names in full.
                let Name { text, kind, .. } = name(naming);
                let is_doubtful = has_full_name && is_person(kind) && !text.contains(' ');
                model.typing().id_of(written[naming]).filter(|_| id.is_none() && !is_doubtful)
            };
            let ids = id.into_iter().chain(namings.iter().filter_map(listed_id)).map(Part::id);
            let names = namings.iter().map(|&naming| Part::normal_name(&name(naming).text));
            let mut parts = vec![Part::ANY];
            for part in names.chain(ids).flatten() {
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
