//! `include/relata.h` is what cbindgen makes of `src/capi`, and only grows. `make header` rewrites it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::{read, root};

#[test]
fn the_header_is_fresh() {
    let root = root();
    let bindings = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap())
        .with_src(root.join("src/capi/mod.rs"))
        .generate()
        .unwrap();
    let (header, mut generated) = (root.join("include/relata.h"), Vec::new());
    bindings.write(&mut generated);
    if std::env::var_os("RELATA_WRITE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert!(fs::read(header).unwrap() == generated, "run `make header`");
}

fn header() -> String {
    fs::read_to_string(root().join("include/relata.h")).unwrap()
}

/// Each constant, status, type, record and function, on a line of its own and without comments.
fn declarations(header: &str) -> BTreeSet<String> {
    let (mut declarations, mut open) = (BTreeSet::new(), String::new());
    for line in header.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        if line.starts_with("RELATA_") || line.starts_with("#define") {
            declarations.insert(line.to_owned());
        } else if !open.is_empty() || (line.contains("relata_") && !line.starts_with("enum")) {
            open = format!("{open} {line}");
            if line.ends_with(';') && open.contains('{') == open.contains('}') {
                declarations.insert(std::mem::take(&mut open).trim().to_owned());
            }
        }
    }
    declarations
}

fn released() -> BTreeSet<String> {
    read("abi-1.txt").lines().map(String::from).collect()
}

#[test]
fn nothing_that_was_released_is_removed_or_changed() {
    let (released, now) = (released(), declarations(&header()));
    let broken: Vec<_> = released.difference(&now).collect();
    assert!(broken.is_empty(), "programs that use these would break: {broken:#?}");
    let new: Vec<_> = now.difference(&released).map(String::as_str).collect();
    assert!(new.is_empty(), "append to tests/fixtures/abi-1.txt:\n{}", new.join("\n"));
}

#[test]
fn each_kind_of_break_would_be_seen() {
    for (from, to) in [
        ("  float bag_score;", "  double bag_score;"),
        ("  float bag_score;", "  float bag_score;\n  float more;"),
        ("RELATA_ERROR_IO = 4", "RELATA_ERROR_IO = 14"),
        ("RELATA_OFFSETS_UTF16 1", "RELATA_OFFSETS_UTF16 2"),
        ("uint32_t threads,", "uint64_t threads,"),
        ("void relata_cancel_free(", "void relata_cancel_drop("),
    ] {
        let changed = declarations(&header().replace(from, to));
        assert_eq!(released().difference(&changed).count(), 1, "{to}");
    }
}

#[test]
fn each_binding_covers_every_function() {
    fn sources(folder: &Path) -> String {
        let read = |entry: std::io::Result<fs::DirEntry>| match entry.unwrap().path() {
            path if path.is_dir() => sources(&path),
            path => fs::read_to_string(path).unwrap(),
        };
        fs::read_dir(folder).unwrap().map(read).collect()
    }
    // Java's strings are sliced by the UTF-16 spans themselves.
    let unneeded = [("java/src/main", "relata_extraction_byte_spans")];
    for binding in ["cpp/include", "go", "java/src/main"] {
        let source = sources(&root().join("bindings").join(binding));
        let words: BTreeSet<_> = source.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for declaration in released().iter().filter(|line| !line.starts_with("typedef")) {
            let Some((start, _)) = declaration.split_once('(') else { continue };
            let name = start.rsplit([' ', '*']).next().unwrap();
            assert!(
                words.contains(name) || unneeded.contains(&(binding, name)),
                "{binding}: {name}"
            );
        }
    }
}
