//! Everything about pod specs: patching, decoding, validating, comparing and scheduling them.

mod change;
mod check;
mod decode;
mod merge;
mod patch;
mod placement;
mod schema;
mod spelling;
#[cfg(test)]
mod tests;

pub(crate) use change::{differs_in_place, is_resize, same_spec};
pub(crate) use decode::{comparable, comparable_in_kruise, decoded};
pub(crate) use patch::{PatchError, check_patch, patched};
pub(crate) use placement::{contradiction, fits};
pub(crate) use schema::{PREFERRED, REQUIRED};
