//! The metrics of scored bags.

use std::collections::{BTreeMap, HashMap};

use crate::counts::share;
use crate::curve::{best_first, curve};
use crate::{Counts, Point};

/// A model's relation 0.
const NA: usize = 0;

/// A bag with its labels and scores. Relations are indices into the model's.
#[derive(Clone, Debug, Default)]
pub struct Bag {
    /// The index of its first example.
    pub example: usize,
    /// The head's and the tail's name there.
    pub names: [String; 2],
    /// The relations that its instances state, in the model's order.
    pub gold: Vec<usize>,
    /// Those that count neither way.
    pub unsure: Vec<usize>,
    /// One for each relation.
    pub scores: Vec<f32>,
}

impl Bag {
    /// Each relation that is judged, with its score and whether it is stated. NA is not among them.
    pub fn cells(&self) -> impl Iterator<Item = (usize, f32, bool)> {
        (self.scores.iter().enumerate().skip(NA + 1))
            .map(|(relation, &score)| (relation, score, self.gold.contains(&relation)))
            .filter(|(relation, _, is_gold)| *is_gold || !self.unsure.contains(relation))
    }
}

/// The cells of all bags, the best first.
#[derive(Clone, Debug)]
pub struct Ranking {
    relations: Vec<String>,
    bags: Vec<Bag>,
    cells: Vec<(f32, bool)>,
    gold: usize,
}

impl Ranking {
    pub(super) fn new(relations: Vec<String>, bags: Vec<Bag>) -> Self {
        let cells = bags.iter().flat_map(Bag::cells);
        let cells = best_first(cells.map(|(_, score, is_gold)| (score, is_gold)));
        let gold = cells.iter().filter(|(_, is_gold)| *is_gold).count();
        Self { relations, bags, cells, gold }
    }

    /// In the order that they first appear.
    pub fn bags(&self) -> &[Bag] {
        &self.bags
    }

    /// A point for each distinct score, the highest first.
    pub fn curve(&self) -> impl Iterator<Item = Point> {
        curve(&self.cells, self.gold)
    }

    /// Average precision, and 0 if no cell is stated.
    pub fn auc(&self) -> f64 {
        let (mut area, mut recall) = (0.0, 0.0);
        for Point { counts, .. } in self.curve() {
            area += counts.precision() * (counts.recall() - recall);
            recall = counts.recall();
        }
        area
    }

    /// The precision of the `n` best cells, if there are so many.
    pub fn precision_at(&self, n: usize) -> Option<f64> {
        Some(share(self.cells.get(..n)?.iter().filter(|(_, is_gold)| *is_gold).count(), n))
    }

    /// How the cells above `threshold` fare.
    pub fn counts(&self, threshold: f32) -> Counts {
        let last = self.curve().take_while(|point| point.score > threshold).last();
        last.map_or(Counts { gold: self.gold, ..Counts::default() }, |point| point.counts)
    }

    /// The threshold with the best F1: midway between the last score above it and the next.
    pub fn best_threshold(&self) -> f32 {
        let better = |a: Point, b: Point| if b.counts.f1() > a.counts.f1() { b } else { a };
        self.curve().reduce(better).map_or(0.5, |Point { score, counts }| {
            let next = self.cells.get(counts.found).map_or(0.0, |cell| cell.0);
            score.midpoint(next).min(score.next_down()).max(0.0)
        })
    }

    /// How often a bag's first gold relation is among its `k` best, averaged over the relations
    /// that have fewer than `under` training `instances`. None if no bag has such a relation.
    pub fn hits(&self, k: usize, instances: &HashMap<&str, usize>, under: usize) -> Option<f64> {
        let is_rare = |id: usize| instances.get(&*self.relations[id]).unwrap_or(&0) < &under;
        let mut by_relation = BTreeMap::<usize, (usize, usize)>::new();
        for bag in &self.bags {
            if let Some(&gold) = bag.gold.first().filter(|&&id| id != NA && is_rare(id)) {
                let above = bag.cells().filter(|&(_, score, _)| score > bag.scores[gold]).count();
                let (hits, bags) = by_relation.entry(gold).or_default();
                *hits += usize::from(above < k);
                *bags += 1;
            }
        }
        let sum: f64 = by_relation.values().map(|&(hits, bags)| share(hits, bags)).sum();
        (!by_relation.is_empty()).then(|| sum / by_relation.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells rank as 0.9 right, 0.8 wrong, 0.6 right, 0.4 right, 0.2 wrong.
    fn ranking() -> Ranking {
        let bag = |gold: &[usize], unsure: &[usize], scores: [f32; 3]| Bag {
            gold: gold.into(),
            unsure: unsure.into(),
            scores: scores.into(),
            ..Bag::default()
        };
        let bags = vec![
            bag(&[1], &[], [0.99, 0.9, 0.2]),
            bag(&[1, 2], &[], [0.1, 0.4, 0.6]),
            bag(&[], &[2], [0.1, 0.8, 0.95]),
        ];
        Ranking::new(["NA", "rare", "common"].map(String::from).into(), bags)
    }

    #[test]
    fn auc_is_the_mean_precision_at_each_right_cell() {
        assert!((ranking().auc() - (1.0 + 2.0 / 3.0 + 3.0 / 4.0) / 3.0).abs() < 1e-12);
        assert_eq!([2, 5, 6].map(|n| ranking().precision_at(n)), [Some(0.5), Some(0.6), None]);
    }

    #[test]
    fn tied_cells_count_together() {
        let bag = Bag { gold: vec![1], scores: vec![0.5; 3], ..Bag::default() };
        assert_eq!(Ranking::new(vec![String::new(); 3], vec![bag]).auc(), 0.5);
    }

    #[test]
    fn the_best_threshold_keeps_the_cells_with_the_best_f1() {
        let threshold = ranking().best_threshold();
        assert!((threshold - 0.3).abs() < 1e-6);
        assert_eq!(ranking().counts(threshold).f1(), 6.0 / 7.0);
    }

    #[test]
    fn hits_are_of_first_gold_relations_that_are_rare() {
        let instances = HashMap::from([("rare", 99), ("common", 100)]);
        let hits = |k, under| ranking().hits(k, &instances, under);
        assert_eq!([hits(1, 100), hits(2, 100), hits(1, 99)], [Some(0.5), Some(1.0), None]);
    }
}
