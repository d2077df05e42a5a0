//! Facts as HTML: a list to filter, with the evidence.

use std::io::{self, Write};

use super::line::{Evidence, Line};
use crate::html::{Mark, Page, Text};

pub const PAGE: Page = Page {
    title: "Facts",
    style: include_str!("page.css"),
    script: include_str!("page.js"),
    controls: r#"<input id="words" type="search" placeholder="Filter by name or relation" aria-label="Filter by name or relation">
<select id="relation" aria-label="Relation"><option value="">Every relation</option></select>
<label>Score from <input id="least" type="number" min="0" max="1" step="0.05" value="0"></label>
<output id="count"></output>"#,
};

pub fn fact(to: &mut impl Write, line: &Line<'_>) -> io::Result<()> {
    let Line { subject, object, score, sentences, .. } = line;
    let plural = if *sentences == 1 { "" } else { "s" };
    writeln!(
        to,
        r#"<article data-score="{score}"><h2><span class="fact">{}>{}</mark> <span class="relation">{}</span> {}>{}</mark></span> <small>{score:.3} · {sentences} sentence{plural}</small></h2>"#,
        Mark(subject.kind),
        Text(subject.name),
        Text(line.relation),
        Mark(object.kind),
        Text(object.name),
    )?;
    let (best, rest) = line.evidence.split_at(1);
    quote(to, line, &best[0])?;
    if !rest.is_empty() {
        writeln!(to, "<details><summary>More evidence</summary>")?;
        rest.iter().try_for_each(|evidence| quote(to, line, evidence))?;
        write!(to, "</details>")?;
    }
    writeln!(to, "</article>")
}

fn quote(to: &mut impl Write, line: &Line<'_>, evidence: &Evidence<'_>) -> io::Result<()> {
    let Evidence { text, span, weight, .. } = evidence;
    write!(to, r#"<blockquote dir="auto">"#)?;
    let mut names = [(evidence.subject, line.subject.kind), (evidence.object, line.object.kind)];
    names.sort_by_key(|(name, _)| name.start);
    let mut done = 0;
    for (name, kind) in names.into_iter().filter(|(name, _)| !name.is_empty()) {
        let name = name.start - span.start..name.end - span.start;
        write!(to, "{}{}>", Text(&text[done..name.start]), Mark(kind))?;
        write!(to, "{}</mark>", Text(&text[name.clone()]))?;
        done = name.end;
    }
    write!(to, "{}<small><bdi>{}</bdi>", Text(&text[done..]), Text(&evidence.source()))?;
    if evidence.instance.is_none() {
        write!(to, ", bytes {}–{}", span.start, span.end)?;
    }
    writeln!(to, " · attention {weight:.2}</small></blockquote>")
}
