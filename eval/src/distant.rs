//! Distant supervision: a sentence that names both entities of a known fact is taken to state it.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use indicatif::ProgressBar;
use relata::features::{Reader, Reading, Row, Sighting, Table};
use relata::{Gazetteer, collapse_spaces};
use twox_hash::XxHash3_64;

use crate::formats::is_no_relation;
use crate::input::Source;
use crate::{Error, Result};

const TABLE: Table<3> = Table {
    what: "a knowledge base",
    needed: [&["subject", "head"], &["relation", "predicate"], &["object", "tail"]],
    optional: None,
    is_even: true,
};
/// More of one pair would teach little, and would swamp the rest.
const MOST_SENTENCES: usize = 500;

/// A table of facts.
#[derive(Default)]
pub struct KnowledgeBase {
    entities: IndexSet<String>,
    /// In the order that they first appear.
    pub relations: IndexSet<String>,
    /// The relations of each two entities.
    facts: HashMap<[usize; 2], Vec<usize>>,
}

impl KnowledgeBase {
    /// Reads a TSV or CSV table of subject, relation and object.
    pub fn read(source: &Source) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| Error::data(&source.name, cause);
        let (mut base, mut bytes) = (Self::default(), Vec::new());
        let file = source.open(&ProgressBar::hidden());
        file.and_then(|mut file| file.read_to_end(&mut bytes)).map_err(|error| failed(&error))?;
        let add = |Row { needed: [subject, relation, object], .. }: Row<'_, 3>| {
            let pair = [subject, object].map(|name| base.entities.insert_full(name.into()).0);
            if !is_no_relation(relation) {
                base.facts
                    .entry(pair)
                    .or_default()
                    .push(base.relations.insert_full(collapse_spaces(relation).into()).0);
            }
            Ok(())
        };
        TABLE.read(&bytes, add).map_err(|error| failed(&error))?;
        if base.facts.is_empty() { Err(failed(&"it has no facts")) } else { Ok(base) }
    }

    /// Finds its entities' names.
    pub fn names(&self) -> Result<Gazetteer> {
        Ok(Gazetteer::of_names(self.entities.iter().map(String::as_str))?)
    }
}

/// A corpus's pairs of entities, beside what a knowledge base says of them.
pub struct Alignment<'a> {
    base: &'a KnowledgeBase,
    reader: &'a Reader<'a>,
    /// The entities of the base that each id can stand for.
    known: HashMap<String, Vec<usize>>,
    bags: IndexMap<[Arc<str>; 2], Vec<Sighting>>,
}

/// The sentences of one ordered pair, and its label.
pub struct LabelledBag<'a> {
    /// The head's and the tail's.
    pub ids: &'a [Arc<str>; 2],
    /// Indices into [`KnowledgeBase::relations`]. Empty for NA.
    pub relations: Vec<usize>,
    /// No two have the same words.
    pub sentences: &'a [Sighting],
}

impl<'a> Alignment<'a> {
    /// `reader` must find the base's [names](KnowledgeBase::names).
    pub fn new(base: &'a KnowledgeBase, reader: &'a Reader<'a>) -> Self {
        let mut known = HashMap::<_, Vec<_>>::new();
        for (entity, name) in base.entities.iter().enumerate() {
            reader
                .ids_of(name)
                .into_iter()
                .for_each(|id| known.entry(id).or_default().push(entity));
        }
        Self { base, reader, known, bags: IndexMap::new() }
    }

    /// Adds one document's pairs.
    pub fn add(&mut self, reading: Reading) {
        for (ids, sighting) in reading.pairs {
            // Each entity of a pair is the head of one order.
            self.learn(&ids[0], &sighting.passage.text[sighting.spans()[0].clone()]);
            let own = self.bags.entry(ids).or_insert_with(|| Vec::with_capacity(1));
            let is_new = || own.iter().all(|held| held.passage.hash != sighting.passage.hash);
            if own.len() < MOST_SENTENCES && is_new() {
                own.push(sighting);
            }
        }
    }

    /// The bags that have a fact, and up to `na_ratio` times as many that have none, in the order
    /// of the corpus.
    ///
    /// The base's silence counts as NA only where it would have spoken: if it has both entities,
    /// or if none of its facts is between such types. Otherwise the birthplace of everyone that it
    /// lacks would be taught as no relation.
    pub fn bags(&self, na_ratio: f32) -> Vec<LabelledBag<'_>> {
        let types = |sighting: &Sighting| sighting.types.map(|kind| kind.kind());
        let labelled = self.bags.iter().map(|(ids, sentences)| {
            let [heads, tails] =
                ids.each_ref().map(|id| self.known.get(&**id).map_or(&[][..], Vec::as_slice));
            let pairs = itertools::iproduct!(heads, tails).map(|(&head, &tail)| [head, tail]);
            let mut relations: Vec<_> =
                pairs.filter_map(|pair| self.base.facts.get(&pair)).flatten().copied().collect();
            relations.sort_unstable();
            relations.dedup();
            (LabelledBag { ids, relations, sentences }, !heads.is_empty() && !tails.is_empty())
        });
        let mut bags: Vec<_> = labelled.collect();
        let with_facts = || bags.iter().filter(|(bag, _)| !bag.relations.is_empty());
        let related: HashSet<_> =
            with_facts().flat_map(|(bag, _)| bag.sentences).map(types).collect();
        let most_na = (with_facts().count() as f32 * na_ratio).round() as usize;
        bags.retain(|(bag, are_known)| {
            *are_known || !bag.sentences.iter().all(|sighting| related.contains(&types(sighting)))
        });

        let lot = |bag: &LabelledBag<'_>| XxHash3_64::oneshot(bag.ids.join("\n").as_bytes());
        let mut bags: Vec<_> = bags.into_iter().map(|(bag, _)| bag).collect();
        let mut lots: Vec<_> =
            bags.iter().filter(|bag| bag.relations.is_empty()).map(lot).collect();
        lots.sort_unstable();
        if let Some(&first_left_out) = lots.get(most_na) {
            bags.retain(|bag| !bag.relations.is_empty() || lot(bag) < first_left_out);
        }
        bags
    }

    /// The base may know "Marie Curie", where a document's usual name for her is longer.
    fn learn(&mut self, id: &str, written: &str) {
        if !self.known.contains_key(id) && written.contains(char::is_whitespace) {
            let entities =
                self.reader.ids_of(written).iter().find_map(|own| self.known.get(own)).cloned();
            self.known.extend(entities.map(|entities| (id.to_owned(), entities)));
        }
    }
}
