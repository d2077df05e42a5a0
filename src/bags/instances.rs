//! Checks, types and tokenises callers' instances.

use std::borrow::Cow;
use std::ops::Range;

use super::Pair;
use super::attention::{Origin, Source};
use crate::cgre::{Prepared, Sentence, Tokens};
use crate::names::normalise;
use crate::text::word_form;
use crate::typing::Typing;
use crate::{Cancel, EntityType, Error, Instance, Mention, Model, Options, Result, TypedBy};

/// What becomes of a round's instances.
#[derive(Default)]
pub(super) struct Round {
    /// For each that is to be scored, its bag.
    pub places: Vec<(Pair, Source)>,
    pub rejected: Vec<(u64, Error)>,
}

/// An instance that has passed its checks.
struct Checked {
    tokens: Tokens,
    spans: [Range<usize>; 2],
    /// None until something types it.
    types: [Option<EntityType>; 2],
}

pub(super) fn prepare(
    model: &Model,
    options: &Options,
    instances: &[Instance<'_>],
) -> Result<(Vec<Prepared>, Round)> {
    options.cancel.check()?;
    let (scorer, typing) = (model.scorer()?, model.typing());
    let mut checked = model.workers().map_light(instances, |instance| {
        let sentence = Sentence::new(instance, options.offsets)?;
        let [head, tail] = [0, 1]
            .map(|side| typing.look_up(sentence.names[side], instance.sides()[side].kind, None));
        let start = |name: &str| name.as_ptr().addr() - instance.text.as_ptr().addr();
        let spans = sentence.names.map(|name| start(name)..start(name) + name.len());
        Ok(Checked { types: [head?, tail?], tokens: scorer.tokens(&sentence)?, spans })
    })?;
    tag(typing, instances, &mut checked, &options.cancel)?;

    let (mut prepared, mut round) = (Vec::new(), Round::default());
    for (instance, checked) in instances.iter().zip(checked) {
        let accepted = checked.and_then(|Checked { tokens, spans, types }| {
            let names = spans.map(|span| &instance.text[span]);
            let [head, tail] =
                [0, 1].map(|side| types[side].map_or_else(|| typing.other(names[side]), Ok));
            let types = [head?, tail?];
            let ids =
                [0, 1].map(|side| id(instance.sides()[side], names[side], types[side], typing));
            prepared.push(Prepared { tokens, types });
            let origin = Origin::Instance(instance.source);
            round.places.push((Pair::new(&ids), Source { origin, types }));
            Ok(())
        });
        round.rejected.extend(accepted.err().map(|error| (instance.source, error)));
    }
    Ok((prepared, round))
}

/// Asks the tagger about the entities that are still untyped.
fn tag(
    typing: &Typing,
    instances: &[Instance<'_>],
    checked: &mut [Result<Checked>],
    cancel: &Cancel,
) -> Result<()> {
    let (mut places, mut types) = (Vec::new(), Vec::new());
    for (instance, checked) in instances.iter().zip(checked) {
        let sides = checked.iter_mut().flat_map(|own| own.spans.iter().zip(&mut own.types));
        for (span, kind) in sides.filter(|(_, kind)| kind.is_none()) {
            places.push((instance.text, span.clone()));
            types.push(kind);
        }
    }
    if !places.is_empty()
        && let Some(tagger) = typing.tagger()?
    {
        for (own, kind) in types.into_iter().zip(tagger.kinds_at(&places, cancel)?) {
            *own = kind.map(|kind| EntityType::new(kind, TypedBy::Tagger));
        }
    }
    Ok(())
}

/// The caller's id, else the gazetteer's, else the name.
fn id<'a>(mention: &Mention<'a>, name: &'a str, kind: EntityType, typing: &Typing) -> Cow<'a, str> {
    let listed = || {
        typing.has_ids().then(|| typing.id_of(&normalise(name), &typing.types()[kind.kind()]))?
    };
    let given = mention.id.filter(|id| !id.is_empty()).map(Cow::Borrowed);
    given.or_else(|| listed().map(Cow::Owned)).unwrap_or_else(|| word_form(name))
}
