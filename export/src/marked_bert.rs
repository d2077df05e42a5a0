//! CGRE's BERT encoder: `linear([state at the head's marker; state at the tail's marker])`.

use relata::format::{self, MARKERS};
use tokenizers::models::bpe::Vocab;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;

use crate::archive::Archive;
use crate::bert::{BATCH, Bert};
use crate::cgre::{CgreConfig, Encoder};
use crate::checkpoint::{Checkpoint, Scope, hub_text, read_json, read_text};
use crate::layers::Linear;
use crate::onnx::{Dim, Graph, Value};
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
            Ok(path) => read_text(&path)?,
            Err(missing) if bert_config.is_some() => return Err(missing),
            Err(missing) => hub_text(AUTHORS_ENCODER, "vocab.txt")
                .map_err(|cause| Error(format!("{missing}, and {cause}")))?,
        };
        let bert_config = bert_config.map(|path| read_json(&path)).transpose()?.unwrap_or_default();
        let tokenizer =
            uncased_tokenizer(&vocabulary).map_err(|e| Error(format!("vocab.txt: {e}")))?;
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
        let states = self.bert.encode(g, None).last.reshape(&[-1, self.bert.hidden as i64]);
        states.rows(g.int_input("markers", &[BATCH, Dim::Fixed(2)])).reshape(&[0, -1])
    }
}

/// No token is registered as special, so none can be written in a user's text.
fn uncased_tokenizer(vocabulary: &str) -> tokenizers::Result<String> {
    let vocabulary: Vocab = vocabulary.lines().map(str::to_owned).zip(0..).collect();
    let entry = |token: &str| {
        vocabulary.get(token).map(|&id| (token.to_owned(), id)).ok_or(format!("it has no {token}"))
    };
    for token in MARKERS.into_iter().chain([format::UNKNOWN_WORD]) {
        entry(token)?;
    }
    let frame = BertProcessing::new(entry("[SEP]")?, entry("[CLS]")?);
    let mut tokenizer = tokenizers::Tokenizer::new(WordPiece::builder().vocab(vocabulary).build()?);
    tokenizer.with_normalizer(Some(BertNormalizer::default()))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer)).with_post_processor(Some(frame));
    tokenizer.to_string(false)
}
