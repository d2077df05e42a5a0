//! Ranking bags.

use std::ffi::c_char;
use std::ops::Range;

use foldhash::HashMap;

use super::guard::{guard, guard_free, guard_new};
use super::pointers::{lend, required};
use super::{
    relata_bags, relata_entity_type, relata_error, relata_options, relata_span, relata_status,
};
use crate::{Fact, Party, Quote};

/// A string in relata_facts_text.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct relata_string {
    /// Where it starts.
    pub start: u64,
    /// Its size, without the NUL that follows it.
    pub size: u64,
}

/// The subject or the object of a fact.
#[repr(C)]
pub struct relata_party {
    /// The caller's or the gazetteer's, or else one made of its name.
    pub id: relata_string,
    /// Its usual name in the document of the best evidence. For an instance, its id.
    pub name: relata_string,
    /// Its type in the best evidence.
    pub entity_type: relata_entity_type,
}

/// What a whole corpus says of two entities.
#[repr(C)]
pub struct relata_fact {
    /// The head of its bag.
    pub subject: relata_party,
    /// The tail of its bag.
    pub object: relata_party,
    /// The index of its relation.
    pub relation: u32,
    /// From 0 to 1: the two scores below, together.
    pub score: f32,
    /// The scorer's, or -1 if no sentence names both entities.
    pub bag_score: f32,
    /// The extractor's best, times those of the two mentions, or -1 if it did not find this triple.
    pub triple_score: f32,
    /// The distinct sentences that name both entities, and at least 1.
    pub sentences: u64,
    /// An index into relata_facts_quotes.
    pub first_quote: u64,
    /// The number of its quotes: one to three, the best first.
    pub quote_count: u64,
}

/// A passage that carried a fact. Its spans are into its document, in the unit of the call.
#[repr(C)]
pub struct relata_quote {
    /// The id of its document.
    pub document: relata_string,
    /// As the document has it.
    pub text: relata_string,
    /// If it is an instance, its number.
    pub instance: u64,
    /// Where the text is.
    pub span: relata_span,
    /// Where it names the subject.
    pub subject: relata_span,
    /// Where it names the object.
    pub object: relata_span,
    /// Its share of the bag's attention for the relation.
    pub weight: f32,
    /// 1 for an instance, whose strings and spans are empty; otherwise 0.
    pub is_instance: u32,
}

/// Ranked facts. One thread at a time may use it. Each call that is given it replaces its contents
/// and reuses its memory, which ends the life of the arrays it returned.
#[derive(Default)]
pub struct relata_facts {
    records: Vec<relata_fact>,
    quotes: Vec<relata_quote>,
    text: Vec<u8>,
}

/// Writes each distinct string once.
struct Strings<'a> {
    text: &'a mut Vec<u8>,
    known: HashMap<&'a str, relata_string>,
}

impl<'a> Strings<'a> {
    fn add(&mut self, string: &'a str) -> relata_string {
        *self.known.entry(string).or_insert_with(|| {
            let start = self.text.len() as u64;
            self.text.extend(string.bytes().chain([0]));
            relata_string { start, size: string.len() as u64 }
        })
    }

    fn party(&mut self, Party { id, name, kind }: &'a Party) -> relata_party {
        relata_party { id: self.add(id), name: self.add(name), entity_type: (*kind).into() }
    }

    fn quote(&mut self, quote: &'a Quote) -> relata_quote {
        let span =
            |span: &Range<usize>| relata_span { start: span.start as u32, end: span.end as u32 };
        relata_quote {
            document: self.add(&quote.document),
            text: self.add(&quote.text),
            instance: quote.instance.unwrap_or(0),
            span: span(&quote.span),
            subject: span(&quote.subject),
            object: span(&quote.object),
            weight: quote.weight,
            is_instance: quote.instance.is_some().into(),
        }
    }
}

impl relata_facts {
    fn fill(&mut self, facts: &[Fact]) {
        let mut strings = Strings { text: &mut self.text, known: HashMap::default() };
        for fact in facts {
            self.records.push(relata_fact {
                subject: strings.party(&fact.subject),
                object: strings.party(&fact.object),
                relation: fact.relation as u32,
                score: fact.score,
                bag_score: fact.bag_score.unwrap_or(-1.0),
                triple_score: fact.triple_score.unwrap_or(-1.0),
                sentences: fact.sentences,
                first_quote: self.quotes.len() as u64,
                quote_count: fact.evidence.len() as u64,
            });
            self.quotes.extend(fact.evidence.iter().map(|quote| strings.quote(quote)));
        }
    }
}

/// The facts that score above the threshold, the best first. It scores the documents' sentences
/// each time. More can be added afterwards. If the call fails, `result` is left empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_bags_rank(
    bags: Option<&mut relata_bags>,
    options: Option<&relata_options>,
    result: Option<&mut relata_facts>,
    error: *mut *mut relata_error,
) -> relata_status {
    let rank = || {
        let result = required(result, "result")?;
        result.records.clear();
        result.quotes.clear();
        result.text.clear();
        relata_bags::with(bags, options)?.rank().map(|facts| result.fill(&facts))
    };
    // SAFETY: the header's rules.
    unsafe { guard(error, rank) }
}

/// An empty result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_facts_new() -> Option<Box<relata_facts>> {
    guard_new()
}

/// The facts, the best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_facts_records(
    result: Option<&relata_facts>,
    count: *mut usize,
) -> *const relata_fact {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.records[..]), count) }
}

/// The evidence of all facts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_facts_quotes(
    result: Option<&relata_facts>,
    count: *mut usize,
) -> *const relata_quote {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.quotes[..]), count) }
}

/// The bytes of their strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_facts_text(
    result: Option<&relata_facts>,
    count: *mut usize,
) -> *const c_char {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.text[..]), count) }.cast()
}

/// Frees a result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_facts_free(result: Option<Box<relata_facts>>) {
    guard_free(result);
}
