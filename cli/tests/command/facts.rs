//! `relata facts` and `relata gazetteer`.

use std::fs;
use std::io::Write;

use serde_json::json;

use crate::support::{Outcome, Scratch, fixture};

const NAMES: &str = "name\ttype\tid\nMarie Curie\tPER\thttp://example.org/Q1\nWarsaw\tLOC\tQ 2\n\
                     =Sum \"Labs\"\tORG\t\nInes\tPER\t\nPorto\tLOC\t\n";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("names.tsv", NAMES);
    scratch.write("a.txt", "\u{feff}Marie Curie was born\r\nin Warsaw.\r\n");
    scratch.write("b.txt", "Ines was born in Porto. Marie Curie, of Warsaw, was born there.");
    scratch
}

#[test]
fn a_pipe_gets_json_lines() {
    let mut fact = scratch().lines(&["facts", "a.txt"]).remove(0);
    for score in ["score", "bag_score", "triple_score"] {
        assert!(fact[score].take().as_f64().unwrap() > 0.8);
    }
    let due = json!({
        "subject": {"id": "marie_curie", "name": "Marie Curie", "type": "PER", "typed_by": "tagger"},
        "relation": "place of birth",
        "object": {"id": "warsaw", "name": "Warsaw", "type": "LOC", "typed_by": "tagger"},
        "score": null, "bag_score": null, "triple_score": null, "sentences": 1,
        "evidence": [{"document": "a.txt", "start": 3, "end": 35, "weight": 1.0,
                      "text": "Marie Curie was born\r\nin Warsaw.",
                      "subject": {"start": 3, "end": 14}, "object": {"start": 28, "end": 34}}],
    });
    assert_eq!(fact, due);
}

