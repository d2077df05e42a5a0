//! What can differ from one call to the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{ErrorKind, Result};

/// The unit of the spans that a call takes and returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Offsets {
    /// Bytes of UTF-8.
    #[default]
    Bytes,
    /// UTF-16 code units, as Java and JavaScript count.
    Utf16,
}

/// Stops calls from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes every call that holds this token fail with [`ErrorKind::Cancelled`], now and later.
    pub fn trigger(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.0.load(Ordering::Relaxed) {
            true => Err(ErrorKind::Cancelled.error("the call was cancelled")),
            false => Ok(()),
        }
    }
}

/// Who an extraction is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Caller,
    /// A scorer, which types what is left untyped, and wants the triples above `threshold`.
    Facts { threshold: f32 },
    /// The same, but it has no use for triples.
    Types,
}

/// The options of one call.
#[derive(Clone, Debug, Default)]
pub struct Options {
    threshold: Option<f32>,
    relations: Option<Vec<String>>,
    pub(crate) offsets: Offsets,
    pub(crate) cancel: Cancel,
    pub(crate) hard_filter: bool,
    pub(crate) purpose: Purpose,
}

impl Options {
    /// Reports what scores above `threshold`, from 0 to 1, in place of the model's own threshold.
    pub fn threshold(&mut self, threshold: f32) -> &mut Self {
        self.threshold = Some(threshold);
        self
    }

    /// Adds a relation to those wanted. With none added, all are.
    pub fn relation(&mut self, name: impl Into<String>) -> &mut Self {
        self.relations.get_or_insert_default().push(name.into());
        self
    }

    /// Sets the unit of spans, both given and returned.
    pub fn offsets(&mut self, unit: Offsets) -> &mut Self {
        self.offsets = unit;
        self
    }

    /// Has a scorer rule a relation out for a pair of types that its constraints do not list.
    /// For bags of instances, set it both to add them and to rank them.
    pub fn hard_filter(&mut self, is_on: bool) -> &mut Self {
        self.hard_filter = is_on;
        self
    }

    /// Lets `token` stop the call.
    pub fn cancel(&mut self, token: &Cancel) -> &mut Self {
        self.cancel = token.clone();
        self
    }

    pub(crate) fn selection(&self, relations: &[String], threshold: f32) -> Result<Selection> {
        let threshold = self.threshold.unwrap_or(threshold);
        if !(0.0..=1.0).contains(&threshold) {
            return Err(ErrorKind::Argument
                .error(format_args!("the threshold must be from 0 to 1, not {threshold}")));
        }
        let mut wanted = vec![self.relations.is_none(); relations.len()];
        for name in self.relations.iter().flatten() {
            let relation = find_label(relations, "relation", name);
            wanted[relation.map_err(|error| ErrorKind::Argument.error(error))?] = true;
        }
        Ok(Selection { threshold, wanted })
    }
}

/// A call's threshold and relations, checked against a model.
pub(crate) struct Selection {
    pub threshold: f32,
    pub wanted: Vec<bool>,
}

pub(crate) fn find_label(labels: &[String], what: &str, name: &str) -> Result<usize> {
    labels.iter().position(|label| label == name).ok_or_else(|| {
        ErrorKind::Input.error(format_args!("unknown {what} {name:?}; the model has {labels:?}"))
    })
}
