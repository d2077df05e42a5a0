//! Data sets, read as a user brings them.

mod files;
mod formats;
mod pairs;
mod support;
