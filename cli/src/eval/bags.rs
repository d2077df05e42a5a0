//! The report on a CGRE model.

use anyhow::{Result, ensure};
use relata::Model;
use relata_eval::bags::{Ranking, instance_counts, score, score_several};
use relata_eval::{Example, Point};

use super::Args;
use super::report::{Figures, Mistake, Report, Table};

const BEST_CELLS: [usize; 3] = [100, 200, 300];
const BEST_RELATIONS: [usize; 4] = [5, 10, 15, 20];
/// A relation is rare with fewer training instances than this. The first is the headline.
const RARE_UNDER: [usize; 2] = [100, 200];
const CUTS: [(&str, usize); 3] = [("one", 1), ("two", 2), ("all", usize::MAX)];

pub fn measure(
    args: &Args,
    model: &Model,
    examples: &[Example],
    threshold: f32,
) -> Result<(Report, Vec<Point>)> {
    let train = (!args.train.is_empty()).then(|| relata_eval::read(&args.train)).transpose()?;
    let ranking = score(model, examples)?;
    let counts = ranking.counts(threshold);
    ensure!(counts.gold > 0, "no pair in the data has a relation, so there is nothing to rank");

    let rare = train.map(|train| hits(&ranking, &train)).unwrap_or_default();
    let mut headline = ranked(&ranking);
    headline.extend(rare.get(&under(RARE_UNDER[0])).cloned().unwrap_or_default());
    let mut report = Report::new(headline, counts, threshold);
    let mut several = Table::new();
    for (name, sentences) in CUTS {
        let ranking = score_several(model, examples, sentences)?;
        if ranking.counts(threshold).gold > 0 {
            several.insert(name.into(), ranked(&ranking));
        }
    }
    report.tables.extend([("by_sentences", several), ("by_instances", rare)]);
    report.errors = args.errors.then(|| mistakes(&ranking, model, examples, threshold));
    Ok((report, ranking.curve().collect()))
}

fn ranked(ranking: &Ranking) -> Figures {
    let mut figures = Figures::from([("auc".into(), ranking.auc().into())]);
    let precision = |n| Some((format!("p@{n}"), ranking.precision_at(n)?.into()));
    figures.extend(BEST_CELLS.into_iter().filter_map(precision));
    figures.insert("bags".into(), ranking.bags().len().into());
    figures
}

fn hits(ranking: &Ranking, train: &[Example]) -> Table {
    let instances = instance_counts(train);
    let row = |limit| {
        let hits = |k| Some((format!("hits@{k}"), ranking.hits(k, &instances, limit)?.into()));
        Some((under(limit), BEST_RELATIONS.into_iter().map(hits).collect::<Option<_>>()?))
    };
    RARE_UNDER.into_iter().filter_map(row).collect()
}

fn under(instances: usize) -> String {
    format!("<{instances}")
}

fn mistakes(
    ranking: &Ranking,
    model: &Model,
    examples: &[Example],
    threshold: f32,
) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for bag in ranking.bags() {
        for (relation, score, is_gold) in bag.cells() {
            if (score > threshold) != is_gold {
                let names = [&*bag.names[0], &model.relations()[relation], &bag.names[1]];
                mistakes.push(Mistake::new(&examples[bag.example], names, is_gold, Some(score)));
            }
        }
    }
    mistakes
}
