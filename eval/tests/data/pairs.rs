//! Examples as CGRE sees them.

use relata::Place;
use relata_eval::{Pair, pairs};
use serde_json::json;

use crate::support::read;

fn describe(pair: &Pair<'_>) -> String {
    let instance = pair.instance();
    let [head, tail] = [instance.head, instance.tail].map(|mention| match mention.place {
        Place::Span(span) => format!("[{}]", &instance.text[span]),
        Place::Name(name) => name.to_owned(),
    });
    format!("{} {head} {tail} {:?}", instance.text, pair.relations)
}

#[test]
fn one_pair_is_passed_on_as_its_record_has_it() {
    let record = |tail| {
        json!({"token": ["Ines", "Vaz", ",", "Porto", "."], "relation": "from",
               "h": {"name": "Ines Vaz", "type": "PER"}, "t": tail})
    };
    let tails = [json!({"name": "Oslo"}), json!({"id": 7, "pos": [3, 4]})];
    let examples = tails.map(|tail| read(record(tail)).unwrap());
    let [pair] = &pairs(&examples)[..] else { panic!("only one pair is in its text") };
    assert_eq!(describe(pair), "Ines Vaz , Porto . Ines Vaz [Porto] [\"from\"]");
    assert_eq!((pair.example, pair.instance().head.kind), (1, Some("PER")));
    assert_eq!(pair.bag(), ["ines_vaz", "7"]);
}

#[test]
fn a_document_gives_the_pairs_of_each_sentence_in_bags_of_its_own() {
    let mention = |sentence, start, end| json!({"sent_id": sentence, "pos": [start, end]});
    let example = read(json!({
        "sents": [["Lyon", "Foods", "grew", "."], ["Lyon", "Foods", "left", "Lyon", "."], ["Oslo"]],
        "vertexSet": [
            [mention(0, 0, 2), mention(1, 0, 2)],
            [mention(0, 0, 1), mention(1, 0, 1), mention(1, 3, 4)],
            [mention(2, 0, 1)],
        ],
        "labels": [{"h": 0, "t": 1, "r": "left"}, {"h": 0, "t": 2, "r": "entered"}],
    }))
    .unwrap();
    let examples = [example.clone(), example];
    let pairs = pairs(&examples);
    let expected = [
        "Lyon Foods left Lyon. [Lyon Foods] [Lyon] [\"left\"]",
        "Lyon Foods left Lyon. [Lyon] [Lyon Foods] []",
    ];
    assert_eq!(Vec::from_iter(pairs.iter().map(describe)), expected.repeat(2));
    assert_ne!(pairs[0].bag(), pairs[2].bag());
}
