//! The weights that training starts from.

use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use ndarray::{Array2, Axis};
use relata::features::DEFAULT_EXTRACTOR;
use relata::features::{tag, tag_count};
use relata_export::parts::{
    BertConfig, CASES, Pretrained, RrcConfig, Tensors, Unfolded, read_json, read_tensors,
    read_text, unfold,
};

use serde_json::{Value, json};

use super::options::RrcOptions;
use crate::folder::WEIGHTS;
use crate::weights::Fresh;

const EMOJI: &str = "[\u{2600}-\u{266c}\u{2670}-\u{27bf}\u{2b00}-\u{2bff}\u{1f000}-\u{1faff}]";
const WIDTH: usize = 192;
const DISTANCE_BUCKETS: usize = 32;
/// Nearly all triples are false, and so the model starts out thinking.
const FIRST_BIAS: f32 = -6.0;

pub struct Start {
    pub bert: BertConfig,
    pub tokenizer: String,
    pub tensors: Tensors,
    /// Of the model that is fine-tuned.
    before: Option<RrcConfig>,
}

impl Start {
    pub fn load(options: &RrcOptions) -> Result<Self> {
        let start = Self::find(options)?;
        Ok(Self {
            tokenizer: without_emoji(&start.tokenizer).context("the tokenizer is not JSON")?,
            ..start
        })
    }

    fn find(options: &RrcOptions) -> Result<Self> {
        if let Some(name) = &options.encoder {
            let encoder = Pretrained::open(name)?;
            let (tokenizer, tensors) = (encoder.tokenizer()?, encoder.tensors("bert")?);
            return Ok(Self { bert: encoder.config, tokenizer, tensors, before: None });
        }
        let Unfolded { config, bert, tokenizer, tensors } = match &options.from {
            None => unfold(DEFAULT_EXTRACTOR)?,
            Some(path) => {
                read_model(path).with_context(|| format!("cannot fine-tune {}", path.display()))?
            }
        };
        Ok(Self { bert, tokenizer, tensors, before: Some(config) })
    }

    /// Gives the model these labels. One that it already has, in any letter case, keeps its weights.
    pub fn fit(&mut self, types: &[String], relations: &[String], rng: &mut Rng) {
        let outputs = ["tagger", "start", "end"]
            .map(|layer| ["weight", "bias"].map(|part| format!("{layer}.{part}")));
        let before = outputs.clone().map(|names| names.map(|name| self.tensors.remove(&name)));
        let width = self.tensors.get("subject.bias").map_or(WIDTH, |bias| bias.len());
        self.tensors
            .entry("correlation".to_owned())
            .or_insert_with(|| Array2::eye(width).into_dyn());
        let (hidden, mut fresh) =
            (self.bert.hidden_size, Fresh { tensors: &mut self.tensors, rng });
        fresh.filled("case.weight", &[CASES, hidden], 0.0);
        fresh.random("distance.weight", &[2 * DISTANCE_BUCKETS + 1, width], 0.17);
        fresh.linear("tagger", hidden, tag_count(types.len()));
        ["subject", "token", "key", "value"]
            .iter()
            .for_each(|name| fresh.linear(name, hidden, width));
        ["query", "attention_out"].iter().for_each(|name| fresh.linear(name, width, width));
        fresh.linear("up", width, 2 * width);
        fresh.linear("down", 2 * width, width);
        ["attention_norm", "output_norm"].iter().for_each(|name| fresh.norm(name, width));
        for name in ["start", "end"] {
            fresh.filled(&format!("{name}.bias"), &[relations.len()], FIRST_BIAS);
            fresh.random(
                &format!("{name}.weight"),
                &[relations.len(), width],
                (width as f32).sqrt().recip(),
            );
        }

        let Some(config) = &self.before else { return };
        let both_tags = |[new, old]: [usize; 2]| {
            [true, false].map(|begins| [tag(new, begins), tag(old, begins)])
        };
        let tags: Vec<_> =
            shared(types, &config.types).flat_map(both_tags).chain([[0, 0]]).collect();
        let relations: Vec<_> = shared(relations, &config.relations).collect();
        for ((names, before), rows) in
            outputs.iter().zip(before).zip([&tags, &relations, &relations])
        {
            for (name, before) in names.iter().zip(before) {
                let (Some(tensor), Some(before)) = (self.tensors.get_mut(name), before) else {
                    continue;
                };
                for &[new, old] in rows {
                    tensor.index_axis_mut(Axis(0), new).assign(&before.index_axis(Axis(0), old));
                }
            }
        }
    }
}

/// BERT's tokenizer makes one unknown word of a name and the emoji that touches it. This has it
/// take emoji for spaces.
fn without_emoji(tokenizer: &str) -> serde_json::Result<String> {
    let mut tokenizer: Value = serde_json::from_str(tokenizer)?;
    if let Some(own) =
        tokenizer.get_mut("pre_tokenizer").filter(|own| own["type"] == "BertPreTokenizer")
    {
        let split = json!({"type": "Split", "pattern": {"Regex": EMOJI}, "behavior": "Removed", "invert": false});
        *own = json!({"type": "Sequence", "pretokenizers": [split, own.take()]});
    }
    Ok(tokenizer.to_string())
}

/// The places of each label that both lists have.
fn shared(new: &[String], old: &[String]) -> impl Iterator<Item = [usize; 2]> {
    let plain = |name: &str| name.to_lowercase().replace('_', " ");
    (0..new.len())
        .filter_map(move |n| Some([n, old.iter().position(|name| plain(name) == plain(&new[n]))?]))
}

fn read_model(path: &Path) -> Result<Unfolded> {
    if !path.is_dir() {
        return Ok(unfold(&std::fs::read(path)?)?);
    }
    // The exporter checks that the checkpoint's parts fit each other.
    let scratch = tempfile::tempdir()?;
    let checkpoint = relata_export::Checkpoint::folder(path);
    relata_export::export(&checkpoint, Default::default(), &scratch.path().join("checked"))?;
    Ok(Unfolded {
        config: read_json(&path.join("rrc.json"))?,
        bert: read_json(&path.join("config.json"))?,
        tokenizer: read_text(&path.join("tokenizer.json"))?,
        tensors: read_tensors(&path.join(WEIGHTS))?,
    })
}
