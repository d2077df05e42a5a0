//! The one form that every data format is read into.

use std::ops::Range;

/// A labelled text. Every span is in bytes of `text`, on character boundaries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Example {
    /// Its file and record, for messages.
    pub source: String,
    /// The text. Tokens are joined as a person would type them.
    pub text: String,
    /// Its sentences, if the format gives them.
    pub sentences: Vec<Range<usize>>,
    /// The things that it names.
    pub entities: Vec<Entity>,
    /// What is known of them. NA is no fact.
    pub facts: Vec<Fact>,
    /// How far the labels reach.
    pub labelled: Labelled,
    /// Whether the labels say which mentions are one entity. If not, entities with the same name
    /// are measured as one.
    pub coreference: bool,
    /// For [`Labelled::OnePair`], how the record placed its pair.
    pub verbatim: Option<Verbatim>,
}

impl Example {
    /// The facts that the text states.
    pub fn stated(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(|fact| fact.truth == Truth::Stated)
    }
}

/// A pair's places as its record gives them. CGRE reads prepared text word for word, so
/// [`pairs`](crate::pairs) passes these on unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verbatim {
    /// The record's tokens with a space between each two, where that is not [`Example::text`].
    pub text: Option<String>,
    /// The head's and the tail's bytes in that text, or none for one that was only named.
    pub spans: [Option<Range<usize>>; 2],
}

/// A thing that a text names, once or several times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    /// What joins it to the same entity in other texts, if the data says.
    pub id: Option<String>,
    /// Its name as the labels give it.
    pub name: String,
    /// Its type, if the data has types.
    pub kind: Option<String>,
    /// In the order of the text. Empty if the name is not in the text.
    pub mentions: Vec<Range<usize>>,
}

/// A label on two entities.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fact {
    /// An index into [`Example::entities`].
    pub subject: usize,
    /// The relation's name.
    pub relation: String,
    /// An index into [`Example::entities`].
    pub object: usize,
    /// Indices into [`Example::sentences`], if the format gives them.
    pub evidence: Vec<usize>,
    /// Whether the text states it.
    pub truth: Truth,
}

impl Fact {
    /// A stated fact without evidence.
    pub fn new(subject: usize, relation: impl Into<String>, object: usize) -> Self {
        Self { subject, relation: relation.into(), object, ..Self::default() }
    }
}

/// What a label says of its triple.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Truth {
    /// The text states it.
    #[default]
    Stated,
    /// It is neither right nor wrong to find it.
    Unsure,
    /// It is wrong to find it.
    False,
}

/// How far an example's labels reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Labelled {
    /// Entities have spans, and a triple that is not listed is false.
    #[default]
    Spans,
    /// The same, but entities were given by name alone, and only those that are in a triple.
    Names,
    /// Only the pair of entity 0 (the head) and entity 1 (the tail) is labelled.
    OnePair,
}
