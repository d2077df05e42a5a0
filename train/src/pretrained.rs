//! Finds a pretrained encoder, in a folder or on the hub.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use relata_export::parts::{
    BertConfig, Tensors, hub_file, read_json, read_tensors, read_text, wordpiece_tokenizer,
};
use serde::Deserialize;

pub struct Pretrained<'a> {
    name: &'a str,
    pub config: BertConfig,
}

impl<'a> Pretrained<'a> {
    /// Refuses another architecture before any large file is fetched.
    pub fn open(name: &'a str) -> Result<Self> {
        let mut encoder = Self { name, config: BertConfig::default() };
        encoder.config = read_json(&encoder.needed(&["config.json"])?)?;
        encoder.config.check().context(name.to_owned())?;
        Ok(encoder)
    }

    pub fn vocabulary(&self) -> Result<String> {
        Ok(read_text(&self.needed(&["vocab.txt"])?)?)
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
        Ok(wordpiece_tokenizer(&text, lowercase, &[])?)
    }

    /// The encoder's own tensors, without any task's head, under `prefix`.
    pub fn tensors(&self, prefix: &str) -> Result<Tensors> {
        let all = read_tensors(&self.needed(&["model.safetensors", "pytorch_model.bin"])?)?;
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

    fn needed(&self, files: &[&str]) -> Result<PathBuf> {
        let found = files.iter().find_map(|file| self.find(file).transpose());
        found.with_context(|| format!("the encoder {} has no {}", self.name, files.join(" or ")))?
    }

    fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        match Path::new(self.name) {
            folder if folder.is_dir() => Ok(Some(folder.join(file)).filter(|path| path.is_file())),
            _ => Ok(hub_file(self.name, file)?),
        }
    }
}
