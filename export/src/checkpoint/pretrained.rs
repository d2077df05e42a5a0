//! Finds a pretrained encoder, in a folder or on the hub.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Tensors, hub_file, read_json, read_tensors, read_text};
use crate::bert::BertConfig;
use crate::wordpiece::wordpiece_tokenizer;
use crate::{Error, Result};

/// A Hugging Face model of the BERT architecture.
pub struct Pretrained<'a> {
    name: &'a str,
    /// Its `config.json`.
    pub config: BertConfig,
}

impl<'a> Pretrained<'a> {
    /// Refuses another architecture before any large file is fetched.
    pub fn open(name: &'a str) -> Result<Self> {
        let mut encoder = Self { name, config: BertConfig::default() };
        encoder.config = read_json(&encoder.needed(&["config.json"])?)?;
        encoder.config.check().map_err(|error| Error(format!("{name}: {error}")))?;
        Ok(encoder)
    }

    /// Its `vocab.txt`.
    pub fn vocabulary(&self) -> Result<String> {
        read_text(&self.needed(&["vocab.txt"])?)
    }

    /// As `tokenizer.json`.
    pub fn tokenizer(&self) -> Result<String> {
        #[derive(Deserialize)]
        struct TokenizerConfig {
            do_lower_case: Option<bool>,
        }
        let path = self.needed(&["tokenizer.json", "vocab.txt"])?;
        let text = read_text(&path)?;
        if path.ends_with("tokenizer.json") {
            return Ok(text);
        }
        let config = self
            .find("tokenizer_config.json")?
            .map(|path| read_json::<TokenizerConfig>(&path))
            .transpose()?;
        let is_cased =
            || text.lines().any(|word| word.starts_with(|c: char| c.is_ascii_uppercase()));
        let lowercase =
            config.and_then(|config| config.do_lower_case).unwrap_or_else(|| !is_cased());
        wordpiece_tokenizer(&text, lowercase, &[])
    }

    /// The encoder's own tensors, without any task's head, under `prefix`.
    pub fn tensors(&self, prefix: &str) -> Result<Tensors> {
        let all = read_tensors(&self.weights()?)?;
        let own = |(name, tensor): (String, _)| {
            let name = name
                .strip_prefix("bert.")
                .unwrap_or(&name)
                .replace(".gamma", ".weight")
                .replace(".beta", ".bias");
            let is_own = name.starts_with("embeddings.") || name.starts_with("encoder.");
            is_own.then(|| (format!("{prefix}.{name}"), tensor))
        };
        Ok(all.into_iter().filter_map(own).collect())
    }

    pub(crate) fn weights(&self) -> Result<PathBuf> {
        self.needed(&["model.safetensors", "pytorch_model.bin"])
    }

    pub(crate) fn needed(&self, files: &[&str]) -> Result<PathBuf> {
        let found = files.iter().find_map(|file| self.find(file).transpose());
        found.ok_or_else(|| {
            Error(format!("the encoder {} has no {}", self.name, files.join(" or ")))
        })?
    }

    fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        match Path::new(self.name) {
            folder if folder.is_dir() => Ok(Some(folder.join(file)).filter(|path| path.is_file())),
            _ => hub_file(self.name, file),
        }
    }
}
