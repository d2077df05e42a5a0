//! Reads labelled data, and measures relata's models on it.
//!
//! [`read`] gives the [`Example`]s of any format. [`triples`] measures an RRC model on them, and
//! [`bags`] a CGRE model, which sees them as [`pairs`]. [`distant`] labels raw text from a
//! knowledge base.

pub mod bags;
mod counts;
mod curve;
pub mod distant;
mod error;
mod example;
pub mod formats;
pub mod input;
mod labels;
mod pairs;
mod read;
pub mod triples;

pub use counts::Counts;
pub use curve::Point;
pub use error::{Error, Result};
pub use example::{Entity, Example, Fact, Labelled, Truth, Verbatim};
pub use labels::{Unknown, nearest, unknown_relations};
pub use pairs::{Pair, pairs};
pub use read::read;
