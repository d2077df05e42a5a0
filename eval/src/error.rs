//! The one error type.

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A record cannot be read, or does not suit the model.
    #[error("{place}: {cause}")]
    Data {
        /// Its file and number.
        place: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The model could not run.
    #[error(transparent)]
    Model(#[from] relata::Error),
}

impl Error {
    pub(crate) fn data(place: &str, cause: impl ToString) -> Self {
        Self::Data { place: place.to_owned(), cause: cause.to_string() }
    }
}
