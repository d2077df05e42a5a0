//! Documents as HTML: each text with its entities marked, beside its triples.

use std::io::{self, Write};

use super::Line;
use crate::html::{Mark, Page, Text};

/// A mention with more relations shows only their numbers, so that the text stays readable.
const MOST_NAMED: usize = 2;

pub const PAGE: Page = Page {
    title: "Entities and relations",
    style: include_str!("page.css"),
    script: include_str!("page.js"),
    controls: "<p>A relation follows its subject in the text. Point at it to see both entities.</p>",
};

pub fn document(to: &mut impl Write, name: &str, text: &[u8], line: &Line<'_>) -> io::Result<()> {
    let text = String::from_utf8_lossy(text);
    // A caller's entities may come in any order.
    let mut order: Vec<_> = (0..line.entities.len()).collect();
    order.sort_by_key(|&entity| line.entities[entity].start);
    let (mut place, mut triples_of) = (vec![0; order.len()], vec![Vec::new(); order.len()]);
    order.iter().enumerate().for_each(|(own, &entity)| place[entity] = own);
    line.triples.iter().enumerate().for_each(|(own, triple)| triples_of[triple.subject].push(own));

    write!(to, r#"<section><h2>{}</h2><div class="text" dir="auto">"#, Text(name))?;
    let mut done = 0;
    for index in order {
        let entity = &line.entities[index];
        write!(to, "{}", Text(&text[done..entity.start]))?;
        write!(to, "{}>{}</mark>", Mark(entity.kind), Text(&entity.text))?;
        for &triple in &triples_of[index] {
            let (number, relation) = (triple + 1, Text(line.triples[triple].relation));
            let is_named = triples_of[index].len() <= MOST_NAMED;
            let label = if is_named { format!("{number} {relation}") } else { number.to_string() };
            write!(to, r#"<a class="relation" data-triple="{triple}" "#)?;
            write!(to, r#"data-label="{label}" title="{relation}"></a>"#)?;
        }
        done = entity.end;
    }
    writeln!(to, "{}</div><ol>", Text(&text[done..]))?;
    for (number, triple) in line.triples.iter().enumerate() {
        let [subject, object] = [triple.subject, triple.object].map(|entity| place[entity]);
        let places = format_args!(r#"data-subject="{subject}" data-object="{object}""#);
        let [subject, object] =
            [triple.subject, triple.object].map(|entity| &line.entities[entity]);
        writeln!(
            to,
            r#"<li tabindex="0" data-triple="{number}" {places}>{}>{}</mark> <span class="relation">{}</span> {}>{}</mark> <small>{:.2}</small></li>"#,
            Mark(subject.kind),
            Text(&subject.text),
            Text(triple.relation),
            Mark(object.kind),
            Text(&object.text),
            triple.score,
        )?;
    }
    writeln!(to, "</ol></section>")
}
