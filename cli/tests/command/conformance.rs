//! Every architecture, exported and run, against what its reference implementation gives.

use serde_json::Value;

use crate::support::{
    Scratch, assert_extractions, assert_on_the_device, assert_scores, cgre_checkpoints, expected,
    fixture, root,
};

const ON_A_GPU: [(&str, f64); 3] = [("f32", 1e-4), ("f16", 5e-3), ("int8", 2e-2)];

fn check_cgre(device: &str, tolerances: [(&str, f64); 3]) {
    let (scratch, instances) = (Scratch::new(), fixture("cgre/instances.json"));
    for checkpoint in cgre_checkpoints() {
        for (precision, tolerance) in tolerances {
            scratch.export(&checkpoint, precision);
            let bags = scratch.lines(&["score", &instances, "--model", "m", "--device", device]);
            assert_scores(&bags, &checkpoint, tolerance);
            assert_on_the_device(&scratch.lines(&["info", "m", "--device", device])[0]);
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
        assert_on_the_device(&scratch.lines(&["info", "m", "--device", device])[0]);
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
fn stored_files_on_the_cpu() {
    check_stored_files("cpu");
}

macro_rules! on_a_gpu {
    ($device:ident, $needs:literal) => {
        mod $device {
            #[test]
            #[ignore = $needs]
            fn cgre() {
                super::check_cgre(stringify!($device), super::ON_A_GPU);
            }

            #[test]
            #[ignore = $needs]
            fn rrc() {
                super::check_rrc(stringify!($device));
                super::check_default_extractor(stringify!($device));
            }

            #[test]
            #[ignore = $needs]
            fn stored_files() {
                super::check_stored_files(stringify!($device));
            }
        }
    };
}

on_a_gpu!(webgpu, "needs the WebGPU plugin and a Vulkan driver");
on_a_gpu!(cuda, "needs an NVIDIA GPU");
on_a_gpu!(tensorrt, "needs an NVIDIA GPU and TensorRT");

/// Formats 1 and 4, whose graphs take different inputs.
fn check_stored_files(device: &str) {
    let run = |job: &[&str], file: &str| {
        let model = fixture(&format!("{file}.relata"));
        Scratch::new().lines(&[job, &["--model", &model, "--device", device]].concat())
    };
    for (format, variant, tolerance) in
        [(1, "pcnn-gat", 5e-3), (1, "bert-sage", 5e-3), (4, "pcnn-gcn", 2e-2)]
    {
        let bags =
            run(&["score", &fixture("cgre/instances.json")], &format!("format-{format}/{variant}"));
        assert_scores(&bags, &fixture(&format!("cgre/{variant}")), tolerance);
    }
    let extract = ["extract", "--lines", &fixture("rrc-wiki/texts.txt")];
    assert_extractions(&run(&extract, "format-1/rrc-tiny"), &fixture("rrc-tiny"), 1e-4);
    // In int8, a random model's near ties fall either way.
    let triples = |found: &[Value]| -> Vec<_> {
        let own = |text: &Value| text["triples"].as_array().unwrap().clone();
        found.iter().flat_map(own).map(|triple| triple["score"].as_f64().unwrap()).collect()
    };
    let [found, due] = [run(&extract, "format-4/rrc-tiny"), expected(&fixture("rrc-tiny"))]
        .map(|all| triples(&all).iter().sum::<f64>());
    assert!((found / due - 1.0).abs() < 0.1, "{found} is not {due}");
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
