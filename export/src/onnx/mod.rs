//! A small ONNX builder, in which a graph is written as its equations.

mod graph;
mod proto;
mod store;
mod value;

pub use graph::{Dim, Graph};
pub use proto::{Attribute, Element, Model};
pub use store::{Store, stored_values};
pub use value::Value;
