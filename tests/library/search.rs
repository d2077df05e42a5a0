//! Index terms, and the query terms that find them.

use std::time::{Duration, Instant};

use relata::Wanted::{Any, Id, Name};
use relata::{
    Config, Document, ErrorKind, Extraction, Gazetteer, GivenEntity, MAX_TERM_BYTES, Model,
    Offsets, Options, Term, Wanted,
};

use crate::support::{EXTRACTOR, awkward_texts, extract, extractor};

const BORN: Option<&str> = Some("place of birth");
const CURIE: &str = "Marie Curie won two Nobel Prizes. Curie was born in Warsaw.";

/// A text in an index of its own.
struct Indexed<'a> {
    model: &'a Model,
    text: &'a str,
    terms: Vec<Term>,
}

impl<'a> Indexed<'a> {
    fn new(model: &'a Model, text: &'a str, ids: &[(&str, &str)]) -> Self {
        let found = extract(text);
        let id = |entity: &relata::Entity| {
            ids.iter().find(|(name, _)| *name == &text[entity.span.clone()]).map(|&(_, id)| id)
        };
        let ids: Vec<_> = found.entities.iter().map(id).collect();
        let terms = model.index_terms(text, &found, &ids, &Options::default()).unwrap();
        Self { model, text, terms }
    }

    fn evidence(
        &self,
        subject: Wanted<'_>,
        relation: Option<&str>,
        object: Wanted<'_>,
    ) -> Vec<&str> {
        let query = self.model.query_term(subject, relation, object).unwrap();
        let found = self.terms.iter().filter(|term| term.text == query);
        found.map(|term| &self.text[term.span.clone()]).collect()
    }

    fn has(&self, subject: Wanted<'_>, relation: Option<&str>, object: Wanted<'_>) -> bool {
        !self.evidence(subject, relation, object).is_empty()
    }
}

/// The names with `separator` between them, each a given entity, and every pair related once.
fn related(names: &[&str], separator: &str) -> (String, Extraction) {
    let (mut text, mut given) = (String::new(), Vec::new());
    for name in names {
        given.push(GivenEntity { span: text.len()..text.len() + name.len(), kind: Some("PER") });
        text.extend([name, separator]);
    }
    let mut options = Options::default();
    options.threshold(0.0).relation("spouse");
    let found = EXTRACTOR.extract(Document::new(&text).with_entities(&given), &options).unwrap();
    (text, found)
}

#[test]
fn every_way_to_ask_finds_a_triple_and_none_matches_across_two() {
    let index =
        Indexed::new(&EXTRACTOR, "Ines Varga was born in Porto. Tariq Osei works for Sony.", &[]);
    let (ines, porto, sony) = (Name("ines  VARGA"), Name("Porto"), Name("Sony"));
    for subject in [ines, Any] {
        for (relation, object) in [(BORN, porto), (BORN, Any), (None, porto)] {
            assert_eq!(index.evidence(subject, relation, object), ["Ines Varga was born in Porto"]);
        }
    }
    assert!(index.has(ines, None, Any) && index.has(Any, Some("Employer"), sony));
    assert!(index.has(Any, Some("place_of_birth"), Any));
    assert!(!index.has(ines, Some("employer"), Any) && !index.has(ines, None, sony));
    assert!(!index.has(Any, BORN, sony) && !index.has(porto, BORN, ines));
}

#[test]
fn a_short_form_is_indexed_under_the_full_name_that_its_document_gives() {
    let index = Indexed::new(&EXTRACTOR, CURIE, &[]);
    assert!(index.evidence(Name("Marie Curie"), BORN, Any).contains(&"Curie was born in Warsaw"));
    assert!(index.has(Name("Curie"), BORN, Name("Warsaw")));

    let text = "Curie was born in Warsaw. Years later, crowds cheered Marie Curie.";
    let mut found = extract(text);
    found.triples.retain(|triple| triple.subject == 0);
    let terms = EXTRACTOR.index_terms(text, &found, &[], &Options::default()).unwrap();
    assert!(Indexed { model: &EXTRACTOR, text, terms }.has(Name("Marie Curie"), BORN, Any));
}

