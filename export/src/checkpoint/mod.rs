//! The files of a checkpoint.

mod hub;
mod pretrained;
mod weights;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

pub use hub::hub_file;
pub use pretrained::Pretrained;
use serde::de::DeserializeOwned;
pub(crate) use weights::{ANY, Scope, Weights};
pub use weights::{Tensors, read_tensors, tensor_bytes};

use crate::{Error, Result};

/// Where a checkpoint's files are. A file that is not named is looked for in `folder`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The folder, whose name becomes the model's. A token classifier may be named as on the
    /// Hugging Face hub instead.
    pub folder: Option<PathBuf>,
    /// `rrc.json` for RRC, or `config.yaml` for CGRE.
    pub config: Option<PathBuf>,
    /// `model.safetensors` or `model.pth.tar`.
    pub weights: Option<PathBuf>,
    /// CGRE's `rel2id.json`.
    pub relations: Option<PathBuf>,
    /// CGRE's `type2id.json`.
    pub types: Option<PathBuf>,
    /// CGRE's `constraint_graph.json`.
    pub constraints: Option<PathBuf>,
    /// `tokenizer.json` for RRC; `word2id.json`, or BERT's `vocab.txt`, for CGRE.
    pub vocabulary: Option<PathBuf>,
    /// The BERT encoder's `config.json`.
    pub bert_config: Option<PathBuf>,
    /// A gazetteer to put in the model file. It is never looked for.
    pub gazetteer: Option<PathBuf>,
    /// For a token classifier: its labels or their types, each with the type that it is to be.
    pub type_map: Vec<(String, String)>,
}

impl Checkpoint {
    /// A checkpoint whose files are all in one folder, under their usual names.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// Its folder or its name on the hub, if it is a token classifier.
    pub(crate) fn token_classifier(&self) -> Option<&str> {
        let folder = self.folder.as_deref().filter(|_| self.config.is_none())?;
        let has = |name| folder.join(name).exists();
        let is_classifier = if folder.is_dir() {
            let config = read_json::<serde_json::Value>(&folder.join("config.json"));
            !has("rrc.json")
                && !has("config.yaml")
                && config.is_ok_and(|c| c["id2label"].is_object())
        } else {
            // A slip in a local path must not go to the hub.
            folder.is_relative() && folder.iter().count() == 2 && !folder.parent()?.exists()
        };
        folder.to_str().filter(|_| is_classifier)
    }

    pub(crate) fn is_rrc(&self) -> Result<bool> {
        let config = self.file_among(&self.config, &["rrc.json", "config.yaml"])?;
        Ok(config.extension().is_some_and(|extension| extension == "json"))
    }

    pub(crate) fn name(&self) -> String {
        let folder = self.folder.clone().map(|folder| folder.canonicalize().unwrap_or(folder));
        let of_folder = folder.as_deref().and_then(Path::file_name);
        let name = of_folder.or_else(|| self.config.as_ref()?.file_stem());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn read_weights(&self) -> Result<Weights> {
        Weights::read(&self.file_among(&self.weights, &["model.safetensors", "model.pth.tar"])?)
    }

    pub(crate) fn file(&self, named: &Option<PathBuf>, usual: &str) -> Result<PathBuf> {
        self.file_among(named, &[usual])
    }

    fn file_among(&self, named: &Option<PathBuf>, usual: &[&str]) -> Result<PathBuf> {
        let wanted = usual.join(" or ");
        match (named, &self.folder) {
            (Some(path), _) => Ok(path.clone()),
            (None, None) => Err(Error(format!("the checkpoint's {wanted} was not named"))),
            (None, Some(folder)) if !folder.is_dir() => Err(Error::at(folder, "no such folder")),
            (None, Some(folder)) => (usual.iter().map(|name| folder.join(name)))
                .find(|path| path.exists())
                .ok_or_else(|| Error::at(folder, format_args!("there is no {wanted}"))),
        }
    }
}

/// A text file, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let text = File::open(path).map(relata::utf8_reader).and_then(std::io::read_to_string);
    Ok(text.map_err(|error| Error::at(path, error))?.trim_start_matches('\u{feff}').to_owned())
}

/// A `tokenizer.json` as compact JSON, and the number of ids that it can give.
pub(crate) fn compact_tokenizer(json: &str) -> tokenizers::Result<(String, usize)> {
    let tokenizer: tokenizers::Tokenizer = json.parse()?;
    let ids = tokenizer.get_vocab(true).into_values().max().map_or(0, |id| id as usize + 1);
    Ok((tokenizer.to_string(false)?, ids))
}

/// A JSON file.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).map_err(|error| Error::at(path, error))
}

/// A map from names to ids, as the names in the order of their ids.
pub fn read_labels(path: &Path) -> Result<Vec<String>> {
    let mut labels: Vec<_> = read_json::<BTreeMap<String, usize>>(path)?.into_iter().collect();
    labels.sort_by_key(|&(_, id)| id);
    if labels.is_empty() {
        return Err(Error::at(path, "it has no labels"));
    }
    if let Some((due, (name, id))) = labels.iter().enumerate().find(|(due, (_, id))| due != id) {
        let rule = "ids must count up from 0, each once";
        return Err(Error::at(path, format_args!("{rule}, but {name:?} has {id} and not {due}")));
    }
    Ok(labels.into_iter().map(|(name, _)| name).collect())
}
