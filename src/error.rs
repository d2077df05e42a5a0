//! The one error type.

use std::fmt::Display;

/// A result whose error is relata's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call itself is wrong: an option out of range, or a job for the other kind of model.
    Argument,
    /// A text, span, label or table cannot be used.
    Input,
    /// A text is over [`MAX_TEXT_BYTES`](crate::MAX_TEXT_BYTES).
    TooLarge,
    /// A file cannot be read.
    Io,
    /// The model file is damaged, or of a newer format.
    Model,
    /// No usable ONNX Runtime was found.
    Runtime,
    /// The device that was asked for is not available.
    Device,
    /// The call's [`Cancel`](crate::Cancel) token was triggered.
    Cancelled,
    /// ONNX Runtime or relata failed on a valid call.
    Internal,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts the name of the thing that failed before the message.
    pub(crate) fn about(self, subject: impl Display) -> Self {
        self.kind.error(format_args!("{subject}: {}", self.message))
    }
}

impl ErrorKind {
    pub(crate) fn error(self, message: impl Display) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}
