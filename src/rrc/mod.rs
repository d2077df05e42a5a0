//! RRC: text → windows → tags → mentions → pairs → triples. A tagger stops at the mentions.

mod document;
mod encoder;
mod mentions;
mod merge;
mod objects;
mod pair_graph;
mod pairs;
mod reading;
mod relate;
mod rounds;

pub use document::{Document, Entity, Extraction, GivenEntity, Triple};
pub use encoder::FIRST_TOKEN_ROW;
use encoder::{Encoded, Encoder};
use mentions::Tags;
pub(crate) use mentions::most_overlapping;
pub use mentions::{tag, tag_count, tagged_tokens};
use merge::Findings;
use pair_graph::PairGraph;
use pairs::Pairs;
pub use pairs::{Places, distance_bucket};
use reading::Reading;
use relate::relate;
use rounds::{Job, Round, Rounds};

use crate::format::{RrcSettings, TaggerSettings, WindowSizes};
use crate::model::Loader;
use crate::options::{Purpose, Selection};
use crate::runtime::Session;
use crate::text::Tokenizer;
use crate::workers::beside_own_thread;
use crate::{Model, Options, Result};

pub(crate) struct Extractor {
    tokenizer: Tokenizer,
    encoder: Encoder,
    tags: Tags,
    /// None for a tagger.
    pairs: Option<Pairs>,
    windows: WindowSizes,
}

/// What stays the same through one call.
struct Call<'a> {
    model: &'a Model,
    options: &'a Options,
    selection: Selection,
}

/// A window's findings, after its document's number and its first byte.
type Found = (usize, usize, Findings);

impl Extractor {
    pub fn load(loader: &Loader<'_>, settings: &RrcSettings) -> Result<Self> {
        let tags = Tags::Own(tag_count(loader.file.manifest.types.len()));
        let pairs = Pairs { graph: PairGraph::load(loader)?, settings: settings.clone() };
        Self::with_pairs(loader, tags, Some(pairs), settings.into())
    }

    pub fn tagger(loader: &Loader<'_>, settings: &TaggerSettings) -> Result<Self> {
        Self::with_pairs(loader, Tags::Mapped(settings.tags.clone()), None, settings.windows)
    }

    fn with_pairs(
        loader: &Loader<'_>,
        tags: Tags,
        pairs: Option<Pairs>,
        windows: WindowSizes,
    ) -> Result<Self> {
        let keeps_states = pairs.as_ref().is_some_and(|pairs| pairs.graph.pick.is_some());
        let (tokenizer, encoder) =
            beside_own_thread(|| loader.tokenizer(), || Encoder::load(loader, keeps_states))?;
        Ok(Self { tokenizer, encoder, tags, pairs, windows })
    }

    pub fn graphs(&self) -> Vec<(&'static str, &Session)> {
        let mut graphs = vec![("encoder", &self.encoder.graph)];
        if let Some(Pairs { graph: PairGraph { graph, pick, .. }, .. }) = &self.pairs {
            graphs.push(("pairs", graph));
            graphs.extend(pick.iter().map(|pick| ("pick", pick)));
        }
        graphs
    }

    pub fn extract(
        &self,
        model: &Model,
        documents: &[Document<'_>],
        options: &Options,
    ) -> Result<Vec<Result<Extraction>>> {
        let selection = options.selection(model.relations(), model.threshold())?;
        let call = Call { model, options, selection };
        let check = |document| Reading::new(document, model.typing(), options);
        let readings: Vec<_> = documents.iter().map(check).collect();
        let mut findings: Vec<_> = readings.iter().map(|_| Ok(Findings::default())).collect();
        let mut results = Vec::with_capacity(documents.len());
        let finish = |Round { items, failed, complete }: Round<Found>| {
            failed.into_iter().for_each(|(number, error)| findings[number] = Err(error));
            for (number, _, more) in items {
                if let Ok(findings) = &mut findings[number] {
                    findings.append(more);
                }
            }
            let done = readings.iter().zip(&mut findings).take(complete).skip(results.len());
            results.extend(done.map(|(reading, findings)| {
                let findings = findings.as_mut().map(std::mem::take).map_err(|e| e.clone());
                reading.as_ref().map_err(Clone::clone)?.finish(findings?)
            }));
        };
        let workers = model.workers();
        let tokens = self.encoder.batching().round_tokens(workers);
        let rounds = Rounds::new(&self.tokenizer, self.windows, workers, tokens, &readings);
        workers.pipeline(rounds, |round| self.run_round(&call, round), finish)?;
        Ok(results)
    }

    fn run_round(&self, call: &Call<'_>, round: Round<Job<'_>>) -> Result<Round<Found>> {
        call.options.cancel.check()?;
        let Round { items, failed, complete } = round;
        let (workers, length) = (call.model.workers(), |job: &Job<'_>| job.window.framed_length());
        let batching = self.encoder.batching().spread(items.iter().map(length).sum(), workers);
        let batches = batching.group(items, length);
        let found = workers.map(batches, |batch| self.run(call, &batch))?;
        let mut items: Vec<_> = found.into_iter().flatten().collect();
        items.sort_by_key(|&(number, start, _)| (number, start));
        Ok(Round { items, failed, complete })
    }

    fn run(&self, call: &Call<'_>, batch: &[Job<'_>]) -> Result<Vec<Found>> {
        call.options.cancel.check()?;
        let encoded = self.encoder.encode(self.tokenizer.frame, batch.iter().map(|j| &j.window))?;
        let read = |(Job { reading, window, .. }, encoded): (&Job<'_>, &Encoded)| {
            let logits = encoded.tag_logits(self.tags.count())?;
            Ok(reading.mentions(window, mentions::tagged(reading.text, window, logits, &self.tags)))
        };
        let mut mentions = batch.iter().zip(&encoded).map(read).collect::<Result<Vec<_>>>()?;
        let triples = match &self.pairs {
            Some(pairs) if call.options.purpose != Purpose::Types => {
                relate(pairs, call, batch, &encoded, &mut mentions)?
            }
            _ => vec![Vec::new(); batch.len()],
        };
        let found = |((job, mentions), triples): ((&Job<'_>, _), _)| {
            let findings = Findings::of_window(job.reading.text, &job.window, mentions, triples);
            (job.number, job.window.bytes.start, findings)
        };
        Ok(batch.iter().zip(mentions).zip(triples).map(found).collect())
    }

    pub fn unknown_words(&self, text: &str) -> Result<[usize; 2]> {
        self.tokenizer.unknown_words(text)
    }
}
