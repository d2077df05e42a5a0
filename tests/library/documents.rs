//! Batches, callers' entities, and calls that are wrong.

use std::time::{Duration, Instant};

use relata::{
    Cancel, Document, ErrorKind, Extraction, GivenEntity, MAX_TEXT_BYTES, Offsets, Options, TypedBy,
};

use crate::support::{EXTRACTOR, facts};

#[test]
fn a_bad_document_fails_alone() {
    let huge = vec![b' '; MAX_TEXT_BYTES + 1];
    let texts: [&[u8]; 6] =
        [b"Ines runs Kestrel.", b"", b"  ", b"Ines \xff\xfe", &huge, b"Ines\0 left Porto."];
    let results = EXTRACTOR.extract_batch(&texts.map(Document::new), &Options::default()).unwrap();
    assert_eq!(results[0].as_ref().unwrap().entities[0].span, 0..4);
    assert_eq!(results[1..3], [Ok(Extraction::default()), Ok(Extraction::default())]);
    assert_eq!(results[3].as_ref().unwrap_err().to_string(), "the text is not UTF-8: see byte 5");
    assert_eq!(results[4].as_ref().unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(results[5].as_ref().unwrap().entities[1].span, 11..16);
}

#[test]
fn given_entities_are_honoured_and_keep_their_order() {
    let text = "Lyon Foods is based in Lyon";
    let given =
        [GivenEntity { span: 23..27, kind: Some("LOC") }, GivenEntity { span: 0..10, kind: None }];
    let found =
        EXTRACTOR.extract(Document::new(text).with_entities(&given), &Options::default()).unwrap();
    let entities: Vec<_> =
        found.entities.iter().map(|e| (e.span.clone(), &*EXTRACTOR.types()[e.kind])).collect();
    assert_eq!(entities, [(23..27, "LOC"), (0..10, "ORG")]);
    assert!(found.entities.iter().map(|e| e.typed_by).eq([TypedBy::Caller, TypedBy::Tagger]));
    assert!(facts(text, &found).contains(&"Lyon Foods | headquarters location | Lyon".to_owned()));
}

#[test]
fn the_models_own_entities_given_back_give_its_own_triples() {
    let text = "🦊 Zoë Marsh was born in Tromsø. It rained for most of that day. ".repeat(60);
    let mut options = Options::default();
    let own = EXTRACTOR.extract(&text, options.offsets(Offsets::Utf16)).unwrap();
    let given: Vec<_> =
        own.entities.iter().map(|e| GivenEntity { span: e.span.clone(), kind: None }).collect();
    let again = EXTRACTOR.extract(Document::new(&text).with_entities(&given), &options).unwrap();
    assert!(own.entities.len() >= 120 && !own.triples.is_empty());
    assert_eq!(again.triples, own.triples);
}

#[test]
fn a_bad_given_entity_is_named() {
    let error = |span, kind| {
        let given = [GivenEntity { span: 0..4, kind: None }, GivenEntity { span, kind }];
        let document = Document::new("Ines left Porto").with_entities(&given);
        EXTRACTOR.extract(document, &Options::default()).unwrap_err().to_string()
    };
    assert_eq!(error(10..16, None), "the span 10..16 goes past the end of its text");
    assert!(error(10..15, Some("CITY")).starts_with("entity 1: unknown type \"CITY\""));
}

#[test]
fn a_wrong_call_says_why() {
    let error = |options: &Options| EXTRACTOR.extract("Ines", options).unwrap_err();
    assert!(
        error(Options::default().relation("born"))
            .to_string()
            .starts_with("unknown relation \"born\"")
    );
    assert_eq!(error(Options::default().threshold(f32::NAN)).kind(), ErrorKind::Argument);
    let error = EXTRACTOR.score(&[], &Options::default()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "extractor is an RRC model, which extracts; to score, open a CGRE model"
    );
}

#[test]
fn a_long_call_can_be_cancelled() {
    // Many minutes of work.
    let (text, cancel) = ("Ines was born in Porto. ".repeat(2_000_000), Cancel::default());
    let (model, start) = (&*EXTRACTOR, Instant::now());
    let result = std::thread::scope(|scope| {
        let call = scope.spawn(|| model.extract(&text, Options::default().cancel(&cancel)));
        std::thread::sleep(Duration::from_millis(300));
        cancel.trigger();
        call.join().unwrap()
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(start.elapsed() < Duration::from_secs(60));
}
