//! Checks, types and scores callers' instances.

use std::borrow::Cow;
use std::ops::Range;

use super::attention::{Origin, Source};
use super::{Bags, Pair};
use crate::cgre::{Packing, Prepared, Sentence, Tokens};
use crate::names::normalise;
use crate::text::word_form;
use crate::typing::Typing;
use crate::{EntityType, Error, Instance, Mention, Result, TypedBy};

/// An instance that has passed its checks.
struct Checked {
    tokens: Tokens,
    spans: [Range<usize>; 2],
    /// None until something types it.
    types: [Option<EntityType>; 2],
}

impl Bags {
    pub(super) fn add_instances(&mut self, round: &[Instance<'_>]) -> Result<Vec<(u64, Error)>> {
        let (scorer, typing, workers) =
            (self.model.scorer()?, self.model.typing(), self.model.workers());
        let mut checked = workers.map_light(round, |instance| {
            let sentence = Sentence::new(instance, self.options.offsets)?;
            let [head, tail] = [0, 1].map(|side| {
                typing.look_up(sentence.names[side], instance.sides()[side].kind, None)
            });
            let start = |name: &str| name.as_ptr().addr() - instance.text.as_ptr().addr();
            let spans = sentence.names.map(|name| start(name)..start(name) + name.len());
            Ok(Checked { types: [head?, tail?], tokens: scorer.tokens(&sentence)?, spans })
        })?;
        self.tag(round, &mut checked)?;

        let (mut prepared, mut places, mut rejected) = (Vec::new(), Vec::new(), Vec::new());
        for (instance, checked) in round.iter().zip(checked) {
            let accepted = checked.and_then(|Checked { tokens, spans, types }| {
                let names = spans.map(|span| &instance.text[span]);
                let [head, tail] =
                    [0, 1].map(|side| types[side].map_or_else(|| typing.other(names[side]), Ok));
                let types = [head?, tail?];
                let ids =
                    [0, 1].map(|side| id(instance.sides()[side], names[side], types[side], typing));
                prepared.push(Prepared { tokens, types });
                places.push((
                    Pair::new(&ids),
                    Source { origin: Origin::Instance(instance.source), types },
                ));
                Ok(())
            });
            rejected.extend(accepted.err().map(|error| (instance.source, error)));
        }
        let mut rows = scorer.rows(&prepared, Packing::Tight, workers, &self.options.cancel)?;
        for ((pair, source), row) in
            places.into_iter().zip(rows.chunks_mut(2 * self.model.relations().len()))
        {
            self.filter(row, source.types);
            self.bags.entry(pair).or_default().instances.add(source, row);
        }
        Ok(rejected)
    }

    /// Asks the tagger about the entities that are still untyped.
    fn tag(&self, round: &[Instance<'_>], checked: &mut [Result<Checked>]) -> Result<()> {
        let (mut places, mut types) = (Vec::new(), Vec::new());
        for (instance, checked) in round.iter().zip(checked) {
            let sides = checked.iter_mut().flat_map(|own| own.spans.iter().zip(&mut own.types));
            for (span, kind) in sides.filter(|(_, kind)| kind.is_none()) {
                places.push((instance.text, span.clone()));
                types.push(kind);
            }
        }
        if !places.is_empty()
            && let Some(tagger) = self.model.typing().tagger()?
        {
            for (own, kind) in
                types.into_iter().zip(tagger.kinds_at(&places, &self.options.cancel)?)
            {
                *own = kind.map(|kind| EntityType::new(kind, TypedBy::Tagger));
            }
        }
        Ok(())
    }
}

/// The caller's id, else the gazetteer's, else the name.
fn id<'a>(mention: &Mention<'a>, name: &'a str, kind: EntityType, typing: &Typing) -> Cow<'a, str> {
    let listed = || {
        typing.has_ids().then(|| typing.id_of(&normalise(name), &typing.types()[kind.kind()]))?
    };
    let given = mention.id.filter(|id| !id.is_empty()).map(Cow::Borrowed);
    given.or_else(|| listed().map(Cow::Owned)).unwrap_or_else(|| word_form(name))
}
