//! The same seed gives the same model, however the run goes; and no run destroys another.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::{Scratch, assert_has};

const RRC: &str = "rrc --encoder tiny --train train.jsonl";
const CGRE: &str = "cgre --train train.jsonl --filters 20";

#[test]
fn the_seed_decides_the_model_and_the_threads_do_not() {
    let scratch = Scratch::new();
    for command in [RRC, CGRE] {
        let [one, again, other] = ["--threads 1", "--threads 3", "--seed 1"].map(|option| {
            scratch.train(&format!("{command} --epochs 2 {option} -o out --overwrite"));
            scratch.read("out/model.relata")
        });
        assert!(one == again && one != other, "{command}");
    }
}

fn start(scratch: &Scratch, command: &str) -> Child {
    scratch.command(command).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
#[cfg(unix)]
fn a_run_that_is_stopped_or_killed_goes_on_to_the_same_model() {
    for command in [RRC, CGRE] {
        let scratch = Scratch::new();
        let command =
            format!("{command} --weight train.jsonl=4 --epochs 20 --patience 20 --threads 1 -o");
        scratch.train(&format!("{command} whole"));

        let cut = format!("{command} cut");
        for (signal, epoch) in [("-TERM", "epoch 1/"), ("-KILL", "epoch 5/")] {
            let mut child = start(&scratch, &cut);
            let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
            lines.find(|line| line.as_ref().unwrap().starts_with(epoch)).unwrap().unwrap();
            std::thread::sleep(Duration::from_millis(20));
            std::process::Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap();
            assert!(!child.wait().unwrap().success());
        }
        let told = scratch.train(&cut);
        assert!(told.contains("resuming at step") && !told.contains("epoch 5/"), "{told}");
        assert!(scratch.read("cut/model.safetensors") == scratch.read("whole/model.safetensors"));
        assert!(!scratch.path("cut/unfinished").exists());
    }
}

#[test]
fn a_folder_that_holds_a_model_is_not_written_over() {
    let scratch = Scratch::new();
    scratch.train(&format!("{CGRE} --epochs 1 -o out"));
    let before = scratch.read("out/model.relata");
    assert_has(&scratch.train(&format!("{CGRE} --epochs 1 -o out")), &["already holds this run"]);
    assert_has(&scratch.refusal(&format!("{CGRE} --epochs 2 -o out")), &["--overwrite"]);
    assert!(scratch.read("out/model.relata") == before);
    assert_has(&scratch.refusal(&format!("{CGRE} -o tiny")), &["--overwrite"]);
    assert_has(&scratch.refusal(&format!("{RRC} -o tiny --overwrite")), &["reads from"]);
}
