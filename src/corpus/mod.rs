//! Raw documents → mentions → entities → pairs within a sentence.

mod mentions;
mod naming;
mod pairs;
mod passage;
mod short_forms;

use std::ops::Range;
use std::sync::Arc;

use mentions::Mention;
use naming::Named;
pub use passage::{Passage, Sighting};

use crate::options::Purpose;
use crate::text::{checked_text, spans_to_bytes};
use crate::typing::{Tagger, Typing};
use crate::workers::Workers;
use crate::{
    Config, Document, ErrorKind, Extraction, Gazetteer, GivenEntity, Options, Result, Triple,
};

/// Triples that score less tell little that their absence does not.
const LEAST_TRIPLE: f32 = 0.001;

/// Reads documents for the pairs of entities that they name.
pub struct Reader<'a> {
    typing: &'a Typing,
    tagger: Option<Tagger<'a>>,
    /// For each of the extractor's relations, the scorer's of that name. Empty if none is wanted.
    relations: Vec<Option<usize>>,
    more_names: Option<&'a Gazetteer>,
    workers: Workers,
    options: &'a Options,
}

/// What one document says.
#[derive(Default)]
pub struct Reading {
    /// Each ordered pair of entities in each sentence, after their ids.
    pub pairs: Vec<([Arc<str>; 2], Sighting)>,
    pub(crate) claims: Vec<([Arc<str>; 2], Claim)>,
}

/// One of the extractor's triples. Its passage may be several sentences.
#[derive(Clone)]
pub(crate) struct Claim {
    pub relation: usize,
    /// The triple's, times its two mentions'.
    pub score: f32,
    pub sighting: Sighting,
}

/// A document that has passed its checks, with spans in bytes.
struct Checked<'a> {
    id: &'a str,
    text: &'a str,
    given: Option<Vec<GivenEntity<'a>>>,
    given_ids: &'a [Option<&'a str>],
    /// What the tables find in it, unless its entities are given.
    listed: Vec<Range<usize>>,
}

impl<'a> Reader<'a> {
    /// It keeps the extractor's triples if most of its relations are among a scorer's `relations`.
    /// Otherwise the two were made for different text, and its silence would mean nothing.
    pub(crate) fn new(
        typing: &'a Typing,
        relations: &[String],
        workers: Workers,
        options: &'a Options,
    ) -> Result<Self> {
        let tagger = typing.finding_tagger()?;
        let own = tagger.iter().flat_map(|tagger| tagger.model.relations());
        let shared =
            |name: &String| (1..relations.len()).find(|&relation| relations[relation] == *name);
        let mut relations: Vec<_> = own.map(shared).collect();
        if 2 * relations.iter().flatten().count() <= relations.len() {
            relations.clear();
        }
        Ok(Self { typing, tagger, relations, more_names: None, workers, options })
    }

    /// A reader that keeps no triples, and also finds `names`, whose own types do not count.
    pub fn finding(
        names: &'a Gazetteer,
        typing: &'a Typing,
        config: &Config,
        options: &'a Options,
    ) -> Result<Self> {
        let reader = Self::new(typing, &[], Workers::new(config.threads)?, options)?;
        Ok(Self { more_names: Some(names), ..reader })
    }

    /// The number of worker threads.
    pub fn threads(&self) -> usize {
        self.workers.threads()
    }

    /// The scorer's relations that it keeps triples of.
    pub(crate) fn extracted(&self) -> impl Iterator<Item = usize> {
        self.relations.iter().flatten().copied()
    }

    /// Each document comes after its id. A bad one fails alone.
    pub fn read(&self, documents: &[(&str, Document<'_>)]) -> Result<Vec<Result<Reading>>> {
        self.options.cancel.check()?;
        let size = |(_, document): &&(_, Document<'_>)| document.text.len();
        let checked = self.workers.map_texts(documents, size, |&(id, own)| self.check(id, own))?;
        let mut tagged = self.tag(checked.iter().flatten())?.into_iter();
        let jobs = checked.into_iter().map(|checked| Ok((checked?, tagged.next().transpose()?)));
        let size = |job: &Result<(Checked<'_>, _)>| job.as_ref().map_or(0, |own| own.0.text.len());
        self.workers
            .map_texts(jobs, size, |job| job.and_then(|(own, tagged)| self.pair(&own, tagged)))
    }

    fn check<'d>(&self, id: &'d str, document: Document<'d>) -> Result<Checked<'d>> {
        let (text, given_ids) = (checked_text(document.text)?, document.ids);
        let (ids, entities) = (given_ids.len(), document.entities.map_or(0, <[_]>::len));
        if ids > 0 && ids != entities {
            return Err(ErrorKind::Input
                .error(format_args!("there are {ids} ids for {entities} given entities")));
        }
        let Some(entities) = document.entities else {
            return Ok(Checked {
                id,
                text,
                given: None,
                given_ids,
                listed: self.listed_names(text),
            });
        };
        let spans: Vec<_> = entities.iter().map(|entity| entity.span.clone()).collect();
        let spans = spans_to_bytes(text, &spans, self.options.offsets)?;
        let given = spans.into_iter().zip(entities).map(|(span, e)| GivenEntity { span, ..*e });
        Ok(Checked { id, text, given: Some(given.collect()), given_ids, listed: Vec::new() })
    }

    /// Nothing, if there is no tagger.
    fn tag<'d>(
        &self,
        documents: impl Iterator<Item = &'d Checked<'d>> + Clone,
    ) -> Result<Vec<Result<Extraction>>> {
        let Some(tagger) = &self.tagger else { return Ok(Vec::new()) };
        // The caller's types are the scorer's, which the tagger may lack.
        let untyped = |own: &GivenEntity<'_>| GivenEntity { span: own.span.clone(), kind: None };
        let given =
            documents.clone().map(|own| Some(own.given.as_ref()?.iter().map(untyped).collect()));
        let given: Vec<Option<Vec<_>>> = given.collect();
        let documents = documents.zip(&given).map(|(own, given)| Document {
            entities: given.as_deref(),
            listed: &own.listed,
            ..Document::new(own.text)
        });
        let purpose = match self.relations.is_empty() {
            true => Purpose::Types,
            false => Purpose::Facts { threshold: LEAST_TRIPLE },
        };
        tagger.read(&documents.collect::<Vec<_>>(), purpose, &self.options.cancel)
    }

    fn pair(&self, document: &Checked<'_>, tagged: Option<Extraction>) -> Result<Reading> {
        let (mentions, triples) = self.mentions(document, tagged)?;
        if mentions.len() < 2 {
            return Ok(Reading::default());
        }
        let named = self.name(document.text, &mentions, &triples, document.given_ids);
        let claim = |triple: Triple| {
            let score =
                triple.score * mentions[triple.subject].score * mentions[triple.object].score;
            let relation = self.relations[triple.relation].filter(|_| score > LEAST_TRIPLE)?;
            Some(Triple { relation, score, ..triple })
        };
        let claims = triples.into_iter().filter_map(claim).collect();
        Ok(pairs::read(document.id, document.text, &named, claims, !self.relations.is_empty()))
    }
}
