//! What the default extractor finds, whatever the form and length of the text.

use relata::{Config, Document, Offsets, Options};
use relata_export::Precision;

use crate::support::{EXTRACTOR, awkward_texts, exported, extract, extractor, facts, read};

const CURIE: &str = "Marie Curie was born in Warsaw.";
const BORN: &str = "Marie Curie | place of birth | Warsaw";
const FILLER: &str = "It rained for most of the day, and nothing much came of it. ";

#[test]
fn spans_count_bytes_or_utf16_units_and_leave_out_emoji() {
    let text = "🦊 Zoë Marsh founded Kestrel Labs.";
    assert_eq!(extract(text).entities[0].span, 5..15);
    let found = EXTRACTOR.extract(text, Options::default().offsets(Offsets::Utf16)).unwrap();
    assert_eq!(found.entities[0].span, 3..12);
}

#[test]
fn an_emoji_that_touches_a_name_does_not_hide_it() {
    let text = "🎉Marie Curie was born in Warsaw🇵🇱❤️.";
    assert_eq!(facts(text, &extract(text)), [BORN]);
}

#[test]
fn parallel_clauses_are_not_crossed() {
    let text = "Ines was born in Porto and Tariq was born in Lahore.";
    let expected = ["Ines | place of birth | Porto", "Tariq | place of birth | Lahore"];
    assert_eq!(facts(text, &extract(text)), expected);
}

#[test]
fn negation_and_mere_cooccurrence_state_nothing() {
    for text in
        ["Ines Varga was not born in Porto.", "Ines Varga read about Sony on the train to Osaka."]
    {
        assert_eq!(facts(text, &extract(text)), [""; 0]);
    }
}

#[test]
fn a_decomposed_name_keeps_its_last_accent() {
    for name in ["José", "Jose\u{301}"] {
        let text = format!("{name} lives in Tromsø.");
        assert_eq!(extract(&text).entities[0].span, 0..name.len());
    }
}

#[test]
fn a_heading_does_not_join_the_name_below_it() {
    for blank_line in ["\n\n", "\r\n \r\n"] {
        let text = format!("Albert Einstein{blank_line}Einstein was born in Ulm.");
        let found = extract(&text);
        let names: Vec<_> = found.entities.iter().map(|e| &text[e.span.clone()]).collect();
        assert_eq!(names, ["Albert Einstein", "Einstein", "Ulm"]);
    }
}

#[test]
fn every_span_slices_its_text() {
    // Random weights tag far more, and far stranger, spans than a trained model does.
    let model = exported("rrc-tiny", Precision::F32, &Config::default());
    let mut spans = 0;
    for text in awkward_texts() {
        let found = model.extract(&text, Options::default().threshold(0.9)).unwrap();
        let in_units =
            model.extract(&text, Options::default().threshold(1.0).offsets(Offsets::Utf16));
        let units: Vec<_> = text.encode_utf16().collect();
        assert!(found.entities.is_sorted_by(|a, b| a.span.end <= b.span.start), "{text:?}");
        for (entity, same) in found.entities.iter().zip(in_units.unwrap().entities) {
            let name = &text[entity.span.clone()];
            assert!(!name.is_empty() && name == name.trim(), "{name:?} in {text:?}");
            assert_eq!(name, String::from_utf16(&units[same.span]).unwrap());
            spans += 1;
        }
    }
    assert!(spans > 500, "only {spans} spans were tried");
}

#[test]
fn a_text_reads_the_same_however_it_was_saved() {
    let short = read("rrc-wiki/texts.txt").replace('\n', " ");
    for text in [short.clone(), short.replace(". ", &format!(". {FILLER}")).repeat(3)] {
        let wrapped = |newline| {
            let words: Vec<_> = text.split(' ').collect();
            words.chunks(7).map(|line| line.join(" ") + newline).collect::<String>()
        };
        let expected = facts(&text, &extract(&text));
        assert!(expected.len() > 10);
        for saved in [format!("\u{feff}{text}\n"), wrapped("\n   "), wrapped("\r\n")] {
            assert_eq!(facts(&saved, &extract(&saved)), expected);
        }
    }
}

#[test]
fn a_fact_after_long_filler_is_found_once() {
    let text = FILLER.repeat(250) + CURIE;
    let found = extract(&text);
    assert_eq!(facts(&text, &found), [BORN]);
    assert_eq!(found.entities[found.triples[0].object].span.end, text.len() - 1);
}

#[test]
fn a_fact_of_two_sentences_is_found_wherever_a_window_ends() {
    for before in 8..16 {
        let text = FILLER.repeat(before)
            + "Marie Curie was a physicist. She was born in Warsaw. "
            + &FILLER.repeat(30);
        let found = extract(&text);
        assert_eq!(facts(&text, &found).iter().filter(|fact| *fact == BORN).count(), 1, "{before}");
        assert_eq!(
            found.entities.iter().filter(|e| &text[e.span.clone()] == "Marie Curie").count(),
            1
        );
    }
}

#[test]
fn a_text_with_no_sentences_or_no_spaces_is_read_to_its_end() {
    for start in
        ["and so it went on ".repeat(500), "x".repeat(1 << 20), "Ines, Tariq, ".repeat(200)]
    {
        let text = format!("{start} Marie Curie was born in Warsaw");
        assert_eq!(extract(&text).entities.last().unwrap().span, text.len() - 6..text.len());
    }
}

#[test]
fn neighbours_and_threads_do_not_move_a_result() {
    let texts = read("rrc-wiki/texts.txt") + &FILLER.repeat(28);
    let texts: Vec<_> = texts.lines().chain(texts.lines().rev()).collect();
    let alone: Vec<_> = texts.iter().map(|text| Ok(extract(text))).collect();
    let documents: Vec<_> = texts.iter().copied().map(Document::new).collect();
    let model = extractor(Config::default().threads(3));
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                assert_eq!(model.extract_batch(&documents, &Options::default()).unwrap(), alone)
            });
        }
    });
}

#[test]
fn neighbours_do_not_move_a_result_of_an_int8_file_of_format_1() {
    let path = crate::support::fixture("format-1/rrc-tiny-int8.relata");
    let (model, options) =
        (relata::Model::open(path, &Config::default()).unwrap(), Options::default());
    let texts = ["Ines was born in Porto.", "Ines was born in Lahore.", "Porto was born in Ines."];
    let alone = texts.map(|text| model.extract(text, &options));
    assert!(alone.iter().any(|found| !found.as_ref().unwrap().entities.is_empty()));
    assert_eq!(model.extract_batch(&texts.map(Document::new), &options).unwrap(), alone);
}

#[test]
fn a_call_chooses_its_threshold_and_relations() {
    let text = "Marie Curie was born in Warsaw and studied at the University of Paris.";
    let with = |options: &Options| facts(text, &EXTRACTOR.extract(text, options).unwrap());
    assert_eq!(
        with(&Options::default()),
        [BORN, "Marie Curie | educated at | University of Paris"]
    );
    assert_eq!(with(Options::default().relation("place of birth")), [BORN]);
    assert_eq!(with(Options::default().threshold(1.0)), [""; 0]);
    assert_eq!(with(Options::default().threshold(0.0)).len(), 3 * 2 * EXTRACTOR.relations().len());
}
