//! Trains RRC: examples → lessons → tags and pair logits → losses.

mod constraint;
mod judge;
mod lesson;
mod loss;
mod names;
mod network;
mod options;
mod start;
mod step;
mod survey;
#[cfg(test)]
mod tests;
mod vary;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use constraint::Constraint;
use fastrand::Rng;
use lesson::{Lesson, Reader};
use loss::Teacher;
use names::Names;
use network::Network;
pub use options::Args;
use options::RrcOptions;
use relata::Model;
use relata::features::Tokenizer;
use relata::format::OBJECT_TYPE;
use relata_eval::{Example, Labelled};
use relata_export::Precision;
use relata_export::parts::{BertConfig, RrcConfig, Tensors, WINDOW_TOKENS};
use start::Start;
use survey::Survey;

use crate::bert::Bert;
use crate::data::{Data, draw};

use crate::options::Recipe;
use crate::pass::{Loss, Pass};
use crate::schedule::Verdict;
use crate::task::{Plan, Task};
use crate::weights::{write_file, write_json};

const MOST_TOKENS: usize = 512;
/// The default number of epochs reads about this much.
const RUN_TOKENS: usize = 6_000_000;

pub struct Rrc {
    data: Data,
    reader: Reader,
    /// Of each training file.
    names: Vec<Names>,
    swapped: f32,
    network: Network,
    teacher: Teacher,
    constraint: Constraint,
    config: RrcConfig,
    tokenizer: String,
    plan: Plan,
    batch_tokens: usize,
    /// Of the encoder, and of the rest.
    rates: [f32; 2],
}

impl Rrc {
    pub fn new(
        options: &RrcOptions,
        recipe: &Recipe,
        data: Data,
        rng: &mut Rng,
    ) -> Result<(Self, Tensors)> {
        let mut start = Start::load(options)?;
        let has_only_pairs = data.examples().all(|example| example.labelled == Labelled::OnePair);
        let config = configure(options, &data, has_only_pairs, &start.bert);
        start.fit(&config.types, &config.relations, rng);
        let settings = config.settings(start.tensors["distance.weight"].shape()[0] / 2);
        let reader = Reader {
            tokenizer: Tokenizer::from_json(start.tokenizer.as_bytes())
                .map_err(|cause| anyhow!("the tokenizer is not usable: {cause}"))?,
            relations: numbered(&config.relations),
            types: numbered(&config.types),
            untyped: config.types.iter().position(|kind| kind == OBJECT_TYPE).unwrap_or(0),
            settings,
        };
        let survey = Survey::take(&data, &reader)?;
        ensure!(
            survey.lost < survey.triples,
            "no triple has both its names in its text, so there is nothing to learn"
        );

        let mut task = Self {
            teacher: Teacher {
                coverage: data.coverage(&config.relations),
                is_reflexive: config.reflexive,
                has_only_pairs,
            },
            plan: Plan {
                epochs: (RUN_TOKENS / survey.tokens.max(1)).clamp(4, 30),
                weight_decay: 0.01,
                precision: Precision::Int8,
                gazetteer: None,
                metric: "F1",
                weakness: survey.weakness(),
            },
            batch_tokens: recipe
                .batch
                .map_or((survey.tokens / 40).clamp(128, 768), NonZeroUsize::get),
            rates: [
                recipe.encoder_rate.unwrap_or(Bert::usual_rate(&start.bert)),
                recipe.learning_rate.unwrap_or(1e-3),
            ],
            constraint: Constraint::new(
                options.constraint,
                options.constraint_activation,
                config.relations.len(),
                survey.relations.into_iter(),
            ),
            network: Network {
                bert: Bert {
                    prefix: "bert",
                    config: start.bert,
                    dropout: recipe.dropout.unwrap_or(0.1),
                },
                frame: reader.tokenizer.frame,
                distance_buckets: reader.settings.distance_buckets,
            },
            tokenizer: start.tokenizer,
            names: survey.names,
            swapped: options.swap_names,
            data,
            reader,
            config,
        };
        task.fit_windows(rng)?;
        Ok((task, start.tensors))
    }

