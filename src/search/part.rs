//! How a term is written: `subject|relation|object`, with nothing in the place of "any".
//!
//! Users keep these in their indexes, so a change here makes every index stale.

use std::fmt::Write;
use std::hash::Hasher;

use crate::names::{fold, normalise};

const MAX_PART_BYTES: usize = 80;
/// The size of the longest index term, which is within the limit of every engine that we know.
pub const MAX_TERM_BYTES: usize = 3 * MAX_PART_BYTES + 2;

/// A third of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part(String);

impl Part {
    pub const ANY: Self = Self(String::new());

    /// None for a blank name, which would read as "any".
    pub fn name(name: &str) -> Option<Self> {
        Self::normal_name(&normalise(name))
    }

    pub fn normal_name(name: &str) -> Option<Self> {
        (!name.is_empty()).then(|| Self::new("", &name.replace(' ', "_")))
    }

    /// Ids are not folded, since `aB` and `Ab` may be two entities.
    pub fn id(id: &str) -> Option<Self> {
        (!id.is_empty()).then(|| Self::new("#", id))
    }

    pub fn relation(name: &str) -> Self {
        Self::new("", &fold(name).replace(' ', "_"))
    }

    /// None if every part is "any".
    pub fn join(parts: [&Self; 3]) -> Option<String> {
        (parts != [&Self::ANY; 3]).then(|| parts.map(|part| part.0.as_str()).join("|"))
    }

    fn new(mark: &str, text: &str) -> Self {
        let mut part = mark.to_owned();
        for c in text.chars() {
            if matches!(c, '|' | '#' | '%') || c.is_whitespace() || c.is_control() {
                c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(part, "%{byte:02X}"));
            } else {
                part.push(c);
            }
        }
        if part.len() > MAX_PART_BYTES {
            let mut hasher = fnv::FnvHasher::default();
            hasher.write(part.as_bytes());
            let hash = format!("#{:016x}", hasher.finish());
            part.replace_range(part.floor_char_boundary(MAX_PART_BYTES - hash.len()).., &hash);
        }
        Self(part)
    }
}
