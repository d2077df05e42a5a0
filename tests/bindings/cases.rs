//! What a host's process must do, in any language.

use std::fs;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use relata::Offsets;
use tempfile::NamedTempFile;

use crate::host::{Host, Language, built};
use crate::transcript::{FIXTURE, UNITS, assert_is_rusts};

const TINY: &str = "tests/fixtures/format-1/rrc-tiny.relata";
/// Claims to be ONNX Runtime 1.20.0, and relata's ABI 2.
const STAND_IN: &str = "hosts/librelata.so";
const FIXED_HEAP: [&str; 3] = ["-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"];

fn start(language: Language) -> Host {
    Host::start(&mut language.command(&["-XX:TieredStopAtLevel=1"]))
}

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

fn load(host: &mut Host, rows: impl Iterator<Item = String>) {
    let rows = file(rows.map(|row| row + "\n").collect::<String>());
    host.ask(&["load", rows.path().to_str().unwrap()]).unwrap();
}

fn megabytes(host: &Host) -> u64 {
    host.kilobytes("VmRSS") / 1000
}

pub fn the_fixture_gives_what_rust_gives(language: Language) {
    let mut host = start(language);
    host.open("extractor");
    host.ask(&["load", FIXTURE]).unwrap();
    for (name, unit) in UNITS {
        if language != Language::Java || unit == Offsets::Utf16 {
            host.ask(&["transcript", name]).unwrap();
            assert_is_rusts(&std::mem::take(&mut host.printed), unit);
        }
    }
    host.finish();
}

pub fn a_bad_runtime_is_named_and_a_good_one_still_loads(language: Language) {
    let (mut host, old) = (start(language), built(STAND_IN));
    // The JVM's start is not part of the time.
    host.ask(&["open", "no.relata", "cpu", "", ""]).unwrap_err();
    for (path, cause) in [
        ("no/such.so", "No such file"),
        ("libm.so.6", "some other library"),
        (old.to_str().unwrap(), "it is version 1.20.0"),
    ] {
        let start = Instant::now();
        let message = host.ask(&["open", TINY, "cpu", path, ""]).unwrap_err();
        assert!([path, cause, "1.24"].iter().all(|part| message.contains(part)), "{message}");
        assert!(start.elapsed() < Duration::from_secs(1));
    }
    host.open(TINY);
    host.finish();
}

pub fn a_missing_device_or_a_damaged_model_is_refused_and_the_host_lives(language: Language) {
    let (mut host, mut bytes) = (start(language), fs::read(TINY).unwrap());
    let message = host.ask(&["open", TINY, "cuda:99", "", ""]).unwrap_err();
    assert!(message.contains("the device cuda:99 is not available: "), "{message}");
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    for damaged in [file(&bytes), file(&bytes[..middle])] {
        let message =
            host.ask(&["open", damaged.path().to_str().unwrap(), "cpu", "", ""]).unwrap_err();
        assert!(message.contains("a damaged one"), "{message}");
    }
    host.open(TINY);
    host.finish();
}

pub fn a_library_of_another_major_version_is_named(language: Language) {
    let folder = format!("-Drelata.library.path={}", built("hosts").display());
    let mut host = Host::start(language.command(&[&folder]).env("LD_PRELOAD", built(STAND_IN)));
    let message = host.ask(&["open", TINY, "cpu", "", ""]).unwrap_err();
    assert!(
        message.contains("built for relata's ABI 1") && message.contains("has ABI 2"),
        "{message}"
    );
    host.finish();
}

fn exit_fifty_times(language: Language, last_command: &[&str]) {
    for _ in 0..50 {
        let mut host = start(language);
        host.open(TINY);
        host.ask(&["load", FIXTURE]).unwrap();
        host.ask(last_command).unwrap();
        host.finish();
    }
}

pub fn a_process_exits_with_a_model_open(language: Language) {
    exit_fifty_times(language, &["extract", "8", "8"]);
}

/// Not for C++, where `exit` beside running threads is the program's own fault.
pub fn a_process_exits_in_the_middle_of_a_call(language: Language) {
    exit_fifty_times(language, &["busy"]);
}

pub fn one_cpu_gives_one_worker_which_then_sleeps(language: Language) {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let (cpu, inner) = (allowed.trim().split([',', '-']).next().unwrap(), language.command(&[]));
    let mut taskset = Command::new("taskset");
    let mut host =
        Host::start(taskset.args(["-c", cpu]).arg(inner.get_program()).args(inner.get_args()));
    assert!(host.open("extractor").contains("\"threads\":1,"));
    host.ask(&["load", FIXTURE]).unwrap();
    host.run("extract", 8, 8);

    let threads = fs::read_dir(format!("/proc/{}/task", host.process.id())).unwrap();
    let names = threads.flatten().flat_map(|thread| fs::read_to_string(thread.path().join("comm")));
    assert_eq!(names.filter(|name| name.starts_with("relata-")).count(), 1);
    let ticks = || -> u64 {
        let stat = host.of_process("stat");
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    };
    sleep(Duration::from_secs(1));
    let before = ticks();
    sleep(Duration::from_secs(2));
    // A thread that spun would take 200. The JVM's own take one or two.
    assert!(ticks() - before <= 5);
    host.finish();
}

/// How many megabytes the last quarter of the rounds has over the second, each at its least.
fn growth(host: &mut Host, rounds: usize, round: impl Fn(&mut Host)) -> u64 {
    let sizes: Vec<_> = (0..rounds).map(|_| (round(host), megabytes(host)).1).collect();
    let least: Vec<_> = sizes.chunks(rounds / 4).map(|some| *some.iter().min().unwrap()).collect();
    least[3].saturating_sub(least[1])
}

pub fn memory_levels_off_as_models_open_and_close(language: Language) {
    let mut host = Host::start(&mut language.command(&FIXED_HEAP));
    // A model that leaked would add 700 MB.
    let grown = growth(&mut host, 100, |host| drop(host.open("scorer")));
    assert!(grown < 60, "{grown} MB");
    host.finish();
}

pub fn memory_levels_off_over_large_calls(language: Language) {
    // With an arena for each thread, the level would depend on which threads Go happened to use.
    let mut host =
        Host::start(language.command(&FIXED_HEAP).env("MALLOC_ARENA_MAX", "1").env("GOGC", "10"));
    host.open(TINY);
    load(&mut host, (0..20_000).map(|n| format!("Ines {n} left Porto. Tariq was born in Lahore.")));
    // A result that leaked would add over 50 MB.
    let grown = growth(&mut host, 20, |host| assert!(host.run("extract", 20_000, 20_000)[1] > 1e5));
    assert!(grown < 30, "{grown} MB");
    host.finish();
}

pub fn a_huge_bag_scores_the_same_in_any_order(language: Language) {
    const WORDS: [&str; 5] = ["left", "was born in", "loves", "died in", "lives near"];
    let row =
        |n: usize| format!("Ines {} Porto in {n} .\tInes\tQ1\tPER\tPorto\tQ2\tLOC", WORDS[n % 5]);
    let mut host = Host::start(&mut language.command(&["-Xmx128m"]));
    host.open("scorer");
    load(&mut host, (0..50_000).map(row));
    let [_, forward] = host.run("score", 50_000, 50_000);
    load(&mut host, (0..50_000).rev().map(row));
    let [_, backward] = host.run("score", 50_000, 50_000);
    assert!(forward > 0.1 && (forward - backward).abs() < 1e-5, "{forward} {backward}");
    assert!(megabytes(&host) < 300, "{} MB", megabytes(&host));
    host.finish();
}
