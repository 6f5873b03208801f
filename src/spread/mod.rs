//! Where a WorkloadSpread puts each pod, and what it does to it.

mod inject;
mod placement;
mod report;

pub(crate) use inject::{Breakage, breakage, injected, labels_in, patches_labels};
pub(crate) use placement::{filter_is_undecided, filter_passes, split, subset_of_ordinal};
pub use report::{SplitAtSize, SpreadReport, Spreads, SubsetReport, spread, spreads};

use crate::model::{Kind, Reference};

/// The kinds that Kruise spreads without being told about them.
pub(crate) const TARGETS: [Kind; 6] =
    [Kind::Deployment, Kind::ReplicaSet, Kind::StatefulSet, Kind::AdvancedStatefulSet, Kind::CloneSet, Kind::Job];

/// The workload against which Kruise checks patches. For its own StatefulSet it looks up the native one, by mistake.
pub(crate) fn patch_target(target: &Reference) -> Option<Reference> {
    let kind = if target.kind == Kind::AdvancedStatefulSet { Kind::StatefulSet } else { target.kind };
    TARGETS.contains(&kind).then(|| Reference { kind, ..target.clone() })
}
