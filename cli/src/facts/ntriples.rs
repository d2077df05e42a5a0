//! Facts as RDF.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::line::Line;

const LABEL: &str = "<http://www.w3.org/2000/01/rdf-schema#label>";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');

pub struct NTriples<'a> {
    base: &'a str,
    labelled: HashSet<&'a str>,
}

/// Checks the flag's value.
pub fn base(iri: &str) -> Result<String, &'static str> {
    let scheme = iri.split_once(':').map_or("", |(scheme, _)| scheme);
    let is_absolute = !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_alphabetic());
    let end = if iri.ends_with(char::is_alphanumeric) { "/" } else { "" };
    (is_absolute && can_stand(iri))
        .then(|| format!("{iri}{end}"))
        .ok_or("it must be an absolute IRI")
}

fn can_stand(iri: &str) -> bool {
    !iri.contains(|c: char| c.is_whitespace() || c.is_control() || "<>\"{}|^`\\".contains(c))
}

impl<'a> NTriples<'a> {
    pub fn new(base: &'a str) -> Self {
        Self { base, labelled: HashSet::new() }
    }

    /// An entity's label follows its first fact.
    pub fn write(&mut self, to: &mut impl Write, line: &Line<'a>) -> Result<()> {
        let entities = [&line.subject, &line.object];
        let [subject, object] = entities.map(|entity| self.iri("entity", entity.id));
        writeln!(to, "{subject} {} {object} .", self.iri("relation", line.relation))?;
        for (entity, iri) in entities.into_iter().zip([subject, object]) {
            if self.labelled.insert(entity.id) {
                // JSON's escapes are all N-Triples' too.
                writeln!(to, "{iri} {LABEL} {} .", serde_json::to_string(entity.name)?)?;
            }
        }
        Ok(())
    }

    fn iri(&self, kind: &str, id: &str) -> String {
        let is_iri = ["http://", "https://", "urn:"].iter().any(|scheme| id.starts_with(scheme));
        if is_iri && can_stand(id) {
            return format!("<{id}>");
        }
        let id = if kind == "relation" { &id.replace(' ', "_") } else { id };
        format!("<{}{kind}/{}>", self.base, utf8_percent_encode(id, ESCAPED))
    }
}
