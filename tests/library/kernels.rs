//! The CPU kernels, against the ONNX functions that define them.

use relata::features::DEFAULT_EXTRACTOR;
use relata::format::{FUSED_DOMAIN, Precision};
use relata::{Config, ErrorKind, Model, Options};
use serde_json::Value;

use crate::support::{assert_near, exported_file, facts, instances, read, replaced, scores};

/// The model with our kernels, and with its functions in a domain that has none.
fn with_and_without_kernels(file: &[u8]) -> [Model; 2] {
    let renamed = replaced(file, ".onnx", FUSED_DOMAIN, &FUSED_DOMAIN.to_uppercase());
    let models = [file, &renamed].map(|file| Model::from_bytes(file, &Config::default()).unwrap());
    let [fused, plain] = models.each_ref().map(|model| {
        let info: Value = serde_json::from_str(&model.info()).unwrap();
        let graphs = info["placement"].as_object().unwrap().values();
        graphs.map(|graph| graph["cpu_nodes"].as_u64().unwrap()).sum::<u64>()
    });
    assert!(fused < plain, "the kernels are not used: {fused} nodes against {plain}");
    models
}

#[test]
fn a_scorer_gives_the_same_without_them() {
    for checkpoint in ["cgre/pcnn-gcn", "cgre/cnn-gat", "cgre/bert-sage"] {
        // In int8, a value that lies between two steps may round either way.
        for (precision, tolerance) in [(Precision::F32, 1e-5), (Precision::Int8, 5e-3)] {
            let models = with_and_without_kernels(&exported_file(checkpoint, precision));
            let [fused, plain] = models.map(|model| scores(&model, &instances()));
            assert_near(&fused, &plain, tolerance);
        }
    }
}

#[test]
fn the_default_extractor_gives_the_same_without_them() {
    let (models, texts) = (with_and_without_kernels(DEFAULT_EXTRACTOR), read("rrc-wiki/texts.txt"));
    let mut sure = 0;
    for text in texts.lines() {
        let [fused, plain] = [(0, 0.7), (1, 0.6)].map(|(model, threshold)| {
            facts(
                text,
                &models[model].extract(text, Options::default().threshold(threshold)).unwrap(),
            )
        });
        assert!(fused.iter().all(|fact| plain.contains(fact)), "{fused:?} {plain:?}");
        assert!(plain.len() <= fused.len() + 2, "{fused:?} {plain:?}");
        sure += fused.len();
    }
    assert!(sure > 5);
}

#[test]
fn an_index_outside_its_table_is_an_error() {
    let file = exported_file("cgre/pcnn-gcn", Precision::F32);
    let file = replaced(&file, "manifest.json", "\"max_distance\": ", "\"max_distance\": 9");
    let model = Model::from_bytes(&file, &Config::default()).unwrap();
    let error = model.score(&instances(), &Options::default()).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Internal && error.to_string().contains("GateWords"),
        "{error}"
    );
}
