//! Trains CGRE: examples → bags → a row of logits for each sentence → losses.

mod bags;
mod graph;
mod labels;
mod loss;
mod options;
mod sentences;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
use bags::{Bag, Instance};
use burn::tensor::activation;
use fastrand::Rng;
use graph::{GraphNetwork, HEADS, HIDDEN_WIDTH, NODE_WIDTH};
use labels::{Labels, NA};
use loss::{Rows, Teacher};
use ndarray::{Array2, Axis, s};
pub use options::Args;
use options::CgreOptions;
use relata::Model;
use relata_eval::Example;
use relata_export::Precision;
use relata_export::parts::{CgreConfig, Tensors, other_type};
use sentences::{MAX_DISTANCE, POSITION_WIDTH, Sentences};

use crate::bert::Bert;
use crate::data::{Data, draw, stated};
use crate::ops::{Matrix, values};
use crate::options::Recipe;
use crate::pass::{Loss, Pass};
use crate::schedule::Verdict;
use crate::task::{Plan, Task};
use crate::tell;
use crate::weights::{Fresh, write_file};

/// The default number of epochs makes about this many steps.
const RUN_STEPS: usize = 3000;
const HIDDEN_NAMES: f32 = 0.2;
const HIDDEN_WORDS: f32 = 0.1;
const HIDDEN_TYPES: f32 = 0.05;

pub struct Cgre {
    /// Each training file's bags, with how often an epoch uses them.
    sources: Vec<(f32, Vec<Bag>)>,
    dev: Vec<Vec<Example>>,
    labels: Labels,
    config: CgreConfig,
    sentences: Sentences,
    graph: GraphNetwork,
    teacher: Teacher,
    plan: Plan,
    uses_types: bool,
    dropout: f32,
    batch_bags: usize,
    /// A larger bag is sampled.
    most_sentences: usize,
    /// Of the pretrained tensors, and of the rest.
    rates: [f32; 2],
}

impl Cgre {
    pub fn new(
        options: &CgreOptions,
        recipe: &Recipe,
        mut data: Data,
        rng: &mut Rng,
    ) -> Result<(Self, Tensors)> {
        let labels = Labels::settle(options, &mut data)?;
        let mut tensors = Tensors::new();
        let mut fresh = Fresh { tensors: &mut tensors, rng };
        let graph = GraphNetwork::new(options, &labels.constraints, &mut fresh);
        let config = CgreConfig {
            sent_encoder: options.sentence_encoder,
            graph_encoder: options.graph_encoder.encoder(),
            num_layers: graph.layers,
            class_dim: options.class_dim,
            max_length: options.max_length,
            hidden_size: Some(options.filters),
            lambda: Some(options.lambda),
            pos_dim: Some(POSITION_WIDTH),
            max_pos_length: Some(MAX_DISTANCE),
            concat_layers: Some(options.concat_layers),
            hard_filter: options.hard_filter,
            threshold: None,
        };
        let (sentences, width) = Sentences::new(options, &config, &data, &mut fresh)?;
        fresh.linear("fc1", width + 2 * NODE_WIDTH, options.class_dim);
        fresh.linear("classifier", options.class_dim, labels.relations.len());
        if options.no_types {
            // With no input these weights stay 0, so the exported model ignores the types too.
            fresh.tensor("fc1.weight").slice_mut(s![.., width..]).fill(0.0);
        }

        let gather = |source| {
            bags::gather(source, &labels, options.hard_filter, |sentence| sentences.read(sentence))
        };
        let sources = data
            .sources
            .iter()
            .map(|source| Ok((source.weight, gather(source)?)))
            .collect::<Result<Vec<_>>>()?;
        let mut counts = vec![0_usize; labels.relations.len()];
        let all = || sources.iter().flat_map(|(_, bags)| bags);
        all().flat_map(|bag| &bag.relations).for_each(|&relation| counts[relation] += 1);
        let (instances, related) =
            (all().map(|bag| bag.instances.len()).sum::<usize>(), all().count() - counts[NA]);
        tell(&format!(
            "{instances} distinct instances in {} bags, of which {} are NA",
            all().count(),
            counts[NA]
        ));
        ensure!(
            related > 0,
            "no labelled pair has both its names in one sentence, so there is nothing to learn"
        );

        let per_epoch =
            sources.iter().map(|(weight, bags)| weight * bags.len() as f32).sum::<f32>() as usize;
        let (usual_batch, most_sentences, usual_rates, most_epochs) = match &sentences {
            Sentences::Words { .. } => (64, 32, [2e-3, 1e-3], 10),
            Sentences::Marked { bert, .. } => (16, 4, [Bert::usual_rate(&bert.config), 5e-4], 5),
        };
        let batch_bags =
            recipe.batch.map_or((per_epoch / 160).clamp(4, usual_batch), NonZeroUsize::get);
        let task = Self {
            teacher: Teacher {
                class_weights: counts
                    .iter()
                    .map(|&count| (count.max(1) as f32).powf(-0.05))
                    .collect(),
                coverage: data.coverage(&labels.relations),
            },
            plan: Plan {
                epochs: (RUN_STEPS * batch_bags / per_epoch.max(1)).clamp(4, most_epochs),
                weight_decay: 0.1,
                precision: Precision::F32,
                gazetteer: options.gazetteer.clone(),
                metric: "AUC",
                weakness: (related < 50).then(|| format!("only {related} bags have a relation")),
            },
            uses_types: !options.no_types,
            dropout: recipe.dropout.unwrap_or(0.5),
            rates: [
                recipe.encoder_rate.unwrap_or(usual_rates[0]),
                recipe.learning_rate.unwrap_or(usual_rates[1]),
            ],
            dev: data.dev,
            sources,
            labels,
            config,
            sentences,
            graph,
            batch_bags,
            most_sentences,
        };
        Ok((task, tensors))
    }

