//! Searches a folder of text by its facts, with Tantivy.
//!
//!     relata-tantivy FOLDER 'Marie Curie | place of birth | ?' '? | employer | Sony'
//!
//! With no query among its arguments, it reads one from each line of its input.

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use relata::{Config, Model, Options, Wanted, collapse_spaces};
use tantivy::collector::{Count, TopDocs};
use tantivy::query::TermQuery;
use tantivy::schema::{
    Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::{Index, IndexWriter, TantivyDocument, Term, doc};
use walkdir::WalkDir;

const HITS: usize = 10;
const PASSAGES: usize = 3;
const CONTEXT_BYTES: usize = 40;

struct Engine {
    model: Model,
    index: Index,
    path: Field,
    text: Field,
    facts: Field,
    /// "TERM START END" for each term, since Tantivy keeps no offsets in its postings.
    evidence: Field,
}

impl Engine {
    fn new() -> Result<Self> {
        let as_they_are = TextFieldIndexing::default()
            .set_tokenizer("raw")
            .set_index_option(IndexRecordOption::WithFreqs);
        let open = || Model::default_extractor(&Config::default());
        let mut schema = Schema::builder();
        Ok(Self {
            // `with_runtime` fetches ONNX Runtime the first time.
            model: relata_setup::with_runtime(open, |news| eprintln!("{news}"))?,
            path: schema.add_text_field("path", STORED),
            text: schema.add_text_field("text", STORED),
            facts: schema
                .add_text_field("facts", TextOptions::default().set_indexing_options(as_they_are)),
            evidence: schema.add_text_field("evidence", STORED),
            index: Index::create_in_ram(schema.build()),
        })
    }

    fn index_folder(&self, folder: &Path) -> Result<()> {
        let mut writer: IndexWriter = self.index.writer_with_num_threads(1, 50_000_000)?;
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                match self.document(&path) {
                    Ok(document) => _ = writer.add_document(document)?,
                    Err(error) => eprintln!("skipped {}: {error}", path.display()),
                }
            }
        }
        writer.commit()?;
        Ok(())
    }

    fn document(&self, path: &Path) -> Result<TantivyDocument> {
        let (text, options) = (fs::read_to_string(path)?, Options::default());
        let found = self.model.extract(&text, &options)?;
        let mut document =
            doc!(self.path => path.display().to_string(), self.text => text.as_str());
        for term in self.model.index_terms(&text, &found, &[], &options)? {
            document.add_text(self.facts, &term.text);
            document.add_text(
                self.evidence,
                format!("{} {} {}", term.text, term.span.start, term.span.end),
            );
        }
        Ok(document)
    }

    fn answer(&self, query: &str) -> Result<()> {
        let parts = query.split('|').map(str::trim).map(|part| (part != "?").then_some(part));
        let [subject, relation, object] = parts.collect::<Vec<_>>()[..] else {
            bail!("a query is SUBJECT | RELATION | OBJECT, with ? for any");
        };
        let [subject, object] =
            [subject, object].map(|name| name.map_or(Wanted::Any, Wanted::Name));
        let term = self.model.query_term(subject, relation, object)?;

        let searcher = self.index.reader()?.searcher();
        let lookup =
            TermQuery::new(Term::from_field_text(self.facts, &term), IndexRecordOption::WithFreqs);
        let (count, hits) =
            searcher.search(&lookup, &(Count, TopDocs::with_limit(HITS).order_by_score()))?;
        println!("{query}: {count} found");
        for (_, address) in hits {
            let document: TantivyDocument = searcher.doc(address)?;
            let stored = |field| document.get_all(field).filter_map(|value| value.as_str());
            let text: String = stored(self.text).collect();
            println!("  {}", stored(self.path).collect::<String>());
            for span in stored(self.evidence).filter_map(|line| span_of(&term, line)).take(PASSAGES)
            {
                println!("    {}", highlighted(&text, span));
            }
        }
        Ok(())
    }
}

fn span_of(term: &str, evidence: &str) -> Option<Range<usize>> {
    let (start, end) = evidence.strip_prefix(term)?.strip_prefix(' ')?.split_once(' ')?;
    Some(start.parse().ok()?..end.parse().ok()?)
}

fn highlighted(text: &str, span: Range<usize>) -> String {
    let before =
        &text[text.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES))..span.start];
    let after = &text[span.end..text.ceil_char_boundary(span.end + CONTEXT_BYTES)];
    // A terminal would act on control characters.
    let line = format!("{before}[[{}]]{after}", &text[span]).replace(char::is_control, " ");
    collapse_spaces(&line).into_owned()
}

fn main() -> Result<ExitCode> {
    let folder = env::args_os().nth(1).context("usage: relata-tantivy FOLDER [QUERY...]")?;
    let engine = Engine::new()?;
    engine.index_folder(folder.as_ref())?;
    let queries: Box<dyn Iterator<Item = io::Result<String>>> = match env::args_os().len() {
        2 => Box::new(io::stdin().lines()),
        _ => Box::new(env::args_os().skip(2).map(|query| Ok(query.to_string_lossy().into()))),
    };
    let mut status = ExitCode::SUCCESS;
    for query in queries {
        if let Err(error) = engine.answer(&query?) {
            eprintln!("{error}");
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
