//! What a cluster will do with your availability specs, before it does it.
//!
//! The engine is pure: text or objects, settings and a time go in, and data comes out. Read an [`Input`], index it
//! as a [`Cluster`], and ask [`check`], [`budgets`], [`spreads`], [`drain`], [`rollout`], [`status`], [`history`] or
//! [`undo`]. [`admission::admit`] answers a webhook's request.
//!
//! ```
//! use leeway::{Cluster, File, Input, PodMode, Settings, Timestamp};
//!
//! let manifests = "
//! apiVersion: apps/v1
//! kind: Deployment
//! metadata: {name: web}
//! spec: {replicas: 3, template: {metadata: {labels: {app: web}}}}
//! ---
//! apiVersion: policy/v1
//! kind: PodDisruptionBudget
//! metadata: {name: web}
//! spec: {minAvailable: 70%, selector: {matchLabels: {app: web}}}
//! ";
//! let cluster = Cluster::new(Input::from_text(File::named("web.yaml"), manifests), PodMode::Auto);
//! let check = leeway::check(&cluster, &Settings::default(), Timestamp::UNIX_EPOCH);
//!
//! assert_eq!(check.findings[0].rule, "budget-blocks-eviction");
//! assert_eq!(check.findings[0].hint, "set `maxUnavailable: 1` in place of `minAvailable`, or run at least 4 pods");
//! ```
#![forbid(unsafe_code)]

pub mod admission;
mod assumed;
mod budget;
mod caveats;
mod check;
mod complete;
mod control_plane;
mod field;
mod fix;
mod forms;
mod history;
mod model;
mod parallel;
mod pod;
mod quantity;
mod question;
mod read;
mod report;
pub mod rules;
mod search;
mod settings;
mod shape;
mod simulate;
mod spread;
mod text;
mod validate;
mod value;
pub mod words;

pub use budget::{BudgetDetail, BudgetReport, BudgetStatus, Budgets, PodStanding, RoomAtSize, budget_detail, budgets};
pub use caveats::caveats;
pub use check::{Check, check};
pub use complete::{Completion, completions};
pub use control_plane::MachineState;
pub use fix::apply_fixes;
pub use history::{
    Changed, History, Outcome, Patch, Revision, Settlement, Statuses, Target, TargetError, Undo, history, status,
    targets, undo,
};
pub use jiff::Timestamp;
pub use model::{Cluster, Input, Kind, Object, PodMode, Sizes, Unread};
pub use question::{KRUISE_CONFIGURATION, Question};
pub use read::{Batch, File, Framer, Redacted, without_secrets};
pub use report::{
    Change, DiffLine, Ending, Finding, Fix, Location, NotChecked, ObjectName, Severity, Snippet, TextEdit,
};
pub use settings::{Settings, SettingsError};
pub use simulate::drain::{
    BlockedPod, Cause, Drain, DrainError, DrainStep, Fate, Kubectl, LowPoint, Nodes, PodInStep, drain, drain_in_steps,
    node_names,
};
pub use simulate::rollout::{Rollout, RolloutError, Rollouts, Wave, rollout};
pub use spread::{SplitAtSize, SpreadReport, Spreads, SubsetReport, spread, spreads};
pub use text::{ParseError, Position, decode, parse_document};
pub use value::{Map, Text, Value};
