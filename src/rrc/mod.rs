//! RRC: text → windows → tags → mentions → pairs → triples. A tagger stops at the mentions.

mod document;
mod encoder;
mod mentions;
mod merge;
mod objects;
mod pairs;
mod reading;

pub use document::{Document, Entity, Extraction, GivenEntity, Triple};
pub use encoder::FIRST_TOKEN_ROW;
pub(crate) use mentions::most_overlapping;
use mentions::{Mention, Tags};
pub use mentions::{tag, tag_count, tagged_tokens};
use merge::Findings;
use pairs::Pairs;
pub use pairs::{Places, distance_bucket};
use reading::Reading;

use crate::format::{OBJECT_TYPE, Objects, RrcSettings, Stage, TaggerSettings, WindowSizes};
use crate::model::{Batching, Loader};
use crate::options::{Purpose, Selection, find_label};
use crate::runtime::{Inputs, Session};
use crate::text::{Tokenizer, Window, Windows, keep_longest};
use crate::workers::rounds;
use crate::{Model, Options, Result};

/// The work goes in rounds of about this much text for each worker, which bounds its memory.
const ROUND_BYTES: usize = 32 << 10;
/// A document's share of a round, for each worker.
const ROUND_WINDOWS: usize = 32;

pub(crate) struct Extractor {
    tokenizer: Tokenizer,
    encoder: Session,
    tags: Tags,
    /// None for a tagger.
    pairs: Option<Pairs>,
    windows: WindowSizes,
    batching: Batching,
}

/// What stays the same through one call.
struct Call<'a> {
    model: &'a Model,
    options: &'a Options,
    selection: Selection,
}

/// A window, with the document that it is from and that document's place in its group.
type Job<'a> = (usize, &'a Reading<'a>, Window);

impl Extractor {
    pub fn load(loader: &Loader<'_>, settings: &RrcSettings) -> Result<Self> {
        let tags = Tags::Own(tag_count(loader.file.manifest.types.len()));
        let tagger = Self::without_pairs(loader, tags, settings.into())?;
        let pairs = Pairs { graph: loader.stage(Stage::Pairs)?, settings: settings.clone() };
        Ok(Self { pairs: Some(pairs), ..tagger })
    }

    pub fn tagger(loader: &Loader<'_>, settings: &TaggerSettings) -> Result<Self> {
        Self::without_pairs(loader, Tags::Mapped(settings.tags.clone()), settings.windows)
    }

    fn without_pairs(loader: &Loader<'_>, tags: Tags, windows: WindowSizes) -> Result<Self> {
        let encoder = loader.stage(Stage::Encoder)?;
        let batching = Batching::for_bert(loader, &encoder);
        Ok(Self { tokenizer: loader.tokenizer()?, encoder, tags, pairs: None, windows, batching })
    }

