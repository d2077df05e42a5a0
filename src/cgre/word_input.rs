//! The input of the PCNN and CNN encoders: sentences end to end, with almost no padding.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::Tokens;
use super::fit::keep_both;
use super::sentence::Sentence;
use crate::Result;
use crate::format::{self, CgreSettings, SentenceEncoder};
use crate::model::{Loader, damaged};
use crate::runtime::Inputs;
use crate::text::push_words;

/// Pooling takes the maximum of groups of this many rows, then of each piece's groups. Two steps
/// keep the gathered tensors rectangular without padding every piece to the longest.
const POOL_GROUP: usize = 6;

/// Where a batch's sentences may begin.
#[derive(Clone, Copy)]
pub(crate) enum Packing {
    /// On any row, which is the fastest.
    Tight = 1,
    /// On a tile of the convolution. Then rounding does not depend on a sentence's place either,
    /// and equal sentences tie however they were batched.
    Tiled = 4,
}

/// Turns sentences into word ids.
pub struct WordInput {
    vocabulary: HashMap<Box<str>, i32>,
    unknown: i32,
    padding: i32,
    settings: CgreSettings,
}

/// A batch's sentences end to end, with a blank row before the first and after each.
pub struct Packed {
    /// Each row's word id.
    pub words: Vec<i32>,
    /// Each row's position id, from the head and from the tail.
    pub distances: [Vec<i32>; 2],
    /// Each row's sentence.
    pub sentence: Vec<i32>,
    /// For each row, 0 if it is a blank and otherwise 1.
    pub is_real: Vec<f32>,
    /// The word ids of each sentence's head and tail.
    pub entity_words: Vec<i32>,
    /// The rows to pool, counted from after the first blank.
    pub pieces: Vec<Range<usize>>,
}

impl WordInput {
    /// Fails if the vocabulary lacks `[UNK]` or `[PAD]`.
    pub fn new(
        words: impl IntoIterator<Item = (Box<str>, i32)>,
        settings: &CgreSettings,
    ) -> Result<Self> {
        let vocabulary: HashMap<_, _> = words.into_iter().collect();
        let id = |word: &str| {
            vocabulary.get(word).copied().ok_or_else(|| damaged(format_args!("no word {word}")))
        };
        let (unknown, padding) = (id(format::UNKNOWN_WORD)?, id(format::PADDING_WORD)?);
        Ok(Self { vocabulary, unknown, padding, settings: settings.clone() })
    }

    pub(super) fn load(loader: &Loader<'_>, settings: &CgreSettings) -> Result<Self> {
        let words: HashMap<Box<str>, i32> =
            serde_json::from_slice(loader.file.entry(format::WORDS)?).map_err(damaged)?;
        Self::new(words, settings)
    }

    pub(super) fn unknown_words(&self, text: &str) -> [usize; 2] {
        let mut words = Vec::new();
        push_words(text, &mut words);
        let is_known = |word: &&Cow<'_, str>| self.vocabulary.contains_key(word.as_ref());
        [words.len() - words.iter().filter(is_known).count(), words.len()]
    }

    /// A sentence that is too long keeps both its entities.
    pub fn tokens(&self, sentence: &Sentence<'_>) -> Tokens {
        let id = |word: &str| self.vocabulary.get(word).copied().unwrap_or(self.unknown);
        let mut ids: Vec<_> = sentence.words.iter().map(|word| id(word)).collect();
        let (mut entities, most) = (sentence.entities, self.settings.max_length);
        if entities.iter().any(|&entity| entity >= most) {
            (ids, entities) = keep_both(&ids, entities.map(|entity| entity..entity + 1), most);
        }
        ids.truncate(most);
        Tokens { ids, entities }
    }

    /// The rows that a sentence takes: its words, its padding, and the blank that ends it.
    fn rows(&self, tokens: &Tokens) -> usize {
        // PCNN pools real words only, and the last one sees one padded place. CNN pools padding
        // too: after a word, among padding, and before the end.
        let padding = if self.is_piecewise() { 1 } else { 3 };
        (tokens.ids.len() + padding).min(self.settings.max_length) + 1
    }

    /// Lays the sentences out for the convolution.
    pub fn pack(&self, batch: &[&Tokens]) -> Packed {
        self.pack_as(batch, Packing::Tight)
    }

