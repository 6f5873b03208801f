//! OpenShift's ControlPlaneMachineSet: what a cluster refuses in one, and what its operator does with the Machines.

mod controller;
mod domain;
mod fleet;
mod placement;
mod play;
mod provider;
mod schema;
mod set;
#[cfg(test)]
mod tests;
mod validate;

pub(crate) use domain::zones;
pub(crate) use fleet::{Outdated, assumed_machines, outdated};
pub use play::MachineState;
pub(crate) use play::{Played, play};
pub(crate) use schema::SPEC;
pub(crate) use set::{is_active, is_on_delete};
pub(crate) use validate::{Change, validate};
