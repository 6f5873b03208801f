//! Plays disruptions through. Workloads own pods, controllers react, budgets gate removals, and pods turn ready.
//!
//! Time moves in waves: everything that can happen while no further pod turns ready happens at once. Every removal
//! is put to the one [`crate::budget::Ledger`].

pub(crate) mod drain;
pub(crate) mod rollout;
