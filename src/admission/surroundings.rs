//! Fetches what the hazards around an object depend on, and no more.

use std::rc::Rc;

use super::Admission;
use super::fetcher::{Fetched, Fetcher, is_same};
use super::query::Need;
use super::sieve::Sieve;
use crate::budget::selected;
use crate::model::{Autoscaler, Budget, Cluster, Kind, Labels, Object, PodMode, Selector, Spread, UNKNOWN, View};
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

impl Admission<'_> {
    /// The namespace as it will be with `object`, which replaces `stored`.
    pub(super) fn surroundings(&mut self, object: &Object, stored: Option<&Object>) -> Rc<Cluster> {
        match &object.0 {
            View::Budget(budget) => self.fetch_for_budget(object, budget, stored),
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
        self.fetcher.with_subject(object)
    }

    fn fetch_for_budget(&mut self, object: &Object, budget: &Budget, stored: Option<&Object>) {
        // Beside other workloads, a target that cannot be seen would look missing.
        if budget.target.as_ref().is_some_and(|target| !self.fetcher.can_see(target.kind)) {
            return;
        }
        let budgets: Vec<_> = [budget].into_iter().chain(stored.and_then(budget_of)).collect();
        self.list_sources(Need::of(budget.is_kruise()), Sieve::All);
        let so_far = self.fetcher.with_subject(object);
        if !selects_something(&so_far, budget) {
            self.list_rare_sources(&so_far, budget, &selectors_of(&budgets));
        }
        let cluster = self.fetcher.with_subject(object);
        // Kruise's budgets were listed to validate this one.
        if budget.is_kruise() || self.scope(&cluster, object).is_some_and(|scope| scope.finds_no_pod(budget)) {
            return;
        }
        let is_unchanged = budgets.iter().all(|version| version.selector == budget.selector);
        let shared = shared_labels(&cluster, budget).filter(|_| is_unchanged);
        self.fetcher.list_for(&[budget.kind()], Need::Specs, shared.as_deref().map_or(Sieve::All, Sieve::Selecting));
    }

    /// These are many, and seldom stand alone. They are read only before a budget is said to select nothing.
    fn list_rare_sources(&mut self, so_far: &Cluster, budget: &Budget, selectors: &[&Selector]) {
        let need = Need::of(budget.is_kruise());
        // Without workloads, any pod shows that the namespace is in use.
        let has_workloads = so_far.namespaces.iter().any(|namespace| !namespace.assumed().pods.is_empty());
        let pods = if has_workloads && !budget.is_kruise() { Sieve::SelectedBy(selectors) } else { Sieve::All };
        if !self.fetcher.peek(Kind::Pod, Need::Metadata, pods).is_empty() {
            self.fetcher.list_for(&[Kind::Pod], need, pods);
        }
        let sets = if budget.target.is_some() { Sieve::All } else { Sieve::OfNoDeployment };
        self.fetcher.list_for(&[Kind::ReplicaSet], need, sets);
        self.fetcher.list_for(&[Kind::ReplicationController], need, Sieve::All);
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
        self.fetcher.list(&[Kind::WorkloadSpread]);
        self.fetcher.list(&AUTOSCALERS);
        let versions = || [object].into_iter().chain(stored);
        let with = |fetcher: &Fetcher, version| fetcher.cluster(object, Some(version), PodMode::Assumed);
        let pods: Vec<_> = versions().flat_map(|version| assumed_labels(&with(&self.fetcher, version))).collect();
        self.fetcher.list_for(&Kind::BUDGETS, Need::Specs, Sieve::Selecting(&pods));

        let is_budget = |object: &Object| Kind::BUDGETS.contains(&object.kind());
        let dependants = versions().flat_map(|version| self.dependants(&with(&self.fetcher, version), version));
        let budgets: Vec<_> = dependants.filter(is_budget).collect();
        self.fetcher.retain(|other| !is_budget(other) || budgets.iter().any(|budget| is_same(budget, other)));
        if budgets.is_empty() {
            return;
        }
        let selectors = selectors_of(&budgets.iter().filter_map(budget_of).collect::<Vec<_>>());
        let has_kruise = budgets.iter().any(|budget| budget.kind() == Kind::PodUnavailableBudget);
        let is_narrow = !has_kruise && !self.fetcher.has_listed(relabels);
        self.list_sources(Need::of(has_kruise), if is_narrow { Sieve::SelectedBy(&selectors) } else { Sieve::All });
    }

    fn list_sources(&mut self, need: Need, sieve: Sieve) {
        self.fetcher.list(&[Kind::WorkloadSpread]);
        self.fetcher.list_for(&WORKLOADS, need, sieve);
        self.fetcher.list(&AUTOSCALERS);
    }
}

/// Whether it gives pods labels that no template shows.
fn relabels(object: &Object) -> bool {
    matches!(&object.0, View::Spread(spread) if spread::patches_labels(spread))
}

fn budget_of(object: &Object) -> Option<&Budget> {
    if let View::Budget(budget) = &object.0 { Some(budget) } else { None }
}

pub(super) fn selectors_of<'a>(budgets: &[&'a Budget]) -> Vec<&'a Selector> {
    budgets.iter().flat_map(|budget| &budget.selector).collect()
}

fn assumed_labels(cluster: &Cluster) -> Vec<Labels> {
    let pods = cluster.namespaces.iter().flat_map(|namespace| &namespace.assumed().pods);
    pods.map(|pod| pod.meta.labels.clone()).collect()
}

pub(super) fn selects_something(cluster: &Cluster, budget: &Budget) -> bool {
    cluster.namespaces.iter().any(|namespace| !selected(namespace, budget, namespace.assumed()).is_empty())
}

/// The labels of the pods that another budget could share with this one: those that it selects, and one that is
/// only what its selector asks for. Nothing if that is any pod.
fn shared_labels(cluster: &Cluster, budget: &Budget) -> Option<Vec<Labels>> {
    let selector = budget.selector.as_ref().filter(|selector| !selector.is_empty())?;
    let asked = selector.enumerated().map(|wanted| match wanted.values.as_slice() {
        [only] => (wanted.key.clone(), only.clone().into()),
        _ => (wanted.key.clone(), UNKNOWN.into()),
    });
    let pods = cluster.namespaces.iter().flat_map(|namespace| {
        [namespace.assumed(), &namespace.given].into_iter().flat_map(move |pods| selected(namespace, budget, pods))
    });
    Some(pods.map(|(_, pod)| pod.meta.labels.clone()).chain([Labels(asked.collect())]).collect())
}
