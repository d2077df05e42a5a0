//! Which of a model's types a gazetteer's or a tagger's label means.

use indexmap::IndexMap;

use crate::options::find_label;
use crate::{ErrorKind, Result};

const PEOPLE: &[&str] = &["per", "pers", "person", "peop", "people"];
const COMPANIES: &[&str] = &["org", "organization", "organisation", "company"];
/// What data sets call the same type, the likeliest first.
const SYNONYMS: [&[&str]; 4] =
    [PEOPLE, COMPANIES, &["loc", "location", "gpe", "place"], &["time", "date"]];

fn is_among(kind: &str, names: &[&str]) -> bool {
    names.iter().any(|name| kind.eq_ignore_ascii_case(name))
}

pub(crate) fn is_person(kind: &str) -> bool {
    is_among(kind, PEOPLE)
}

pub(crate) fn is_company(kind: &str) -> bool {
    is_among(kind, COMPANIES)
}

/// The type of this name, else the one that differs from it only in case.
pub(crate) fn type_named(types: &[String], name: &str) -> Result<usize> {
    find_label(types, "type", name)
        .or_else(|error| types.iter().position(|kind| is_among(kind, &[name])).ok_or(error))
}

/// From labels to the names of types, as the caller gave it.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypeMap(pub IndexMap<String, String>);

impl TypeMap {
    pub(super) fn check(&self, types: &[String]) -> Result<()> {
        self.0.iter().try_for_each(|(label, kind)| {
            let about = |error| format!("the type for the label {label:?}: {error}");
            type_named(types, kind).map(drop).map_err(|e| ErrorKind::Argument.error(about(e)))
        })
    }

    fn mapped<'a>(&'a self, label: &'a str) -> &'a str {
        self.0.get(label).map_or(label, String::as_str)
    }

    /// For a gazetteer's type.
    pub(super) fn of_listed(&self, types: &[String], label: &str) -> Result<usize> {
        type_named(types, self.mapped(label))
    }

    /// For a tagger's label. The user did not choose its words, so their synonyms count.
    pub(super) fn of_tagged(&self, types: &[String], label: &str) -> Result<usize> {
        self.of_listed(types, label).or_else(|error| {
            let synonyms = SYNONYMS.into_iter().filter(|names| is_among(label, names)).flatten();
            synonyms.into_iter().find_map(|name| type_named(types, name).ok()).ok_or(error)
        })
    }

    /// Adds a type for each label that `find` has none for.
    pub(super) fn extend_types<'a>(
        &self,
        types: &mut Vec<String>,
        labels: impl Iterator<Item = &'a str>,
        find: fn(&Self, &[String], &str) -> Result<usize>,
    ) {
        for label in labels {
            if find(self, types, label).is_err() {
                types.push(self.mapped(label).to_owned());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_means_the_mapped_type_else_its_namesake_else_a_synonym() {
        let types = ["GPE", "Loc", "PERSON", "DATE"].map(String::from);
        let map = TypeMap([("CITY".into(), "GPE".into())].into());
        let kinds = ["CITY", "LOC", "PER", "TIME", "NUM"].map(|l| map.of_tagged(&types, l).ok());
        assert_eq!(kinds, [Some(0), Some(1), Some(2), Some(3), None]);
        assert!(map.of_listed(&types, "PER").is_err());
        assert!(map.check(&types[1..]).unwrap_err().to_string().contains("\"CITY\""));
    }
}
