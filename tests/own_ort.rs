//! A Rust host with `ort` sessions of its own. A process of its own, as `ort` has one environment.

use std::fs::File;

use ort::session::builder::SessionBuilder;
use relata::{Config, Model, Options};

#[test]
fn a_hosts_session_works_beside_a_model() {
    let folder = tempfile::tempdir().unwrap();
    let file = File::open("tests/fixtures/format-1/pcnn-gat.relata").unwrap();
    zip::ZipArchive::new(file).unwrap().extract(folder.path()).unwrap();
    let environment = relata::runtime::environment(&Config::default()).unwrap();
    let mut builder = SessionBuilder::new(&environment).unwrap();
    let mut session = builder.commit_from_file(folder.path().join("constraints.onnx")).unwrap();

    let model = Model::default_extractor(&Config::default()).unwrap();
    let triples = || model.extract("Ines was born in Porto.", &Options::default()).unwrap().triples;
    assert_eq!(triples().len(), 1);
    assert_eq!(session.run(Vec::<(&str, ort::value::DynValue)>::new()).unwrap().len(), 3);
    drop((session, environment));
    assert_eq!(triples().len(), 1);
}
