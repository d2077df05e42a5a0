use ndarray::Array1;
use relata::features::{Sentence, softmax};
use relata::{Mention, Offsets, Options, Place};

use super::*;
use crate::Command;
use crate::testing::{TOLERANCE, Trained, check_gradient};

/// One bag: each sentence with its head and tail.
const BAG: [[&str; 3]; 3] = [
    ["Ines was born in Porto.", "Ines", "Porto"],
    ["Porto, which Zoë never saw, is the home town of Ines", "Ines", "Porto"],
    ["Ines Porto", "Ines", "Porto"],
];

fn assert_graph_agrees(options: &str) {
    let trained = Trained::new(&format!("cgre --filters 9 --class-dim 14 {options}"));
    let Command::Cgre(Args { common, model }) = &trained.command else { panic!("it is not CGRE") };
    let mut rng = Rng::with_seed(common.recipe.seed);
    let data = Data::read(&common.data, &mut rng).unwrap();
    let task = Cgre::new(model, &common.recipe, data, &mut rng).unwrap().0;

    let mention = |name, kind| Mention { place: Place::Name(name), id: None, kind: Some(kind) };
    let bag = BAG.map(|[text, head, tail]| relata::Instance {
        text,
        head: mention(head, "PER"),
        tail: mention(tail, "LOC"),
        source: 0,
    });
    let exported = &trained.model.score(&bag, &Options::default()).unwrap().bags[0].scores;
    let types =
        ["PER", "LOC"].map(|name| task.labels.types.iter().position(|kind| kind == name).unwrap());
    let instances = bag.map(|instance| {
        let tokens = task.sentences.read(&Sentence::new(&instance, Offsets::Bytes).unwrap());
        Instance { tokens: tokens.unwrap(), types }
    });
    let normalised = |mut logits: Vec<f32>| {
        softmax(&mut logits);
        Array1::from(logits)
    };
    for parameters in trained.parameters() {
        let [attention, classes] = task
            .logits(&Pass::new(&parameters, None), &instances.each_ref())
            .each_ref()
            .map(values);
        for (relation, exported) in exported.iter().enumerate() {
            let own =
                normalised(normalised(attention.column(relation).to_vec()).dot(&classes).to_vec())
                    [relation];
            assert!((own - exported).abs() < TOLERANCE, "{options}: {own} and {exported}");
        }
    }
    assert_eq!(
        exported[2] < 1e-20,
        model.hard_filter,
        "only the filter rules out founding a place"
    );
}

#[test]
fn the_exported_graph_gives_the_trainers_scores_in_all_nine_variants() {
    for sentences in ["pcnn --lambda 17", "cnn", "bert --encoder ENCODER"] {
        for graph in ["gcn", "gat", "sage"] {
            assert_graph_agrees(&format!("--sentence-encoder {sentences} --graph {graph}"));
        }
    }
}

#[test]
fn and_in_every_ablation() {
    for options in [
        "--graph none",
        "--graph none --no-types",
        "--graph none --no-types --hard-filter",
        "--concat-layers 2",
        "--concat-layers 3 --layers 3 --graph sage",
    ] {
        assert_graph_agrees(options);
    }
}

#[test]
fn the_loss_has_the_gradient_that_it_reports() {
    let teacher =
        Teacher { class_weights: vec![0.7, 1.0, 0.9, 0.8], coverage: vec![0.5, 0.2, 0.9, 1.0] };
    let instance = Instance {
        tokens: relata::features::Tokens { ids: Vec::new(), entities: [0, 0] },
        types: [0, 0],
    };
    for (relations, is_partial) in [(vec![1, 3], false), (vec![NA], true)] {
        let bag = Bag {
            instances: vec![instance.clone(); 3],
            relations: relations.into_iter().collect(),
            is_partial,
        };
        check_gradient((3, 4), |logits: [Array2<f32>; 2]| {
            let mut gradients = [(); 2].map(|()| Array2::zeros((3, 4)));
            let mut rows = Rows {
                logits: logits.each_ref().map(|x| x.view()),
                gradients: gradients.each_mut().map(|x| x.view_mut()),
            };
            (teacher.teach(&bag, &mut rows), gradients)
        });
    }
}
