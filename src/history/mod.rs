//! What a workload has been, whether it has settled, and what undoing a change would do.

mod revisions;
mod settled;
mod target;
mod undo;

pub use revisions::{History, Revision, history};
pub use settled::{Settlement, Statuses, status};
pub use target::{Target, TargetError, targets};
pub use undo::{Changed, Outcome, Patch, Undo, undo};
