//! Swaps the rare tokens of names for others. A model would otherwise know each training text by
//! its names, and learn its triples by heart.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use relata::features::{Opens, Token};

use super::lesson::Lesson;

/// A token is rare if no more than this share of the windows have it, or no more than two.
const RARE: f32 = 0.005;

/// A mention's type, and whether the token opens a word.
type Role = (usize, bool);

/// Of one training file.
#[derive(Default)]
pub struct Names {
    windows: usize,
    /// How many windows have each token.
    counts: HashMap<i32, usize>,
    tokens: BTreeMap<Role, Vec<i32>>,
}

impl Names {
    pub fn add(&mut self, lesson: &Lesson) {
        self.windows += 1;
        for id in lesson.window.tokens.iter().map(|token| token.id).collect::<BTreeSet<_>>() {
            *self.counts.entry(id).or_default() += 1;
        }
        named(lesson).for_each(|(role, token)| self.tokens.entry(role).or_default().push(token.id));
    }

    /// After the last [`add`](Self::add).
    pub fn keep_rare(&mut self) {
        let most = (self.windows as f32 * RARE).max(2.0) as usize;
        self.counts.retain(|_, count| *count <= most);
        self.tokens.values_mut().for_each(|ids| ids.retain(|id| self.counts.contains_key(id)));
    }

    /// A token that is swapped is swapped everywhere in the lesson, so short forms still match.
    pub fn swap(&self, lesson: &mut Lesson, share: f32, rng: &mut Rng) {
        let mut swaps = HashMap::new();
        for (role, token) in
            named(lesson).filter(|(_, token)| share > 0.0 && self.counts.contains_key(&token.id))
        {
            let other = || {
                self.tokens.get(&role).filter(|_| rng.f32() < share).and_then(|ids| rng.choice(ids))
            };
            swaps.entry(token.id).or_insert_with(other);
        }
        for token in &mut lesson.window.tokens {
            token.id = swaps.get(&token.id).copied().flatten().map_or(token.id, |&other| other);
        }
    }
}

fn named(lesson: &Lesson) -> impl Iterator<Item = (Role, &Token)> {
    lesson.mentions.iter().flat_map(|mention| {
        let tokens = lesson.window.tokens[mention.tokens.clone()].iter();
        tokens.map(|token| ((mention.kind, token.opens != Opens::Nothing), token))
    })
}
