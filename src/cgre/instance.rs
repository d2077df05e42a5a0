//! What goes into the scorer and what comes out.

use std::ops::Range;

use crate::{EntityType, Error};

/// A sentence that names two entities.
#[derive(Clone, Debug)]
pub struct Instance<'a> {
    /// Raw text, or text in the form that the model was trained on.
    pub text: &'a str,
    /// The subject.
    pub head: Mention<'a>,
    /// The object.
    pub tail: Mention<'a>,
    /// A number of the caller's choice, which [`Evidence`] and rejections refer to it by.
    pub source: u64,
}

impl<'a> Instance<'a> {
    pub(crate) fn sides(&self) -> [&Mention<'a>; 2] {
        [&self.head, &self.tail]
    }
}

/// An entity in an [`Instance`].
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    /// Where it is in the sentence.
    pub place: Place<'a>,
    /// Instances with the same two ids form a bag. With none, or an empty one, it has the
    /// gazetteer's, or else its name is its id.
    pub id: Option<&'a str>,
    /// One of the model's types, or none to have it looked up.
    pub kind: Option<&'a str>,
}

/// Where an entity is in its sentence.
#[derive(Clone, Debug)]
pub enum Place<'a> {
    /// In the call's [`Offsets`](crate::Offsets).
    Span(Range<usize>),
    /// At the first place where this name stands as whole words.
    Name(&'a str),
}

/// The result of [`Model::score`](crate::Model::score).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scores {
    /// In the order that they first appear.
    pub bags: Vec<ScoredBag>,
    /// The instances that were left out: each one's [`source`](Instance::source), and why.
    pub rejected: Vec<(u64, Error)>,
}

/// What the sentences about one ordered pair of entities say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredBag {
    /// The subject's id.
    pub head: String,
    /// The object's id.
    pub tail: String,
    /// The subject's and the object's type, in the sentence that the best relation weighs most.
    pub types: [EntityType; 2],
    /// The number of instances.
    pub sentences: u64,
    /// One for each of [`Model::relations`](crate::Model::relations). They do not sum to 1.
    pub scores: Vec<f32>,
    /// For the best relation other than NA, then any others above the threshold: up to three
    /// sentences each, the heaviest first.
    pub evidence: Vec<Evidence>,
}

/// A sentence that carried a relation's score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// An index into [`Model::relations`](crate::Model::relations).
    pub relation: usize,
    /// The instance's [`source`](Instance::source).
    pub source: u64,
    /// Its share of the bag's attention for that relation.
    pub weight: f32,
}
