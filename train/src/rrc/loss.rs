//! RRC's losses for one lesson. Each replaces its logits with their gradient, and returns its value.

use std::collections::BTreeMap;

use ndarray::{Array1, Array3, ArrayViewMut2, s};
use relata::features::{sigmoid, softmax, tag};
use relata_eval::Truth;

use super::lesson::{Lesson, Mention, Reach};
use super::network::Asked;

/// How near the pooling of an entity pair's mentions is to their maximum.
const SHARPNESS: f32 = 3.0;
/// Keeps the pooling's exponentials within f32.
const LARGEST_LOGIT: f32 = 20.0;
/// How likely a second true relation of a lone labelled pair is to be labelled.
const ONE_PAIR_COVERAGE: f32 = 0.2;

#[derive(Clone, Copy)]
enum Target {
    True,
    /// With the chance that it would have a label if it were true. At 0 it teaches nothing.
    Unlabelled(f32),
}

const UNKNOWN: Target = Target::Unlabelled(0.0);

impl Target {
    fn of(truth: Truth) -> Self {
        match truth {
            Truth::Stated => Self::True,
            Truth::Unsure => UNKNOWN,
            Truth::False => Self::Unlabelled(1.0),
        }
    }

    /// The negative log-likelihood of the label or its absence, and its slope. Where labels go
    /// missing, a triple that the model is sure of is hardly punished.
    fn loss(self, logit: f32) -> [f32; 2] {
        let (yes, no) = (sigmoid(logit.clamp(-30.0, 30.0)), sigmoid(-logit.clamp(-30.0, 30.0)));
        match self {
            Self::True => [-yes.ln(), -no],
            Self::Unlabelled(coverage) => {
                let unseen = no + (1.0 - coverage) * yes;
                [-unseen.ln(), coverage * yes * no / unseen]
            }
        }
    }
}

pub struct Teacher {
    /// For each relation, the chance of a label in partly labelled data.
    pub coverage: Vec<f32>,
    pub is_reflexive: bool,
    /// With nothing but lone pairs to learn from, they must teach what is no entity and no triple.
    pub has_only_pairs: bool,
}

impl Teacher {
    /// Cross-entropy on each word's first token. `logits` has a row for each of the window's tokens.
    pub fn tags(
        &self,
        lesson: &Lesson,
        tagged: &[Mention],
        mut logits: ArrayViewMut2<'_, f32>,
    ) -> f32 {
        let mut tags = vec![None; logits.nrows()];
        if lesson.reach != Reach::OnePair || self.has_only_pairs {
            for word in lesson.window.words() {
                let mention = tagged.iter().find(|mention| mention.tokens.contains(&word.start));
                tags[word.start] =
                    Some(mention.map_or(0, |m| tag(m.kind, m.tokens.start == word.start)));
            }
        }
        let of_token = |(mut row, tag): (ndarray::ArrayViewMut1<'_, f32>, Option<usize>)| {
            let Some(tag) = tag else {
                row.fill(0.0);
                return 0.0;
            };
            softmax(row.as_slice_mut().expect("a row is one run"));
            let loss = -row[tag].ln();
            row[tag] -= 1.0;
            loss
        };
        logits.rows_mut().into_iter().zip(tags).map(of_token).sum()
    }

    /// For `objects = "entities"`. A label is about two entities, so their mentions are pooled.
    pub fn entity_pairs(
        &self,
        lesson: &Lesson,
        mentions: &[Mention],
        asked: &Asked,
        [mut starts, mut ends]: [ArrayViewMut2<'_, f32>; 2],
    ) -> f32 {
        let mut by_entities = BTreeMap::<_, Vec<_>>::new();
        for (subject, head) in mentions.iter().enumerate() {
            for (object, tail) in
                mentions.iter().enumerate().filter(|&(o, _)| o != subject || self.is_reflexive)
            {
                let rows = asked.places.of_object[object]
                    .map(|place| subject * asked.places.tokens.len() + place);
                by_entities.entry([head.entity, tail.entity]).or_default().push(rows);
            }
        }
        let logits = [starts.to_owned(), ends.to_owned()];
        [&mut starts, &mut ends].into_iter().for_each(|gradient| gradient.fill(0.0));
        let mut total = 0.0;
        for (entities @ [subject, object], pairs) in by_entities {
            let mut targets = self.unlabelled(lesson, entities);
            for label in lesson.labels.iter().filter(|l| (l.subject, l.object) == (subject, object))
            {
                targets[label.relation] = Target::of(label.truth);
            }
            let odds_of = |&[first, last]: &[usize; 2]| {
                let odds =
                    |sum: f32| (SHARPNESS * (sum / 2.0).clamp(-LARGEST_LOGIT, LARGEST_LOGIT)).exp();
                (&logits[0].row(first) + &logits[1].row(last)).mapv_into(odds)
            };
            let odds: Vec<_> = pairs.iter().map(odds_of).collect();
            let mut pull = odds.iter().fold(Array1::zeros(targets.len()), |sum, odds| sum + odds);
            for (pull, target) in pull.iter_mut().zip(targets) {
                let [loss, slope] = target.loss(f32::ln(*pull) / SHARPNESS);
                total += loss;
                *pull = slope / *pull / 2.0;
            }
            for ([first, last], odds) in pairs.into_iter().zip(odds) {
                let share = odds * &pull;
                starts.row_mut(first).scaled_add(1.0, &share);
                ends.row_mut(last).scaled_add(1.0, &share);
            }
        }
        total
    }

    /// For `objects = "tokens"`: each subject marks the start and the end of each of its objects.
    pub fn word_marks(
        &self,
        lesson: &Lesson,
        subjects: &[Mention],
        asked: &Asked,
        logits: [ArrayViewMut2<'_, f32>; 2],
    ) -> f32 {
        let (places, mut total) = (&asked.places, 0.0);
        for (side, mut logits) in logits.into_iter().enumerate() {
            let mut targets =
                Array3::from_elem((subjects.len(), places.tokens.len(), logits.ncols()), UNKNOWN);
            for (subject, mut targets) in subjects.iter().zip(targets.outer_iter_mut()) {
                let unlabelled = Array1::from(self.unlabelled(lesson, [subject.entity, 1]));
                places
                    .of_object
                    .iter()
                    .for_each(|word| targets.slice_mut(s![word[side], ..]).assign(&unlabelled));
                for label in lesson.labels.iter().filter(|label| label.subject == subject.entity) {
                    for object in
                        lesson.mentions.iter().filter(|mention| mention.entity == label.object)
                    {
                        let token = [object.tokens.start, object.tokens.end - 1][side];
                        targets[[
                            places.tokens.partition_point(|&place| place < token),
                            label.relation,
                        ]] = Target::of(label.truth);
                    }
                }
            }
            for (logit, target) in logits.iter_mut().zip(targets) {
                let loss;
                [loss, *logit] = target.loss(*logit);
                total += loss;
            }
        }
        total
    }

    /// For each relation, what the lack of a label on these entities says.
    fn unlabelled(&self, lesson: &Lesson, entities: [usize; 2]) -> Vec<Target> {
        let of = |&partial: &f32| match lesson.reach {
            Reach::Partial => partial,
            Reach::OnePair if !self.has_only_pairs && entities != [0, 1] => 0.0,
            Reach::OnePair if !self.has_only_pairs && !lesson.labels.is_empty() => {
                ONE_PAIR_COVERAGE
            }
            _ => 1.0,
        };
        self.coverage.iter().map(of).map(Target::Unlabelled).collect()
    }
}
