use ndarray::Array2;
use relata::features::{Places, sigmoid};
use relata::{Document, GivenEntity, Options};

use super::lesson::{Mention, Reach};
use super::network::Asked;
use super::*;
use crate::Command;
use crate::ops::values;
use crate::testing::{TOLERANCE, Trained, check_gradient};

fn task_of(trained: &Trained) -> Rrc {
    let Command::Rrc(Args { common, model }) = &trained.command else { panic!("it is not RRC") };
    let mut rng = Rng::with_seed(common.recipe.seed);
    Rrc::new(model, &common.recipe, Data::read(&common.data, &mut rng).unwrap(), &mut rng)
        .unwrap()
        .0
}

fn lessons(task: &Rrc) -> Vec<Lesson> {
    let read =
        |example: &Example| task.reader.lessons(example, 0..example.text.len(), false).unwrap();
    task.data.examples().take(6).flat_map(read).collect()
}

fn among_mentions(lesson: &Lesson) -> Asked {
    let subjects: Vec<_> = lesson.mentions.iter().map(|mention| mention.tokens.clone()).collect();
    Asked { places: Places::new(subjects.clone()), subjects }
}

#[test]
fn the_exported_graph_gives_the_trainers_scores() {
    for objects in ["entities", "tokens"] {
        let trained = Trained::new(&format!("rrc --encoder ENCODER --objects {objects}"));
        let (task, mut options) = (task_of(&trained), Options::default());
        options.threshold(0.0);
        let lessons = lessons(&task);
        let asked: Vec<_> = lessons.iter().map(among_mentions).collect();
        for parameters in trained.parameters() {
            let pass = Pass::new(&parameters, None);
            let encoded =
                task.network.encode(&pass, &lessons.iter().map(|l| &l.window).collect::<Vec<_>>());
            let [starts, ends] = task.network.ask(&pass, &encoded, &asked).each_ref().map(values);
            let mut first = 0;
            for (lesson, asked) in lessons.iter().zip(&asked) {
                let entity = |m: &Mention| GivenEntity {
                    span: lesson.window.span_of(&m.tokens),
                    kind: Some("PER"),
                };
                let given: Vec<_> = lesson.mentions.iter().map(entity).collect();
                let found = trained
                    .model
                    .extract(Document::new(&*lesson.text).with_entities(&given), &options)
                    .unwrap();
                assert_eq!(found.triples.len(), given.len() * (given.len() - 1) * 2);
                for triple in found.triples {
                    let row = |side: usize| {
                        first
                            + triple.subject * asked.places.tokens.len()
                            + asked.places.of_object[triple.object][side]
                    };
                    let (start, end) =
                        (starts[[row(0), triple.relation]], ends[[row(1), triple.relation]]);
                    let own = sigmoid(if objects == "tokens" {
                        start.min(end)
                    } else {
                        (start + end) / 2.0
                    });
                    // As a ratio, since most scores are small.
                    assert!(
                        (own / triple.score - 1.0).abs() < TOLERANCE,
                        "{objects}: {own} and {}",
                        triple.score
                    );
                }
                first += asked.len();
            }
        }
    }
}

#[test]
fn the_exported_graph_gives_the_trainers_tags() {
    let trained = Trained::new("rrc --encoder ENCODER --learning-rate 0.00001");
    let (task, mut seen) = (task_of(&trained), 0);
    for lesson in lessons(&task) {
        let [parameters, _] = trained.parameters();
        let encoded = task.network.encode(&Pass::new(&parameters, None), &[&lesson.window]);
        let mut tags = values(&encoded.tags);
        tags.rows_mut()
            .into_iter()
            .for_each(|row| relata::features::softmax(row.into_slice().unwrap()));
        for entity in trained.model.extract(&*lesson.text, &Options::default()).unwrap().entities {
            let tokens = lesson.window.tokens_of(&entity.span);
            let words = lesson.window.words().filter(|word| tokens.contains(&word.start));
            let likeliest = words.map(|word| {
                tags.row(encoded.first_row(0) + word.start).fold(0.0, |a, &b| b.max(a))
            });
            assert!((likeliest.fold(1.0, f32::min) - entity.score).abs() < TOLERANCE);
            seen += 1;
        }
    }
    assert!(seen > 0);
}

#[test]
fn each_loss_has_the_gradient_that_it_reports() {
    let task = task_of(&Trained::new("rrc --encoder ENCODER"));
    let teacher = Teacher { coverage: vec![0.3, 0.8], is_reflexive: true, has_only_pairs: false };
    let mut lesson = lessons(&task).into_iter().find(|lesson| lesson.mentions.len() == 3).unwrap();
    // Two mentions of one entity are pooled.
    lesson.mentions[2].entity = lesson.mentions[0].entity;
    for reach in [Reach::Full, Reach::Partial] {
        lesson.reach = reach;
        let asked = among_mentions(&lesson);
        check_gradient((asked.len(), 2), |mut logits: [Array2<f32>; 2]| {
            (
                teacher.entity_pairs(
                    &lesson,
                    &lesson.mentions,
                    &asked,
                    logits.each_mut().map(|x| x.view_mut()),
                ),
                logits,
            )
        });
        let asked = Asked { places: Places::new(lesson.window.words()), ..asked };
        check_gradient((asked.len(), 2), |mut logits: [Array2<f32>; 2]| {
            (
                teacher.word_marks(
                    &lesson,
                    &lesson.mentions,
                    &asked,
                    logits.each_mut().map(|x| x.view_mut()),
                ),
                logits,
            )
        });
    }
    check_gradient((lesson.window.tokens.len(), 7), |[mut logits]| {
        (teacher.tags(&lesson, &lesson.mentions, logits.view_mut()), [logits])
    });
}
