//! Cuts a file into records: its lines, or the elements of its JSON array.

use std::fmt;
use std::io::{self, BufRead, Read};

use relata::MAX_TEXT_BYTES;
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{MOST_READ, Reader};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line or an element, not yet parsed.
pub struct Record {
    /// Of its line or element, from 1.
    pub number: usize,
    /// A fault of the whole file, such as broken JSON in an array, ends it as one more bad record.
    pub bytes: Result<Vec<u8>, String>,
    /// Whether the one after it has yet to arrive.
    pub is_latest: bool,
}

/// Takes each record. Its error ends the reading.
pub type Sink<'a, E> = dyn FnMut(Record) -> Result<(), E> + 'a;

fn fault(number: usize, cause: impl fmt::Display) -> Record {
    Record {
        number,
        bytes: Err(format!("the file cannot be read from here on: {cause}")),
        is_latest: false,
    }
}

/// Every line, without its ending or a byte order mark. An overlong line is cut short.
pub fn lines<E>(mut reader: Reader, sink: &mut Sink<'_, E>) -> Result<(), E> {
    for number in 1.. {
        match read_line(&mut reader) {
            Ok(None) => break,
            Ok(Some(line)) => {
                let is_latest = !reader.buffer().trim_ascii_start().contains(&b'\n');
                sink(Record { number, bytes: Ok(line), is_latest })?;
            }
            Err(error) => return sink(fault(number, error)),
        }
    }
    Ok(())
}

/// The elements of an array if the file is one, and otherwise its lines that are not blank.
pub fn elements_or_lines<E>(mut reader: Reader, sink: &mut Sink<'_, E>) -> Result<(), E> {
    match skip_to_content(&mut reader) {
        Ok((Some(b'['), _)) => elements(reader, sink),
        Ok((_, skipped)) => lines(reader, &mut |record| match &record.bytes {
            Ok(line) if line.trim_ascii().is_empty() => Ok(()),
            _ => sink(Record { number: skipped + record.number, ..record }),
        }),
        Err(error) => sink(fault(1, error)),
    }
}

/// Parses a record, or says why it cannot.
pub fn parse_json<'a, T: Deserialize<'a>>(record: &'a [u8]) -> Result<T, String> {
    if record.len() > MAX_TEXT_BYTES {
        return Err("the record is over 64 MiB; split it".to_owned());
    }
    serde_json::from_slice(record).map_err(|error| format!("the record is not valid: {error}"))
}

fn read_line(reader: &mut Reader) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if reader.take(MOST_READ + "\u{feff}\r\n".len() as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() > MAX_TEXT_BYTES {
        reader.skip_until(b'\n')?;
    }
    line.pop_if(|last| *last == b'\r');
    if line.starts_with(BYTE_ORDER_MARK) {
        line.drain(..BYTE_ORDER_MARK.len());
    }
    Ok(Some(line))
}

/// The first byte that is not white space, and the number of lines before it.
fn skip_to_content(reader: &mut Reader) -> io::Result<(Option<u8>, usize)> {
    let mut lines = 0;
    loop {
        match reader.fill_buf()? {
            start if start.starts_with(BYTE_ORDER_MARK) => reader.consume(BYTE_ORDER_MARK.len()),
            &[first, ..] if first.is_ascii_whitespace() => {
                lines += usize::from(first == b'\n');
                reader.consume(1);
            }
            start => return Ok((start.first().copied(), lines)),
        }
    }
}

/// An element at a time, so that the array may be larger than memory.
fn elements<E>(reader: Reader, sink: &mut Sink<'_, E>) -> Result<(), E> {
    let mut array = Array { sink, number: 1, outcome: Ok(()) };
    let mut json = serde_json::Deserializer::from_reader(reader);
    let read = json.deserialize_seq(&mut array).and_then(|()| json.end());
    array.outcome?;
    read.or_else(|error| (array.sink)(fault(array.number, error)))
}

struct Array<'a, 'b, E> {
    sink: &'a mut Sink<'b, E>,
    number: usize,
    /// The sink's error, which serde cannot carry.
    outcome: Result<(), E>,
}

impl<'de, E> Visitor<'de> for &mut Array<'_, '_, E> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(Element(bytes)) = elements.next_element()? {
            self.outcome = (self.sink)(Record { number: self.number, bytes, is_latest: false });
            self.outcome.as_ref().map_err(|_| A::Error::custom("the sink failed"))?;
            self.number += 1;
        }
        Ok(())
    }
}

/// Holds an element that is not UTF-8 as its own error, so that the array goes on.
struct Element(Result<Vec<u8>, String>);

impl<'de> Deserialize<'de> for Element {
    fn deserialize<D: Deserializer<'de>>(element: D) -> Result<Self, D::Error> {
        match Box::<RawValue>::deserialize(element) {
            Ok(raw) => Ok(Self(Ok(Box::<str>::from(raw).into_boxed_bytes().into()))),
            Err(error) if error.to_string().starts_with("invalid unicode") => {
                Ok(Self(Err("the record is not UTF-8".to_owned())))
            }
            Err(error) => Err(error),
        }
    }
}
