//! The Rust library, used as a program would use it. ONNX Runtime must be installed.

mod accelerators;
mod bags;
mod documents;
mod extract;
mod facts;
mod header;
mod kernels;
mod model_file;
mod score;
mod search;
mod support;
mod typing;
