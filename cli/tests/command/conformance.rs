//! Every architecture, exported and run, against what its reference implementation gives.

use crate::support::{Scratch, assert_extractions, assert_scores, expected, fixture};

fn check_cgre(device: &str, tolerances: [(&str, f64); 3]) {
    let (scratch, instances) = (Scratch::new(), fixture("cgre/instances.json"));
    for sentence in ["pcnn", "cnn", "bert"] {
        for graph in ["gcn", "gat", "sage"] {
            let checkpoint = fixture(&format!("cgre/{sentence}-{graph}"));
            for (precision, tolerance) in tolerances {
                scratch.export(&checkpoint, precision);
                let bags =
                    scratch.lines(&["score", &instances, "--model", "m", "--device", device]);
                assert_scores(&bags, &checkpoint, tolerance);
            }
        }
    }
}

fn check_rrc(device: &str) {
    let (scratch, texts) = (Scratch::new(), fixture("rrc-wiki/texts.txt"));
    scratch.export(&fixture("rrc-tiny"), "f32");
    let found = scratch.lines(&["extract", "--lines", &texts, "--model", "m", "--device", device]);
    assert_extractions(&found, &fixture("rrc-tiny"), 1e-4);
}

/// The triples that the checkpoint is sure of survive int8.
fn check_default_extractor(device: &str) {
    let found = Scratch::new().lines(&[
        "extract",
        "--lines",
        &fixture("rrc-wiki/texts.txt"),
        "--device",
        device,
    ]);
    let expected = expected(&fixture("rrc-wiki"));
    let facts = |documents: &[serde_json::Value], least: f64| -> Vec<String> {
        let of = |document: &serde_json::Value| -> Vec<_> {
            let name = |at: &serde_json::Value| {
                &document["entities"][at.as_u64().unwrap() as usize]["text"]
            };
            let triples = document["triples"].as_array().unwrap().iter();
            (triples.filter(|triple| triple["score"].as_f64().unwrap() > least))
                .map(|t| {
                    format!("{} {} {}", name(&t["subject"]), t["relation"], name(&t["object"]))
                })
                .collect()
        };
        documents.iter().flat_map(of).collect()
    };
    for (sure, any) in [(&expected, &found), (&found, &expected)] {
        let (sure, any) = (facts(sure, 0.4), facts(any, 0.0));
        assert!(
            sure.len() > 20 && sure.iter().all(|fact| any.contains(fact)),
            "{sure:#?} {any:#?}"
        );
    }
}

#[test]
fn cgre_on_the_cpu() {
    check_cgre("cpu", [("f32", 1e-4), ("f16", 1e-3), ("int8", 2e-2)]);
}

#[test]
fn rrc_on_the_cpu() {
    check_rrc("cpu");
    check_default_extractor("cpu");
}

#[test]
#[ignore = "needs the WebGPU plugin and a Vulkan driver"]
fn cgre_on_webgpu() {
    check_cgre("webgpu", [("f32", 1e-4), ("f16", 5e-3), ("int8", 2e-2)]);
}

#[test]
#[ignore = "needs the WebGPU plugin and a Vulkan driver"]
fn rrc_on_webgpu() {
    check_rrc("webgpu");
    check_default_extractor("webgpu");
}

#[test]
fn files_of_format_1_still_give_their_results() {
    let scratch = Scratch::new();
    for (variant, tolerance) in [("pcnn-gat", 5e-3), ("bert-sage", 1e-3)] {
        let model = fixture(&format!("format-1/{variant}.relata"));
        let bags = scratch.lines(&["score", &fixture("cgre/instances.json"), "--model", &model]);
        assert_scores(&bags, &fixture(&format!("cgre/{variant}")), tolerance);
    }
    let (model, texts) = (fixture("format-1/rrc-tiny.relata"), fixture("rrc-wiki/texts.txt"));
    let found = scratch.lines(&["extract", "--lines", &texts, "--model", &model]);
    assert_extractions(&found, &fixture("rrc-tiny"), 1e-4);
}

#[test]
fn a_checkpoints_files_may_lie_apart() {
    let (scratch, checkpoint) = (Scratch::new(), fixture("cgre/cnn-sage"));
    let mut export = scratch.command(&["export", "-o", "m"]);
    for (flag, file) in [
        ("config", "config.yaml"),
        ("weights", "model.pth.tar"),
        ("rel2id", "rel2id.json"),
        ("type2id", "type2id.json"),
        ("constraint-graph", "constraint_graph.json"),
        ("word2id", "word2id.json"),
    ] {
        export.arg(format!("--{flag}={checkpoint}/{file}"));
    }
    assert!(export.output().unwrap().status.success());
    assert_scores(
        &scratch.lines(&["score", &fixture("cgre/instances.json"), "--model", "m"]),
        &checkpoint,
        1e-4,
    );
    let info = &scratch.lines(&["info", "m"])[0];
    assert_eq!(
        [&info["sentence_encoder"], &info["graph_encoder"], &info["device"]],
        ["CNN", "SAGE", "cpu"]
    );
}
