//! Gives each mention the id and the name of its entity.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Mention, Reader};
use crate::names::{Entities, Identity, Name, without_legal_form};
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

        let mut uses = HashMap::<_, usize>::default();
        (0..mentions.len()).for_each(|own| *uses.entry(&entities.name(own).text).or_default() += 1);

        let identify = |mention| {
            let Identity { namings, id } = entities.identity(mention);
            // Other documents are likelier to share the usual name than the longest, which may be
            // a caption that ran into a heading.
            let preference = |&own: &usize| {
                let Name { text, is_in_capitals, .. } = entities.name(own);
                (text.contains(' '), uses[text], text.len(), !is_in_capitals, Reverse(own))
            };
            let shown = namings.into_iter().max_by_key(preference).unwrap_or(mention);
            let usual = entities.name(shown);
            let own_id = || id_of(without_legal_form(usual).unwrap_or(&usual.text)).into();
            let name = collapse_spaces(written(shown));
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
        let company = Name::new(name, "company");
        let normal = &company.text;
        let listed = self.typing.types().iter().filter_map(|kind| self.typing.id_of(normal, kind));
        listed.chain([id_of(normal)]).chain(without_legal_form(&company).map(id_of)).collect()
    }
}

/// The id of an entity that has only a name. A year must not meet a gazetteer's numbered id.
fn id_of(normal_name: &str) -> String {
    let mark = if normal_name.bytes().all(|byte| byte.is_ascii_digit()) { "_" } else { "" };
    format!("{mark}{}", normal_name.replace(' ', "_"))
}