#[test]
fn a_callers_id_reaches_the_short_forms_unless_they_have_another() {
    let index = Indexed::new(&EXTRACTOR, CURIE, &[("Marie Curie", "Q7186")]);
    assert!(index.evidence(Id("Q7186"), BORN, Any).contains(&"Curie was born in Warsaw"));
    assert!(!index.has(Id("q7186"), BORN, Any) && !index.has(Name("#Q7186"), BORN, Any));

    let index = Indexed::new(&EXTRACTOR, CURIE, &[("Marie Curie", "Q7186"), ("Curie", "Q37463")]);
    assert_eq!(index.evidence(Id("Q37463"), BORN, Any), ["Curie was born in Warsaw"]);
    assert!(!index.evidence(Name("Marie Curie"), BORN, Any).contains(&"Curie was born in Warsaw"));
}

fn with_gazetteer(rows: &str) -> Model {
    let table = format!("name,type,id\n{rows}");
    extractor(Config::default().gazetteer(Gazetteer::read(table.as_bytes()).unwrap()))
}

#[test]
fn a_gazetteers_aliases_find_each_other_and_their_id() {
    let model = with_gazetteer(
        "Marie Curie,PER,Q7186\nMaria Skłodowska,PER,Q7186\nU.S.,LOC,Q30\nUnited States,LOC,Q30",
    );
    let index = Indexed::new(&model, CURIE, &[]);
    assert!(index.has(Name("MARIA SKŁODOWSKA"), BORN, Any) && index.has(Id("Q7186"), BORN, Any));
    let index = Indexed::new(&model, "Tariq Osei was born in the US.", &[]);
    for country in [Name("US"), Name("U.S."), Name("the United States"), Id("Q30")] {
        assert!(index.has(Any, None, country), "{country:?}");
    }

    let linked = Indexed::new(&model, CURIE, &[("Marie Curie", "mine")]);
    assert!(linked.has(Id("mine"), BORN, Any) && linked.has(Name("Marie Curie"), BORN, Any));
    assert!(!linked.has(Id("Q7186"), BORN, Any));
}

#[test]
fn a_namesake_is_found_by_its_name_but_not_by_the_gazetteers_id() {
    for (row, name, text) in [
        ("Curie,PER", "Curie", CURIE),
        ("Curie,PER", "Curie", "Marie Curie married Pierre Curie. Curie was born in Warsaw."),
        ("Ford,ORG", "Ford", "Ford was born in Omaha and married Betty Bloomer."),
        ("ABC,ORG", "ABC", "The Australian Broadcasting Corporation (ABC) is based in Sydney."),
    ] {
        let model = with_gazetteer(&format!("{row},Q1\nAn Alias,ORG,Q1"));
        let index = Indexed::new(&model, text, &[]);
        assert!(index.has(Name(name), None, Any), "{text}");
        assert!(
            !index.has(Id("Q1"), None, Any) && !index.has(Name("An Alias"), None, Any),
            "{text}"
        );
    }
}

#[test]
fn a_company_is_found_without_its_legal_form() {
    let index = Indexed::new(&EXTRACTOR, "Tariq Osei works for Kestrel Inc. in Porto.", &[]);
    for name in ["Kestrel", "Kestrel, Inc."] {
        assert!(index.has(Any, Some("employer"), Name(name)), "{name}");
    }
}

#[test]
fn a_query_that_can_match_nothing_is_an_error() {
    for (subject, relation, message) in [
        (Name("Ines"), Some("birthplace"), "unknown relation \"birthplace\"; the model has ["),
        (Name("Ines"), Some(""), "unknown relation \"\""),
        (Name(" _"), BORN, "the query's subject is blank"),
        (Id(""), BORN, "the query's subject is blank"),
        (Any, None, "a query needs a subject, a relation or an object"),
    ] {
        let error = EXTRACTOR.query_term(subject, relation, Any).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().starts_with(message),
            "{error}"
        );
    }
}

