//! From documents to ranked facts, with the default models.

use std::sync::LazyLock;

use relata::{Bags, Config, Document, Fact, GivenEntity, Model, Offsets, Options, TypedBy};

use crate::support::{awkward_texts, gazetteer};

static SCORER: LazyLock<Model> =
    LazyLock::new(|| Model::default_scorer(&Config::default()).unwrap());
const NAMES: &str = "name,type,id\nMarie Curie,PER,Q1\nMaria Skłodowska,PER,Q1\nPierre Curie,PER,Q2\n\
                     Warsaw,LOC,Q3\nParis,LOC,1867\nJohn Adams,PER,Q5\nJohn Quincy Adams,PER,Q6\n\
                     International Business Machines,ORG,Q7\nzorblax,ORG,Q8\nInes,PER,\nPorto,LOC,";

fn listing(config: &mut Config) -> Model {
    Model::default_scorer(config.gazetteer(gazetteer(NAMES))).unwrap()
}

fn bags(model: &Model, texts: &[&str], options: &Options) -> Bags {
    let ids: Vec<_> = (0..texts.len()).map(|number| number.to_string()).collect();
    let documents: Vec<_> = ids.iter().zip(texts).map(|(id, &text)| (&**id, text.into())).collect();
    let mut bags = model.bags(options).unwrap();
    assert_eq!(bags.add_documents(&documents).unwrap(), []);
    bags
}

fn facts(model: &Model, texts: &[&str]) -> Vec<Fact> {
    bags(model, texts, &Options::default()).rank().unwrap()
}

fn said(fact: &Fact) -> String {
    format!("{} | {} | {}", fact.subject.id, SCORER.relations()[fact.relation], fact.object.id)
}

fn find<'a>(facts: &'a [Fact], wanted: &str) -> &'a Fact {
    let all: Vec<_> = facts.iter().map(said).collect();
    facts.iter().find(|fact| said(fact) == wanted).unwrap_or_else(|| panic!("{all:#?}"))
}

/// Each bag whose head's id sorts first, with its number of sentences.
fn pairs(model: &Model, texts: &[&str]) -> Vec<String> {
    let bags: Vec<_> =
        bags(model, texts, &Options::default()).scores().map(Result::unwrap).collect();
    let forward = bags.iter().filter(|bag| bag.head < bag.tail);
    let mut pairs: Vec<_> =
        forward.map(|bag| format!("{} {} {}", bag.head, bag.tail, bag.sentences)).collect();
    pairs.sort();
    pairs
}

#[test]
fn short_forms_join_and_a_repeated_sentence_counts_once() {
    let texts = [
        "MARIE CURIE\n\nMarie Curie was a physicist. Curie was born in Warsaw.",
        "Marie Curie was a chemist.\r\nCurie was born\r\n  in Warsaw. Marie Curie loved Warsaw.",
    ];
    let facts = facts(&SCORER, &texts);
    let fact = find(&facts, "marie_curie | place of birth | warsaw");
    assert_eq!((&*fact.subject.name, fact.sentences, fact.evidence.len()), ("Marie Curie", 2, 2));
    assert_eq!(fact.subject.kind.typed_by(), TypedBy::Tagger);
    assert!(fact.evidence[0].text.starts_with("Curie was born") && fact.triple_score > Some(0.5));
    assert!((fact.evidence.iter().map(|quote| quote.weight).sum::<f32>() - 1.0).abs() < 1e-5);
    assert!(facts.is_sorted_by(|a, b| a.score >= b.score));
}

#[test]
fn an_entity_goes_by_the_full_name_that_its_document_uses_most() {
    let texts = [
        "Alfred Bernhard Nobel was a chemist. Alfred Nobel was born in Stockholm. Alfred Nobel died.",
        "Alfred Nobel was born in Stockholm in 1833.",
    ];
    let facts = facts(&SCORER, &texts);
    assert_eq!(find(&facts, "alfred_nobel | place of birth | stockholm").sentences, 2);
}

#[test]
fn the_extractor_adds_facts_across_sentences_and_rules_crossed_ones_out() {
    let across = facts(&SCORER, &["Zoë Marsh is a painter. She was born in Tromsø."]);
    let fact = find(&across, "zoë_marsh | place of birth | tromsø");
    assert_eq!((fact.bag_score, fact.sentences, fact.evidence[0].span.clone()), (None, 1, 0..49));

    let facts = facts(&SCORER, &["Ines was born in Porto and Tariq was born in Lahore."]);
    let mut births: Vec<_> = facts.iter().map(said).filter(|fact| fact.contains("birth")).collect();
    births.sort();
    assert_eq!(births, ["ines | place of birth | porto", "tariq | place of birth | lahore"]);
}

