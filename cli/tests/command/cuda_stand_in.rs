//! The real CUDA provider, over stand-ins for CUDA's libraries: see `tests/cuda`. It places nodes
//! and copies tensors as it would with a GPU, but computes nothing.

use std::env;

use serde_json::json;

use crate::support::{
    Outcome, Scratch, assert_on_the_device, cgre_checkpoints, fixture, json_lines,
};

fn run(scratch: &Scratch, libraries: &[&str], arguments: &[&str]) -> Outcome {
    let folder = env::var("RELATA_CUDA_STAND_IN").unwrap();
    let path = env::join_paths(libraries.iter().map(|own| format!("{folder}/{own}"))).unwrap();
    let mut command = scratch.command(arguments);
    Outcome::of(command.env("XDG_CACHE_HOME", folder).env("LD_LIBRARY_PATH", path), b"")
}

fn on_cuda(scratch: &Scratch, arguments: &[&str]) -> Outcome {
    run(scratch, &["cuda", "cudnn"], &[arguments, &["--device", "cuda"]].concat())
}

/// The size of each copy in this direction that the lines of `input` cause.
fn copies(direction: &str, input: String, arguments: &[&str]) -> Vec<usize> {
    let [opening, all] = [String::new(), input].map(|input| {
        let scratch = Scratch::new();
        scratch.write("input.jsonl", input);
        let outcome = on_cuda(&scratch, &[arguments, &["input.jsonl"]].concat());
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        let size = |line: &str| line.strip_prefix(direction)?.trim().parse().ok();
        outcome.stderr.lines().filter_map(size).collect::<Vec<usize>>()
    });
    assert!(all.len() > opening.len());
    all[opening.len()..].to_vec()
}

#[test]
#[ignore = "needs `make test-cuda-stand-in`"]
fn every_operator_has_a_kernel() {
    let scratch = Scratch::new();
    for checkpoint in cgre_checkpoints().chain(["rrc-tiny", "tagger-tiny"].map(fixture)) {
        for precision in ["f32", "f16", "int8"] {
            scratch.export(&checkpoint, precision);
            assert_on_the_device(&json_lines(&on_cuda(&scratch, &["info", "m"]).success())[0]);
        }
    }
}

#[test]
#[ignore = "needs `make test-cuda-stand-in`"]
fn states_and_low_logits_stay_on_the_device() {
    const TOKENS: usize = 100 * 42;
    let entities: Vec<_> = (0..20).map(|n| json!({"start": 4 * n, "end": 4 * n + 1})).collect();
    let input = format!("{}\n", json!({"text": "a b ".repeat(20), "names": entities})).repeat(100);
    // Every logit is 0, and so below this threshold.
    let arguments = ["extract", "--entities-field", "names", "--threshold", "0.6"];
    let [sent, fetched] =
        ["to device", "to host"].map(|way| copies(way, input.clone(), &arguments));
    // A token's states alone have 1,538 bytes, and the logits of its ten queries 3,840.
    assert!(sent.iter().sum::<usize>() < 200 * TOKENS, "{sent:?}");
    assert!(fetched.iter().sum::<usize>() < 100 * TOKENS && fetched.len() < 10, "{fetched:?}");
}

#[test]
#[ignore = "needs `make test-cuda-stand-in`"]
fn the_constraint_graph_is_not_copied_again() {
    let [sub, obj] = ["a", "b"].map(|name| json!({"name": name, "type": "PER"}));
    let sent =
        copies("to device", json!({"text": "a b", "sub": sub, "obj": obj}).to_string(), &["score"]);
    // Its smallest table has 8,400 bytes.
    assert!(sent.iter().sum::<usize>() < 4000, "{sent:?}");
}

#[test]
#[ignore = "needs `make test-cuda-stand-in`"]
fn a_device_that_loads_but_cannot_run_is_not_available() {
    let info = |device| run(&Scratch::new(), &["cuda"], &["info", "--device", device]);
    let message = info("cuda").stderr;
    assert!(message.contains("cuda:0 is not available") && message.contains("cuDNN"), "{message}");
    assert_eq!(json_lines(&info("auto").success())[0]["device"], "cpu");
}
