//! What the self-contained pages share.

use std::fmt::{self, Display};
use std::io::{self, Write};

pub const CLOSE: &str = "</main>\n</body>\n</html>\n";
const STYLE: &str = include_str!("page.css");

pub struct Page {
    pub title: &'static str,
    pub style: &'static str,
    pub script: &'static str,
    /// What stands below the title.
    pub controls: &'static str,
}

impl Page {
    /// Its policy lets it load nothing.
    pub fn open(&self, to: &mut impl Write) -> io::Result<()> {
        let Self { title, style, script, controls } = self;
        write!(
            to,
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}{style}</style>
<script type="module">
{script}</script>
</head>
<body>
<header>
<h1>{title}</h1>
{controls}
</header>
<main>
"#
        )
    }
}

/// A user's text, which stays text in an element or a quoted attribute.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        html_escape::encode_quoted_attribute(self.0).fmt(f)
    }
}

/// Opens the mark of an entity, in its type's colour.
pub struct Mark<'a>(pub &'a str);

impl Display for Mark<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const USUAL: [(&str, u32); 6] =
            [("PER", 25), ("ORG", 255), ("LOC", 150), ("TIME", 95), ("NUM", 200), ("MISC", 320)];
        let usual = USUAL.iter().find(|(kind, _)| *kind == self.0).map(|&(_, hue)| hue);
        let own = || self.0.bytes().fold(0, |hue, byte| (hue * 31 + u32::from(byte) * 47) % 360);
        write!(
            f,
            r#"<mark data-type="{}" style="--hue:{}""#,
            Text(self.0),
            usual.unwrap_or_else(own)
        )
    }
}

pub fn failure(to: &mut impl Write, message: &str) -> io::Result<()> {
    writeln!(to, r#"<p class="failure">{}</p>"#, Text(message))
}
