//! A process of its own, since the first runtime that loads stays loaded.

use relata::{Config, ErrorKind, Model};

#[test]
fn a_bad_runtime_is_named_and_a_good_one_still_loads() {
    let open = |config: &Config| Model::open("tests/fixtures/format-1/rrc-tiny.relata", config);
    let mut paths = vec!["no/such/library.so", "Cargo.toml"];
    if cfg!(target_os = "linux") {
        paths.push("libm.so.6");
    }
    for path in paths {
        let error = open(Config::default().runtime(path)).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Runtime);
        assert!(error.to_string().contains(path) && error.to_string().contains("1.24"), "{error}");
    }
    assert_eq!(open(&Config::default()).unwrap().types(), ["PER", "LOC"]);
}
