//! What cannot be answered where a cluster withheld some kinds. An object that could not be read is not missing.

use crate::budget::selected;
use crate::model::{Budget, Cluster, Kind, Namespace, Object, PodMode, Reference, Spread, View};
use crate::question::BUDGETS;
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

    /// What decides whether any pod may be evicted.
    pub(crate) fn require_for_evictions(&self) -> Result<(), Unread> {
        self.require(BUDGETS.into_iter().chain([Kind::Pod]))?;
        self.namespaces.iter().try_for_each(|namespace| {
            namespace.budgets.iter().try_for_each(|budget| self.require_for_status(namespace, budget))
        })
    }

    pub(crate) fn require_for_status(&self, namespace: &Namespace, budget: &Budget) -> Result<(), Unread> {
        self.require((self.mode != PodMode::Assumed).then_some(Kind::Pod))?;
        if !namespace.is_live {
            self.require(Kind::all().filter(|kind| kind.is_workload()))
        } else if budget.is_relative() || budget.is_kruise() {
            self.require_owners(namespace, budget)
        } else {
            Ok(())
        }
    }

    pub(crate) fn require_for_split(&self, namespace: &Namespace, spread: &Spread) -> Result<(), Unread> {
        self.require((spread.target.kind == Kind::Custom).then_some(Kind::ConfigMap))?;
        self.require_workload(namespace, &spread.target)
    }

    /// Nodes, Machines and claims are not among these: rules know that any input may lack them. Nor are
    /// ScaledObjects, since KEDA keeps a HorizontalPodAutoscaler with the same range for each.
    pub(crate) fn require_for_hazards(&self, namespace: &Namespace, object: &Object) -> Result<(), Unread> {
        match &object.0 {
            _ if self.unread.is_empty() => return Ok(()),
            // Any workload could be the one that it is meant for.
            View::Budget(budget) if selected(namespace, budget, &namespace.given).is_empty() => {
                self.require_owners(namespace, budget)?;
                self.require(Kind::all().filter(|kind| kind.is_workload()).chain([Kind::Pod, Kind::WorkloadSpread]))?;
            }
            View::Budget(budget) => self.require_owners(namespace, budget)?,
            View::Spread(spread) => self.require_for_split(namespace, spread)?,
            View::Workload(workload) if workload.kind().is_scalable() => {}
            _ => return Ok(()),
        }
        self.require([Kind::HorizontalPodAutoscaler])
    }

    fn require_owners(&self, namespace: &Namespace, budget: &Budget) -> Result<(), Unread> {
        if self.unread.is_empty() {
            return Ok(());
        }
        // A Deployment's pods are found through its ReplicaSets.
        self.require(budget.target.iter().filter(|target| target.kind == Kind::Deployment).map(|_| Kind::ReplicaSet))?;
        let pods = selected(namespace, budget, &namespace.given);
        pods.iter().filter_map(|(_, pod)| pod.meta.controller()).chain(&budget.target).try_for_each(|owner| {
            self.require_workload(namespace, owner)?;
            if owner.kind == Kind::Custom && self.shared.scale_subresource(owner).is_none() {
                self.require([Kind::CustomResourceDefinition])?;
            }
            let parent = namespace.workload(owner).and_then(|workload| workload.meta.controller());
            parent.filter(|parent| parent.kind.is_workload()).map_or(Ok(()), |it| self.require_workload(namespace, it))
        })
    }

    fn require_workload(&self, namespace: &Namespace, workload: &Reference) -> Result<(), Unread> {
        self.require(namespace.namesake(workload).is_none().then_some(workload.kind))
    }
}
