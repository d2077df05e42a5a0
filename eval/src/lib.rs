//! Reads labelled data, and measures relata's models on it.

mod example;

pub use example::{Entity, Example, Fact, Labelled, Truth};
