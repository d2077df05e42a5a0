//! The sentences that documents have of one pair, and the extractor's triples of it.
//!
//! Sums cannot forget a sentence that two merged bags both had. So a bag keeps its sentences, and a
//! crowded one keeps a choice that depends only on the set of them: a sample by their hashes, and
//! those that each relation attends to most. Adding and merging then commute, and can be repeated.

use foldhash::HashSet;

use super::attention::EVIDENCE_PER_RELATION;
use crate::corpus::{Claim, Sighting};

/// A bag with fewer sentences is scored on them all.
const CROWDED: usize = 2000;
const SAMPLE: usize = 1000;

#[derive(Clone, Default)]
pub(super) struct Sightings {
    /// In the order of their hashes.
    pub held: Vec<Sighting>,
    /// The hashes of the other sentences.
    pub dropped: HashSet<u64>,
    /// The best of each relation.
    pub claims: Vec<Claim>,
}

impl Sightings {
    pub fn sentences(&self) -> u64 {
        (self.held.len() + self.dropped.len()) as u64
    }

    pub fn place_of(&self, hash: u64) -> Result<usize, usize> {
        self.held.binary_search_by_key(&hash, |held| held.passage.hash)
    }

    pub fn add(&mut self, new: Sighting) {
        match self.place_of(new.passage.hash) {
            Ok(place) if new.precedence() < self.held[place].precedence() => self.held[place] = new,
            Err(place) if !self.dropped.contains(&new.passage.hash) => {
                insert(&mut self.held, place, new)
            }
            _ => {}
        }
    }

    pub fn claim(&mut self, new: Claim) {
        match self.claims.binary_search_by_key(&new.relation, |claim| claim.relation) {
            Ok(place) => {
                let old = &mut self.claims[place];
                let by_place = || new.sighting.precedence().cmp(&old.sighting.precedence());
                if old.score.total_cmp(&new.score).then_with(by_place).is_lt() {
                    *old = new;
                }
            }
            Err(place) => insert(&mut self.claims, place, new),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.held.retain(|held| !other.dropped.contains(&held.passage.hash));
        self.dropped.extend(other.dropped);
        other.held.into_iter().for_each(|sighting| self.add(sighting));
        other.claims.into_iter().for_each(|claim| self.claim(claim));
    }

    pub fn is_crowded(&self) -> bool {
        self.held.len() >= CROWDED
    }

    pub fn outside_sample(&self) -> &[Sighting] {
        self.held.get(SAMPLE..).unwrap_or_default()
    }

    /// Drops what can no longer count. `rows` are those of [`outside_sample`](Self::outside_sample).
    pub fn thin(&mut self, rows: &[f32]) {
        let outside = self.held.split_off(SAMPLE);
        let is_heavy = heavy(rows, outside.len());
        for (sighting, is_heavy) in outside.into_iter().zip(is_heavy) {
            if is_heavy {
                self.held.push(sighting);
            } else {
                self.dropped.insert(sighting.passage.hash);
            }
        }
    }

    /// How many of the bag's sentences each held one stands for, given their `rows`.
    pub fn counts(&self, rows: &[f32]) -> Vec<f64> {
        if self.sentences() < CROWDED as u64 {
            return vec![1.0; self.held.len()];
        }
        let is_heavy = heavy(rows, self.held.len());
        let light = self.sentences() as usize - is_heavy.iter().filter(|&&is| is).count();
        let sampled = is_heavy.iter().take(SAMPLE).filter(|&&is| !is).count();
        let count = |(place, is_heavy)| match is_heavy {
            true => 1.0,
            false if place < SAMPLE => light as f64 / sampled as f64,
            false => 0.0,
        };
        is_heavy.into_iter().enumerate().map(count).collect()
    }
}

/// Most bags never get a second item, so the first takes no spare room.
fn insert<T>(items: &mut Vec<T>, place: usize, item: T) {
    if items.is_empty() {
        items.reserve_exact(1);
    }
    items.insert(place, item);
}

/// For each of so many rows, whether some relation has it among its heaviest.
fn heavy(rows: &[f32], count: usize) -> Vec<bool> {
    let (width, mut is_heavy) = (rows.len() / count.max(1), vec![false; count]);
    let mut order: Vec<_> = (0..count).collect();
    let kept = count.min(EVIDENCE_PER_RELATION);
    for relation in 0..width / 2 {
        let logit = |row: &usize| rows[row * width + relation];
        order.select_nth_unstable_by(kept - 1, |a, b| logit(b).total_cmp(&logit(a)).then(a.cmp(b)));
        order[..kept].iter().for_each(|&row| is_heavy[row] = true);
    }
    is_heavy
}
