//! CGRE's BERT encoder: `linear([state at the head's marker; state at the tail's marker])`.

use relata::format::{self, MARKERS};

use crate::archive::Archive;
use crate::bert::{BATCH, Bert};
use crate::cgre::{CgreConfig, Encoder};
use crate::checkpoint::{Checkpoint, Scope, hub_file, read_json, read_text};
use crate::layers::Linear;
use crate::onnx::{Dim, Graph, Value};
use crate::wordpiece::wordpiece_tokenizer;
use crate::{Error, Result};

/// The authors' checkpoints are always of this encoder, and come without its files.
const AUTHORS_ENCODER: &str = "google-bert/bert-base-uncased";

pub struct MarkedBert {
    bert: Bert,
    linear: Linear,
}

impl MarkedBert {
    pub fn load(
        checkpoint: &Checkpoint,
        root: &Scope<'_>,
        config: &CgreConfig,
        archive: &mut Archive,
    ) -> Result<Self> {
        let bert_config = checkpoint.file(&checkpoint.bert_config, "config.json").ok();
        let vocabulary = match checkpoint.file(&checkpoint.vocabulary, "vocab.txt") {
            Ok(path) => path,
            Err(missing) if bert_config.is_some() => return Err(missing),
            Err(missing) => hub_file(AUTHORS_ENCODER, "vocab.txt")
                .map_err(|cause| Error(format!("{missing}, and {cause}")))?
                .ok_or(missing)?,
        };
        let vocabulary = read_text(&vocabulary)?;
        let bert_config = bert_config.map(|path| read_json(&path)).transpose()?.unwrap_or_default();
        let tokenizer = wordpiece_tokenizer(&vocabulary, true, &MARKERS)?;
        archive.add(format::TOKENIZER, tokenizer.into_bytes());

        let (scope, ids) = (root.at("sent_encoder"), vocabulary.lines().count());
        let bert = Bert::load(scope.at("bert"), &bert_config, ids, config.max_length)?;
        let linear =
            Linear::load(scope.at("linear"), 2 * bert.hidden, scope.length_of("linear.bias")?)?;
        Ok(Self { bert, linear })
    }
}

impl Encoder for MarkedBert {
    fn width(&self) -> usize {
        self.linear.outputs()
    }

    /// No activation comes between the two layers.
    fn fold_into(&self, fc1: Linear) -> Linear {
        self.linear.then(&fc1)
    }

    fn encode<'g>(&self, g: &'g Graph<'g>) -> Value<'g> {
        self.bert.encode_rows(g.int_input("markers", &[BATCH, Dim::Fixed(2)])).reshape(&[0, -1])
    }
}
