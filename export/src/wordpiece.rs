//! BERT's tokenizer, for encoders that come with only a `vocab.txt`.

use relata::format::UNKNOWN_WORD;
use tokenizers::models::bpe::Vocab;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;

use crate::{Error, Result};

/// As `tokenizer.json`, from the text of a `vocab.txt` that must hold the `needed` tokens. No token
/// is registered as special, so none can be written in a user's text.
pub fn wordpiece_tokenizer(vocabulary: &str, lowercase: bool, needed: &[&str]) -> Result<String> {
    let build = || -> tokenizers::Result<String> {
        let vocabulary: Vocab = vocabulary.lines().map(str::to_owned).zip(0..).collect();
        let entry = |token: &str| {
            vocabulary
                .get(token)
                .map(|&id| (token.to_owned(), id))
                .ok_or(format!("it has no {token}"))
        };
        for token in needed.iter().chain([&UNKNOWN_WORD]) {
            entry(token)?;
        }
        let frame = BertProcessing::new(entry("[SEP]")?, entry("[CLS]")?);
        let mut tokenizer =
            tokenizers::Tokenizer::new(WordPiece::builder().vocab(vocabulary).build()?);
        tokenizer.with_normalizer(Some(BertNormalizer::new(true, true, None, lowercase)))?;
        tokenizer.with_pre_tokenizer(Some(BertPreTokenizer)).with_post_processor(Some(frame));
        tokenizer.to_string(false)
    };
    build().map_err(|cause| Error(format!("vocab.txt: {cause}")))
}
