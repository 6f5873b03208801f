//! The rules about how a workload rolls out.

pub(super) mod partition_holds_all;
pub(super) mod rollback_stuck;
pub(super) mod surge_deadlock;
