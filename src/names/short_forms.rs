//! Joins a document's short forms, such as "Curie" or "IBM", to the names that they shorten.
//!
//! A wrong join gives a false fact, and a missed one only hides a fact. So a form that could
//! shorten the names of two entities joins neither, and "York" never joins "New York".

use std::cmp::Reverse;

use foldhash::HashMap;

use super::normalise;
use crate::typing::{is_company, is_person};

/// A longer "name" is a title or a list, and its forms would cost the square of its length.
const MAX_WORDS: usize = 12;
const GENERATIONS: [&str; 2] = ["jr", "sr"];
const TITLES: [&str; 16] = [
    "captain",
    "dame",
    "dr",
    "emperor",
    "general",
    "king",
    "lady",
    "lord",
    "mr",
    "pope",
    "president",
    "professor",
    "queen",
    "saint",
    "senator",
    "sir",
];
const NOT_IN_ACRONYMS: [&str; 8] = ["&", "and", "de", "for", "in", "of", "on", "the"];
/// Those that end no other kind of name.
const LEGAL_FORMS: [&str; 11] = [
    "corp",
    "corporation",
    "gmbh",
    "inc",
    "incorporated",
    "limited",
    "llc",
    "llp",
    "ltd",
    "oyj",
    "plc",
];
/// What else a company's everyday name leaves off.
const COMPANY_WORDS: &[&str] = &[
    "&",
    "ab",
    "ag",
    "airlines",
    "airways",
    "asa",
    "bv",
    "co",
    "communications",
    "company",
    "computer",
    "computers",
    "electronics",
    "enterprises",
    "foods",
    "group",
    "holdings",
    "industries",
    "laboratories",
    "labs",
    "motor",
    "motors",
    "nv",
    "pharmaceuticals",
    "pty",
    "sa",
    "se",
    "software",
    "spa",
    "systems",
    "technologies",
];

/// One of a document's distinct names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    /// In its normal form.
    pub text: String,
    /// The name of its entity type.
    pub kind: &'a str,
    /// Only such a name can be an acronym.
    pub is_in_capitals: bool,
}

impl<'a> Name<'a> {
    /// The name of a mention of type `kind`, which the text has as `written`.
    pub fn new(written: &str, kind: &'a str) -> Self {
        Self {
            text: normalise(written),
            kind,
            is_in_capitals: !written.contains(char::is_lowercase),
        }
    }
}

/// "apple" for the company "apple inc".
pub(crate) fn without_legal_form<'a>(name: &'a Name<'_>) -> Option<&'a str> {
    let (short, last) = name.text.rsplit_once(' ')?;
    (is_company(name.kind) && LEGAL_FORMS.contains(&last)).then_some(short)
}

