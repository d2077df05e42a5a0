//! The words of a PCNN or CNN, and their first vectors.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use ndarray::Array2;
use relata::format::{PADDING_WORD, UNKNOWN_WORD};

use crate::tell;

const USUAL_WIDTH: usize = 50;

pub struct Vocabulary {
    pub ids: BTreeMap<String, i32>,
    width: usize,
    values: Vec<f32>,
}

impl Vocabulary {
    /// `counts` has each word's number of distinct sentences. A rare word with no pretrained
    /// vector is left unknown, so that the model learns what to do with those.
    pub fn new(
        counts: &HashMap<String, usize>,
        vectors: Option<&Path>,
        most: usize,
        rng: &mut Rng,
    ) -> Result<Self> {
        let mut vocabulary = Self { ids: BTreeMap::new(), width: USUAL_WIDTH, values: Vec::new() };
        if let Some(path) = vectors {
            let is_wanted = |word: &str, kept| kept < most || counts.contains_key(word);
            vocabulary.read(path, is_wanted).with_context(|| path.display().to_string())?;
            let found = counts.keys().filter(|&word| vocabulary.ids.contains_key(word)).count();
            tell(&format!(
                "{found} of the data's {} distinct words have a pretrained vector",
                counts.len()
            ));
        }
        let size = match vocabulary.values.len() {
            0 => 0.5,
            values => (vocabulary.values.iter().map(|&x| f64::from(x * x)).sum::<f64>()
                / values as f64)
                .sqrt() as f32,
        };
        // What pretrained vectors lack is mostly names, which the model would learn by heart.
        let least = if vectors.is_some() { 8 } else { 2 };
        let common: BTreeSet<_> =
            counts.iter().filter(|&(_, &count)| count >= least).map(|(word, _)| &**word).collect();
        let (width, bound) = (vocabulary.width, 0.3 * size);
        for word in common.into_iter().chain([UNKNOWN_WORD, PADDING_WORD]) {
            vocabulary.add(word.to_owned(), (0..width).map(|_| bound * (2.0 * rng.f32() - 1.0)));
        }
        Ok(vocabulary)
    }

    /// Takes the vectors out, a row for each id.
    pub fn take_table(&mut self) -> Array2<f32> {
        Array2::from_shape_vec((self.ids.len(), self.width), std::mem::take(&mut self.values))
            .expect("it is sized so")
    }

    /// A word's first vector stands.
    fn add(&mut self, word: String, vector: impl Iterator<Item = f32>) {
        let id = self.ids.len() as i32;
        if *self.ids.entry(word).or_insert(id) == id {
            self.values.extend(vector);
        }
    }

    fn read(&mut self, path: &Path, is_wanted: impl Fn(&str, usize) -> bool) -> Result<()> {
        let mut width = None;
        for (number, line) in
            (1..).zip(BufReader::new(relata::utf8_reader(File::open(path)?)).lines())
        {
            let line =
                line.with_context(|| format!("line {number} (vectors must be text, not binary)"))?;
            let fields: Vec<_> =
                line.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
            let is_count = width.is_none()
                && fields.len() == 2
                && fields.iter().all(|f| f.parse::<u64>().is_ok());
            if fields.is_empty() || is_count {
                continue;
            }
            self.width = *width.get_or_insert(fields.len() - 1);
            // A few of GloVe's words have spaces in them.
            let (word, numbers) = fields.split_at(fields.len().saturating_sub(self.width));
            let is_number = |field: &&str| field.parse::<f32>().is_ok();
            ensure!(
                self.width > 0
                    && word
                        .split_last()
                        .is_some_and(|(last, rest)| rest.is_empty() || !is_number(last)),
                "line {number} has {} numbers after its word, and the first line has {}",
                fields.len() - 1,
                self.width
            );
            let word = word.join("_").to_lowercase();
            if is_wanted(&word, self.ids.len()) {
                let finite = |field: &&str| field.parse().ok().filter(|x: &f32| x.is_finite());
                let vector: Option<Vec<_>> = numbers.iter().map(finite).collect();
                self.add(
                    word,
                    vector
                        .with_context(|| format!("line {number} is not a word and numbers"))?
                        .into_iter(),
                );
            }
        }
        ensure!(width.is_some(), "it has no vectors");
        Ok(())
    }
}
