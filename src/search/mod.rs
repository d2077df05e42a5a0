//! Index terms: triples → each entity's names and ids → a term for each way to ask.

mod aliases;
mod part;

use std::ops::Range;

use aliases::Aliases;
pub use part::MAX_TERM_BYTES;
use part::Part;

use crate::names::fold;
use crate::options::find_label;
use crate::text::spans_to_bytes;
use crate::{ErrorKind, Extraction, Model, Offsets, Result};

/// A token for a search index.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// To be indexed as it is. It has no white space, and at most [`MAX_TERM_BYTES`] bytes.
    pub text: String,
    /// An index into [`Extraction::triples`].
    pub triple: usize,
    /// The evidence: from the start of the triple's first mention to the end of its last.
    pub span: Range<usize>,
}

/// The subject or the object of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted<'a> {
    /// Any entity.
    Any,
    /// An entity of this name, whatever its case, spacing or Unicode form.
    Name(&'a str),
    /// The entity with exactly this id, which the caller or the gazetteer gave it.
    Id(&'a str),
}

pub(crate) fn index_terms(
    model: &Model,
    text: &str,
    found: &Extraction,
    ids: &[Option<&str>],
    unit: Offsets,
) -> Result<Vec<Term>> {
    check(model, found, ids)?;
    let spans: Vec<_> = found.entities.iter().map(|entity| entity.span.clone()).collect();
    let names: Vec<_> = spans_to_bytes(text, &spans, unit)?.into_iter().map(|s| &text[s]).collect();
    let aliases = Aliases::new(model.typing(), found, &names, ids);

    let mut terms = Vec::new();
    for (number, triple) in found.triples.iter().enumerate() {
        let (subject, object) = (&spans[triple.subject], &spans[triple.object]);
        let span = subject.start.min(object.start)..subject.end.max(object.end);
        let relations = [Part::ANY, Part::relation(&model.relations()[triple.relation])];
        for subject in aliases.of(triple.subject) {
            for object in aliases.of(triple.object) {
                let texts = relations.iter().filter_map(|r| Part::join([subject, r, object]));
                terms.extend(texts.map(|text| Term { text, triple: number, span: span.clone() }));
            }
        }
    }
    // Engines want tokens in the order of the text. Of equal ones, the best triple's is kept.
    let place = |term: &Term| (term.span.start, term.span.end);
    let score = |term: &Term| found.triples[term.triple].score;
    terms.sort_by(|a, b| {
        (place(a), &a.text).cmp(&(place(b), &b.text)).then(score(b).total_cmp(&score(a)))
    });
    terms.dedup_by(|a, b| a.span == b.span && a.text == b.text);
    Ok(terms)
}

fn check(model: &Model, found: &Extraction, ids: &[Option<&str>]) -> Result<()> {
    let entities = found.entities.len();
    if !ids.is_empty() && ids.len() != entities {
        return Err(ErrorKind::Argument.error(format_args!(
            "there are {} ids for {entities} entities; give one for each, or none",
            ids.len()
        )));
    }
    let stray = found.triples.iter().position(|triple| {
        triple.subject.max(triple.object) >= entities || triple.relation >= model.relations().len()
    });
    stray.map_or(Ok(()), |triple| {
        Err(ErrorKind::Argument
            .error(format_args!("triple {triple} names an entity or a relation that is not there")))
    })
}

pub(crate) fn query_term(
    model: &Model,
    subject: Wanted<'_>,
    relation: Option<&str>,
    object: Wanted<'_>,
) -> Result<String> {
    let entity = |wanted, side: &str| {
        let part = match wanted {
            Wanted::Any => Some(Part::ANY),
            Wanted::Name(name) => Part::name(name),
            Wanted::Id(id) => Part::id(id),
        };
        part.ok_or_else(|| ErrorKind::Input.error(format_args!("the query's {side} is blank")))
    };
    let relation = relation.map_or(Ok(Part::ANY), |name| known_relation(model, name))?;
    Part::join([&entity(subject, "subject")?, &relation, &entity(object, "object")?])
        .ok_or_else(|| ErrorKind::Input.error("a query needs a subject, a relation or an object"))
}

fn known_relation(model: &Model, name: &str) -> Result<Part> {
    let (relations, folded) = (model.relations(), fold(name));
    if !relations.iter().any(|known| known == name) {
        let as_known = relations.iter().find(|known| fold(known) == folded);
        find_label(relations, "relation", as_known.map_or(name, String::as_str))?;
    }
    Ok(Part::relation(name))
}
