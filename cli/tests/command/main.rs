//! The `relata` command, run as a user runs it.

mod conformance;
#[cfg(target_os = "linux")]
mod cuda_stand_in;
mod eval;
#[cfg(unix)]
mod export;
mod extract;
mod facts;
mod full_size;
mod full_size_facts;
mod label;
mod score;
#[cfg(target_os = "linux")]
mod setup;
mod support;
