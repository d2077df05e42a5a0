//! Examples as CGRE sees them: sentences that each name two entities.

use std::borrow::Cow;
use std::ops::Range;

use itertools::{Itertools, iproduct};
use relata::features::word_form;
use relata::{Instance, Mention, Place};

use crate::{Example, Labelled, Truth};

/// An ordered pair of entities in one sentence.
#[derive(Clone, Debug)]
pub struct Pair<'a> {
    /// What the example states of the two, in this sentence or another. Empty for NA.
    pub relations: Vec<&'a str>,
    /// Relations that it is neither right nor wrong to find.
    pub unsure: Vec<&'a str>,
    /// The index of its example.
    pub example: usize,
    text: &'a str,
    sides: [Side<'a>; 2],
}

#[derive(Clone, Debug)]
struct Side<'a> {
    place: Place<'a>,
    id: Option<Cow<'a, str>>,
    name: &'a str,
    kind: Option<&'a str>,
}

/// The [`pairs`](Example::pairs) of each example in turn.
pub fn pairs(examples: &[Example]) -> Vec<Pair<'_>> {
    examples.iter().enumerate().flat_map(|(number, example)| example.pairs(number)).collect()
}

impl Pair<'_> {
    /// What a CGRE model scores. Its `source` is [`example`](Self::example).
    pub fn instance(&self) -> Instance<'_> {
        let [head, tail] = self.sides.each_ref().map(|side| Mention {
            place: side.place.clone(),
            id: side.id.as_deref(),
            kind: side.kind,
        });
        Instance { text: self.text, head, tail, source: self.example as u64 }
    }

    /// The head's and the tail's name.
    pub fn names(&self) -> [&str; 2] {
        self.sides.each_ref().map(|side| side.name)
    }

    /// The ids that make its bag. With none, an entity's is its name in lower case, joined with `_`.
    pub fn bag(&self) -> [Cow<'_, str>; 2] {
        self.sides.each_ref().map(|side| match &side.id {
            Some(id) => Cow::Borrowed(&**id),
            None => word_form(side.name),
        })
    }
}

impl Example {
    /// Its one labelled pair, or else every ordered pair of entities in each sentence, at their
    /// first mentions that do not overlap. There an entity with no id gets one that holds
    /// `number`, so that its bags stay within the example. A name that is not in the text gives
    /// no pair.
    pub fn pairs(&self, number: usize) -> Vec<Pair<'_>> {
        if self.labelled == Labelled::OnePair {
            return Vec::from_iter(self.one_pair(number));
        }
        let whole = 0..self.text.len();
        let sentences =
            if self.sentences.is_empty() { std::slice::from_ref(&whole) } else { &self.sentences };
        sentences.iter().flat_map(|sentence| self.pairs_in(sentence, number)).collect()
    }

    fn one_pair(&self, number: usize) -> Option<Pair<'_>> {
        let side = |index: usize| {
            let entity = self.entities.get(index)?;
            let mention = entity.mentions.first()?;
            let place = match &self.verbatim {
                Some(own) => {
                    own.spans[index].clone().map_or(Place::Name(&entity.name), Place::Span)
                }
                None => Place::Span(mention.clone()),
            };
            Some(self.side(index, place))
        };
        let text = self.verbatim.as_ref().and_then(|own| own.text.as_ref()).unwrap_or(&self.text);
        Some(self.pair(number, [0, 1], text, [side(0)?, side(1)?]))
    }

    fn pairs_in(&self, sentence: &Range<usize>, number: usize) -> Vec<Pair<'_>> {
        let within = |span: &Range<usize>| {
            (sentence.start <= span.start && span.end <= sentence.end)
                .then(|| span.start - sentence.start..span.end - sentence.start)
        };
        let named: Vec<(usize, Vec<_>)> = (self.entities.iter())
            .map(|entity| entity.mentions.iter().filter_map(within).collect_vec())
            .enumerate()
            .filter(|(_, mentions)| !mentions.is_empty())
            .collect();
        let side = |index: usize, span: &Range<usize>| {
            let mut side = self.side(index, Place::Span(span.clone()));
            side.id.get_or_insert_with(|| format!("{number}:{index}:{}", side.name).into());
            side
        };
        let distinct = iproduct!(&named, &named).filter(|(head, tail)| head.0 != tail.0);
        let pairs = distinct.filter_map(|((head, heads), (tail, tails))| {
            let (a, b) =
                iproduct!(heads, tails).find(|(a, b)| a.end <= b.start || b.end <= a.start)?;
            let sides = [side(*head, a), side(*tail, b)];
            Some(self.pair(number, [*head, *tail], &self.text[sentence.clone()], sides))
        });
        pairs.collect()
    }

    fn side<'a>(&'a self, entity: usize, place: Place<'a>) -> Side<'a> {
        let entity = &self.entities[entity];
        let id = entity.id.as_deref().map(Cow::Borrowed);
        Side { place, id, name: &entity.name, kind: entity.kind.as_deref() }
    }

    fn pair<'a>(
        &'a self,
        example: usize,
        entities: [usize; 2],
        text: &'a str,
        sides: [Side<'a>; 2],
    ) -> Pair<'a> {
        let [relations, unsure] = [Truth::Stated, Truth::Unsure].map(|truth| {
            let own = self.facts.iter().filter(|fact| [fact.subject, fact.object] == entities);
            own.filter(|fact| fact.truth == truth).map(|fact| &*fact.relation).unique().collect()
        });
        Pair { relations, unsure, example, text, sides }
    }
}
