//! One step: tags, then queries on the labelled and the mistaken mentions, and the losses of both.

use ndarray::{Array2, ArrayView2, s};
use relata::features::{Places, tagged_tokens};
use relata::format::Objects;
use relata_eval::Truth;

use super::Rrc;
use super::lesson::{Lesson, Mention, Reach, overlap};
use super::network::Asked;
use crate::ops::values;
use crate::pass::{Loss, Pass};

/// Of the triples' loss, against the tags'.
const PAIR_WEIGHT: f32 = 4.0;
/// How many of the tagger's own mistakes in a window the pair block learns to leave unrelated.
const MOST_STRAYS: usize = 3;

impl Rrc {
    pub(super) fn step(&self, pass: &Pass<'_>, lessons: &[Lesson]) -> Loss {
        let encoded =
            self.network.encode(pass, &lessons.iter().map(|l| &l.window).collect::<Vec<_>>());
        let (tag_logits, mut of_tags) = (values(&encoded.tags), Array2::zeros(encoded.tags.dims()));
        let (mut loss, mut mentions, mut asked) = (Loss::default(), Vec::new(), Vec::new());
        let scale = (self.batch_tokens as f32).recip();
        for (number, lesson) in lessons.iter().enumerate() {
            let rows = s![
                encoded.first_row(number)..encoded.first_row(number) + lesson.window.tokens.len(),
                ..
            ];
            let mut tagged = self.to_tag(lesson);
            of_tags.slice_mut(rows).assign(&tag_logits.slice(rows));
            loss.value += scale * self.teacher.tags(lesson, &tagged, of_tags.slice_mut(rows));
            Self::add_strays(lesson, tag_logits.slice(rows), &mut tagged);
            let subjects: Vec<_> = tagged.iter().map(|mention| mention.tokens.clone()).collect();
            let places = match self.config.objects {
                Objects::Entities => Places::new(subjects.clone()),
                Objects::Tokens => Places::new(lesson.window.words()),
            };
            asked.push(Asked { subjects, places });
            mentions.push(tagged);
        }
        loss.gradients.push((encoded.tags.clone(), of_tags * scale));

        if asked.iter().any(|asked| asked.len() > 0) {
            let logits = self.network.ask(pass, &encoded, &asked);
            let (mut gradients, mut first) = (logits.each_ref().map(values), 0);
            let scale = scale * PAIR_WEIGHT;
            for ((lesson, mentions), asked) in lessons.iter().zip(&mentions).zip(&asked) {
                let own = gradients
                    .each_mut()
                    .map(|all| all.slice_mut(s![first..first + asked.len(), ..]));
                first += asked.len();
                loss.value += scale
                    * match self.config.objects {
                        Objects::Entities => {
                            self.teacher.entity_pairs(lesson, mentions, asked, own)
                        }
                        Objects::Tokens => self.teacher.word_marks(lesson, mentions, asked, own),
                    };
            }
            loss.gradients
                .extend(logits.into_iter().zip(gradients.map(|gradient| gradient * scale)));
        }
        self.constraint.add_to(&mut loss, pass);
        loss
    }

    /// The mentions that the tagger is to mark.
    fn to_tag(&self, lesson: &Lesson) -> Vec<Mention> {
        let is_subject = |mention: &&Mention| {
            lesson.labels.iter().any(|l| l.subject == mention.entity && l.truth != Truth::False)
        };
        let mentions = lesson.mentions.iter();
        mentions
            .filter(|m| self.config.objects == Objects::Entities || is_subject(m))
            .cloned()
            .collect()
    }

    /// Adds what the tagger marks by mistake, as entities that have no triples.
    fn add_strays(lesson: &Lesson, tag_logits: ArrayView2<'_, f32>, mentions: &mut Vec<Mention>) {
        let logits = tag_logits.to_slice().expect("whole rows are one run");
        let mut strays = tagged_tokens(&lesson.text, &lesson.window, logits, tag_logits.ncols());
        strays.retain(|stray| {
            lesson.reach != Reach::OnePair && !mentions.iter().any(|m| overlap(&m.tokens, stray))
        });
        let stray = |(number, tokens)| Mention { tokens, entity: usize::MAX - number, kind: 0 };
        mentions.extend(strays.into_iter().take(MOST_STRAYS).enumerate().map(stray));
        mentions.sort_by_key(|mention| mention.tokens.start);
    }
}
