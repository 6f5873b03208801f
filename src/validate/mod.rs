//! What a cluster would refuse.

pub(crate) mod labels;
pub(crate) mod names;
pub(crate) mod scheduling;
