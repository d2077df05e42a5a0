//! RRC: text → windows → tags → mentions → pairs → triples.

mod document;
mod encoder;
mod mentions;
mod merge;
mod objects;
mod pairs;
mod reading;

pub use document::{Document, Entity, Extraction, GivenEntity, Triple};
pub use encoder::FIRST_TOKEN_ROW;
use mentions::Mention;
pub use mentions::{tag, tag_count, tagged_tokens};
use merge::Findings;
use pairs::Pairs;
pub use pairs::{Places, distance_bucket};
use reading::Reading;

use crate::format::{OBJECT_TYPE, Objects, RrcSettings, Stage};
use crate::model::{Batching, Loader};
use crate::options::{Selection, find_label};
use crate::runtime::{Inputs, Session};
use crate::text::{Tokenizer, Window, Windows};
use crate::{Model, Options, Result};

/// The work goes in rounds of about this much text for each worker, which bounds its memory.
const ROUND_BYTES: usize = 32 << 10;
/// A document's share of a round, for each worker.
const ROUND_WINDOWS: usize = 32;

pub(crate) struct Extractor {
    tokenizer: Tokenizer,
    encoder: Session,
    pairs: Pairs,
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
        let encoder = loader.stage(Stage::Encoder)?;
        let graph = loader.stage(Stage::Pairs)?;
        Ok(Self {
            tokenizer: loader.tokenizer()?,
            pairs: Pairs { graph, settings: settings.clone() },
            batching: Batching::for_bert(loader, &encoder),
            encoder,
        })
    }

    pub fn extract(
        &self,
        model: &Model,
        mut documents: &[Document<'_>],
        options: &Options,
    ) -> Result<Vec<Result<Extraction>>> {
        let selection = options.selection(model.relations(), model.threshold())?;
        let call = Call { model, options, selection };
        let mut results = Vec::with_capacity(documents.len());
        while !documents.is_empty() {
            let mut bytes = 0;
            let full = documents.iter().position(|document| {
                bytes += document.text.len() + 1;
                bytes >= ROUND_BYTES * model.workers().threads()
            });
            let group;
            (group, documents) = documents.split_at(full.map_or(documents.len(), |last| last + 1));
            results.extend(self.extract_group(&call, group)?);
        }
        Ok(results)
    }

    fn extract_group(
        &self,
        call: &Call<'_>,
        documents: &[Document<'_>],
    ) -> Result<Vec<Result<Extraction>>> {
        let workers = call.model.workers();
        let check = |document| Reading::new(document, call.model.typing(), call.options.offsets);
        let readings: Vec<_> = documents.iter().map(check).collect();
        let mut findings: Vec<_> = readings.iter().map(|_| Ok(Findings::default())).collect();
        let mut unread: Vec<_> = (readings.iter().enumerate())
            .filter_map(|(number, reading)| Some((number, reading.as_ref().ok()?)))
            .map(|(number, r)| {
                (number, r, Windows::new(&self.tokenizer, r.text, &self.pairs.settings))
            })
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
        let finish = |(reading, findings): (Result<Reading<'_>>, _)| Ok(reading?.finish(findings?));
        Ok(readings.into_iter().zip(findings).map(finish).collect())
    }

    /// The findings of each window, after its document's number and its first byte.
    fn run(&self, call: &Call<'_>, batch: &[Job<'_>]) -> Result<Vec<(usize, usize, Findings)>> {
        call.options.cancel.check()?;
        let windows: Vec<_> = batch.iter().map(|(.., window)| window).collect();
        let encoded = encoder::encode(&self.encoder, self.tokenizer.frame, &windows)?;
        let tags = mentions::tag_count(call.model.types().len());
        let read = |(row, (number, reading, window)): (usize, &Job<'_>)| {
            let mut mentions = match &reading.given {
                Some(entities) => mentions::given(window, entities),
                None => {
                    mentions::tagged(reading.text, window, encoded.tag_logits(row, tags)?, tags)
                }
            };
            let mut triples = Vec::new();
            if !mentions.is_empty() {
                let states = encoded.states(row, window.framed_length())?;
                triples = self.relate(call, reading, window, &states, &mut mentions)?;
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
        &self,
        call: &Call<'_>,
        reading: &Reading<'_>,
        window: &Window,
        states: &Inputs<'_>,
        mentions: &mut Vec<Mention>,
    ) -> Result<Vec<Triple>> {
        if self.pairs.settings.objects == Objects::Tokens && reading.given.is_none() {
            let kind = find_label(call.model.types(), "type", OBJECT_TYPE)?;
            let marked = objects::mark(&self.pairs, states, window, mentions, &call.selection)?;
            let mut triples = objects::name(reading.text, window, marked, mentions, kind);
            triples.retain(|triple| self.pairs.allows(triple.subject, triple.object));
            Ok(triples)
        } else if self.pairs.allows(0, mentions.len() - 1) {
            self.pairs.relate(states, mentions, &call.selection)
        } else {
            Ok(Vec::new())
        }
    }

    pub fn unknown_words(&self, text: &str) -> Result<[usize; 2]> {
        self.tokenizer.unknown_words(text)
    }
}