#[test]
fn each_format_keeps_a_users_text_as_text() {
    let scratch = scratch();
    let written = |format, text| {
        let flags = ["--gazetteer", "names.tsv", "--base", "http://example.org/kg"];
        scratch
            .run(&[&["facts", "--format", format, "--text", text][..], &flags].concat())
            .success()
    };
    let triples = written("nt", "Marie Curie was born in Warsaw.");
    let due = "<http://example.org/Q1> <http://example.org/kg/relation/place_of_birth> \
               <http://example.org/kg/entity/Q%202> .";
    assert_eq!(triples.lines().next(), Some(due));

    let text = "=Sum \"Labs\" was founded by\tInes.";
    assert!(written("ntriples", text).contains(r#"#label> "=Sum \"Labs\"" ."#));
    let tsv = written("tsv", text);
    let mut rows = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(tsv.as_bytes());
    let row = rows.records().next().unwrap().unwrap();
    assert_eq!(
        [&row[0], &row[1], &row[9]],
        ["'=Sum \"Labs\"", "founded by", "'=Sum \"Labs\" was founded by Ines."]
    );
    assert!(written("table", text).starts_with("subject      relation"));
}

#[test]
fn saved_bags_grow_to_the_facts_of_one_run() {
    let scratch = scratch();
    let facts = |flags: &str| {
        scratch.run(&Vec::from_iter(["facts"].into_iter().chain(flags.split(' ')))).success()
    };
    let whole = facts("a.txt b.txt");
    assert!(whole.contains("\"sentences\":2"));
    assert_eq!(facts("b.txt --bags b.bags --no-rank"), "");
    assert_eq!(facts("a.txt --merge b.bags"), whole);
    assert_eq!(facts("a.txt b.txt --bags b.bags"), whole);
    assert_eq!(facts("--bags b.bags"), whole);
    assert_eq!(facts("--merge b.bags --merge b.bags"), whole);
    let piped = Outcome::of(
        &mut scratch.command(&["facts", "--bags", "b.bags"]),
        b"Tariq was born in Lahore.",
    );
    assert!(piped.success().contains("Lahore") && facts("--merge b.bags").contains("Lahore"));
}

#[test]
fn bags_may_lie_in_the_corpus_folder() {
    let scratch = scratch();
    scratch.write("corpus/a.txt", "Ines was born in Porto.");
    let facts =
        || scratch.lines(&["facts", "corpus", "--gazetteer=names.tsv", "--bags=corpus/bags"]);
    assert_eq!(facts(), facts());
}

#[test]
fn runs_that_add_to_one_file_at_once_lose_nothing() {
    let scratch = scratch();
    let start = |number| {
        let text = format!("Ines was born in Porto {number}.");
        let flags =
            ["facts", "--gazetteer", "names.tsv", "--bags", "all", "--no-rank", "--text", &text];
        scratch.command(&flags).spawn().unwrap()
    };
    for mut run in Vec::from_iter((0..6).map(start)) {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(scratch.lines(&["facts", "--merge", "all"])[0]["sentences"], 6);
}

#[test]
fn a_file_that_is_not_bags_is_refused_and_kept() {
    let scratch = scratch();
    for (arguments, cause) in [
        (["facts", "a.txt", "--bags", "names.tsv"], "names.tsv: not saved bags"),
        (["facts", "a.txt", "--bags", "absent/bags"], "absent/bags: "),
        (["gazetteer", "names.tsv", "-o", "./names.tsv"], "would replace the table"),
    ] {
        let Outcome { status, stderr, .. } = scratch.run(&arguments);
        assert!(status == Some(1) && stderr.contains(cause), "{stderr}");
    }
    assert_eq!(fs::read_to_string(scratch.0.path().join("names.tsv")).unwrap(), NAMES);
}

#[test]
fn a_bad_document_is_reported_and_the_rest_go_on() {
    let scratch = scratch();
    scratch.write("bad.txt", b"Ines \xff");
    let outcome = scratch.run(&["facts", "absent.txt", "a.txt", "bad.txt"]);
    let lines = crate::support::json_lines(&outcome.stdout);
    assert_eq!(
        [&lines[0]["id"], &lines[1]["id"], &lines[2]["relation"]],
        ["absent.txt", "bad.txt", "place of birth"]
    );
    assert_eq!(outcome.status, Some(1));
}

#[test]
fn a_built_gazetteer_gives_what_its_table_gives() {
    let scratch = scratch();
    scratch.run(&["gazetteer", "names.tsv", "-o", "built"]).success();
    let facts = |names| scratch.lines(&["facts", "a.txt", "b.txt", "--gazetteer", names]);
    assert!(!facts("built").is_empty() && facts("built") == facts("names.tsv"));
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), <_>::default());
    zipped.write_all(NAMES.as_bytes()).unwrap();
    scratch.write("names.tsv.gz", zipped.finish().unwrap());
    assert_eq!(facts("names.tsv.gz"), facts("built"));
}

#[test]
fn a_records_own_entities_keep_their_ids() {
    let scratch = scratch();
    let entities = json!([{"start": 0, "end": 4, "id": 7}, {"start": 17, "end": 22, "type": "LOC", "id": "P"}]);
    scratch.write(
        "records",
        json!({"id": 5, "text": "Ines was born in Porto.", "own": entities}).to_string(),
    );
    let fact = scratch.lines(&["facts", "records", "--entities-field", "own"]).remove(0);
    let seen =
        [&fact["subject"]["id"], &fact["object"]["typed_by"], &fact["evidence"][0]["document"]];
    assert_eq!(seen, ["7", "caller", "5"]);
}

#[test]
fn the_hard_filter_is_the_one_that_a_checkpoint_can_have_built_in() {
    let (scratch, checkpoint) = (Scratch::new(), fixture("cgre/pcnn-gcn"));
    for file in fs::read_dir(&checkpoint).unwrap().map(Result::unwrap) {
        let more = if file.file_name() == "config.yaml" { "\nhard_filter: true\n" } else { "" };
        let bytes = [fs::read(file.path()).unwrap(), more.into()].concat();
        scratch.write(&format!("hard/{}", file.file_name().display()), bytes);
    }
    let scores = |checkpoint, flags: &[&str]| {
        scratch.export(checkpoint, "f32");
        let bags = scratch
            .lines(&[&["score", &fixture("cgre/instances.json"), "--model", "m"], flags].concat());
        Vec::from_iter(bags.into_iter().map(|mut bag| bag["scores"].take()))
    };
    assert_eq!(scores(&checkpoint, &["--hard-filter"]), scores("hard", &[]));
    assert_ne!(scores(&checkpoint, &[]), scores("hard", &[]));
    let old =
        scratch.run(&["score", "--hard-filter", "--model", &fixture("format-1/pcnn-gat.relata")]);
    assert!(old.stderr.contains("export it again"), "{}", old.stderr);
}
