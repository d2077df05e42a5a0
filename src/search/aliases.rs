//! Every name and id that a document's entities can be asked for by.

use foldhash::HashMap;

use super::part::Part;
use crate::names::{Entities, Identity, without_legal_form};
use crate::typing::Typing;
use crate::{Extraction, Gazetteer};

/// For each mention, its parts, which begin with "any".
pub(super) struct Aliases(Vec<Vec<Part>>);

impl Aliases {
    /// `written` has each mention as the text has it, and `ids` is as long or empty.
    pub fn new(
        typing: &Typing,
        found: &Extraction,
        written: &[&str],
        ids: &[Option<&str>],
    ) -> Self {
        let mentions = written.iter().zip(&found.entities).map(|(&text, e)| (text, e.kind));
        let entities = Entities::new(typing, mentions, &found.triples, ids);
        let mut known = HashMap::default();
        let parts = |mention| {
            let parts = || parts(&entities, entities.identity(mention), typing.gazetteer());
            known.entry(entities.signature(mention)).or_insert_with(parts).clone()
        };
        Self((0..written.len()).map(parts).collect())
    }

    pub fn of(&self, mention: usize) -> &[Part] {
        &self.0[mention]
    }
}

fn parts(entities: &Entities<'_>, identity: Identity<'_>, table: Option<&Gazetteer>) -> Vec<Part> {
    let known = identity.namings.iter().map(|&naming| entities.name(naming));
    let id = identity.id.as_deref();
    let listed = table.zip(id).map(|(table, id)| table.names_of(id)).unwrap_or_default();
    let names = (known.clone().map(|name| name.text.as_str()))
        .chain(known.filter_map(without_legal_form))
        .chain(listed);
    let mut parts = vec![Part::ANY];
    for part in names.filter_map(Part::normal_name).chain(id.and_then(Part::id)) {
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts
}
