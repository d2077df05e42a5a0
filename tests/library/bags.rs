//! Bags that grow, merge, and are saved.

use std::num::NonZero;

use relata::{
    Bags, Cancel, Config, Document, ErrorKind, Fact, Instance, Mention, Model, Options, Place,
};
use relata_export::Precision;

use crate::support::{exported, fixture, gazetteer};

const NAMES: &str = "name,type\nInes,PERSON\nTariq,PERSON\nPorto,GPE\nLahore,GPE\n";
const VERBS: [&str; 5] = ["was born in", "left", "is based in", "founded", "wrote"];

fn tiny(checkpoint: &str) -> Model {
    exported(checkpoint, Precision::F32, Config::default().gazetteer(gazetteer(NAMES)))
}

fn empty(model: &Model) -> Bags {
    model.bags(Options::default().threshold(0.0)).unwrap()
}

/// No two numbers give the same sentence.
fn sentence(number: usize, [head, tail]: [&str; 2]) -> String {
    let [verb, more, last] = [1, 5, 25].map(|step| VERBS[number / step % 5]);
    format!("{head} {verb} {tail} and {more} it, {last} {number}.")
}

/// One pair has `crowd` sentences, and the others a few. Some sentences are in two documents.
fn corpus(crowd: usize) -> Vec<(String, String)> {
    let pairs = [["Tariq", "Lahore"], ["Ines", "Lahore"], ["Tariq", "Ines"]];
    let crowd = (0..crowd).chain((0..crowd).step_by(7)).map(|n| sentence(n, ["Ines", "Porto"]));
    let texts = crowd.chain((0..20).map(|n| sentence(n % 9, pairs[n % 3])));
    texts.enumerate().map(|(number, text)| (format!("d{number}"), text)).collect()
}

fn of_documents<'a>(model: &Model, texts: impl IntoIterator<Item = &'a (String, String)>) -> Bags {
    let documents: Vec<_> =
        texts.into_iter().map(|(id, text)| (&**id, Document::new(text))).collect();
    let mut bags = empty(model);
    assert_eq!(bags.add_documents(&documents).unwrap(), []);
    bags
}

fn instances(texts: &[(String, String)]) -> Vec<Instance<'_>> {
    let instance = |(source, (_, text))| {
        let names = NAMES.split([',', '\n']).filter(|name| name.starts_with(char::is_uppercase));
        let mut names: Vec<_> =
            names.filter_map(|name| Some((str::find(text, name)?, name))).collect();
        names.sort_unstable();
        let [head, tail] =
            [0, 1].map(|side| Mention { place: Place::Name(names[side].1), id: None, kind: None });
        Instance { text, head, tail, source }
    };
    (0..).zip(texts.iter().map(|(id, text)| (id, text.as_str()))).map(instance).collect()
}

