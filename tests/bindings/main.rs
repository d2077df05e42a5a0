//! Each binding as a process of its own. `make test-bindings` builds the programs in `hosts/`, and
//! runs the tests of the languages that are here.

mod cases;
mod host;
mod transcript;

use host::Language;
use relata::Offsets;

macro_rules! tests {
    ($language:expr; $($case:ident),*) => {
        $(
            #[test]
            #[ignore = "needs `make test-bindings`"]
            fn $case() {
                crate::cases::$case($language);
            }
        )*
    };
}

macro_rules! binding {
    ($module:ident, $language:expr $(, $own:ident)*) => {
        mod $module {
            tests!($language;
                the_fixture_gives_what_rust_gives,
                a_bad_runtime_is_named_and_a_good_one_still_loads,
                a_missing_device_or_a_damaged_model_is_refused_and_the_host_lives,
                a_library_of_another_major_version_is_named,
                a_process_exits_with_a_model_open,
                one_cpu_gives_one_worker_which_then_sleeps,
                memory_levels_off_as_models_open_and_close,
                memory_levels_off_over_large_calls,
                a_huge_bag_scores_the_same_in_any_order
                $(, $own)*
            );
        }
    };
}

binding!(in_cpp, crate::Language::Cpp);
binding!(in_go, crate::Language::Go, a_process_exits_in_the_middle_of_a_call);
binding!(in_java, crate::Language::Java, a_process_exits_in_the_middle_of_a_call);

mod in_c {
    use super::*;

    #[test]
    #[ignore = "needs `make test-bindings`"]
    fn the_fixture_gives_what_rust_gives() {
        for (name, unit) in transcript::UNITS {
            let mut program = std::process::Command::new(host::built("hosts/c"));
            let output = program.args([transcript::FIXTURE, name]).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            transcript::assert_is_rusts(&String::from_utf8(output.stdout).unwrap(), unit);
        }
    }
}

#[test]
fn the_fixture_has_spans_that_differ_by_unit_and_every_kind_of_record() {
    let [bytes, utf16] = [Offsets::Bytes, Offsets::Utf16].map(transcript::in_rust);
    assert!(
        bytes.contains("entity Zoë Marsh 5 15 PER") && utf16.contains("entity Zoë Marsh 3 12 PER")
    );
    assert!(bytes.contains("term søren_ødegård|place_of_birth|bodø "));
    let quotes = || bytes.lines().filter(|line| line.starts_with("quote"));
    assert!(quotes().any(|line| line.ends_with('-')) && quotes().any(|line| !line.ends_with('-')));
    for record in ["entity", "triple", "term", "query", "bag", "evidence", "fact", "quote"] {
        assert!(bytes.lines().filter(|line| line.starts_with(record)).count() > 10, "{record}");
    }
}
