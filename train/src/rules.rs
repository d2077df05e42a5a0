//! Finds which triples follow from others, such as "part of" from "has part", so that partly
//! labelled data can be completed.

use std::collections::{BTreeMap, BTreeSet};

use relata_eval::{Example, Fact, Truth};

const LEAST_CASES: usize = 10;
/// A rule that holds this often gives a label. One that holds less often may still cast doubt.
const SURE: f32 = 0.85;
const DOUBTFUL: f32 = 0.4;
/// Enough for a chain of four.
const ROUNDS: usize = 2;

/// How the labels lead from one entity to another.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Path {
    Along(String),
    Against(String),
    Through(String, String),
}

pub struct Rules(BTreeMap<Path, Vec<(String, Truth)>>);

impl Rules {
    pub fn learn<'a>(examples: impl Iterator<Item = &'a Example>) -> Self {
        let mut seen = BTreeMap::<Path, (usize, BTreeMap<&str, usize>)>::new();
        for example in examples {
            for ([subject, object], path) in paths(example).into_keys() {
                let (cases, outcomes) = seen.entry(path).or_default();
                *cases += 1;
                let between = example
                    .stated()
                    .filter(|fact| [fact.subject, fact.object] == [subject, object]);
                between.for_each(|fact| *outcomes.entry(&fact.relation).or_default() += 1);
            }
        }
        seen.retain(|_, (cases, _)| *cases >= LEAST_CASES);
        let rule = |(path, (cases, outcomes)): (Path, (usize, BTreeMap<&str, usize>))| {
            let outcome = |(relation, count): (&str, usize)| match count as f32 / cases as f32 {
                SURE.. => Some((relation.to_owned(), Truth::Stated)),
                DOUBTFUL.. => Some((relation.to_owned(), Truth::Unsure)),
                _ => None,
            };
            (path, outcomes.into_iter().filter_map(outcome).collect())
        };
        Self(seen.into_iter().map(rule).collect())
    }

    /// Returns how many triples it added as stated.
    pub fn complete(&self, example: &mut Example) -> usize {
        let before = example.stated().count();
        let passes = [Truth::Stated; ROUNDS].into_iter().chain([Truth::Unsure]);
        for truth in passes.filter(|_| !self.0.is_empty()) {
            let mut known: BTreeSet<_> =
                example.facts.iter().map(|f| (f.subject, f.relation.clone(), f.object)).collect();
            for (([subject, object], path), evidence) in paths(example) {
                for (relation, _) in
                    self.0.get(&path).into_iter().flatten().filter(|rule| rule.1 == truth)
                {
                    if known.insert((subject, relation.clone(), object)) {
                        let (relation, evidence) = (relation.clone(), evidence.clone());
                        example.facts.push(Fact { subject, relation, object, evidence, truth });
                    }
                }
            }
        }
        example.stated().count() - before
    }
}

/// Each with the sentences that it rests on, if they are all known.
fn paths(example: &Example) -> BTreeMap<([usize; 2], Path), Vec<usize>> {
    let mut paths = BTreeMap::new();
    for first @ Fact { subject, relation, object, evidence, .. } in example.stated() {
        paths.insert(([*subject, *object], Path::Along(relation.clone())), evidence.clone());
        paths.insert(([*object, *subject], Path::Against(relation.clone())), evidence.clone());
        for second in
            example.stated().filter(|next| next.subject == *object && next.object != *subject)
        {
            let both = [&first.evidence[..], &second.evidence];
            let evidence =
                if both.iter().any(|part| part.is_empty()) { Vec::new() } else { both.concat() };
            let path = Path::Through(relation.clone(), second.relation.clone());
            paths.insert(([*subject, second.object], path), evidence);
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(facts: &[(usize, &str, usize)]) -> Example {
        let fact = |&(subject, relation, object): &(_, &str, _)| Fact {
            subject,
            relation: relation.into(),
            object,
            ..Fact::default()
        };
        Example { facts: facts.iter().map(fact).collect(), ..Example::default() }
    }

    #[test]
    fn inverses_and_chains_are_learned_and_a_weak_rule_only_casts_doubt() {
        let chain =
            example(&[(0, "in", 1), (1, "in", 2), (0, "in", 2), (3, "parent", 4), (4, "child", 3)]);
        let lived = [example(&[(0, "born", 1), (0, "lives", 1)]), example(&[(0, "born", 1)])];
        let rules = Rules::learn([&chain, &lived[0], &lived[1]].into_iter().cycle().take(30));
        let mut partial = example(&[(7, "in", 8), (8, "in", 9), (1, "parent", 2), (1, "born", 7)]);
        assert_eq!(rules.complete(&mut partial), 2);
        let added: Vec<_> = partial.facts[4..]
            .iter()
            .map(|f| (f.subject, &*f.relation, f.object, f.truth))
            .collect();
        assert_eq!(
            added,
            [
                (2, "child", 1, Truth::Stated),
                (7, "in", 9, Truth::Stated),
                (1, "lives", 7, Truth::Unsure)
            ]
        );
    }
}
