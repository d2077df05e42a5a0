//! Turns text into (subject, relation, object) facts, inside your own process.
//!
//! ```no_run
//! use relata::{Config, Model, Options};
//!
//! let model = Model::default_extractor(&Config::default())?;
//! let text = "Marie Curie was born in Warsaw.";
//! let found = model.extract(text, &Options::default())?;
//! for triple in &found.triples {
//!     let name = |entity: usize| &text[found.entities[entity].span.clone()];
//!     let relation = &model.relations()[triple.relation];
//!     println!("{} | {relation} | {}", name(triple.subject), name(triple.object));
//! }
//! # Ok::<(), relata::Error>(())
//! ```
//!
//! A [`Model`] is shared between threads. An RRC model [extracts](Model::extract) triples from raw
//! text; a CGRE model [scores](Model::score) bags of sentences that name the same two entities.
//! Triples become [terms](Model::index_terms) for a search index, and a corpus becomes ranked
//! facts through [`Bags`].

mod bags;
#[allow(unsafe_code)]
pub mod capi;
mod cgre;
mod corpus;
mod error;
pub mod features;
mod kernels;
mod math;
mod model;
mod names;
mod options;
mod rrc;
pub mod runtime;
mod search;
mod stored;
mod text;
mod typing;
mod workers;

pub use bags::{Bags, Fact, Party, Quote};
pub use cgre::{Evidence, Instance, Mention, Place, ScoredBag, Scores};
pub use error::{Error, ErrorKind, Result};
pub use model::{Config, Model, format};
pub use options::{Cancel, Offsets, Options};
pub use rrc::{Document, Entity, Extraction, GivenEntity, Triple};
pub use runtime::Device;
pub use search::{MAX_TERM_BYTES, Term, Wanted};
pub use text::{MAX_TEXT_BYTES, collapse_spaces, utf8_reader};
pub use typing::{EntityType, Gazetteer, ListedName, TypedBy};

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
