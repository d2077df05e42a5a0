//! `relata-train`, run as its users run it.

mod data;
mod learning;
mod resuming;
mod support;
