//! The rules about ControlPlaneMachineSets.

pub(super) mod replaces_machines;
pub(super) mod zone_quorum;
