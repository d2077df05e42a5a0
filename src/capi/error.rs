//! Statuses and errors.

use std::ffi::{CString, c_char};

use super::guard::{guard_free, guard_value};
use super::pointers::to_c_string;
use crate::{Error, ErrorKind};

/// The outcome of a call, a document or an instance. Later versions may add failures.
#[repr(i32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum relata_status {
    /// Success.
    #[default]
    RELATA_OK = 0,
    /// The call itself is wrong: a NULL, offsets that do not fit, or the other kind of model.
    RELATA_ERROR_ARGUMENT = 1,
    /// A text, span, label or table cannot be used.
    RELATA_ERROR_INPUT = 2,
    /// A text is over 64 MiB.
    RELATA_ERROR_TOO_LARGE = 3,
    /// A file cannot be read.
    RELATA_ERROR_IO = 4,
    /// The model file is damaged, or of a newer format.
    RELATA_ERROR_MODEL = 5,
    /// No usable ONNX Runtime was found.
    RELATA_ERROR_RUNTIME = 6,
    /// The device that was asked for is not available.
    RELATA_ERROR_DEVICE = 7,
    /// The call's cancel token was triggered.
    RELATA_ERROR_CANCELLED = 8,
    /// ONNX Runtime or relata failed on a valid call.
    RELATA_ERROR_INTERNAL = 9,
}

/// A failure, with a message that names its cause. It never changes, so any thread may read it.
pub struct relata_error {
    status: relata_status,
    message: CString,
}

impl relata_error {
    pub(super) fn new(error: &Error) -> Self {
        use relata_status::*;
        let status = match error.kind() {
            ErrorKind::Argument => RELATA_ERROR_ARGUMENT,
            ErrorKind::Input => RELATA_ERROR_INPUT,
            ErrorKind::TooLarge => RELATA_ERROR_TOO_LARGE,
            ErrorKind::Io => RELATA_ERROR_IO,
            ErrorKind::Model => RELATA_ERROR_MODEL,
            ErrorKind::Runtime => RELATA_ERROR_RUNTIME,
            ErrorKind::Device => RELATA_ERROR_DEVICE,
            ErrorKind::Cancelled => RELATA_ERROR_CANCELLED,
            ErrorKind::Internal => RELATA_ERROR_INTERNAL,
        };
        Self { status, message: to_c_string(error) }
    }

    pub(super) fn status(&self) -> relata_status {
        self.status
    }
}

/// The status of each item of a batch, with the errors of those that failed.
#[derive(Default)]
pub(super) struct Outcomes {
    pub statuses: Vec<relata_status>,
    errors: std::collections::HashMap<usize, relata_error>,
}

impl Outcomes {
    pub fn reset(&mut self, items: usize) {
        self.errors.clear();
        self.statuses.clear();
        self.statuses.resize(items, relata_status::RELATA_OK);
    }

    pub fn fail(&mut self, item: usize, error: &Error) {
        let error = relata_error::new(error);
        self.statuses[item] = error.status;
        self.errors.insert(item, error);
    }

    pub fn message(&self, item: usize) -> Option<*const c_char> {
        Some(self.errors.get(&item)?.message.as_ptr())
    }
}

/// The status that came with the error.
#[unsafe(no_mangle)]
pub extern "C" fn relata_error_status(error: Option<&relata_error>) -> relata_status {
    guard_value(|| Some(error?.status))
}

/// The message, which lasts as long as the error. It is "" for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn relata_error_message(error: Option<&relata_error>) -> *const c_char {
    guard_value(|| Some(error.map_or(c"", |error| &error.message).as_ptr()))
}

/// Frees an error.
#[unsafe(no_mangle)]
pub extern "C" fn relata_error_free(error: Option<Box<relata_error>>) {
    guard_free(error);
}