    /// `g = ReLU(fc1([sentence; head type; tail type]))`, then `g·c_r` and `classifier(g)`.
    fn logits(&self, pass: &Pass<'_>, instances: &[&Instance]) -> [Matrix; 2] {
        let [types, constraints] = self.graph.encode(pass);
        let sentences =
            self.sentences.encode(pass, &instances.iter().map(|i| &i.tokens).collect::<Vec<_>>());
        let types = pass
            .ops
            .rows(types * f32::from(self.uses_types), instances.iter().flat_map(|i| i.types));

        let joined =
            Matrix::cat(vec![sentences, types.reshape([instances.len(), 2 * NODE_WIDTH])], 1);
        let g = activation::relu(pass.linear("fc1", joined));
        let logits = [
            g.clone().matmul(constraints.transpose()),
            pass.linear("classifier", pass.dropout(g, self.dropout)),
        ];
        if !self.config.hard_filter {
            return logits;
        }
        let rows: Vec<_> =
            instances.iter().map(|i| i.types[0] * self.labels.types.len() + i.types[1]).collect();
        let penalty = pass.ops.constant(self.labels.constraints.filter().select(Axis(0), &rows));
        logits.map(|logits| logits + penalty.clone())
    }

    /// Hides some words and types, since the model will meet names that it does not know.
    fn vary(&self, bag: &Bag, rng: &mut Rng) -> Bag {
        let instances =
            rng.choose_multiple(&bag.instances, self.most_sentences).into_iter().cloned().collect();
        let mut bag = Bag { instances, relations: bag.relations.clone(), ..*bag };
        let other = other_type(&self.labels.types).filter(|_| !self.config.hard_filter);
        for side in [0, 1] {
            let unknown = self.sentences.unknown().filter(|_| rng.f32() < HIDDEN_NAMES);
            let other = other.filter(|_| rng.f32() < HIDDEN_TYPES);
            for Instance { tokens, types } in &mut bag.instances {
                types[side] = other.unwrap_or(types[side]);
                let name = &mut tokens.ids[tokens.entities[side]];
                *name = unknown.unwrap_or(*name);
            }
        }
        if let Some(unknown) = self.sentences.unknown() {
            let ids = bag.instances.iter_mut().flat_map(|instance| &mut instance.tokens.ids);
            ids.filter(|_| rng.f32() < HIDDEN_WORDS).for_each(|id| *id = unknown);
        }
        bag
    }
}

impl Task for Cgre {
    type Batch = Vec<Bag>;

    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn batches(&self, rng: &mut Rng) -> Result<Vec<Self::Batch>> {
        let mut drawn: Vec<_> =
            self.sources.iter().flat_map(|(weight, bags)| draw(*weight, bags, rng)).collect();
        rng.shuffle(&mut drawn);
        Ok(drawn
            .chunks(self.batch_bags)
            .map(|bags| bags.iter().map(|bag| self.vary(bag, rng)).collect())
            .collect())
    }

    fn loss(&self, pass: &Pass<'_>, bags: &Self::Batch) -> Loss {
        let logits =
            self.logits(pass, &bags.iter().flat_map(|bag| &bag.instances).collect::<Vec<_>>());
        let values = logits.each_ref().map(values);
        let mut gradients = values.each_ref().map(|values| Array2::zeros(values.dim()));
        let (mut total, mut first) = (0.0, 0);
        for bag in bags {
            let own = s![first..first + bag.instances.len(), ..];
            first += bag.instances.len();
            let (logits, gradients) = (
                values.each_ref().map(|x| x.slice(own)),
                gradients.each_mut().map(|x| x.slice_mut(own)),
            );
            total += self.teacher.teach(bag, &mut Rows { logits, gradients });
        }
        let size = self.batch_bags as f32;
        Loss {
            value: total / size,
            gradients: logits.into_iter().zip(gradients.map(|gradient| gradient / size)).collect(),
        }
    }

    fn rate(&self, tensor: &str) -> f32 {
        let is_pretrained =
            tensor.starts_with("sent_encoder.bert.") || tensor == "Embedding.word_embedding.weight";
        self.rates[usize::from(!is_pretrained)]
    }

    fn describe(&self, folder: &Path, threshold: Option<f32>) -> Result<()> {
        let config = serde_norway::to_string(&CgreConfig { threshold, ..self.config.clone() })?;
        // The exporter reads these sizes from the tensors, but the authors' code needs them.
        let sizes = format!(
            "graph_emb: {NODE_WIDTH}\ngraph_hid: {HIDDEN_WIDTH}\ngraph_out: {NODE_WIDTH}\nnum_heads: {HEADS}\n"
        );
        write_file(&folder.join("config.yaml"), config + &sizes)?;
        self.labels.write(folder)?;
        self.sentences.write(folder)
    }

    fn judge(&self, model: &Model) -> Result<Option<Verdict>> {
        let mut mean = Verdict { score: 0.0, threshold: 0.0, labels: 0 };
        for examples in &self.dev {
            let ranking = relata_eval::bags::score(model, examples)?;
            mean.score += ranking.auc() / self.dev.len() as f64;
            mean.threshold += ranking.best_threshold() / self.dev.len() as f32;
            mean.labels += examples.iter().flat_map(stated).count();
        }
        Ok((!self.dev.is_empty()).then_some(mean))
    }
}
