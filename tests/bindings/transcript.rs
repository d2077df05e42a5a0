//! Every job on one fixture, as lines that each language writes alike. Scores are given as bits.
//!
//! For each text: its extraction; its entities related again, in reverse order; its terms, with an
//! id for every other entity; and two queries for each triple. Then each triple is scored as an
//! instance, with its subject placed by span and its object by name. Last, the texts and the
//! instances are added to bags, which are saved in three parts, loaded into others, and ranked.

use std::fmt::Write;
use std::num::NonZero;

use relata::Wanted::{Any, Id, Name};
use relata::{
    Config, Document, EntityType, Extraction, Fact, GivenEntity, Instance, Mention, Model, Offsets,
    Options, Place, TypedBy,
};

pub const FIXTURE: &str = "tests/fixtures/bindings.txt";
pub const UNITS: [(&str, Offsets); 2] = [("bytes", Offsets::Bytes), ("utf16", Offsets::Utf16)];

macro_rules! say {
    ($($line:tt)*) => { writeln!($($line)*).unwrap() };
}

pub fn assert_is_rusts(transcript: &str, unit: Offsets) {
    let expected = in_rust(unit);
    transcript.lines().zip(expected.lines()).for_each(|(got, wanted)| assert_eq!(got, wanted));
    assert_eq!(transcript.len(), expected.len());
}

pub fn in_rust(unit: Offsets) -> String {
    let model = Model::default_extractor(&Config::default()).unwrap();
    let (fixture, mut out) = (std::fs::read_to_string(FIXTURE).unwrap(), String::new());
    let options = Options::default().offsets(unit).clone();
    let mut instances = Vec::new();
    for text in fixture.lines() {
        let in_bytes = model.extract(text, &Options::default()).unwrap().entities;
        let names: Vec<_> = in_bytes.into_iter().map(|entity| &text[entity.span]).collect();
        let found = model.extract(text, &options).unwrap();
        write_extraction(&mut out, &model, &found, names.iter());

        let kind = |entity: &relata::Entity| Some(model.types()[entity.kind].as_str());
        let given = found.entities.iter().rev();
        let given: Vec<_> =
            given.map(|e| GivenEntity { span: e.span.clone(), kind: kind(e) }).collect();
        let related = model.extract(Document::new(text).with_entities(&given), &options).unwrap();
        write_extraction(&mut out, &model, &related, names.iter().rev());

        let ids: Vec<_> =
            (0..).zip(&names).map(|(n, &name)| (n % 2 == 0).then_some(name)).collect();
        for term in model.index_terms(text, &found, &ids, &options).unwrap() {
            say!(out, "term {} {} {} {}", term.text, term.triple, term.span.start, term.span.end);
        }
        for triple in &found.triples {
            let (subject, object) = (names[triple.subject], names[triple.object]);
            let by_name =
                model.query_term(Name(subject), Some(&model.relations()[triple.relation]), Any);
            let by_id = model.query_term(Any, None, Id(object));
            say!(out, "query {} {}", by_name.unwrap(), by_id.unwrap());
            let head = &found.entities[triple.subject];
            instances.push(Instance {
                text,
                head: Mention { place: Place::Span(head.span.clone()), id: None, kind: kind(head) },
                tail: Mention { place: Place::Name(object), id: Some(object), kind: None },
                source: instances.len() as u64,
            });
        }
    }
    let scorer = Model::default_scorer(&Config::default()).unwrap();
    write_scores(&mut out, &scorer, &instances, &options);
    write_facts(&mut out, &scorer, &fixture, &instances, &options);
    out
}

fn write_extraction<'a>(
    out: &mut String,
    model: &Model,
    found: &Extraction,
    names: impl Iterator<Item = &'a &'a str>,
) {
    say!(out, "document");
    for (entity, name) in found.entities.iter().zip(names) {
        let (span, kind) = (&entity.span, &model.types()[entity.kind]);
        let (score, typed_by) = (entity.score.to_bits(), word_for(entity.typed_by));
        say!(out, "entity {name} {} {} {kind} {typed_by} {score}", span.start, span.end);
    }
    for triple in &found.triples {
        let relation = &model.relations()[triple.relation];
        say!(
            out,
            "triple {} {relation} {} {}",
            triple.subject,
            triple.object,
            triple.score.to_bits()
        );
    }
}

fn word_for(typed_by: TypedBy) -> String {
    format!("{typed_by:?}").to_lowercase()
}

fn type_of(scorer: &Model, kind: EntityType) -> String {
    format!("{} {}", scorer.types()[kind.kind()], word_for(kind.typed_by()))
}

fn write_scores(out: &mut String, scorer: &Model, instances: &[Instance<'_>], options: &Options) {
    for bag in scorer.score(instances, options).unwrap().bags {
        let scores: String =
            bag.scores.iter().map(|score| format!(" {}", score.to_bits())).collect();
        say!(out, "bag {} {} {}{scores}", bag.head, bag.tail, bag.sentences);
        say!(out, "types {} {}", type_of(scorer, bag.types[0]), type_of(scorer, bag.types[1]));
        for e in bag.evidence {
            let (relation, score) = (&scorer.relations()[e.relation], bag.scores[e.relation]);
            say!(
                out,
                "evidence {relation} {} {} {}",
                score.to_bits(),
                e.source,
                e.weight.to_bits()
            );
        }
    }
}

/// A text's id is its line, counted from 0.
fn write_facts(
    out: &mut String,
    scorer: &Model,
    fixture: &str,
    instances: &[Instance<'_>],
    options: &Options,
) {
    let ids: Vec<_> = (0..fixture.lines().count()).map(|line| line.to_string()).collect();
    let texts = fixture.lines().map(Document::new);
    let documents: Vec<_> = ids.iter().map(String::as_str).zip(texts).collect();
    let [mut added, mut loaded] = [(); 2].map(|()| scorer.bags(options).unwrap());
    assert!(added.add_documents(&documents).unwrap().is_empty());
    assert!(added.add(instances).unwrap().is_empty());
    added.save_parts(NonZero::new(3).unwrap()).for_each(|part| loaded.load(&part).unwrap());
    say!(out, "pairs {}", loaded.len());
    loaded.rank().unwrap().iter().for_each(|fact| write_fact(out, scorer, fact));
}

fn or_dash(number: Option<impl ToString>) -> String {
    number.map_or("-".into(), |number| number.to_string())
}

fn write_fact(out: &mut String, scorer: &Model, fact: &Fact) {
    let (relation, score) = (&scorer.relations()[fact.relation], fact.score.to_bits());
    let [bag, triple] = [fact.bag_score, fact.triple_score].map(|s| or_dash(s.map(f32::to_bits)));
    say!(out, "fact {relation} {score} {bag} {triple} {}", fact.sentences);
    for party in [&fact.subject, &fact.object] {
        say!(out, "party {} {} {}", party.id, party.name, type_of(scorer, party.kind));
    }
    for quote in &fact.evidence {
        let (weight, instance) = (quote.weight.to_bits(), or_dash(quote.instance));
        say!(out, "quote {} {} {weight} {instance}", quote.document, quote.text);
        for span in [&quote.span, &quote.subject, &quote.object] {
            say!(out, "span {} {}", span.start, span.end);
        }
    }
}
