//! The kinds without which a budget cannot be counted.

use super::selected;
use crate::model::{Budget, Cluster, Kind, Namespace, PodMode, Unread};

impl Cluster {
    /// What decides whether any pod may be evicted.
    pub(crate) fn require_for_evictions(&self) -> Result<(), Unread> {
        self.require(Kind::BUDGETS.into_iter().chain([Kind::Pod]))?;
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

    pub(crate) fn require_owners(&self, namespace: &Namespace, budget: &Budget) -> Result<(), Unread> {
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
}
