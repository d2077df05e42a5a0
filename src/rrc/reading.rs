//! One document on its way through the extractor.

use super::mentions::{self, Mention};
use super::merge::{Findings, renumbered};
use super::{Document, Entity, Extraction, GivenEntity};
use crate::options::Purpose;
use crate::text::{Window, checked_text, keep_longest, spans_from_bytes, spans_to_bytes};
use crate::typing::Typing;
use crate::{Options, Result, TypedBy};

/// A document that has passed its checks, with spans in bytes.
pub(super) struct Reading<'a> {
    pub text: &'a str,
    /// The caller's entities, in the order of the text.
    pub given: Option<Vec<Entity>>,
    /// Untyped entities to add to the model's own, in the order of the text.
    listed: Vec<Entity>,
    /// The caller's index for each of `given`.
    given_order: Vec<usize>,
    typing: &'a Typing,
    options: &'a Options,
}

impl<'a> Reading<'a> {
    pub fn new(document: &Document<'a>, typing: &'a Typing, options: &'a Options) -> Result<Self> {
        let text = checked_text(document.text)?;
        let untyped = |span| Entity { span, kind: 0, score: 1.0, typed_by: TypedBy::Other };
        let listed = document.listed.iter().cloned().map(untyped).collect();
        let Some(entities) = document.entities else {
            return Ok(Self {
                text,
                given: None,
                listed,
                given_order: Vec::new(),
                typing,
                options,
            });
        };
        let spans: Vec<_> = entities.iter().map(|entity| entity.span.clone()).collect();
        let spans = spans_to_bytes(text, &spans, options.offsets)?;
        let mut given_order: Vec<_> = (0..spans.len()).collect();
        given_order.sort_by_key(|&index| spans[index].start);
        let typed = |&index: &usize| {
            let (span, GivenEntity { kind, .. }) = (spans[index].clone(), &entities[index]);
            let known = typing.look_up(&text[span.clone()], *kind, None);
            let known = known.map_err(|error| error.about(format_args!("entity {index}")))?;
            let (kind, typed_by) = known.map_or((0, TypedBy::Other), |t| (t.kind(), t.typed_by()));
            Ok(Entity { span, kind, score: 1.0, typed_by })
        };
        let given = Some(given_order.iter().map(typed).collect::<Result<_>>()?);
        Ok(Self { text, given, listed, given_order, typing, options })
    }

    /// The mentions to relate in a window where the tagger has found these.
    pub fn mentions(&self, window: &Window, mut tagged: Vec<Mention>) -> Vec<Mention> {
        if let Some(entities) = &self.given {
            return mentions::given(window, entities, &tagged);
        }
        if !self.listed.is_empty() {
            tagged.splice(..0, mentions::given(window, &self.listed, &tagged));
            keep_longest(&mut tagged, |mention| &mention.entity.span);
        }
        tagged
    }

    pub fn finish(&self, mut findings: Findings) -> Result<Extraction> {
        // Every given entity is listed, even one that no window holds whole.
        findings.entities.extend(self.given.iter().flatten().map(|entity| (entity.clone(), 0)));
        let Extraction { mut entities, mut triples } = findings.resolve(self.text);
        for (entity, index) in entities.iter_mut().zip(&self.given_order) {
            if entity.typed_by == TypedBy::Other && self.options.purpose == Purpose::Caller {
                let other = self.typing.other(&self.text[entity.span.clone()]);
                entity.kind = other.map_err(|e| e.about(format_args!("entity {index}")))?.kind();
            }
        }
        let spans = entities.iter_mut().map(|entity| &mut entity.span);
        spans_from_bytes(self.text, spans, self.options.offsets);
        if !self.given_order.is_empty() {
            triples = renumbered(triples, &self.given_order);
            let mut numbered: Vec<_> = self.given_order.iter().zip(entities).collect();
            numbered.sort_by_key(|&(index, _)| index);
            entities = numbered.into_iter().map(|(_, entity)| entity).collect();
        }
        Ok(Extraction { entities, triples })
    }
}
