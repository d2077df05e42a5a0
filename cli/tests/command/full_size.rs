//! Full-size checkpoints and public data, from the folder that `RELATA_SHARED` names.

use std::collections::HashSet;
use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use indexmap::IndexMap;
use relata::features::{Name, full_names};

use crate::support::{
    Outcome, Scratch, assert_extractions, assert_scores, json_lines, root, shared,
};

#[test]
#[ignore = "needs the shared checkpoints and data"]
fn cgre_wiki_gives_the_authors_scores() {
    let (scratch, checkpoint) = (Scratch::new(), shared("checkpoints/cgre-wiki"));
    scratch.export(&checkpoint, "f32");
    let bags = scratch.lines(&["score", &shared("data/wiki-bags/test.json"), "--model", "m"]);
    assert_scores(&bags, &checkpoint, 1e-4);
}

#[test]
#[ignore = "needs the shared checkpoints and data"]
fn eval_gives_the_authors_figures_for_cgre_wiki() {
    let scratch = Scratch::new();
    scratch.export(&shared("checkpoints/cgre-wiki"), "f32");
    let [test, train] =
        ["test", "train"].map(|part| shared(&format!("data/wiki-bags/{part}.json")));
    let report = scratch.lines(&["eval", &test, "--model", "m", "--train", &train]).remove(0);
    let fields = ["auc", "p@100", "p@200", "p@300", "hits@5", "hits@10", "hits@15", "hits@20"];
    let figures = fields.map(|field| format!("{:.3}", report[field].as_f64().unwrap()));
    assert_eq!(figures, ["0.523", "1.000", "0.965", "0.943", "0.661", "0.798", "0.865", "0.908"]);
}

#[test]
#[ignore = "needs the shared checkpoints and data"]
fn rrc_wiki_gives_pytorchs_triples() {
    let (scratch, checkpoint) = (Scratch::new(), shared("checkpoints/rrc-wiki"));
    scratch.export(&checkpoint, "f32");
    let found =
        scratch.lines(&["extract", "--lines", &format!("{checkpoint}/texts.txt"), "--model", "m"]);
    assert_extractions(&found, &checkpoint, 1e-3);
}

#[test]
#[ignore = "needs the shared checkpoints and data"]
fn the_default_extractor_has_its_published_f1() {
    let scratch = Scratch::new();
    let scorer = |results: &[&str]| {
        let mut python = Command::new("python3");
        python.args([shared("baselines/docred_f1.py"), shared("data/docred/test.json")]);
        Outcome::of(python.args(results).current_dir(&scratch.0).env("PYTHONUTF8", "1"), b"")
            .success()
    };
    scratch.write("texts.txt", scorer(&[]));
    scratch.write("found.jsonl", scratch.run(&["extract", "--lines", "texts.txt"]).success());
    let f1 = json_lines(&scorer(&["found.jsonl"]))[0]["f1"].as_f64().unwrap();
    assert!(f1 >= 0.583, "{f1}");
    let report = scratch.lines(&["eval", &shared("data/docred/test.json")]).remove(0);
    assert!((report["f1"].as_f64().unwrap() - f1).abs() < 1e-4, "{} is not {f1}", report["f1"]);
    assert!(root().join("models/extractor.relata").metadata().unwrap().len() <= 26_000_000);
}

#[test]
#[ignore = "needs the shared checkpoints and data"]
#[cfg(target_os = "linux")]
fn whole_articles_are_read_in_bounded_memory() {
    let (scratch, folder) = (Scratch::new(), shared("data/wikipedia"));
    let output = scratch.0.path().join("found.jsonl");
    let mut command = scratch.command(&["extract", &folder, "--threads", "2"]);
    let mut child = command.stdout(File::create(&output).unwrap()).spawn().unwrap();
    let mut peak_kilobytes = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kilobytes = peak.map_or(peak_kilobytes, |peak| peak.trim().parse().unwrap());
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(child.wait().unwrap().success());
    assert!((1..390_000).contains(&peak_kilobytes), "{peak_kilobytes} kB");

    let documents = json_lines(&fs::read_to_string(output).unwrap());
    assert_eq!(documents.len(), fs::read_dir(folder).unwrap().count());
    for document in documents {
        let text = fs::read_to_string(document["id"].as_str().unwrap()).unwrap();
        let entities = document["entities"].as_array().unwrap();
        assert!(!entities.is_empty());
        for entity in entities {
            let [start, end] = ["start", "end"].map(|end| entity[end].as_u64().unwrap() as usize);
            assert_eq!(entity["text"], text[start..end]);
        }
    }
}

#[test]
#[ignore = "needs the shared checkpoints and data"]
fn short_forms_join_the_names_that_docred_joins() {
    let (mut joins, mut right, mut needed) = (0, 0, 0);
    for example in relata_eval::read(&[shared("data/docred/test.json").into()]).unwrap() {
        // Each distinct name, with the entities that have it.
        let mut names: IndexMap<Name<'_>, HashSet<usize>> = IndexMap::new();
        for (number, entity) in example.entities.iter().enumerate() {
            for span in &entity.mentions {
                let name = Name::new(&example.text[span.clone()], entity.kind.as_ref().unwrap());
                names.entry(name).or_default().insert(number);
            }
            let own = names.iter().filter(|(_, entities)| entities.contains(&number));
            needed +=
                own.map(|(name, _)| &name.text).collect::<HashSet<_>>().len().saturating_sub(1);
        }
        let distinct: Vec<_> = names.keys().cloned().collect();
        for (short, full) in full_names(&distinct, |_, _| false).into_iter().enumerate() {
            if distinct[short].text != distinct[full].text {
                joins += 1;
                right += usize::from(!names[short].is_disjoint(&names[full]));
            }
        }
    }
    println!("{right} of {joins} joins are right, and {needed} are needed");
    assert!(right * 100 >= joins * 80 && right * 100 >= needed * 30);
}
