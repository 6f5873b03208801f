//! What cannot be answered where a cluster withheld some kinds. An object that could not be read is not missing.

use super::{Cluster, Kind, Namespace, Reference};
use crate::report::{Gaps, NotChecked};

/// A kind that could not be read, and without which there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}, so there is no answer", .0.unread())]
pub struct Unread(pub Kind);

impl Cluster {
    pub(crate) fn require(&self, kinds: impl IntoIterator<Item = Kind>) -> Result<(), Unread> {
        kinds.into_iter().find(|kind| self.unread.contains(kind)).map(Unread).map_or(Ok(()), Err)
    }

    /// One entry for each unread kind whose own objects an answer would have been about.
    pub(crate) fn unread_subjects(&self, is_subject: impl Fn(Kind) -> bool) -> Gaps {
        let gap = |kind: Kind| NotChecked { rule: kind.name(), reason: kind.unread(), count: 0, objects: Vec::new() };
        Gaps::new(self.unread.iter().copied().filter(|kind| is_subject(*kind)).map(gap).collect())
    }

    pub(crate) fn require_workload(&self, namespace: &Namespace, workload: &Reference) -> Result<(), Unread> {
        self.require(namespace.namesake(workload).is_none().then_some(workload.kind))
    }
}
