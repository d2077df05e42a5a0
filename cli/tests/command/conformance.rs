//! Every architecture, exported and run, against what its reference implementation gives.

use crate::support::{Scratch, assert_extractions, assert_scores, fixture, root};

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
    for checkpoint in ["rrc-tiny", "tagger-tiny"].map(fixture) {
        scratch.export(&checkpoint, "f32");
        let found =
            scratch.lines(&["extract", "--lines", &texts, "--model", "m", "--device", device]);
        assert_extractions(&found, &checkpoint, 1e-4);
    }
}

/// The model cards' figures on short texts hold, within a margin for the device's rounding.
fn check_default_extractor(device: &str) {
    let sentences = root().join("models/sentences/dev.jsonl");
    let report =
        Scratch::new().lines(&["eval", sentences.to_str().unwrap(), "--device", device]).remove(0);
    for figure in ["recall", "false_left_out"] {
        assert!(report[figure].as_f64().unwrap() > 0.94, "{figure} is {}", report[figure]);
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
fn a_file_of_format_2_still_gives_its_results() {
    let (model, text) = (fixture("format-2/rrc-tokens.relata"), "Kofi founded Kestrel Labs.");
    let found = Scratch::new().lines(&["extract", "--text", text, "--model", &model]).remove(0);
    let [triple] = &found["triples"].as_array().unwrap()[..] else { panic!("{found}") };
    let end = |side: &str| &found["entities"][triple[side].as_u64().unwrap() as usize];
    let seen = [
        &end("subject")["text"],
        &triple["relation"],
        &end("object")["text"],
        &end("object")["type"],
    ];
    assert_eq!(seen, ["Kofi", "founded", "Kestrel Labs", "ENTITY"]);
}

#[test]
fn a_file_of_format_3_still_gives_its_results() {
    let (model, texts) = (fixture("format-3/tagger-tiny.relata"), fixture("rrc-wiki/texts.txt"));
    let found = Scratch::new().lines(&["extract", "--lines", &texts, "--model", &model]);
    assert_extractions(&found, &fixture("tagger-tiny"), 0.0);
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
