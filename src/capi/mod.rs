//! The C ABI. `include/relata.h` is generated from this module, and opens with the rules that every
//! function here relies on for its safety.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod bags;
mod config;
mod error;
mod extraction;
mod facts;
mod guard;
mod library;
mod model;
mod options;
mod pointers;
mod scores;
mod terms;
mod types;

pub use bags::*;
pub use config::*;
pub use error::*;
pub use extraction::*;
pub use facts::*;
pub use library::*;
pub use model::*;
pub use options::*;
pub use scores::*;
pub use terms::*;
pub use types::*;