    fn pack_as(&self, batch: &[&Tokens], packing: Packing) -> Packed {
        let reach = self.settings.max_distance as i32;
        let padded_distance = 2 * reach + 1;
        let mut words = vec![self.padding];
        let mut distances = [vec![padded_distance], vec![padded_distance]];
        let (mut sentence, mut is_real, mut pieces) = (vec![0], vec![0.0], Vec::new());
        for (number, tokens) in batch.iter().enumerate() {
            let (start, rows) = (words.len(), self.rows(tokens));
            let (blank, end) = (start + rows - 1, start + rows.next_multiple_of(packing as usize));
            words.extend(&tokens.ids);
            words.resize(end, self.padding);
            for (distances, entity) in distances.iter_mut().zip(tokens.entities) {
                let distance = |place: usize| (place as i32 - entity as i32).clamp(-reach, reach);
                distances.extend((0..tokens.ids.len()).map(|place| distance(place) + reach));
                distances.resize(end, padded_distance);
            }
            sentence.resize(end, number as i32);
            is_real.resize(blank, 1.0);
            is_real.resize(end, 0.0);
            // The convolution has no output for the blank that opens the batch.
            let first = start - 1;
            if self.is_piecewise() {
                let [head, tail] = tokens.entities.map(|entity| first + entity + 1);
                let cuts = [first, head.min(tail), head.max(tail), first + tokens.ids.len()];
                pieces.extend(cuts.windows(2).map(|cut| cut[0]..cut[1]));
            } else {
                pieces.push(first..blank - 1);
            }
        }
        let entity_words = batch.iter().flat_map(|t| t.entities.map(|at| t.ids[at])).collect();
        Packed { words, distances, sentence, is_real, entity_words, pieces }
    }

    pub(super) fn inputs(&self, batch: &[&Tokens], packing: Packing) -> Inputs<'static> {
        let Packed { words, distances, sentence, is_real, entity_words, pieces } =
            self.pack_as(batch, packing);
        let (rows, [from_head, from_tail]) = ([words.len()], distances);
        // A word's share of the gate is found once, however many rows and pairs it is in.
        let mut distinct = IndexSet::with_capacity_and_hasher(words.len(), RandomState::default());
        let word: Vec<_> = words.iter().map(|&id| distinct.insert_full(id).0 as i32).collect();
        let inputs = Inputs::default()
            .ints("distinct_words", &[distinct.len()], Vec::from_iter(distinct))
            .ints("word", &rows, word)
            // Formats 1 to 3 take this in place of those two.
            .ints("words", &rows, words)
            .ints("from_head", &rows, from_head)
            .ints("from_tail", &rows, from_tail)
            .ints("sentence", &rows, sentence)
            .floats("is_real", &[rows[0], 1], is_real)
            .ints("entity_words", &[batch.len(), 2], entity_words);
        with_pooling(inputs, &pieces)
    }

    fn is_piecewise(&self) -> bool {
        self.settings.sentence_encoder == SentenceEncoder::Pcnn
    }
}

/// Short lists are filled by repeating their last member, which leaves a maximum unchanged.
fn with_pooling(inputs: Inputs<'static>, pieces: &[Range<usize>]) -> Inputs<'static> {
    let filled = |members: Range<usize>, length| {
        (0..length).map(move |n| (members.start + n).min(members.end.saturating_sub(1)) as i32)
    };
    let most_groups =
        pieces.iter().map(|piece| piece.len().div_ceil(POOL_GROUP)).max().unwrap_or(1);
    let (mut group_rows, mut piece_groups) = (Vec::new(), Vec::new());
    for piece in pieces {
        let first_group = group_rows.len() / POOL_GROUP;
        group_rows.extend(filled(piece.clone(), piece.len().next_multiple_of(POOL_GROUP)));
        piece_groups.extend(filled(first_group..group_rows.len() / POOL_GROUP, most_groups));
    }
    let has_words: Vec<_> = pieces.iter().map(|piece| f32::from(!piece.is_empty())).collect();
    inputs
        .ints("group_rows", &[group_rows.len() / POOL_GROUP, POOL_GROUP], group_rows)
        .ints("piece_groups", &[pieces.len(), most_groups], piece_groups)
        .floats("has_words", &[pieces.len(), 1], has_words)
}