#[test]
fn evidence_slices_its_document_in_either_unit() {
    let texts: Vec<_> =
        awkward_texts().take(60).chain(["🦊 Zoë. 🦊 Ines was born in Porto.".into()]).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    for model in [&SCORER, &listing(&mut Config::default())] {
        let mut bags = bags(model, &texts, &Options::default());
        for unit in [Offsets::Bytes, Offsets::Utf16] {
            bags.set_options(Options::default().threshold(0.02).offsets(unit)).unwrap();
            let facts = bags.rank().unwrap();
            assert!(!facts.is_empty());
            for quote in facts.iter().flat_map(|fact| &fact.evidence) {
                let text = texts[quote.document.parse::<usize>().unwrap()];
                let slice = |span: &std::ops::Range<usize>| match unit {
                    Offsets::Bytes => text[span.clone()].to_owned(),
                    Offsets::Utf16 => {
                        String::from_utf16(&Vec::from_iter(text.encode_utf16())[span.clone()])
                            .unwrap()
                    }
                };
                assert_eq!(slice(&quote.span), *quote.text);
                assert!(
                    [&quote.subject, &quote.object]
                        .iter()
                        .all(|name| quote.text.contains(&slice(name)))
                );
            }
        }
    }
}

#[test]
fn a_gazetteer_finds_mentions_and_joins_their_aliases_and_short_forms() {
    let model = listing(&mut Config::default());
    let texts = [
        "Maria Skłodowska was born in Warsaw.",
        "MARIE CURIE wrote. Later Curie left Warsaw. Eve Curie and the Curie Institute left Paris.",
        "Marie Curie met Pierre Curie. Curie left Paris.",
        "International Business Machines grew. IBM left Paris. Ibm left Warsaw.",
        "John Quincy Adams left Paris. John Adams left Warsaw.",
    ];
    let due = ["1867 Q6 1", "1867 Q7 1", "Q1 Q2 1", "Q1 Q3 2", "Q3 Q5 1"];
    assert_eq!(pairs(&model, &texts), due);
    let facts = facts(&model, &texts[..1]);
    let fact = find(&facts, "Q1 | place of birth | Q3");
    assert_eq!(
        (fact.subject.kind.typed_by(), fact.bag_score),
        (TypedBy::Gazetteer, Some(fact.score))
    );
}

#[test]
fn a_gazetteer_and_the_extractor_find_mentions_together() {
    let model = listing(Config::default().default_tagger());
    let facts = facts(&model, &["Marie Curie was born in 1867. Tariq Osei works for zorblax."]);
    assert_eq!(find(&facts, "Q1 | date of birth | _1867").object.kind.typed_by(), TypedBy::Tagger);
    let listed = find(&facts, "tariq_osei | employer | Q8");
    assert!(listed.object.kind.typed_by() == TypedBy::Gazetteer && listed.triple_score.is_some());
}

#[test]
fn a_callers_entities_keep_their_types_and_ids_and_a_bad_document_fails_alone() {
    let text = "Lyon Foods is based in Lyon.";
    let given =
        [GivenEntity { span: 23..27, kind: Some("LOC") }, GivenEntity { span: 0..10, kind: None }];
    let unknown = [GivenEntity { span: 0..4, kind: Some("TOWN") }];
    let own = Document::new(text).with_entities(&given);
    let documents = [
        Document::new(b"Ines \xff"),
        own.with_ids(&[Some("L"), None]),
        own.with_ids(&[None]),
        own.with_entities(&unknown),
    ];
    let mut bags = SCORER.bags(&Options::default()).unwrap();
    let rejected = bags.add_documents(&documents.map(|document| ("d", document))).unwrap();
    assert!(rejected.iter().map(|(index, _)| *index).eq([0, 2, 3]));
    assert!(rejected[2].1.to_string().starts_with("entity 0: unknown type \"TOWN\""));
    let facts = bags.rank().unwrap();
    let fact = find(&facts, "lyon_foods | headquarters location | L");
    assert_eq!(
        [&fact.subject, &fact.object].map(|own| own.kind.typed_by()),
        [TypedBy::Tagger, TypedBy::Caller]
    );
}

#[test]
fn a_threshold_only_cuts_the_ranking() {
    let text = std::fs::read_to_string(crate::support::fixture("rrc-wiki/texts.txt")).unwrap();
    let ranked = |threshold| {
        bags(&SCORER, &[&text], Options::default().threshold(threshold)).rank().unwrap()
    };
    let (all, best) = (ranked(0.0), ranked(0.3));
    assert!(best.len() > 10 && all[best.len()].score <= 0.3);
    assert!(all.iter().zip(&best).all(|(a, b)| (a.score - b.score).abs() < 1e-5));
}

#[test]
fn the_hard_filter_rules_out_what_the_types_cannot_have() {
    let model = listing(&mut Config::default());
    let births = |is_on| {
        let mut options = Options::default();
        options.threshold(0.0).relation("place of birth").hard_filter(is_on);
        Vec::from_iter(
            bags(&model, &["Ines was born in Porto."], &options).rank().unwrap().iter().map(said),
        )
    };
    assert_eq!(births(false), ["ines | place of birth | porto", "porto | place of birth | ines"]);
    assert_eq!(births(true), ["ines | place of birth | porto"]);
}

#[test]
fn a_list_of_names_gives_pairs_and_passages_in_proportion() {
    let names: Vec<_> = (0..5000).map(|number| format!("Town{number}")).collect();
    let table: String = names.iter().map(|name| format!("{name},LOC\n")).collect();
    let model = Model::default_scorer(Config::default().gazetteer(gazetteer(&table))).unwrap();
    let bags = bags(&model, &[&names.join(", ")], &Options::default());
    assert!((2 * names.len()..=32 * names.len()).contains(&bags.len()));
    assert!(bags.save().len() < 250 * bags.len());
}
