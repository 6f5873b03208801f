//! The checks of what specs, pods and machines all have: names, labels, selectors, node terms and tolerations.

pub(crate) mod labels;
pub(crate) mod names;
pub(crate) mod scheduling;