/// For each name, in the order that they first appear, the index of its entity's fullest name,
/// which may be its own.
///
/// `are_apart` tells whether two names are known to be two entities, as John Adams and John Quincy
/// Adams are in a document that states a fact between them.
pub fn full_names(names: &[Name<'_>], are_apart: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let words: Vec<_> = names.iter().map(|name| words(&name.text)).collect();
    let mut longest_first: Vec<_> = (0..names.len()).collect();
    longest_first.sort_by_key(|&name| Reverse(words[name].len()));

    // "Albert Einstein" is not short for a "Hans Albert Einstein" who comes up later.
    let is_namesake = |name: usize, longer: usize| {
        let first = |own: usize| words[own].iter().find(|word| !TITLES.contains(word));
        name < longer && is_person(names[name].kind) && first(name) != first(longer)
    };
    let mut full: Vec<_> = (0..names.len()).collect();
    // The one entity that each form stands for, or none once there are two.
    let mut meanings: HashMap<(&str, Form), Option<usize>> = HashMap::default();
    for index in longest_first {
        let (Name { text, kind, is_in_capitals }, words) = (&names[index], &words[index]);
        let meaning = |form| meanings.get(&(*kind, form));
        let meaning = meaning(Form::Words(words.join(" ")))
            .or_else(|| meaning(Form::Acronym(text.clone())).filter(|_| *is_in_capitals));
        if let Some(&Some(entity)) = meaning
            && !(words.len() > 1 && (are_apart(index, entity) || is_namesake(index, entity)))
        {
            full[index] = entity;
        }
        for form in forms(words, kind) {
            let meaning = meanings.entry((kind, form)).or_insert(Some(full[index]));
            *meaning = meaning.filter(|&entity| entity == full[index]);
        }
    }
    full
}

/// The forms of `name` that are one word.
pub(crate) fn short_words(name: &Name<'_>) -> impl Iterator<Item = Form> + use<> {
    let is_one_word = |form: &Form| !matches!(form, Form::Words(words) if words.contains(' '));
    forms(&words(&name.text), name.kind).into_iter().skip(1).filter(is_one_word)
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Words(String),
    Acronym(String),
}

fn words(name: &str) -> Vec<&str> {
    name.split([' ', ',']).filter(|word| !word.is_empty()).collect()
}

/// The forms of a name, its own first: the same name in other capitals is the same entity.
fn forms(words: &[&str], kind: &str) -> Vec<Form> {
    let mut forms = vec![words.join(" ")];
    let mut acronyms = Vec::new();
    if (2..=MAX_WORDS).contains(&words.len()) {
        acronyms.extend([acronym(words, &NOT_IN_ACRONYMS), acronym(words, &[])]);
        if is_person(kind) {
            forms.extend(person_forms(words));
        } else if is_company(kind) {
            let is_left_off = |word| LEGAL_FORMS.contains(word) || COMPANY_WORDS.contains(word);
            let lengths = (1..words.len()).rev().take_while(|&n| is_left_off(&words[n]));
            for short in lengths.map(|length| &words[..length]) {
                forms.push(short.join(" "));
                acronyms.push(acronym(short, &NOT_IN_ACRONYMS));
            }
        }
    }
    let acronyms = acronyms.into_iter().flatten().map(Form::Acronym);
    forms.into_iter().map(Form::Words).chain(acronyms).collect()
}

/// The first name, the name without its first words, and the name without its middle.
fn person_forms(words: &[&str]) -> Vec<String> {
    let words = match words {
        [name @ .., last] if GENERATIONS.contains(last) => name,
        _ => words,
    };
    let mut forms = vec![words[0].to_owned()];
    forms.extend((1..words.len()).map(|first| words[first..].join(" ")));
    if let [first, _, .., last] = words {
        forms.push(format!("{first} {last}"));
    }
    forms
}

fn acronym(words: &[&str], left_out: &[&str]) -> Option<String> {
    let words = words.iter().filter(|word| !left_out.contains(word));
    let letters: String = words.filter_map(|word| word.chars().next()).collect();
    (letters.chars().nth(1).is_some() && letters.chars().all(char::is_alphabetic))
        .then_some(letters)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The full name of the last of `written`. A name is of type `kind` unless it says otherwise.
    fn full_name<'a>(kind: &str, written: &[&'a str], related: bool) -> &'a str {
        let name = |written: &&'a str| {
            let (text, kind) = written.split_once('/').unwrap_or((written, kind));
            Name::new(text, kind)
        };
        let names: Vec<_> = written.iter().map(name).collect();
        written[*full_names(&names, |_, _| related).last().unwrap()]
    }

    #[test]
    fn a_short_form_joins_the_one_name_that_it_fits() {
        for (kind, names) in [
            ("PER", &["Marie Curie", "Curie"][..]),
            ("PER", &["Marie Curie", "MARIE CURIE", "Pierre Curie", "Marie"]),
            ("PER", &["Marie Skłodowska Curie", "Marie Curie", "Curie"]),
            ("Person", &["Vincent van Gogh", "van Gogh"]),
            ("PER", &["Martin Luther King, Jr.", "King"]),
            ("PER", &["John F. Kennedy", "JFK"]),
            ("ORG", &["Acorn Computers Ltd.", "Acorn Computers", "Acorn"]),
            ("ORG", &["International Business Machines Corp.", "I.B.M."]),
            ("LOC", &["the United States of America", "USA"]),
        ] {
            assert_eq!(full_name(kind, names, false), names[0]);
        }
    }

    #[test]
    fn a_doubtful_form_joins_nothing() {
        for (kind, names) in [
            ("PER", &["Marie Curie", "Pierre Curie", "Curie"][..]),
            ("PER", &["George W. Bush", "George H. W. Bush", "George Bush"]),
            ("PER", &["George H. W. Bush", "George W. Bush"]),
            ("PER", &["Martin Luther King", "Martin Luther"]),
            ("PER", &["Abraham Lincoln", "Al"]),
            ("PER", &["George Washington", "Washington/LOC"]),
            ("ORG", &["Sony Music", "Sony"]),
            ("LOC", &["New York", "York"]),
            ("NUM", &["1 000", "10"]),
        ] {
            assert_eq!(full_name(kind, names, false), names[names.len() - 1]);
        }
        for (names, full) in [
            (["Albert Einstein", "Hans Albert Einstein"], [0, 1]),
            (["Gabriel García Márquez", "García Márquez"], [0, 0]),
            (["Walter Scott", "Sir Walter Scott"], [1, 1]),
            (["Marie Curie", "Marie Skłodowska Curie"], [1, 1]),
        ] {
            assert_eq!(full_names(&names.map(|name| Name::new(name, "PER")), |_, _| false), full);
        }
        assert_eq!(full_name("PER", &["John Quincy Adams", "John Adams"], true), "John Adams");
    }
}
