//! One document on its way through the extractor.

use super::merge::{Findings, renumbered};
use super::{Document, Entity, Extraction, GivenEntity};
use crate::text::{checked_text, spans_from_bytes, spans_to_bytes};
use crate::typing::Typing;
use crate::{Offsets, Result};

/// A document that has passed its checks, with spans in bytes.
pub(super) struct Reading<'a> {
    pub text: &'a str,
    /// The caller's entities, in the order of the text.
    pub given: Option<Vec<Entity>>,
    /// The caller's index for each of `given`.
    given_order: Vec<usize>,
    unit: Offsets,
}

impl<'a> Reading<'a> {
    pub fn new(document: &Document<'a>, typing: &Typing, unit: Offsets) -> Result<Self> {
        let text = checked_text(document.text)?;
        let Some(entities) = document.entities else {
            return Ok(Self { text, given: None, given_order: Vec::new(), unit });
        };
        let spans: Vec<_> = entities.iter().map(|entity| entity.span.clone()).collect();
        let spans = spans_to_bytes(text, &spans, unit)?;
        let mut given_order: Vec<_> = (0..spans.len()).collect();
        given_order.sort_by_key(|&index| spans[index].start);
        let typed = |&index: &usize| {
            let (span, GivenEntity { kind, .. }) = (spans[index].clone(), &entities[index]);
            let kind = typing.type_of(&text[span.clone()], *kind);
            let kind = kind.map_err(|error| error.about(format_args!("entity {index}")))?;
            Ok(Entity { span, kind, score: 1.0 })
        };
        let given = Some(given_order.iter().map(typed).collect::<Result<_>>()?);
        Ok(Self { text, given, given_order, unit })
    }

    pub fn finish(self, mut findings: Findings) -> Extraction {
        // Every given entity is listed, even one that no window holds whole.
        findings.entities.extend(self.given.into_iter().flatten().map(|entity| (entity, 0)));
        let Extraction { mut entities, mut triples } = findings.resolve(self.text);
        spans_from_bytes(self.text, entities.iter_mut().map(|entity| &mut entity.span), self.unit);
        if !self.given_order.is_empty() {
            triples = renumbered(triples, &self.given_order);
            let mut numbered: Vec<_> = self.given_order.into_iter().zip(entities).collect();
            numbered.sort_by_key(|&(index, _)| index);
            entities = numbered.into_iter().map(|(_, entity)| entity).collect();
        }
        Extraction { entities, triples }
    }
}