    /// A model that has read only sentences should read a document in pieces of about that size.
    fn fit_windows(&mut self, rng: &mut Rng) -> Result<()> {
        let mut lengths: Vec<_> =
            self.batches(rng)?.iter().flatten().map(|l| l.window.framed_length()).collect();
        lengths.sort_unstable();
        let percentile = |percent: usize| {
            lengths.get(lengths.len().saturating_sub(1) * percent / 100).map_or(0, |&n| n)
        };
        self.config.max_tokens =
            percentile(100).max(128).next_multiple_of(32).min(self.config.max_tokens);
        self.config.window_tokens =
            Some(percentile(97).clamp(64, WINDOW_TOKENS).min(self.config.max_tokens));
        Ok(())
    }
}

/// With the windows that training reads.
fn configure(
    options: &RrcOptions,
    data: &Data,
    has_only_pairs: bool,
    bert: &BertConfig,
) -> RrcConfig {
    let is_tagged = |example: &&Example| has_only_pairs || example.labelled != Labelled::OnePair;
    let mut tagged = data.examples().filter(is_tagged).flat_map(|example| &example.entities);
    let mut types = data.types.clone();
    types.extend(tagged.any(|entity| entity.kind.is_none()).then(|| OBJECT_TYPE.to_owned()));
    let mut facts = data.examples().flat_map(Example::stated);
    let max_tokens = bert.max_position_embeddings.min(MOST_TOKENS);
    RrcConfig {
        objects: options.objects,
        reflexive: facts.any(|fact| fact.subject == fact.object),
        threshold: judge::USUAL_THRESHOLD,
        max_tokens,
        window_tokens: Some((max_tokens * 3 / 4).max(8)),
        overlap_tokens: None,
        types: types.into_iter().collect(),
        relations: data.relations.keys().cloned().collect(),
    }
}

fn numbered(names: &[String]) -> HashMap<String, usize> {
    names.iter().cloned().zip(0..).collect()
}

impl Task for Rrc {
    type Batch = Vec<Lesson>;

    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn batches(&self, rng: &mut Rng) -> Result<Vec<Self::Batch>> {
        let mut lessons = Vec::new();
        for (source, names) in self.data.sources.iter().zip(&self.names) {
            let first = lessons.len();
            for example in vary::vary(draw(source.weight, &source.examples, rng), rng) {
                for excerpt in vary::excerpts(&example, rng) {
                    lessons.extend(self.reader.lessons(&example, excerpt, source.is_partial)?);
                }
            }
            lessons[first..].iter_mut().for_each(|lesson| names.swap(lesson, self.swapped, rng));
        }
        rng.shuffle(&mut lessons);
        let (mut batches, mut tokens) = (Vec::<Vec<_>>::new(), 0);
        for lesson in lessons {
            let length = lesson.window.framed_length();
            tokens += length;
            match batches.last_mut() {
                Some(batch) if tokens - length / 2 <= self.batch_tokens => batch.push(lesson),
                _ => {
                    batches.push(vec![lesson]);
                    tokens = length;
                }
            }
        }
        Ok(batches)
    }

    fn loss(&self, pass: &Pass<'_>, lessons: &Self::Batch) -> Loss {
        self.step(pass, lessons)
    }
    fn rate(&self, tensor: &str) -> f32 {
        match tensor {
            // Words that the data lacks would fall out of step with those that it has.
            "bert.embeddings.word_embeddings.weight" => 0.0,
            _ => self.rates[usize::from(!tensor.starts_with("bert."))],
        }
    }

    fn describe(&self, folder: &Path, threshold: Option<f32>) -> Result<()> {
        let threshold = threshold.unwrap_or(self.config.threshold);
        write_json(&folder.join("rrc.json"), &RrcConfig { threshold, ..self.config.clone() })?;
        write_json(&folder.join("config.json"), &self.network.bert.config)?;
        write_file(&folder.join("tokenizer.json"), &self.tokenizer)
    }

    fn judge(&self, model: &Model) -> Result<Option<Verdict>> {
        judge::judge(model, self.config.objects, &self.data.dev)
    }
}
