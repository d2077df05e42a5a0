//! Compares the relations of data with those of a model.

use std::fmt;

use indexmap::IndexMap;

use crate::Example;

/// A relation that data states and a model lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown<'a> {
    /// Its name in the data.
    pub relation: &'a str,
    /// How many labels have it.
    pub labels: usize,
    /// The first of their records.
    pub source: &'a str,
    /// The model's name that it may be a slip for.
    pub nearest: Option<&'a str>,
}

/// The stated relations of `examples` that are not among `known`, as they first appear.
pub fn unknown_relations<'a>(examples: &'a [Example], known: &'a [String]) -> Vec<Unknown<'a>> {
    let mut unknown = IndexMap::new();
    for example in examples {
        for relation in
            example.stated().map(|fact| &fact.relation).filter(|name| !known.contains(name))
        {
            let source = &example.source;
            let first =
                || Unknown { relation, labels: 0, source, nearest: nearest(relation, known) };
            unknown.entry(relation).or_insert_with(first).labels += 1;
        }
    }
    unknown.into_values().collect()
}

impl fmt::Display for Unknown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the model has no relation {:?}", self.relation)?;
        self.nearest.map_or(Ok(()), |nearest| write!(f, ", but it has {nearest:?}"))
    }
}

/// The one of `known` that `name` may be a slip for: the same but for case and punctuation, and
/// for one edit, or two in a long name. None if no name is that near.
pub fn nearest<'a>(name: &str, known: &'a [String]) -> Option<&'a str> {
    let name = letters(name);
    let most_edits = match name.chars().count() {
        ..5 => 0,
        5..20 => 1,
        _ => 2,
    };
    let edits = known.iter().map(|own| (strsim::osa_distance(&name, &letters(own)), own.as_str()));
    edits.min().filter(|&(edits, _)| edits <= most_edits).map(|(_, own)| own)
}

/// What is left of a name however it was spaced, cased or punctuated.
pub(crate) fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slip_is_near() {
        let known = ["degree", "place of birth", "part"].map(String::from);
        let near = ["degrees", "Place_Of_Birth", "place of death", "port"];
        assert_eq!(
            near.map(|name| nearest(name, &known)),
            [Some("degree"), Some("place of birth"), None, None]
        );
    }
}
