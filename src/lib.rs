//! The engine.
#![forbid(unsafe_code)]

pub mod field;
pub mod shape;
mod validate;
pub mod value;
pub mod words;