    pub fn extract(
        &self,
        model: &Model,
        documents: &[Document<'_>],
        options: &Options,
    ) -> Result<Vec<Result<Extraction>>> {
        let selection = options.selection(model.relations(), model.threshold())?;
        let call = Call { model, options, selection };
        let mut results = Vec::with_capacity(documents.len());
        let size = |document: &Document<'_>| document.text.len() + 1;
        for group in rounds(documents.iter().copied(), ROUND_BYTES * model.threads(), size) {
            results.extend(self.extract_group(&call, &group)?);
        }
        Ok(results)
    }

    fn extract_group(
        &self,
        call: &Call<'_>,
        documents: &[Document<'_>],
    ) -> Result<Vec<Result<Extraction>>> {
        let workers = call.model.workers();
        let check = |document| Reading::new(document, call.model.typing(), call.options);
        let readings: Vec<_> = documents.iter().map(check).collect();
        let mut findings: Vec<_> = readings.iter().map(|_| Ok(Findings::default())).collect();
        let mut unread: Vec<_> = (readings.iter().enumerate())
            .filter_map(|(number, reading)| Some((number, reading.as_ref().ok()?)))
            .map(|(number, r)| (number, r, Windows::new(&self.tokenizer, r.text, self.windows)))
            .collect();
        while !unread.is_empty() {
            call.options.cancel.check()?;
            let cut = workers.map(unread.iter_mut().collect(), |(number, reading, windows)| {
                let share = windows.take(ROUND_WINDOWS * workers.threads());
                Ok((*number, *reading, share.collect::<Result<Vec<_>>>()))
            })?;
            let mut jobs: Vec<Job<'_>> = Vec::new();
            for (number, reading, windows) in cut {
                match windows {
                    Ok(windows) => jobs.extend(windows.into_iter().map(|w| (number, reading, w))),
                    Err(error) => findings[number] = Err(error),
                }
            }
            let batches = self.batching.group(jobs, |(.., window)| window.framed_length());
            let mut found: Vec<_> = workers
                .map(batches, |batch| self.run(call, &batch))?
                .into_iter()
                .flatten()
                .collect();
            found.sort_by_key(|&(number, start, _)| (number, start));
            for (number, _, more) in found {
                if let Ok(findings) = &mut findings[number] {
                    findings.append(more);
                }
            }
            unread.retain(|(number, _, windows)| !windows.is_done() && findings[*number].is_ok());
        }
        drop(unread);
        let finish = |(reading, findings): (Result<Reading<'_>>, _)| reading?.finish(findings?);
        Ok(readings.into_iter().zip(findings).map(finish).collect())
    }

    /// The findings of each window, after its document's number and its first byte.
    fn run(&self, call: &Call<'_>, batch: &[Job<'_>]) -> Result<Vec<(usize, usize, Findings)>> {
        call.options.cancel.check()?;
        let windows: Vec<_> = batch.iter().map(|(.., window)| window).collect();
        let encoded = encoder::encode(&self.encoder, self.tokenizer.frame, &windows)?;
        let pairs = self.pairs.as_ref().filter(|_| call.options.purpose != Purpose::Types);
        let read = |(row, (number, reading, window)): (usize, &Job<'_>)| {
            let logits = encoded.tag_logits(row, self.tags.count())?;
            let mut mentions = mentions::tagged(reading.text, window, logits, &self.tags);
            if let Some(entities) = &reading.given {
                mentions = mentions::given(window, entities, &mentions);
            } else if !reading.listed.is_empty() {
                mentions.splice(..0, mentions::given(window, &reading.listed, &mentions));
                keep_longest(&mut mentions, |mention| &mention.entity.span);
            }
            let mut triples = Vec::new();
            if let Some(pairs) = pairs
                && !mentions.is_empty()
            {
                let states = encoded.states(row, window.framed_length())?;
                triples = Self::relate(pairs, call, reading, window, &states, &mut mentions)?;
            }
            Ok((
                *number,
                window.bytes.start,
                Findings::of_window(reading.text, window, mentions, triples),
            ))
        };
        batch.iter().enumerate().map(read).collect()
    }

    fn relate(
        pairs: &Pairs,
        call: &Call<'_>,
        reading: &Reading<'_>,
        window: &Window,
        states: &Inputs<'_>,
        mentions: &mut Vec<Mention>,
    ) -> Result<Vec<Triple>> {
        if pairs.settings.objects == Objects::Tokens && reading.given.is_none() {
            let kind = find_label(call.model.types(), "type", OBJECT_TYPE)?;
            let marked = objects::mark(pairs, states, window, mentions, &call.selection)?;
            let mut triples = objects::name(reading.text, window, marked, mentions, kind);
            triples.retain(|triple| pairs.allows(triple.subject, triple.object));
            Ok(triples)
        } else if pairs.allows(0, mentions.len() - 1) {
            pairs.relate(states, mentions, &call.selection)
        } else {
            Ok(Vec::new())
        }
    }

    pub fn unknown_words(&self, text: &str) -> Result<[usize; 2]> {
        self.tokenizer.unknown_words(text)
    }
}
