//! What ranking gives.

use std::ops::Range;
use std::sync::Arc;

use crate::EntityType;

/// What a whole corpus says of two entities.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    /// The head of its bag.
    pub subject: Party,
    /// An index into [`Model::relations`](crate::Model::relations).
    pub relation: usize,
    /// The tail of its bag.
    pub object: Party,
    /// From 0 to 1: the two scores below, together.
    pub score: f32,
    /// The scorer's, if any sentence names both entities.
    pub bag_score: Option<f32>,
    /// If the extractor found this triple, its best score, times those of the two mentions.
    pub triple_score: Option<f32>,
    /// The distinct sentences that name both entities. It is 1 if the extractor found the fact
    /// across sentences and none does.
    pub sentences: u64,
    /// One to three passages: where the extractor found it, if it did, and then the sentences
    /// that the scorer attended to most.
    pub evidence: Vec<Quote>,
}

impl Fact {
    /// What orders facts of equal score, and tells one from another.
    pub(super) fn key(&self) -> (&str, &str, usize) {
        (&self.subject.id, &self.object.id, self.relation)
    }
}

/// The subject or the object of a [`Fact`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Party {
    /// The caller's or the gazetteer's, or else one made of its name.
    pub id: Arc<str>,
    /// Its usual name in the document of the best evidence. For an instance, its id.
    pub name: Arc<str>,
    /// Its type in the best evidence.
    pub kind: EntityType,
}

/// A passage that carried a [`Fact`]. Spans are into its document, in the bags'
/// [`Offsets`](crate::Offsets).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Quote {
    /// If it is an instance, its [`source`](crate::Instance::source). Then it has only a weight.
    pub instance: Option<u64>,
    /// The id of its document.
    pub document: Arc<str>,
    /// As the document has it.
    pub text: Arc<str>,
    /// Where the text is.
    pub span: Range<usize>,
    /// Where it names the subject.
    pub subject: Range<usize>,
    /// Where it names the object.
    pub object: Range<usize>,
    /// Its share of the bag's attention for the relation. A passage of several sentences has 0,
    /// or 1 if the bag has no sentence.
    pub weight: f32,
}
