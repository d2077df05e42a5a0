//! Bytes to bags. Nothing in them is trusted.

use std::fmt::Display;
use std::sync::Arc;

use serde::Deserialize;

use super::{Attended, Bag, Head, Instance, MAGIC, Sighting, Type, VERSION, checksum};
use crate::bags::attention::{self, Origin, Pooled, Rows, Source};
use crate::bags::{self, Pair, Sightings};
use crate::corpus::{self, Claim};
use crate::options::find_label;
use crate::stored::check_format;
use crate::{EntityType, Error, ErrorKind, Model, Result};

/// More instances than any bag has had, and few enough to add up.
const MOST_INSTANCES: u64 = 1 << 48;

/// The bags, and for each of the model's relations whether an extractor knew it.
type Loaded = (Vec<(Pair, bags::Bag)>, Vec<bool>);

/// The file's tables, in the model's terms.
struct Tables {
    /// A label that the model lacks is an error only where it is used.
    types: Vec<Result<usize>>,
    relations: Vec<Result<usize>>,
    strings: Vec<Arc<str>>,
    passages: Vec<Arc<corpus::Passage>>,
    /// The model's number of relations, or why it cannot use instances' rows.
    own_relations: Result<usize>,
}

fn damaged(cause: impl Display) -> Error {
    ErrorKind::Input.error(format_args!("not saved bags, or damaged ones: {cause}"))
}

fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(format_args!("{what} is wrong"))) }
}

fn item<T>(items: &[T], index: usize) -> Result<&T> {
    items.get(index).ok_or_else(|| damaged("an index is wrong"))
}

pub(in crate::bags) fn read(model: &Model, bytes: &[u8]) -> Result<Loaded> {
    let after_magic = bytes.strip_prefix(MAGIC).ok_or_else(|| damaged("the header is missing"))?;
    let cut_short = || damaged("they are cut short");
    let (version, rest) = after_magic.split_first_chunk().ok_or_else(cut_short)?;
    check_format("the file of bags", u32::from_le_bytes(*version), VERSION, ErrorKind::Input)?;
    let (body, sum) = rest.split_last_chunk().ok_or_else(cut_short)?;
    require(*sum == checksum(&bytes[..bytes.len() - sum.len()]), "the checksum")?;
    let mut records = postcard::Deserializer::from_bytes(body);
    let head = Head::deserialize(&mut records).map_err(damaged)?;

    let tables = Tables::new(model, &head)?;
    let mut extracted = vec![false; model.relations().len()];
    for (relation, &(_, is_extracted)) in tables.relations.iter().zip(&head.relations) {
        relation.iter().for_each(|&relation| extracted[relation] = is_extracted);
    }
    let bags = (0..head.bags).map(|_| tables.bag(Bag::deserialize(&mut records).map_err(damaged)?));
    Ok((bags.collect::<Result<_>>()?, extracted))
}

impl Tables {
    fn new(model: &Model, head: &Head<'_>) -> Result<Self> {
        let label = |labels, what, name| {
            find_label(labels, what, name).map_err(|e| e.about("the bags are of another model"))
        };
        let strings: Vec<Arc<str>> = head.strings.iter().map(|&text| text.into()).collect();
        let passages = head.passages.iter().map(|own| {
            let (document, text) = (item(&strings, own.document)?.clone(), own.text.into());
            Ok(Arc::new(corpus::Passage::new(document, text, own.starts, own.was_extracted)))
        });
        let own_relations = match head.fingerprint == model.fingerprint() {
            true => Ok(model.relations().len()),
            false => Err(ErrorKind::Input.error(format_args!(
                "the bags hold instances that another model scored; its fingerprint is {}",
                head.fingerprint
            ))),
        };
        Ok(Self {
            types: head.types.iter().map(|name| label(model.types(), "type", name)).collect(),
            relations: (head.relations.iter())
                .map(|(name, _)| label(model.relations(), "relation", name))
                .collect(),
            passages: passages.collect::<Result<_>>()?,
            strings,
            own_relations,
        })
    }

    fn bag(&self, bag: Bag) -> Result<(Pair, bags::Bag)> {
        let mut own = Sightings::default();
        own.dropped.extend(bag.dropped.into_iter().map(u64::from_le_bytes));
        for sighting in &bag.sightings {
            own.add(self.sighting(sighting)?);
        }
        for &(relation, score, ref sighting) in &bag.claims {
            require((0.0..=1.0).contains(&score), "a score")?;
            let relation = item(&self.relations, relation)?.clone()?;
            own.claim(Claim { relation, score, sighting: self.sighting(sighting)? });
        }
        let sightings = (own.sentences() > 0 || !own.claims.is_empty()).then(|| Box::new(own));

        let mut instances = Rows::None;
        if let Some((sentences, attended)) = bag.pooled {
            require(attended.len() == self.own_relations.clone()?, "a bag's size")?;
            require(sentences < MOST_INSTANCES, "a bag's size")?;
            let attended = attended.into_iter().map(|own| self.attended(own));
            instances =
                Rows::Pooled(Pooled { sentences, attended: attended.collect::<Result<_>>()? });
        }
        for (instance, row) in bag.rows {
            let fits = row.len() == 2 * self.own_relations.clone()?;
            require(fits && row.iter().all(|logit| logit.is_finite()), "a row")?;
            instances.add(self.source(&instance)?, row.into());
        }
        let [head, tail] = bag.ids.map(|id| item(&self.strings, id));
        Ok((Pair::new(&[head?, tail?]), bags::Bag { instances, sightings }))
    }

    fn sighting(&self, sighting: &Sighting) -> Result<corpus::Sighting> {
        let passage = item(&self.passages, sighting.passage)?.clone();
        let spans @ [head, tail] = &sighting.spans.map(|[start, end]| start..end);
        let fits = |span: &std::ops::Range<u32>| {
            passage.text.get(span.start as usize..span.end as usize).is_some_and(|n| !n.is_empty())
        };
        let are_apart = head.end <= tail.start || tail.end <= head.start;
        require(fits(head) && fits(tail) && are_apart, "a span")?;
        let [head, tail] = sighting.names.map(|name| item(&self.strings, name).cloned());
        let (types, names) = (self.types(sighting.types)?, [head?, tail?]);
        Ok(corpus::Sighting { passage, spans: spans.clone(), types, names })
    }

    fn attended(&self, own: Attended) -> Result<attention::Attended> {
        let Attended { heaviest, total_weight, weighted_logits } = own;
        let logits = heaviest.iter().map(|&(logit, _)| f64::from(logit));
        let is_finite = logits.chain(weighted_logits.iter().copied()).all(f64::is_finite);
        let fits = !heaviest.is_empty() && weighted_logits.len() == self.own_relations.clone()?;
        require(is_finite && fits && (1.0..f64::MAX).contains(&total_weight), "a sum")?;
        let heaviest = heaviest.iter().map(|(logit, own)| Ok((*logit, self.source(own)?)));
        Ok(attention::Attended {
            heaviest: heaviest.collect::<Result<_>>()?,
            total_weight,
            weighted_logits,
        })
    }

    fn source(&self, &Instance(number, types): &Instance) -> Result<Source> {
        Ok(Source { origin: Origin::Instance(number), types: self.types(types)? })
    }

    fn types(&self, types: [Type; 2]) -> Result<[EntityType; 2]> {
        let [head, tail] = types.map(|Type(kind, typed_by)| {
            Ok(EntityType::new(item(&self.types, kind)?.clone()?, typed_by))
        });
        Ok([head?, tail?])
    }
}
