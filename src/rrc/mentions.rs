//! A window's mentions: read from the tagger, or placed from the caller's spans.

use std::ops::Range;

use super::Entity;
use crate::text::{Window, parts_paragraphs, trim_name};

pub(super) struct Mention {
    pub entity: Entity,
    pub tokens: Range<usize>,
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
    tagged(text, window, logits, tags).into_iter().map(|mention| mention.tokens).collect()
}

/// Reads BIO tags from each word's first token. A "continues" tag extends any mention before it
/// in its paragraph, whatever its type, and begins one where there is none.
pub(super) fn tagged(text: &str, window: &Window, logits: &[f32], tags: usize) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    for tokens in window.words() {
        let Some((tag, score)) = best_tag(&logits[tokens.start * tags..][..tags]) else { continue };
        let span = trim_name(text, window.span_of(&tokens));
        match mentions.last_mut() {
            _ if span.is_empty() => {}
            Some(open)
                if tag % 2 == 0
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
                .push(Mention { entity: Entity { span, kind: (tag - 1) / 2, score }, tokens }),
        }
    }
    mentions
}

/// The likeliest tag and its probability, unless that is "outside".
fn best_tag(logits: &[f32]) -> Option<(usize, f32)> {
    let tag =
        (1..logits.len()).fold(0, |best, tag| if logits[tag] > logits[best] { tag } else { best });
    (tag > 0).then(|| (tag, logits.iter().map(|x| (x - logits[tag]).exp()).sum::<f32>().recip()))
}

/// Those of `entities`, which are in the order of the text, whose tokens all lie in the window.
pub(super) fn given(window: &Window, entities: &[Entity]) -> Vec<Mention> {
    let from = entities.partition_point(|entity| entity.span.start < window.bytes.start);
    let inside = entities[from..].iter().take_while(|entity| entity.span.end <= window.bytes.end);
    let place = |entity: &Entity| Mention {
        tokens: window.tokens_of(&entity.span),
        entity: entity.clone(),
    };
    inside.map(place).filter(|mention| !mention.tokens.is_empty()).collect()
}
