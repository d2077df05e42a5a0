//! `relata export`, when its output is no ordinary file on a sound disk.

use std::fs;
use std::process::Command;

use crate::support::{Outcome, Scratch, fixture};

#[test]
fn a_full_disk_leaves_the_model_that_was_there() {
    let scratch = Scratch::new();
    scratch.write("m", "The model before.");
    // With the signal ignored, a write past the limit fails as on a full disk.
    let limited = r#"trap '' XFSZ; ulimit -f 20; exec "$0" export "$1" -o m"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_relata"), &fixture("rrc-tiny")]);
    let outcome = Outcome::of(shell.current_dir(&scratch.0), b"");
    assert!(
        outcome.status == Some(1) && outcome.stderr.contains("too large"),
        "{}",
        outcome.stderr
    );
    assert_eq!(fs::read(scratch.0.path().join("m")).unwrap(), b"The model before.");
    assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 1);
}

#[test]
fn a_pipe_or_a_link_is_written_through_and_not_replaced() {
    let scratch = Scratch::new();
    scratch.write("file", "The model before.");
    let script = r#"mkfifo pipe && ln -s file link && "$0" export "$1" -o link &&
        { timeout 20 cat pipe > piped & "$0" export "$1" -o pipe; wait; } &&
        test -p pipe && test -L link && cmp piped file"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_relata"), &fixture("rrc-tiny")]);
    Outcome::of(shell.current_dir(&scratch.0), b"").success();
}
