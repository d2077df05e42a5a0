//! A Hugging Face token classifier: BERT, and one linear layer on each token.

use std::collections::BTreeMap;

use relata::features::tag;
use relata::format::{self, Architecture, Stage, TaggerSettings};
use serde::Deserialize;

use crate::archive::{Archive, Description};
use crate::bert::{BATCH, Bert, TOKENS};
use crate::checkpoint::{Pretrained, Weights, compact_tokenizer, read_json};
use crate::layers::Linear;
use crate::onnx::Dim;
use crate::rrc::window_sizes;
use crate::{Error, Result};

/// Beside the usual one, older classifiers have labels for padding and for pieces of words.
const OUTSIDE: [&str; 6] = ["O", "X", "PAD", "[PAD]", "[CLS]", "[SEP]"];
/// In BIO, BIOES and BILOU.
const BEGINS: [&str; 3] = ["B", "S", "U"];
const CONTINUES: [&str; 3] = ["I", "E", "L"];

#[derive(Deserialize)]
struct Head {
    #[serde(default)]
    id2label: BTreeMap<usize, String>,
}

pub fn export(
    name: &str,
    type_map: &[(String, String)],
    archive: &mut Archive,
) -> Result<Description> {
    let classifier = Pretrained::open(name)?;
    let Head { id2label } = read_json(&classifier.needed(&["config.json"])?)?;
    if id2label.is_empty() || !id2label.keys().copied().eq(0..id2label.len()) {
        return Err(Error(format!(
            "{name} is no token classifier: its id2label must count from 0"
        )));
    }
    let labels: Vec<_> = id2label.into_values().collect();
    let (types, tags) = tags(&labels, type_map)?;
    let (tokenizer, vocabulary) = compact_tokenizer(&classifier.tokenizer()?)
        .map_err(|cause| Error(format!("the tokenizer of {name}: {cause}")))?;

    let (weights, config) = (Weights::read(&classifier.weights()?)?, &classifier.config);
    let max_tokens = config.max_position_embeddings;
    let bert = Bert::load(weights.root().at("bert"), config, vocabulary, max_tokens)?;
    let head = Linear::load(weights.root().at("classifier"), bert.hidden, tags.len())?;
    archive.add(format::TOKENIZER, tokenizer.into_bytes());
    archive.add_stage(Stage::Encoder, |g| {
        let logits = head.apply(bert.encode(g, None).last);
        g.output("tags", logits, &[BATCH, TOKENS, Dim::Fixed(head.outputs())]);
    });
    let windows = window_sizes(max_tokens, None, None);
    Ok(Description {
        architecture: Architecture::Tagger(TaggerSettings { tags, windows }),
        threshold: 0.0,
        relations: Vec::new(),
        types,
        type_pairs: None,
        checkpoint_hash: weights.finish()?,
    })
}

/// The types, and each label's tag. The map renames a whole label, or the type in one.
fn tags(labels: &[String], map: &[(String, String)]) -> Result<(Vec<String>, Vec<usize>)> {
    let is_known = |name: &str| labels.iter().any(|label| label == name || parts(label).1 == name);
    if let Some((unknown, _)) = map.iter().find(|(from, _)| !is_known(from)) {
        return Err(Error(format!("the classifier has no label {unknown:?}, only {labels:?}")));
    }
    let mapped = |name: &str| map.iter().find(|(from, _)| from == name).map(|(_, to)| to.as_str());
    let mut types = Vec::<String>::new();
    let mut tags = Vec::new();
    for label in labels {
        let (begins, kind) = parts(label);
        let (begins, kind) = match (mapped(label).map(parts), mapped(kind)) {
            (Some((Some(begins), kind)), _) => (Some(begins), kind),
            (Some((None, kind)), _) | (None, Some(kind)) => (begins, kind),
            (None, None) => (begins, kind),
        };
        if kind.starts_with("LABEL_") {
            return Err(Error(format!(
                "the label {label} does not say what it means; map it, as to B-PER or O"
            )));
        }
        if OUTSIDE.contains(&kind) {
            tags.push(0);
            continue;
        }
        let known = types.iter().position(|known| known == kind);
        tags.push(tag(known.unwrap_or(types.len()), begins == Some(true)));
        types.extend(known.is_none().then(|| kind.to_owned()));
    }
    Ok((types, tags))
}

/// Whether a label begins an entity, if it says, and its type.
fn parts(label: &str) -> (Option<bool>, &str) {
    match label.split_once(['-', '_']) {
        Some((place, kind)) if BEGINS.contains(&place) => (Some(true), kind),
        Some((place, kind)) if CONTINUES.contains(&place) => (Some(false), kind),
        _ => (None, label),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(labels: &str, map: &[[&str; 2]]) -> Result<(String, Vec<usize>)> {
        let labels: Vec<_> = labels.split(' ').map(String::from).collect();
        let map: Vec<_> = map.iter().map(|pair| pair.map(String::from).into()).collect();
        tags(&labels, &map).map(|(types, tags)| (types.join(" "), tags))
    }

    #[test]
    fn every_scheme_becomes_bio() {
        let found = read("I-LOC O S-PER E-PER U-LOC DATE [PAD]", &[]).unwrap();
        assert_eq!(found, ("LOC PER DATE".into(), vec![2, 0, 3, 4, 1, 6, 0]));
    }

    #[test]
    fn a_map_renames_joins_and_drops() {
        let map = [["GPE", "LOC"], ["MISC", "O"], ["LABEL_5", "B-PER"], ["B-FAC", "LOC"]];
        let found = read("O B-GPE I-LOC B-MISC B-FAC LABEL_5", &map).unwrap();
        assert_eq!(found, ("LOC PER".into(), vec![0, 1, 2, 0, 1, 3]));
        assert!(read("O LABEL_1", &[]).unwrap_err().0.contains("LABEL_1"));
        assert!(read("O B-PER", &[["PERS", "P"]]).unwrap_err().0.contains("\"PERS\""));
    }
}
