//! What the extractor can and cannot learn from the data, told before the first step.

use anyhow::Result;
use relata_eval::Truth;

use super::lesson::{Lesson, Reader};
use super::names::Names;
use crate::data::{Data, report};
use crate::tell;

pub struct Survey {
    /// In one epoch.
    pub tokens: usize,
    /// The relations of each window.
    pub relations: Vec<Vec<usize>>,
    /// Of each training file.
    pub names: Vec<Names>,
    pub triples: usize,
    /// Those that no window holds with both mentions expressed.
    pub lost: usize,
}

impl Survey {
    pub fn take(data: &Data, reader: &Reader) -> Result<Self> {
        let mut survey =
            Self { tokens: 0, relations: Vec::new(), names: Vec::new(), triples: 0, lost: 0 };
        let (mut inexpressible, mut mentions) = (Vec::new(), 0);
        for source in &data.sources {
            let (mut tokens, mut names) = (0, Names::default());
            for example in &source.examples {
                let lessons = reader.lessons(example, 0..example.text.len(), source.is_partial)?;
                tokens += lessons.iter().map(|lesson| lesson.window.framed_length()).sum::<usize>();
                lessons.iter().for_each(|lesson| names.add(lesson));
                survey.relations.extend(lessons.iter().map(stated_relations));
                for (number, entity) in example.entities.iter().enumerate() {
                    mentions += entity.mentions.len();
                    for span in &entity.mentions {
                        let is_in = |lesson: &Lesson| {
                            let tokens = lesson.window.tokens_of(span);
                            lesson.mentions.iter().any(|m| m.entity == number && m.tokens == tokens)
                        };
                        if !lessons.iter().any(is_in) {
                            inexpressible.push(format!(
                                "{:?} in {}",
                                &example.text[span.clone()],
                                example.source
                            ));
                        }
                    }
                }
                for fact in example.stated() {
                    let mut labels = lessons.iter().flat_map(|lesson| &lesson.labels);
                    survey.triples += 1;
                    survey.lost += usize::from(
                        !labels.any(|l| (l.subject, l.object) == (fact.subject, fact.object)),
                    );
                }
            }
            names.keep_rare();
            survey.names.push(names);
            survey.tokens += (tokens as f32 * source.weight) as usize;
        }
        tell(&format!("{mentions} mentions; {} tokens an epoch", survey.tokens));
        report(
            "mentions overlap another or end inside a word, which BIO tags cannot express",
            inexpressible,
        );
        let recall = (1000 * (survey.triples - survey.lost) / survey.triples.max(1)) as f32 / 10.0;
        tell(&format!(
            "{} of {} triples are out of reach, so recall on such data is at most {recall:.1}%",
            survey.lost, survey.triples
        ));
        Ok(survey)
    }

    /// What would best explain a run that learns nothing.
    pub fn weakness(&self) -> Option<String> {
        const FEW: usize = 50;
        let Self { triples, lost, .. } = *self;
        if 2 * lost > triples {
            Some(format!(
                "{lost} of {triples} triples have a name that is not in its text as whole words"
            ))
        } else {
            (triples < FEW).then(|| format!("only {triples} labelled triples"))
        }
    }
}

fn stated_relations(lesson: &Lesson) -> Vec<usize> {
    let stated = lesson.labels.iter().filter(|label| label.truth == Truth::Stated);
    let distinct: std::collections::BTreeSet<_> = stated.map(|label| label.relation).collect();
    distinct.into_iter().collect()
}
