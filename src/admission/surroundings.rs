//! Fetches what the hazards around an object depend on, and no more.

use super::Admission;
use super::lookup::{Fetched, is_same};
use super::query::Need;
use crate::budget::selected;
use crate::model::{Autoscaler, Budget, Cluster, Kind, Object, PodMode, Selector, Spread, View};
use crate::question::BUDGETS;
use crate::spread;

pub(super) const AUTOSCALERS: [Kind; 2] = [Kind::HorizontalPodAutoscaler, Kind::ScaledObject];
const WORKLOADS: [Kind; 7] = [
    Kind::Deployment,
    Kind::StatefulSet,
    Kind::DaemonSet,
    Kind::Job,
    Kind::CronJob,
    Kind::CloneSet,
    Kind::AdvancedStatefulSet,
];
/// These are many, and seldom stand alone. They are read only before a budget is said to select nothing.
const RARE_SOURCES: [Kind; 3] = [Kind::ReplicaSet, Kind::ReplicationController, Kind::Pod];

impl Admission<'_> {
    /// The namespace as it will be with `object`, which replaces `stored`.
    pub(super) fn surroundings(&mut self, object: &Object, stored: Option<&Object>) -> Cluster {
        match &object.0 {
            View::Budget(budget) => return self.around_budget(object, budget),
            View::Spread(spread) => self.fetch_for_spread(spread),
            View::Autoscaler(autoscaler) => {
                self.fetch_scaled_by(autoscaler);
                self.fetch_for_workload(object, stored);
            }
            View::Workload(workload) => {
                if workload.kind() == Kind::Deployment && workload.claim_names().next().is_some() {
                    self.fetcher.list(&[Kind::PersistentVolumeClaim]);
                }
                self.fetch_for_workload(object, stored);
            }
            View::Pod(_) | View::Record(_) => {}
        }
        self.so_far(object)
    }

    fn so_far(&self, object: &Object) -> Cluster {
        self.fetcher.cluster(object, Some(object), PodMode::Assumed)
    }

    fn around_budget(&mut self, object: &Object, budget: &Budget) -> Cluster {
        self.fetcher.list(&[budget.kind()]);
        // Beside other workloads, a target that cannot be seen would look missing.
        if budget.target.as_ref().is_some_and(|target| !self.fetcher.can_see(target.kind)) {
            return self.so_far(object);
        }
        let need = Need::of(budget.is_kruise());
        self.list_sources(need);
        let cluster = self.so_far(object);
        if selects_something(&cluster, budget) {
            return cluster;
        }
        self.fetcher.list_for(&RARE_SOURCES, need);
        if self.fetcher.has_listed(|other| RARE_SOURCES.contains(&other.kind())) {
            self.so_far(object)
        } else {
            cluster
        }
    }

    fn fetch_for_spread(&mut self, Spread { target, .. }: &Spread) {
        match self.fetcher.get(target.kind, &target.name) {
            Fetched::Found(_) => self.fetcher.list(&AUTOSCALERS),
            // A target that is missing is a hazard only beside other workloads.
            Fetched::Absent if spread::TARGETS.contains(&target.kind) => self.fetcher.list(&WORKLOADS),
            Fetched::Absent | Fetched::Failed => {}
        }
    }

    /// An autoscaler's target need not name its group.
    fn fetch_scaled_by(&mut self, Autoscaler { target, .. }: &Autoscaler) {
        for kind in Kind::all().filter(|kind| kind.is_scalable() && kind.name() == target.kind_name) {
            self.fetcher.get(kind, &target.name);
        }
    }

    /// For a workload or its autoscaler. Other workloads matter only if they can share a budget with it.
    fn fetch_for_workload(&mut self, object: &Object, stored: Option<&Object>) {
        for kinds in [&BUDGETS[..], &[Kind::WorkloadSpread], &AUTOSCALERS] {
            self.fetcher.list(kinds);
        }
        let is_budget = |object: &Object| BUDGETS.contains(&object.kind());
        let versions = [object].into_iter().chain(stored);
        let budgets: Vec<_> =
            versions.flat_map(|version| self.dependants(&self.so_far(version), version)).filter(is_budget).collect();
        self.fetcher.retain(|other| !is_budget(other) || budgets.iter().any(|budget| is_same(budget, other)));
        if budgets.is_empty() {
            return;
        }
        let selectors: Vec<_> = budgets.iter().filter_map(selector_of).collect();
        let relabels = |other: &Object| matches!(&other.0, View::Spread(spread) if spread::patches_labels(spread));
        self.list_sources(match budgets.iter().any(|budget| budget.kind() == Kind::PodUnavailableBudget) {
            true => Need::ForKruise,
            false if self.fetcher.has_listed(relabels) => Need::Specs,
            false => Need::SelectedBy(&selectors),
        });
    }

    fn list_sources(&mut self, need: Need) {
        self.fetcher.list(&[Kind::WorkloadSpread]);
        self.fetcher.list_for(&WORKLOADS, need);
        self.fetcher.list(&AUTOSCALERS);
    }
}

fn selector_of(object: &Object) -> Option<&Selector> {
    if let View::Budget(budget) = &object.0 { budget.selector.as_ref() } else { None }
}

pub(super) fn selects_something(cluster: &Cluster, budget: &Budget) -> bool {
    let namespace = cluster.namespace(&budget.meta.namespace);
    namespace.is_some_and(|namespace| !selected(namespace, budget, namespace.assumed()).is_empty())
}
