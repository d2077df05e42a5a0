//! The output folder: the checkpoint, the model file, and what a run needs to go on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use relata_export::parts::{Tensors, read_json, read_tensors, tensor_bytes};
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use crate::schedule::Progress;
use crate::weights::{write_file, write_json};

pub const WEIGHTS: &str = "model.safetensors";
pub const MODEL: &str = "model.relata";
const RECORD: &str = "run.json";
/// Holds the state and each epoch's candidate, and goes when the run ends.
const UNFINISHED: &str = "unfinished";
const STATE: &str = "state.safetensors";
const PROGRESS: &str = "progress";
/// Every file of a model that a run may write.
const OUTPUTS: [&str; 11] = [
    MODEL,
    WEIGHTS,
    "rrc.json",
    "config.json",
    "tokenizer.json",
    "config.yaml",
    "rel2id.json",
    "type2id.json",
    "constraint_graph.json",
    "word2id.json",
    "vocab.txt",
];

#[derive(Serialize, Deserialize)]
struct Record {
    /// Of the data, the first weights and every option that shapes the model.
    fingerprint: String,
    finished: Option<Progress>,
}

pub struct Folder {
    pub path: PathBuf,
    record: Record,
    /// Keeps a second run out while this one lives.
    _lock: fs::File,
}

impl Folder {
    /// Refuses to write over anything but this same run, unless told to.
    pub fn open(path: &Path, fingerprint: String, overwrite: bool) -> Result<Self> {
        let (shown, unfinished) = (path.display(), path.join(UNFINISHED));
        let before = read_json::<Record>(&path.join(RECORD)).ok();
        let same = before.filter(|record| record.fingerprint == fingerprint && !overwrite);
        let files = OUTPUTS.iter().map(|name| path.join(name)).chain([unfinished.join(STATE)]);
        let others: Vec<_> = files.filter(|file| same.is_none() && file.exists()).collect();
        ensure!(
            overwrite || others.is_empty(),
            "{shown} holds a model, or a run with other data or options: name another folder, or add --overwrite"
        );
        let lock = fs::create_dir_all(&unfinished)
            .and_then(|()| fs::File::create(unfinished.join("lock")))
            .with_context(|| format!("cannot write to {shown}"))?;
        lock.try_lock().ok().with_context(|| format!("another run is writing to {shown}"))?;
        others.iter().try_for_each(fs::remove_file)?;
        let record = same.unwrap_or(Record { fingerprint, finished: None });
        write_json(&path.join(RECORD), &record)?;
        Ok(Self { path: path.to_owned(), record, _lock: lock })
    }

    pub fn finished(&self) -> Option<Progress> {
        self.record.finished.clone()
    }

    pub fn candidate(&self) -> PathBuf {
        self.path.join(UNFINISHED)
    }

    pub fn save(&self, tensors: &Tensors, progress: &Progress) -> Result<()> {
        let notes = [(PROGRESS.to_owned(), serde_json::to_string(progress)?)];
        write_file(&self.candidate().join(STATE), tensor_bytes(tensors, Some(notes.into()))?)
    }

    pub fn saved(&self) -> Result<Option<(Tensors, Progress)>> {
        let path = self.candidate().join(STATE);
        let read = || {
            let (_, header) = SafeTensors::read_metadata(&fs::read(&path)?)?;
            let progress = header.metadata().as_ref().and_then(|notes| notes.get(PROGRESS));
            anyhow::Ok((
                read_tensors(&path)?,
                serde_json::from_str(progress.context("it has no progress")?)?,
            ))
        };
        (path.exists().then(read).transpose()).with_context(|| {
            format!("{} is damaged; add --overwrite to start afresh", path.display())
        })
    }

    pub fn finish(mut self, progress: Progress) -> Result<()> {
        self.record.finished = Some(progress);
        write_json(&self.path.join(RECORD), &self.record)?;
        let unfinished = self.candidate();
        drop(self);
        Ok(fs::remove_dir_all(unfinished)?)
    }
}
