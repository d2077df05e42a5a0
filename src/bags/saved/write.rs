//! Bags to bytes.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::{Attended, Bag, Head, Instance, MAGIC, Passage, Sighting, Type, VERSION, checksum};
use crate::bags::attention::{Origin, Rows, Source};
use crate::bags::{self, Bags, Pair};
use crate::{EntityType, corpus};

/// What bags share is written once.
#[derive(Default)]
struct Tables<'a> {
    strings: IndexSet<&'a str, RandomState>,
    passages: IndexMap<*const corpus::Passage, Passage<'a>, RandomState>,
}

pub(in crate::bags) fn write<'a>(
    all: &'a Bags,
    bags: impl Iterator<Item = (&'a Pair, &'a bags::Bag)>,
) -> Vec<u8> {
    let mut tables = Tables::default();
    let (mut count, mut body) = (0, Vec::new());
    for (pair, bag) in bags {
        (count, body) = (count + 1, appended(body, &tables.bag(pair, bag)));
    }
    // A cluster saves many parts that are empty.
    let labels = |all: &'a [String]| all.iter().map(String::as_str).take_while(|_| count > 0);
    let relations = labels(all.model.relations());
    let head = Head {
        fingerprint: all.model.fingerprint(),
        types: labels(all.model.types()).collect(),
        relations: relations.zip(all.extracted.iter().copied()).collect(),
        strings: tables.strings.into_iter().collect(),
        passages: tables.passages.into_values().collect(),
        bags: count,
    };
    let mut bytes = appended([MAGIC, &VERSION.to_le_bytes()].concat(), &head);
    bytes.extend(body);
    bytes.extend(checksum(&bytes));
    bytes
}

fn appended(bytes: Vec<u8>, record: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(record, bytes).expect("every list knows its length")
}

impl<'a> Tables<'a> {
    fn string(&mut self, text: &'a str) -> usize {
        self.strings.insert_full(text).0
    }

    fn bag(&mut self, pair: &'a Pair, bag: &'a bags::Bag) -> Bag {
        let own = bag.sightings.as_deref();
        let mut dropped: Vec<_> = own.iter().flat_map(|own| &own.dropped).collect();
        dropped.sort_unstable();
        let claims = bag.claims().iter();
        let pooled = if let Rows::Pooled(pooled) = &bag.instances { Some(pooled) } else { None };
        let attended = |own: &bags::attention::Attended| Attended {
            heaviest: own
                .heaviest
                .iter()
                .map(|&(logit, source)| (logit, instance(source)))
                .collect(),
            total_weight: own.total_weight,
            weighted_logits: own.weighted_logits.clone(),
        };
        Bag {
            ids: pair.ids().map(|id| self.string(id)),
            sightings: bag.held().iter().map(|held| self.sighting(held)).collect(),
            dropped: dropped.into_iter().map(|hash| hash.to_le_bytes()).collect(),
            claims: claims.map(|c| (c.relation, c.score, self.sighting(&c.sighting))).collect(),
            rows: bag.instances.unpooled().map(|(own, row)| (instance(own), row.into())).collect(),
            pooled: pooled.map(|own| (own.sentences, own.attended.iter().map(attended).collect())),
        }
    }

    fn sighting(&mut self, sighting: &'a corpus::Sighting) -> Sighting {
        let passage = &*sighting.passage;
        let entry = self.passages.entry(passage);
        let index = entry.index();
        entry.or_insert_with(|| Passage {
            document: self.strings.insert_full(&passage.document).0,
            text: &passage.text,
            starts: [passage.start, passage.utf16_start],
            was_extracted: passage.was_extracted,
        });
        Sighting {
            passage: index,
            spans: sighting.spans.each_ref().map(|span| [span.start, span.end]),
            types: sighting.types.map(kind),
            names: sighting.names.each_ref().map(|name| self.string(name)),
        }
    }
}

fn instance(source: Source) -> Instance {
    let Origin::Instance(number) = source.origin else {
        unreachable!("a sighting joins rows only while they are scored")
    };
    Instance(number, source.types.map(kind))
}

fn kind(kind: EntityType) -> Type {
    Type(kind.kind(), kind.typed_by())
}
