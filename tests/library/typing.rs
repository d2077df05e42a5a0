//! Where entities' types come from.

use std::fs;

use relata::{Config, ErrorKind, Gazetteer, Instance, Mention, Model, Options, Place, TypedBy};
use relata_export::Precision;

use crate::support::{exported, fixture, gazetteer, root};

/// The types of the head and the tail of one sentence.
fn typed(model: &Model, names: [&str; 2], head_type: Option<&str>) -> [(String, TypedBy); 2] {
    let [mut head, tail] =
        names.map(|name| Mention { place: Place::Name(name), id: None, kind: None });
    head.kind = head_type;
    let text = "Tariq Osei sold 40 boats in Lahore in 1990.";
    let bags = model.score(&[Instance { text, head, tail, source: 0 }], &Options::default());
    bags.unwrap().bags[0].types.map(|own| (model.types()[own.kind()].clone(), own.typed_by()))
}

fn due(types: [(&str, TypedBy); 2]) -> [(String, TypedBy); 2] {
    types.map(|(name, typed_by)| (name.to_owned(), typed_by))
}

#[test]
fn the_caller_goes_before_the_gazetteer_the_tagger_and_the_other_type() {
    let mut config = Config::default();
    config.gazetteer(gazetteer("Lahore,org")).default_tagger();
    let model = Model::default_scorer(&config).unwrap();
    let found = typed(&model, ["Lahore", "Tariq Osei"], Some("MISC"));
    assert_eq!(found, due([("MISC", TypedBy::Caller), ("PER", TypedBy::Tagger)]));
    let found = typed(&model, ["Lahore", "sold"], None);
    assert_eq!(found, due([("ORG", TypedBy::Gazetteer), ("NONE", TypedBy::Other)]));
}

#[test]
fn a_taggers_labels_are_mapped_onto_the_models_types() {
    let mut config = Config::default();
    config.tagger(root().join("models/extractor.relata"));
    let model = exported("cgre/pcnn-gcn", Precision::F32, &config);
    let found = typed(&model, ["Tariq Osei", "40"], None);
    assert_eq!(found, due([("PERSON", TypedBy::Tagger), ("NONE", TypedBy::Other)]));

    config
        .gazetteer(gazetteer("Tariq Osei,sailor"))
        .map_type("sailor", "ORG")
        .map_type("LOC", "GPE");
    let found =
        typed(&exported("cgre/pcnn-gcn", Precision::F32, &config), ["Tariq Osei", "Lahore"], None);
    assert_eq!(found, due([("ORG", TypedBy::Gazetteer), ("GPE", TypedBy::Tagger)]));
}

#[test]
fn a_tagger_or_a_map_that_cannot_serve_is_refused_on_opening() {
    let error = |config: &mut Config| Model::default_scorer(config).err().unwrap().to_string();
    assert!(error(Config::default().tagger("absent")).starts_with("the tagger: absent: "));
    assert!(
        error(Config::default().tagger(root().join("models/scorer.relata")))
            .contains("is a CGRE model")
    );
    assert!(error(Config::default().map_type("PER", "HUMAN")).contains("unknown type \"HUMAN\""));
}

#[test]
fn a_gazetteers_aliases_share_a_bag() {
    let table = gazetteer("name,type,id\nTariq Osei,PER,Q1\nTariq,PER,Q1\nLahore,LOC,");
    let model = Model::default_scorer(Config::default().gazetteer(table)).unwrap();
    let instances = [("Tariq Osei left Lahore.", "Tariq Osei"), ("TARIQ is in Lahore.", "Tariq")]
        .map(|(text, name)| {
            let [head, tail] = [name, "Lahore"].map(|name| Mention {
                place: Place::Name(name),
                id: None,
                kind: None,
            });
            Instance { text, head, tail, source: 0 }
        });
    let bags = model.score(&instances, &Options::default()).unwrap().bags;
    assert!(
        bags.iter().map(|bag| (&*bag.head, &*bag.tail, bag.sentences)).eq([("Q1", "lahore", 2)])
    );
}

#[test]
fn a_built_gazetteer_of_format_1_still_opens_and_a_damaged_one_does_not() {
    let path = fixture("format-1/names.gazetteer");
    let model = Model::default_scorer(Config::default().gazetteer(Gazetteer::open(&path).unwrap()));
    let mut bags = model.unwrap().bags(&Options::default()).unwrap();
    bags.add_documents(&[("d", "ZOË MARSH was born in the U.S.".into())]).unwrap();
    let best = bags.rank().unwrap().remove(0);
    assert_eq!([&*best.subject.id, &*best.object.id], ["Q1", "Q30"]);

    let mut bytes = fs::read(path).unwrap();
    let error = Gazetteer::read(&bytes[..bytes.len() - 30]).unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("damaged"), "{error}");
    let version = bytes.windows(10).position(|text| text == b"\"format\":1").unwrap();
    bytes[version + 12] ^= 1;
    assert!(Gazetteer::read(&bytes[..]).unwrap_err().to_string().contains("damaged"));
}
