//! A window's mentions: read from the tagger, or placed from the caller's spans.

use std::ops::Range;

use super::Entity;
use crate::TypedBy;
use crate::text::{Window, parts_paragraphs, trim_name};

pub(super) struct Mention {
    pub entity: Entity,
    pub tokens: Range<usize>,
}

/// What an encoder's logits stand for.
pub(super) enum Tags {
    /// RRC's: so many, in the order of [`tag`].
    Own(usize),
    /// A token classifier's: the tag of each.
    Mapped(Vec<usize>),
}

impl Tags {
    pub fn count(&self) -> usize {
        match self {
            Self::Own(count) => *count,
            Self::Mapped(tags) => tags.len(),
        }
    }

    /// The likeliest tag and its probability, unless that is "outside".
    fn best(&self, logits: &[f32]) -> Option<(usize, f32)> {
        let better = |best, next| if logits[next] > logits[best] { next } else { best };
        let best = (1..logits.len()).fold(0, better);
        let tag = if let Self::Mapped(tags) = self { tags[best] } else { best };
        (tag > 0)
            .then(|| (tag, logits.iter().map(|x| (x - logits[best]).exp()).sum::<f32>().recip()))
    }

    /// RRC was trained to continue a mention of any type. Transformers begins a new one.
    fn continues(&self, tag: usize, open: &Entity) -> bool {
        tag.is_multiple_of(2) && (matches!(self, Self::Own(_)) || (tag - 1) / 2 == open.kind)
    }
}

/// Outside, then "begins" and "continues" for each type.
pub fn tag_count(types: usize) -> usize {
    1 + 2 * types
}

/// The tag of a word in a mention of this type.
pub fn tag(kind: usize, begins: bool) -> usize {
    2 + 2 * kind - usize::from(begins)
}

/// The tokens of each mention that `logits` mark, given `tags` of them for each token.
pub fn tagged_tokens(
    text: &str,
    window: &Window,
    logits: &[f32],
    tags: usize,
) -> Vec<Range<usize>> {
    tagged(text, window, logits, &Tags::Own(tags))
        .into_iter()
        .map(|mention| mention.tokens)
        .collect()
}

/// Reads BIO tags from each word's first token. A "continues" tag extends the mention before it
/// in its paragraph, and begins one where there is none.
pub(super) fn tagged(text: &str, window: &Window, logits: &[f32], tags: &Tags) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    for tokens in window.words() {
        let own = &logits[tokens.start * tags.count()..][..tags.count()];
        let Some((tag, score)) = tags.best(own) else { continue };
        let span = trim_name(text, window.span_of(&tokens));
        match mentions.last_mut() {
            _ if span.is_empty() => {}
            Some(open)
                if tags.continues(tag, &open.entity)
                    && open.tokens.end == tokens.start
                    && !text
                        .get(open.entity.span.end..span.start)
                        .is_some_and(parts_paragraphs) =>
            {
                open.tokens.end = tokens.end;
                open.entity.span.end = span.end;
                open.entity.score = open.entity.score.min(score);
            }
            _ => mentions
                .push(Mention { entity: Entity::tagged(span, (tag - 1) / 2, score), tokens }),
        }
    }
    mentions
}

/// Those of `entities`, which are in the order of the text, whose tokens all lie in the window. One
/// that is still untyped takes its type from `tagged`.
pub(super) fn given(window: &Window, entities: &[Entity], tagged: &[Mention]) -> Vec<Mention> {
    let from = entities.partition_point(|entity| entity.span.start < window.bytes.start);
    let inside = entities[from..].iter().take_while(|entity| entity.span.end <= window.bytes.end);
    let place = |entity: &Entity| {
        let mut entity = entity.clone();
        if entity.typed_by == TypedBy::Other
            && let Some(own) = most_overlapping(tagged, |own| &own.entity.span, &entity.span)
        {
            (entity.kind, entity.typed_by) = (tagged[own].entity.kind, TypedBy::Tagger);
        }
        Mention { tokens: window.tokens_of(&entity.span), entity }
    };
    inside.map(place).filter(|mention| !mention.tokens.is_empty()).collect()
}

/// The index of the mention that shares most with `span`. Mentions are in order and apart.
pub(crate) fn most_overlapping<T>(
    mentions: &[T],
    span_of: impl Fn(&T) -> &Range<usize>,
    span: &Range<usize>,
) -> Option<usize> {
    let first = mentions.partition_point(|mention| span_of(mention).end <= span.start);
    let own = |index: usize| span_of(&mentions[index]);
    let overlapping = (first..mentions.len()).take_while(|&index| own(index).start < span.end);
    overlapping.max_by_key(|&index| own(index).end.min(span.end) - own(index).start.max(span.start))
}