fn of_instances(model: &Model, instances: &[Instance<'_>]) -> Bags {
    let mut bags = empty(model);
    assert_eq!(bags.add(instances).unwrap(), []);
    bags
}

fn assert_same(mut found: Vec<Fact>, mut due: Vec<Fact>) {
    assert_eq!(found.len(), due.len());
    assert!(!due.is_empty());
    for facts in [&mut found, &mut due] {
        facts.sort_by_key(|fact| (fact.subject.id.clone(), fact.object.id.clone(), fact.relation));
    }
    for (found, due) in found.iter().zip(&due) {
        let said = |fact: &Fact| {
            // Among instances that tie, rounding chooses.
            let places = fact.evidence.iter().map(|own| own.document.clone());
            (fact.subject.clone(), fact.object.clone(), fact.sentences, places.collect::<Vec<_>>())
        };
        assert_eq!(said(found), said(due));
        assert!((found.score - due.score).abs() < 1e-5, "{} is not {}", found.score, due.score);
    }
}

/// Merges `parts` in several orders, in memory and through their bytes.
fn assert_merges_to(whole: &Bags, parts: [Bags; 3]) {
    for order in [[0, 1, 2], [2, 0, 1], [1, 2, 0]] {
        let (mut merged, mut loaded) = (empty(whole.model()), empty(whole.model()));
        for part in order.map(|part| &parts[part]) {
            merged.merge(part).unwrap();
            loaded.load(&part.save()).unwrap();
        }
        assert_same(merged.rank().unwrap(), whole.rank().unwrap());
        assert_same(loaded.rank().unwrap(), whole.rank().unwrap());
    }
}

#[test]
fn bags_of_documents_merge_to_a_single_pass_in_any_order() {
    let model = tiny("cgre/pcnn-gcn");
    // Below, at and far past the size where a bag keeps only some of its sentences.
    for crowd in [30, 2000, 9000] {
        let texts = corpus(crowd);
        let whole = of_documents(&model, &texts);
        assert_eq!(
            whole.rank().unwrap().iter().map(|fact| fact.sentences).max(),
            Some(crowd as u64)
        );
        let [one, two] = [texts.len() / 9, texts.len() / 2];
        // The last two overlap.
        let parts = [&texts[..one], &texts[one..two + 5], &texts[two..]];
        assert_merges_to(&whole, parts.map(|part| of_documents(&model, part.iter().rev())));
    }
}

#[test]
fn bags_of_instances_merge_to_the_scores_of_a_single_pass() {
    let (model, texts) = (tiny("cgre/cnn-gat"), corpus(300));
    let instances = instances(&texts);
    let whole = of_instances(&model, &instances);
    let parts = [&instances[..3], &instances[3..200], &instances[200..]];
    assert_merges_to(&whole, parts.map(|part| of_instances(&model, part)));

    let scored = model.score(&instances, &Options::default()).unwrap().bags;
    for fact in whole.rank().unwrap() {
        let is_own = |bag: &&relata::ScoredBag| {
            *bag.head == *fact.subject.id && *bag.tail == *fact.object.id
        };
        let bag = scored.iter().find(is_own).unwrap();
        assert_eq!((fact.score, fact.sentences), (bag.scores[fact.relation], bag.sentences));
    }
}

#[test]
fn a_documents_bag_has_the_papers_scores_and_a_crowded_one_nearly() {
    let model = tiny("cgre/pcnn-gcn");
    for (crowd, tolerance) in [(1999, 1e-5), (20_000, 0.01)] {
        let texts = &corpus(crowd)[..crowd];
        let first = |bags: Bags| bags.scores().next().unwrap().unwrap();
        let found = first(of_documents(&model, texts));
        let due = first(of_instances(&model, &instances(texts)));
        assert_eq!((&found.head, found.sentences), (&due.head, crowd as u64));
        assert!(found.scores.iter().zip(&due.scores).all(|(a, b)| (a - b).abs() < tolerance));
    }
}

#[test]
fn a_crowded_bag_stays_small_and_keeps_its_heaviest_sentences() {
    let (model, texts) = (tiny("cgre/pcnn-gcn"), &corpus(20_000)[..20_000]);
    let bags = of_documents(&model, texts);
    let text_bytes: usize = texts.iter().map(|(_, text)| text.len()).sum();
    assert!(bags.save().len() < text_bytes * 2 / 3);
    let exact = of_instances(&model, &instances(texts)).rank().unwrap();
    for fact in bags.rank().unwrap().iter().filter(|fact| &*fact.subject.id == "ines") {
        let due = exact.iter().find(|due| due.relation == fact.relation).unwrap();
        // Sentences that differ only in their number, which the model does not know, tie.
        let words = |text: &str| text.replace(char::is_numeric, "");
        let heaviest = &texts[due.evidence[0].instance.unwrap() as usize].1;
        assert_eq!(words(&fact.evidence[0].text), words(heaviest));
    }
}

#[test]
fn each_pair_is_saved_in_one_part_whoever_saves_it() {
    let (model, texts) = (tiny("cgre/pcnn-gcn"), corpus(30));
    let mut parts: Vec<_> = (0..5).map(|_| empty(&model)).collect();
    for half in texts.chunks(texts.len() - 10) {
        let saved =
            of_documents(&model, half).save_parts(NonZero::new(5).unwrap()).collect::<Vec<_>>();
        parts.iter_mut().zip(saved).for_each(|(part, saved)| part.load(&saved).unwrap());
    }
    assert!(parts.iter().filter(|part| !part.is_empty()).count() > 1);
    let facts = parts.iter().flat_map(|part| part.rank().unwrap()).collect();
    assert_same(facts, of_documents(&model, &texts).rank().unwrap());
}

#[test]
fn another_model_can_load_documents_but_not_instances() {
    let (first, second, texts) = (tiny("cgre/pcnn-gcn"), tiny("cgre/cnn-gat"), corpus(5));
    let mut bags = empty(&second);
    let error = bags.load(&of_instances(&first, &instances(&texts)).save()).unwrap_err();
    assert!(error.to_string().contains(first.fingerprint()) && bags.is_empty(), "{error}");
    assert_eq!(bags.merge(&empty(&first)).unwrap_err().kind(), ErrorKind::Argument);

    let saved = of_documents(&first, &texts).save();
    bags.load(&saved).unwrap();
    assert_same(bags.rank().unwrap(), of_documents(&second, &texts).rank().unwrap());
    let error =
        empty(&Model::default_scorer(&Config::default()).unwrap()).load(&saved).unwrap_err();
    assert!(
        error.to_string().starts_with("the bags are of another model: unknown type"),
        "{error}"
    );
}

fn mixed(model: &Model) -> Bags {
    let texts = corpus(8);
    let mut bags = of_documents(model, &texts[..12]);
    bags.add(&instances(&texts[..13])).unwrap();
    bags
}

#[test]
fn damaged_or_newer_bytes_are_refused_and_change_nothing() {
    let model = tiny("cgre/pcnn-gcn");
    let (saved, mut bags) = (mixed(&model).save(), empty(&model));
    for place in 0..saved.len() {
        let mut flipped = saved.clone();
        flipped[place] ^= 0x10;
        assert_eq!(bags.load(&flipped).unwrap_err().kind(), ErrorKind::Input);
        assert!(bags.load(&saved[..place]).is_err());
    }
    let error = bags.load(b"relata bags\n\x02\0\0\0").unwrap_err().to_string();
    assert!(error.contains("format 2") && bags.is_empty(), "{error}");
}

#[test]
fn wrong_records_under_a_right_checksum_are_refused_or_rank() {
    let model = tiny("cgre/pcnn-gcn");
    let saved = mixed(&model).save();
    let mut refused = 0;
    for place in 16..saved.len() - 8 {
        let mut changed = saved[..saved.len() - 8].to_vec();
        changed[place] ^= 1 << (place % 8);
        changed.extend(twox_hash::XxHash3_64::oneshot(&changed).to_le_bytes());
        let mut bags = empty(&model);
        match bags.load(&changed) {
            Ok(()) => assert!(bags.rank().unwrap().iter().all(|fact| fact.score <= 1.0)),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}

#[test]
fn bags_of_format_1_still_give_their_facts() {
    let model = Model::open(
        fixture("format-1/pcnn-gat.relata"),
        Config::default().gazetteer(gazetteer(NAMES)),
    )
    .unwrap();
    let mut bags = empty(&model);
    bags.load(&std::fs::read(fixture("format-1/mixed.bags")).unwrap()).unwrap();
    assert_same(bags.rank().unwrap(), mixed(&model).rank().unwrap());
}

#[test]
fn a_cancelled_call_leaves_bags_that_go_on() {
    let (model, texts, token) = (tiny("cgre/pcnn-gcn"), corpus(5), Cancel::default());
    let mut bags = of_documents(&model, &texts);
    token.trigger();
    bags.set_options(Options::default().cancel(&token)).unwrap();
    let added = bags.add_documents(&[("late", "Ines left Porto.".into())]);
    assert_eq!(
        [added.unwrap_err().kind(), bags.rank().unwrap_err().kind()],
        [ErrorKind::Cancelled; 2]
    );
    bags.set_options(Options::default().threshold(0.0)).unwrap();
    assert_same(bags.rank().unwrap(), of_documents(&model, &texts).rank().unwrap());
}