#[test]
fn terms_are_written_as_stored_indexes_have_them() {
    let term = |subject, object| EXTRACTOR.query_term(subject, BORN, object).unwrap();
    assert_eq!(term(Name("Zoë  Marsh"), Any), "zoë_marsh|place_of_birth|");
    assert_eq!(term(Id("m/0 a|B"), Name("the U.S.")), "#m/0%20a%7CB|place_of_birth|us");
    assert_eq!(term(Name("#1 100%\0"), Any), "%231_100%25%00|place_of_birth|");
    let long = "é".repeat(41);
    assert_eq!(term(Any, Name(&long)), format!("|place_of_birth|{}#a606a52ec31bc321", &long[..62]));
}

#[test]
fn names_that_look_like_terms_or_are_huge_stay_apart() {
    let long = ["x".repeat(3000) + "a", "x".repeat(3000) + "b"];
    let names = ["a|spouse|b", "a", "b|", &long[0], &long[1], "_"];
    let (text, found) = related(&names, " and ");
    let terms = EXTRACTOR.index_terms(&text, &found, &[], &Options::default()).unwrap();
    assert!(terms.iter().all(|term| term.text.len() <= MAX_TERM_BYTES));
    for (subject, name) in names[..5].iter().enumerate() {
        let query = EXTRACTOR.query_term(Name(name), None, Any).unwrap();
        let triples = terms.iter().filter(|term| term.text == query).map(|term| term.triple);
        assert_eq!(triples.map(|t| found.triples[t].subject).collect::<Vec<_>>(), [subject; 5]);
    }
}

#[test]
fn any_extraction_has_ordered_terms_that_its_own_names_find() {
    let mut options = Options::default();
    options.offsets(Offsets::Utf16).threshold(0.01);
    let mut asked = 0;
    for text in awkward_texts() {
        let (found, units) =
            (EXTRACTOR.extract(&text, &options).unwrap(), Vec::from_iter(text.encode_utf16()));
        let terms = EXTRACTOR.index_terms(&text, &found, &[], &options).unwrap();
        assert!(terms.is_sorted_by_key(|term| term.span.start));
        assert!(terms.iter().all(|term| !term.text.contains([' ', '\n', '\0'])));
        for triple in found.triples.iter().take(20) {
            let name = String::from_utf16(&units[found.entities[triple.subject].span.clone()]);
            if let Ok(query) = EXTRACTOR.query_term(Name(&name.unwrap()), None, Any) {
                assert!(terms.iter().any(|term| term.text == query), "{query:?} in {text:?}");
                asked += 1;
            }
        }
    }
    assert!(asked > 100, "{asked}");
}

#[test]
fn thousands_of_like_names_take_linear_time() {
    let names: Vec<_> = (0..5000).map(|number| format!("Ines V{number} Varga")).collect();
    let mut names: Vec<_> = names.iter().map(String::as_str).collect();
    names.extend(["Varga"; 100]);
    let (text, found) = related(&names, " came to the fair, as did a great many others. ");
    let start = Instant::now();
    let terms = EXTRACTOR.index_terms(&text, &found, &[], &Options::default()).unwrap();
    assert!(start.elapsed() < Duration::from_secs(5) && terms.len() <= 7 * found.triples.len());
}

#[test]
fn an_extraction_that_does_not_fit_is_an_error() {
    let mut found = extract(CURIE);
    let error = |text, found: &_, ids: &[_]| {
        EXTRACTOR.index_terms(text, found, ids, &Options::default()).unwrap_err().to_string()
    };
    assert!(error("Another text.", &found, &[]).contains("goes past the end"));
    assert!(error(CURIE, &found, &[Some("Q1")]).starts_with("there are 1 ids for"));
    found.entities.truncate(1);
    assert!(error(CURIE, &found, &[]).starts_with("triple 0 names an entity"));
}
