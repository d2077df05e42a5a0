//! What the user is told about their data and their encoder.

use std::io::{Read, Write};
use std::net::TcpListener;

use relata::{Instance, Mention, Options, Place};

use crate::support::{Scratch, assert_has};

fn riedel(relation: &str) -> String {
    let line = |name| format!("{name}\tphd\t{name}\tphd\t{relation}\t{name} has a phd ###END###\n");
    ["ines", "tariq", "kofi"].map(line).concat()
}

#[test]
fn a_label_that_nearly_matches_is_an_error_naming_both() {
    let scratch = Scratch::new();
    scratch.write("gds/train.tsv", riedel("degree"));
    scratch.write("gds/rel2id.json", r#"{"NA": 0, "degrees": 1}"#);
    assert_has(
        &scratch.refusal("cgre --train gds/train.tsv -o out"),
        &["\"degree\"", "\"degrees\"", "rel2id.json"],
    );
    scratch.write("dev.tsv", riedel("degrees") + &riedel("founded"));
    let told = scratch
        .refusal("rrc --encoder tiny --train gds/train.tsv train.jsonl --dev dev.tsv -o out");
    assert_has(&told, &["\"degree\"", "\"degrees\""]);
}

#[test]
fn names_that_cannot_be_tagged_are_shown_and_a_failing_run_says_why() {
    let scratch = Scratch::new();
    let absent = |n| {
        format!(
            r#"{{"text": "Ines left in 19{n}0.", "triple_list": [["Ines", "born in", "Porto"]]}}"#
        )
    };
    let nested = r#"{"text": "Lyon Foods grew.", "triple_list": [["Lyon Foods", "in", "Lyon"]]}"#;
    let sound = r#"{"text": "Ines runs Ajax.", "triple_list": [["Ines", "runs", "Ajax"]]}"#;
    scratch.write("odd.jsonl", [absent(1), absent(2), nested.into(), sound.into()].join("\n"));
    scratch.write("dev.jsonl", absent(3));
    let told =
        scratch.train("rrc --encoder tiny --train odd.jsonl --dev dev.jsonl --epochs 3 -o out");
    let (before, after) = told.split_once("epoch 1/").unwrap();
    assert_has(
        before,
        &[
            "2 labelled names are not in their text: \"Porto\" in odd.jsonl:1",
            "cannot express: \"Lyon\" in odd.jsonl:3",
            "at most 25.0%",
        ],
    );
    assert_has(after, &["stays near zero", "3 of 4 triples have a name that is not in its text"]);
}

#[test]
fn word_vectors_read_alike_however_they_were_saved() {
    let scratch = Scratch::new();
    let glove = "born 0.5 -1 2\nzebra 1e-1 0 3\n";
    let word2vec = format!("\u{feff}2 3\r\n{}\r\n", glove.replace('\n', " \r\n"));
    let utf16: Vec<_> = word2vec.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [first, second, third] =
        [glove.into(), word2vec.into_bytes(), utf16].map(|vectors: Vec<u8>| {
            scratch.write("vectors.txt", vectors);
            scratch.train(
                "cgre --train train.jsonl --vectors vectors.txt --epochs 1 -o out --overwrite",
            );
            scratch.read("out/model.relata")
        });
    assert!(first == second && first == third);
    assert_eq!(scratch.model("out").unknown_words("zebra okapi").unwrap(), [1, 2]);
    for broken in ["a 1 2 3\nb 1 2\n", "a 1 2 3\nb 1 2 3 4\n", "a 1 2 3\nb 1 nan 3\n"] {
        scratch.write("vectors.txt", broken);
        assert_has(
            &scratch.refusal("cgre --train train.jsonl --vectors vectors.txt -o new"),
            &["vectors.txt", "line 2"],
        );
    }
}

#[test]
fn a_gazetteer_types_the_data_and_goes_into_the_model() {
    let scratch = Scratch::new();
    scratch.write("train.tsv", riedel("degree"));
    scratch.write("names.csv", "name,type\nInes,PER\nTariq,PER\nPhD,DEGREE\n");
    let told = scratch.train("cgre --train train.tsv --gazetteer names.csv --epochs 1 -o out");
    assert_has(&told, &["the gazetteer types 5, and 1 get the type NONE"]);
    let [listed, given, other] = [None, Some("PER"), Some("NONE")].map(|kind| {
        let mention = |name, kind| Mention { place: Place::Name(name), id: None, kind };
        let instance = Instance {
            text: "ines has a phd",
            head: mention("ines", kind),
            tail: mention("phd", None),
            source: 0,
        };
        scratch.model("out").score(&[instance], &Options::default()).unwrap().bags.remove(0).scores
    });
    assert!(listed == given && listed != other);
}

/// Serves the tiny encoder as `tiny/bert`, and as `tiny/roberta` with that architecture's name.
fn hub(scratch: &Scratch) -> (String, std::sync::mpsc::Receiver<String>) {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), scratch.path("tiny"));
    let (address, (asked, requests)) = (listener.local_addr().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = [0; 2048];
            let length = stream.read(&mut request).unwrap();
            let path =
                String::from_utf8_lossy(&request[..length]).split(' ').nth(1).unwrap().to_owned();
            let (status, body) = match std::fs::read(folder.join(path.rsplit('/').next().unwrap()))
            {
                _ if path.contains("roberta") => (200, br#"{"model_type": "roberta"}"#.into()),
                Ok(body) => (200, body),
                Err(_) => (404, Vec::new()),
            };
            asked.send(path).unwrap();
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    (format!("http://{address}"), requests)
}

#[test]
fn an_encoder_is_fetched_once_and_another_architecture_is_refused_before_its_weights() {
    let scratch = Scratch::new();
    let (endpoint, requests) = hub(&scratch);
    let run = |encoder| {
        let mut command = scratch.command(&format!(
            "rrc --encoder {encoder} --train train.jsonl --epochs 1 -o out --overwrite"
        ));
        command
            .env("HF_ENDPOINT", &endpoint)
            .env("HF_HOME", scratch.path("cache"))
            .env("NO_PROXY", "127.0.0.1");
        let output = command.output().unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stderr).unwrap(),
            requests.try_iter().count(),
        )
    };
    assert!(matches!(run("tiny/bert"), (true, _, 6)));
    assert!(matches!(run("tiny/bert"), (true, _, 0)));
    let (succeeded, told, fetched) = run("tiny/roberta");
    assert!(!succeeded && fetched == 1);
    assert_has(&told, &["\"roberta\""]);
}
