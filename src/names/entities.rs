//! Which of a document's mentions are one entity, and which id that has.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::{MAX_NAMES, Name, full_names};
use crate::Triple;
use crate::typing::{Typing, is_person};

pub(crate) struct Entities<'a> {
    typing: &'a Typing,
    /// The distinct names.
    names: Vec<Name<'a>>,
    /// For each mention, its place in `names`.
    name_of: Vec<usize>,
    /// For each name, its entity's fullest.
    full: Vec<usize>,
    /// By their fullest names.
    entities: HashMap<usize, Entity<'a>>,
    given_ids: &'a [Option<&'a str>],
    words_of_full_names: HashSet<String>,
}

/// The mentions that one full name and its short forms cover.
#[derive(Default)]
struct Entity<'a> {
    /// The first mention of each of its names, the longest name first.
    namings: Vec<usize>,
    given_ids: HashSet<&'a str>,
}

/// What a mention stands for.
pub(crate) struct Identity<'a> {
    /// A mention of each of its names, the longest name first.
    pub namings: Vec<usize>,
    /// The caller's, else the gazetteer's.
    pub id: Option<Cow<'a, str>>,
}

impl<'a> Entities<'a> {
    /// `mentions` are each as written, with its type. `given_ids` is as long, or empty.
    pub fn new<'m>(
        typing: &'a Typing,
        mentions: impl Iterator<Item = (&'m str, usize)>,
        triples: &[Triple],
        given_ids: &'a [Option<&'a str>],
    ) -> Self {
        let mut names = IndexSet::<_, foldhash::fast::RandomState>::default();
        let mut as_written = HashMap::default();
        let number = |(written, kind): (&'m str, usize)| {
            let name = || Name::new(written, typing.types().get(kind).map_or("", String::as_str));
            let known = names.len();
            let number =
                *as_written.entry((written, kind)).or_insert_with(|| names.insert_full(name()).0);
            (number, number == known)
        };
        let (name_of, is_first): (Vec<_>, Vec<_>) = mentions.map(number).unzip();
        let names: Vec<_> = names.into_iter().collect();
        let related: HashSet<_> =
            triples.iter().map(|t| (name_of[t.subject], name_of[t.object])).collect();
        let listed = |name: usize| typing.id_of(&names[name].text, names[name].kind);
        let full = full_names(&names, |a, b| {
            let are_listed_apart = || listed(a).zip(listed(b)).is_some_and(|(a, b)| a != b);
            related.contains(&(a, b)) || related.contains(&(b, a)) || are_listed_apart()
        });

        let people = names.iter().filter(|name| is_person(name.kind) && name.text.contains(' '));
        let words = people.flat_map(|name| name.text.split(' ').map(str::to_owned));
        let words_of_full_names = words.take_while(|_| typing.has_ids()).collect();
        let entities = HashMap::default();
        let mut all =
            Self { typing, names, name_of, full, entities, given_ids, words_of_full_names };
        for (mention, is_first) in is_first.into_iter().enumerate() {
            let given_id = all.given_id(mention);
            let entity = all.entities.entry(all.full[all.name_of[mention]]).or_default();
            entity.given_ids.extend(given_id);
            if is_first {
                entity.namings.push(mention);
                entity
                    .namings
                    .sort_by_key(|&first| Reverse(all.names[all.name_of[first]].text.len()));
                entity.namings.truncate(MAX_NAMES);
            }
        }
        all
    }

    pub fn name(&self, mention: usize) -> &Name<'a> {
        &self.names[self.name_of[mention]]
    }

    /// Mentions that have the same have the same [`identity`](Self::identity).
    pub fn signature(&self, mention: usize) -> (usize, Option<&'a str>) {
        (self.name_of[mention], self.given_id(mention))
    }

    pub fn identity(&self, mention: usize) -> Identity<'a> {
        let entity = &self.entities[&self.full[self.name_of[mention]]];
        let (mut namings, mut id) = (vec![mention], self.given_id(mention));
        // With two ids, the caller has said that these mentions are not one entity.
        if entity.given_ids.len() <= 1 {
            namings.splice(..0, entity.namings.iter().copied());
            id = entity.given_ids.iter().next().copied();
        }
        let id = id.map(Cow::Borrowed).or_else(|| self.listed_id(&namings).map(Cow::Owned));
        Identity { namings, id }
    }

    fn given_id(&self, mention: usize) -> Option<&'a str> {
        self.given_ids.get(mention)?.filter(|id| !id.is_empty())
    }

    /// The gazetteer's "Curie" or "ABC" need not be the one that the document names in full.
    fn listed_id(&self, namings: &[usize]) -> Option<String> {
        let names = || namings.iter().map(|&naming| self.name(naming));
        let is_spelt_out = names().any(|name| name.text.contains(' '));
        let is_doubtful = |name: &Name<'_>| {
            let is_acronym = is_spelt_out && name.is_in_capitals && !name.text.contains(' ');
            is_acronym || (is_person(name.kind) && self.words_of_full_names.contains(&name.text))
        };
        let mut trusted = names().filter(|name| !is_doubtful(name));
        trusted.find_map(|name| self.typing.id_of(&name.text, name.kind))
    }
}
