//! The report on an RRC model.

use anyhow::{Result, bail, ensure};
use relata::Model;
use relata_eval::triples::{Judged, Predictions, predict};
use relata_eval::{Counts, Example, Point, unknown_relations};

use super::Args;
use super::report::{Figures, Mistake, Report, Table, accuracy};
use crate::output::tell;

/// A plot reaches down to here. Below it, triples are many and nearly all wrong.
const PLOT_THRESHOLD: f32 = 0.02;
const SIZES: [&str; 5] = ["1", "2", "3", "4", "5+"];

pub fn measure(
    args: &Args,
    model: &Model,
    examples: &[Example],
    threshold: f32,
) -> Result<(Report, Vec<Point>)> {
    ensure!(args.train.is_empty(), "--train is for Hits@K, which measures CGRE models only");
    let unknown_labels = check_relations(model, examples)?;
    let lowest = if args.plot.is_some() { threshold.min(PLOT_THRESHOLD) } else { threshold };
    let predictions = predict(model, examples, lowest)?;

    let counts = predictions.counts(threshold);
    let mut report = Report::new(Figures::new(), counts, threshold);
    report.figures.insert("texts".into(), predictions.texts().len().into());
    let entities = predictions.entities();
    if entities.gold > 0 {
        report.figures.extend([
            ("entity_precision".into(), entities.precision().into()),
            ("entity_recall".into(), entities.recall().into()),
            ("entity_f1".into(), entities.f1().into()),
        ]);
    }
    if let Some(left_out) = counts.left_out() {
        report.figures.insert("false_labels".into(), counts.ruled_out.into());
        report.figures.insert("false_left_out".into(), left_out.into());
    }
    report.figures.insert("unknown_relation_labels".into(), unknown_labels.into());

    let relations = predictions.by_relation(threshold).into_iter();
    report.tables.extend([
        ("by_overlap", by_overlap(&predictions, threshold)),
        ("by_triples", by_triples(&predictions, threshold)),
        ("by_relation", relations.map(|(name, counts)| (name.into(), accuracy(counts))).collect()),
    ]);
    report.errors = args.errors.then(|| mistakes(&predictions, examples, threshold));
    Ok((report, predictions.curve()))
}

/// Counts the labels whose relation the model lacks. They are missed, unless they look like a slip
/// or like data for another model.
fn check_relations(model: &Model, examples: &[Example]) -> Result<usize> {
    let unknown = unknown_relations(examples, model.relations());
    let Some(first) = unknown.first() else { return Ok(0) };
    if let Some(slip) = unknown.iter().find(|unknown| unknown.nearest.is_some()) {
        bail!("{}: {slip}", slip.source);
    }
    let stated = examples.iter().flat_map(Example::stated).count();
    let labels = unknown.iter().map(|unknown| unknown.labels).sum();
    let (source, known) = (first.source, model.relations());
    ensure!(labels < stated, "{source}: {first}, nor any other of the data's; it has {known:?}");
    tell(format_args!(
        "{labels} of {stated} labels count as missed, because the model lacks {} of the data's \
         relations, such as {:?}",
        unknown.len(),
        first.relation
    ));
    Ok(labels)
}

fn by_overlap(predictions: &Predictions, threshold: f32) -> Table {
    let row = |name, has: fn(&Judged) -> bool| group(name, predictions, threshold, has);
    let rows = [
        row("normal", |text| text.overlap.normal),
        row("epo", |text| text.overlap.epo),
        row("seo", |text| text.overlap.seo),
    ];
    rows.into_iter().flatten().collect()
}

fn by_triples(predictions: &Predictions, threshold: f32) -> Table {
    let size = |text: &Judged| text.counts(threshold).gold.min(SIZES.len());
    let row = |(own, name)| group(name, predictions, threshold, |text| size(text) == own);
    (1..).zip(SIZES).filter_map(row).collect()
}

/// The row of those texts that are in a group, if any is.
fn group(
    name: &str,
    predictions: &Predictions,
    threshold: f32,
    has: impl Fn(&Judged) -> bool,
) -> Option<(String, Figures)> {
    let texts: Vec<_> = predictions.texts().iter().filter(|text| has(text)).collect();
    let mut figures = accuracy(texts.iter().map(|text| text.counts(threshold)).sum::<Counts>());
    figures.insert("texts".into(), texts.len().into());
    (!texts.is_empty()).then(|| (name.to_owned(), figures))
}

fn mistakes(predictions: &Predictions, examples: &[Example], threshold: f32) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for text in predictions.texts() {
        for triple in &text.triples {
            let Counts { found, gold, .. } = triple.counts(threshold);
            let names = [&*triple.subject, &triple.relation, &triple.object];
            let score = triple.score.filter(|_| found > 0);
            if found != gold {
                mistakes.push(Mistake::new(&examples[text.example], names, gold > 0, score));
            }
        }
    }
    mistakes
}
