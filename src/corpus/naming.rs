//! Gives each mention the id and the name of its entity.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Mention, Reader};
use crate::names::{Entities, Identity, Name, normalise, without_legal_form};
use crate::{Triple, collapse_spaces};

/// A mention, with what it stands for.
pub(super) struct Named {
    pub mention: Mention,
    pub id: Arc<str>,
    pub name: Arc<str>,
}

impl Reader<'_> {
    /// `given_ids` is empty, or has one for each of the caller's entities.
    pub(super) fn name(
        &self,
        text: &str,
        mentions: &[Mention],
        triples: &[Triple],
        given_ids: &[Option<&str>],
    ) -> Vec<Named> {
        let written = |mention: usize| &text[mentions[mention].span.clone()];
        let typed = mentions.iter().map(|own| (&text[own.span.clone()], own.kind.kind()));
        let ids = mentions.iter().filter_map(|own| given_ids.get(own.entity?).copied());
        let ids: Vec<_> = ids.collect();
        let threshold = self.tagger.as_ref().map_or(0.0, |tagger| tagger.model.threshold());
        let related: Vec<_> = triples.iter().filter(|own| own.score > threshold).copied().collect();
        let entities = Entities::new(self.typing, typed, &related, &ids);

        let identify = |mention| {
            let Identity { namings, id } = entities.identity(mention);
            let fullest = entities.name(namings[0]);
            // A heading may have it in capitals.
            let spellings = namings.iter().filter(|&&own| entities.name(own).text == fullest.text);
            let shown = spellings.min_by_key(|&&own| entities.name(own).is_in_capitals);
            let own_id = || id_of(without_legal_form(fullest).unwrap_or(&fullest.text)).into();
            let name = collapse_spaces(written(*shown.unwrap_or(&mention)));
            [Arc::<str>::from(id.unwrap_or_else(own_id)), name.into()]
        };
        let mut known = HashMap::default();
        let named = |(number, mention): (usize, &Mention)| {
            let own = known.entry(entities.signature(number)).or_insert_with(|| identify(number));
            let [id, name] = own.clone();
            Named { mention: mention.clone(), id, name }
        };
        mentions.iter().enumerate().map(named).collect()
    }

    /// The ids that an entity of this name, or with this id in the gazetteer, may have in a
    /// [`Reading`](super::Reading).
    pub fn ids_of(&self, name: &str) -> Vec<String> {
        if self.typing.gazetteer().is_some_and(|table| table.has_id(name)) {
            return vec![name.to_owned()];
        }
        let (normal, company) = (normalise(name), Name::new(name, "company"));
        let listed = self.typing.types().iter().filter_map(|kind| self.typing.id_of(&normal, kind));
        listed.chain([id_of(&normal)]).chain(without_legal_form(&company).map(id_of)).collect()
    }
}

/// The id of an entity that has only a name. A year must not meet a gazetteer's numbered id.
fn id_of(normal_name: &str) -> String {
    let mark = if normal_name.bytes().all(|byte| byte.is_ascii_digit()) { "_" } else { "" };
    format!("{mark}{}", normal_name.replace(' ', "_"))
}
