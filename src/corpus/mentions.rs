//! A document's mentions: the caller's, or else the gazetteer's and the tagger's together.

use std::ops::Range;

use foldhash::HashMap;

use super::{Checked, Reader, short_forms};
use crate::text::keep_longest;
use crate::{EntityType, Extraction, Result, Triple, TypedBy};

#[derive(Clone)]
pub(super) struct Mention {
    pub span: Range<usize>,
    pub kind: EntityType,
    /// The tagger's, or 1.
    pub score: f32,
    /// Its index among the caller's or the tagger's entities.
    pub entity: Option<usize>,
}

impl Reader<'_> {
    /// The names that tables list, in the order of the text and apart.
    pub(super) fn listed_names(&self, text: &str) -> Vec<Range<usize>> {
        let tables = self.typing.gazetteer().into_iter().chain(self.more_names);
        let mut names = tables.flat_map(|table| table.find(text)).map(|name| name.span).collect();
        keep_longest(&mut names, |span| span);
        names
    }

    /// The mentions in the order of the text, and the extractor's triples between them.
    pub(super) fn mentions(
        &self,
        document: &Checked<'_>,
        tagged: Option<Extraction>,
    ) -> Result<(Vec<Mention>, Vec<Triple>)> {
        let Checked { text, given, listed, .. } = document;
        let Extraction { entities, triples } = tagged.unwrap_or_default();
        let spans: Vec<_> = match (given, &self.tagger) {
            (Some(given), _) => given.iter().map(|entity| &entity.span).collect(),
            (None, Some(_)) => entities.iter().map(|entity| &entity.span).collect(),
            (None, None) => listed.iter().collect(),
        };
        let (mut mentions, mut known) = (Vec::new(), HashMap::default());
        for (index, &span) in spans.iter().enumerate() {
            let (name, read) = (&text[span.clone()], entities.get(index));
            let given_kind = given.as_ref().and_then(|given| given[index].kind);
            let tagged = self.tagger.as_ref().zip(read).and_then(|(tagger, own)| tagger.kind(own));
            let kind = known.entry((name, given_kind, tagged)).or_insert_with(|| {
                let known = self.typing.look_up(name, given_kind, tagged)?;
                known.map_or_else(|| self.typing.other(name), Ok)
            });
            match kind.clone() {
                Ok(kind) => {
                    let score = read.map_or(1.0, |entity| entity.score);
                    mentions.push(Mention { span: span.clone(), kind, score, entity: Some(index) });
                }
                Err(error) if given.is_some() => {
                    return Err(error.about(format_args!("entity {index}")));
                }
                // The tagger finds things that the model has no type for.
                Err(_) => {}
            }
        }
        if given.is_none() && self.tagger.is_none() {
            for (span, kind) in short_forms::find(text, &mentions, self.typing) {
                let kind = EntityType::new(kind, TypedBy::Gazetteer);
                mentions.push(Mention { span, kind, score: 1.0, entity: None });
            }
        }
        mentions.sort_by_key(|mention| mention.span.start);

        let mut places = vec![None; spans.len()];
        for (place, mention) in mentions.iter().enumerate() {
            mention.entity.into_iter().for_each(|entity| places[entity] = Some(place));
        }
        let placed = |triple: Triple| {
            Some(Triple {
                subject: places[triple.subject]?,
                object: places[triple.object]?,
                ..triple
            })
        };
        Ok((mentions, triples.into_iter().filter_map(placed).collect()))
    }
}
