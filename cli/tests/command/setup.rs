//! Getting ONNX Runtime, with a stand-in for pip.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{Outcome, Scratch};

/// Extracts with an empty cache, and nothing on the path but the scratch folder.
fn first_run(scratch: &Scratch, runtime: &str) -> String {
    let mut command = scratch.command(&["extract", "--text", "Ines"]);
    command
        .env("XDG_CACHE_HOME", scratch.0.path())
        .env("PATH", scratch.0.path())
        .env("ORT_DYLIB_PATH", runtime);
    let outcome = Outcome::of(&mut command, b"");
    assert_eq!(outcome.status, Some(1));
    outcome.stderr
}

#[test]
fn a_download_with_another_hash_is_not_installed() {
    let scratch = Scratch::new();
    scratch.write("pip3", "#!/bin/sh\nfor folder; do :; done\necho other > \"$folder/a.whl\"\n");
    fs::set_permissions(scratch.0.path().join("pip3"), fs::Permissions::from_mode(0o755)).unwrap();
    let message = first_run(&scratch, "");
    assert!(
        message.contains("`relata setup` runs first") && message.contains("has the SHA-256"),
        "{message}"
    );
    assert_eq!(fs::read_dir(scratch.0.path().join("relata")).unwrap().count(), 0);
}

#[test]
fn with_no_pip_the_other_way_is_told() {
    assert!(
        first_run(&Scratch::new(), "")
            .contains("pip was not found; install it, or set ORT_DYLIB_PATH")
    );
}

#[test]
fn a_named_runtime_is_not_replaced_by_a_download() {
    assert!(first_run(&Scratch::new(), "no/such.so").starts_with("relata: cannot use no/such.so"));
}

#[test]
fn a_library_in_the_working_folder_is_not_loaded() {
    let scratch = Scratch::new();
    scratch.write("relata/README.md", "A checkout, named as the command is.");
    scratch.write("libonnxruntime.so", "Not a library.");
    Outcome::of(scratch.command(&["info"]).arg0("relata"), b"").success();
}

#[test]
fn a_runtime_that_is_copied_beside_the_command_is_the_one_it_uses() {
    let scratch = Scratch::new();
    scratch.write("app/LICENSE", "The user's own.");
    Outcome::of(&mut scratch.command(&["setup", "--into", "app"]), b"").success();
    let app = scratch.0.path().join("app").canonicalize().unwrap();
    assert_eq!(fs::read(app.join("LICENSE")).unwrap(), b"The user's own.");
    assert!(app.join("onnxruntime-LICENSE").is_file());

    let copy = Command::new("cp").arg(env!("CARGO_BIN_EXE_relata")).arg(&app).status();
    assert!(copy.unwrap().success());
    let info = Outcome::of(Command::new(app.join("relata")).arg("info").env_clear(), b"").success();
    assert!(
        info.contains(&format!("\"runtime_path\":\"{}/libonnxruntime", app.display())),
        "{info}"
    );
}
