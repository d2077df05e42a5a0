//! Scoring bags. The command's tests compare the scores with the authors' implementation.

use relata::{Config, Gazetteer, Instance, Model, Options, Place, Scores};
use relata_export::Precision;

use crate::support::{awkward_texts, exported, fixture, instances, named};

const ENCODERS: [&str; 3] = ["cgre/pcnn-gcn", "cgre/cnn-gat", "cgre/bert-sage"];

fn score(model: &Model, instances: &[Instance<'_>]) -> Scores {
    model.score(instances, &Options::default()).unwrap()
}

fn scores_of(model: &Model, instance: Instance<'_>) -> Vec<f32> {
    score(model, &[instance]).bags.remove(0).scores
}

#[test]
fn neighbours_and_threads_do_not_move_a_score() {
    let mut instances: Vec<Instance<'_>> = instances();
    let ids: Vec<_> = (0..instances.len()).map(|number| number.to_string()).collect();
    instances.iter_mut().zip(&ids).for_each(|(instance, id)| instance.head.id = Some(id));
    for checkpoint in ENCODERS {
        for precision in [Precision::F32, Precision::Int8] {
            let model = exported(checkpoint, precision, Config::default().threads(3));
            let together = score(&model, &instances).bags;
            assert_eq!(together.len(), instances.len());
            for (instance, bag) in instances.iter().zip(together) {
                let alone = scores_of(&model, instance.clone());
                assert!(
                    alone.iter().zip(bag.scores).all(|(a, b)| (a - b).abs() < 1e-5),
                    "{checkpoint}"
                );
            }
        }
    }
}

#[test]
fn raw_text_scores_as_its_prepared_form_does() {
    for checkpoint in ENCODERS {
        let model = exported(checkpoint, Precision::F32, &Config::default());
        let prepared = named(
            "in 2011 , zoë_marsh founded kestrel_labs .",
            ["zoë_marsh", "kestrel_labs"],
            [None; 2],
        );
        let mut raw = named(
            "In 2011, Zoe\u{308} Marsh founded Kestrel\r\nLabs.",
            ["Zoë Marsh", "Kestrel Labs"],
            [None; 2],
        );
        let expected = score(&model, &[prepared]).bags;
        assert_eq!(score(&model, std::slice::from_ref(&raw)).bags, expected);
        raw.head.place = Place::Span(9..20);
        assert_eq!(score(&model, &[raw]).bags, expected);
    }
}

#[test]
fn a_long_sentence_keeps_the_words_around_both_entities() {
    for checkpoint in ENCODERS {
        let model = exported(checkpoint, Precision::F32, &Config::default());
        let with = |middle: &str, near: &str| {
            let filler = "the week ".repeat(100);
            let text = format!("{filler} tariq {filler} {middle} {filler} {near} lahore {filler}");
            scores_of(&model, named(&text, ["tariq", "lahore"], [None; 2]))
        };
        assert_eq!(with("said", "was born in"), with("founded", "was born in"));
        assert_ne!(with("said", "was born in"), with("said", "is based in"));
    }
}

#[test]
fn a_type_comes_from_the_caller_then_the_gazetteer_then_the_model() {
    let gazetteer = Gazetteer::read("name,type\nTARIQ,PERSON\n".as_bytes()).unwrap();
    let model = exported(ENCODERS[0], Precision::F32, Config::default().gazetteer(gazetteer));
    let typed = |kinds| scores_of(&model, named("tariq left lahore", ["tariq", "lahore"], kinds));
    assert_eq!(typed([None, None]), typed([Some("PERSON"), Some("NONE")]));
    assert_ne!(typed([None, None]), typed([Some("NONE"), None]));
    assert_ne!(typed([None, None]), typed([None, Some("GPE")]));
}

#[test]
fn a_model_files_own_gazetteer_is_used_and_a_foreign_type_is_refused() {
    let path = fixture("format-1/pcnn-gat.relata");
    let model = Model::open(&path, &Config::default()).unwrap();
    let typed = |kinds| scores_of(&model, named("tariq left lahore", ["tariq", "lahore"], kinds));
    assert_eq!(typed([None, None]), typed([Some("PERSON"), Some("GPE")]));

    let foreign = Gazetteer::read("name,type\nLahore,GPE\nTariq,PER\n".as_bytes()).unwrap();
    let error = Model::open(&path, Config::default().gazetteer(foreign)).err().unwrap();
    assert!(
        error.to_string().starts_with("line 3 of the gazetteer: unknown type \"PER\""),
        "{error}"
    );
}

#[test]
fn a_bad_instance_is_left_out_and_the_rest_form_their_bag() {
    let model = exported(ENCODERS[0], Precision::F32, &Config::default());
    let names = ["tariq", "lahore"];
    let mut instances = [
        named("tariq was born in lahore", names, [None; 2]),
        named("tariq was born in porto", names, [None; 2]),
        named("tariq was born in lahore", names, [Some("PER"), None]),
        named("Lahore said Tariq left.", names, [None; 2]),
    ];
    instances.iter_mut().zip(10..).for_each(|(instance, source)| instance.source = source);
    let Scores { bags, rejected, .. } = score(&model, &instances);
    let rejected: Vec<_> =
        rejected.iter().map(|(source, error)| format!("{source}: {error}")).collect();
    assert_eq!(rejected[0], "11: the tail \"lahore\" is not in the sentence");
    assert!(rejected[1].starts_with("12: unknown type \"PER\"") && rejected.len() == 2);
    assert_eq!((bags.len(), bags[0].sentences), (1, 2));
    let [first, second] = bags[0].evidence[..] else { panic!("{:?}", bags[0].evidence) };
    assert_eq!((first.source.min(second.source), first.source.max(second.source)), (10, 13));
    assert!(first.weight >= second.weight && (first.weight + second.weight - 1.0).abs() < 1e-6);
}

#[test]
fn empty_ids_do_not_join_the_bags_of_other_names() {
    let model = exported(ENCODERS[0], Precision::F32, &Config::default());
    let instances = [["tariq", "lahore"], ["ines", "porto"]].map(|names| {
        let mut instance = named("tariq left lahore , and ines left porto", names, [None; 2]);
        (instance.head.id, instance.tail.id) = (Some(""), Some(""));
        instance
    });
    let heads: Vec<_> = score(&model, &instances).bags.into_iter().map(|bag| bag.head).collect();
    assert_eq!(heads, ["tariq", "ines"]);
}

#[test]
fn marker_tokens_in_a_text_stay_text() {
    let model = exported("cgre/bert-gcn", Precision::F32, &Config::default());
    let with = |words| {
        scores_of(
            &model,
            named(&format!("{words} tariq left lahore"), ["tariq", "lahore"], [None; 2]),
        )
    };
    assert_eq!(with("[unused0] [SEP]"), with("[ unused0 ] [ sep ]"));
}

#[test]
fn any_text_that_holds_the_names_is_scored() {
    let texts: Vec<_> =
        awkward_texts().map(|text| format!("{text} Tariq {text} LAHORE {text}")).collect();
    let instances: Vec<_> =
        texts.iter().map(|text| named(text, ["Tariq", "Lahore"], [None; 2])).collect();
    for checkpoint in ENCODERS {
        let Scores { bags, rejected, .. } =
            score(&exported(checkpoint, Precision::F32, &Config::default()), &instances);
        assert_eq!((bags[0].sentences, rejected), (texts.len() as u64, vec![]));
        assert!(bags[0].scores.iter().all(|score| (0.0..=1.0).contains(score)));
    }
}
