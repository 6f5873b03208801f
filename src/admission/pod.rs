//! Requests that evict, delete or change a pod.

use super::Admission;
use super::fetcher::{Fetched, is_same};
use super::query::Need;
use super::sieve::Sieve;
use super::surroundings::selectors_of;
use crate::budget::{Account, BudgetReport, Guards, Ledger, Status, Tally, selected};
use crate::model::{
    Budget, Cluster, Kind, Labels, Namespace, Object, Operation, Phase, Pod, Reference, Selector, View,
    is_marked_unavailable,
};
use crate::pod;
use crate::words::quoted;

/// Past this many owners, one list of their kind is cheaper than a look-up for each.
const MOST_OWNERS_BY_NAME: usize = 4;
/// A pod that is fetched by name is never stale, which matters most where each is a large share of its budget. And
/// this many cost less than a list with the readiness of a thousand.
const MOST_PODS_BY_NAME: usize = 6;

impl Admission<'_> {
    pub(super) fn eviction(&mut self) {
        let name = self.request.name();
        match self.fetcher.get(Kind::Pod, name) {
            Fetched::Found(pod) => self.disrupt(Operation::Evict, &pod),
            Fetched::Absent => self.response.refuse(404, "not-found", format!("there is no pod {}", quoted(name))),
            Fetched::Failed => {}
        }
    }

    pub(super) fn deletion(&mut self) {
        let Some(pod) = self.read(Kind::Pod, &self.request.old_object) else { return };
        self.disrupt(Operation::Delete, &pod);
        if self.response.allowed() && self.settings.guard_deletes && !self.is_exempt() {
            self.guard(&pod);
        }
    }

    /// An update is judged on the old pod, but passes if the new one has dropped its link to the budget.
    pub(super) fn pod_update(&mut self) {
        let (old, new) = (&self.request.old_object, &self.request.object);
        let is_linked = |object: Object| matches!(&object.0, View::Pod(pod) if pod.related_budget().is_some());
        if !self.settings.gates.update || !self.read(Kind::Pod, new).is_some_and(is_linked) {
            return;
        }
        let [was_marked, is_marked] =
            [old, new].map(|pod| is_marked_unavailable(&Labels(pod.at("metadata.labels").clone())));
        let operation = match (is_marked && !was_marked, pod::same_spec(old, new)) {
            (false, true) => return,
            (false, false) if pod::is_resize(old, new) => Operation::Resize,
            _ => Operation::Update,
        };
        if let Some(pod) = self.read(Kind::Pod, old) {
            self.disrupt(operation, &pod);
        }
    }

    /// Asks the pod's budgets as the cluster would: from their stored status, or from their pods if they have none.
    fn disrupt(&mut self, operation: Operation, object: &Object) {
        let View::Pod(pod) = &object.0 else { return };
        if pod.related_budget().is_some() {
            self.fetcher.list_for(&[Kind::PodUnavailableBudget], Need::ForKruise, Sieve::All);
        }
        if operation == Operation::Evict {
            self.list_disruption_budgets(pod);
        }
        let mut cluster = self.around(object);
        let uncounted: Vec<_> = budgets_of(&cluster, pod, operation)
            .map(|(_, budget)| budget)
            .filter(|budget| Status::stored(budget).is_none())
            .collect();
        if !uncounted.is_empty() {
            cluster = self.with_pods(object, &uncounted);
            if self.fetcher.has_failed() {
                return;
            }
        }
        let account = |(namespace, budget)| match Status::stored(budget) {
            Some(status) => Account::new(budget, status),
            None => Account::computed(budget, Tally::new(namespace, budget, self.now)),
        };
        let accounts: Vec<_> = budgets_of(&cluster, pod, operation).map(account).collect();
        let guards = Guards {
            counted_by: (0..accounts.len()).collect(),
            linked: accounts.iter().position(|account| account.budget.is_kruise()),
        };
        let mut ledger = Ledger { accounts, gates: self.settings.gates, now: self.now };
        if let Err(refusal) = ledger.request(operation, pod, &guards) {
            let message = format!("{} may not go: {}", pod.meta.id, ledger.explain(&refusal));
            self.response.refuse(ledger.code(&refusal), "disruption-budget", message);
        }
        self.response.budgets = ledger.accounts.into_iter().map(|account| BudgetReport::of(account, false)).collect();
    }

    /// Refuses a plain delete for which a PodDisruptionBudget has no room among the live pods.
    fn guard(&mut self, object: &Object) {
        let View::Pod(pod) = &object.0 else { return };
        if !pod.ready || !pod.is_active() || pod.phase == Phase::Pending {
            return;
        }
        self.list_disruption_budgets(pod);
        let mut cluster = self.around(object);
        let budgets: Vec<_> = disruption_budgets_of(&cluster, pod).map(|(_, budget)| budget).collect();
        if !budgets.is_empty() {
            cluster = self.with_pods(object, &budgets);
        }
        let failure = self.fetcher.failures().next();
        if let Some(failure) = failure {
            return self.refuse_delete(pod, &format!("it was {failure}"), "try again, or evict it");
        }
        // Unlike an eviction, a delete can answer to several budgets: each by itself.
        for (namespace, budget) in disruption_budgets_of(&cluster, pod) {
            let accounts = vec![Account::computed(budget, Tally::trusting(namespace, budget, self.now))];
            let mut ledger = Ledger { accounts, gates: self.settings.gates, now: self.now };
            if let Err(refusal) = ledger.request(Operation::Evict, pod, &Guards { counted_by: vec![0], linked: None }) {
                self.refuse_delete(pod, &ledger.explain(&refusal), "wait for more healthy pods, or loosen the budget");
            }
        }
    }

    fn refuse_delete(&mut self, pod: &Pod, why: &str, hint: &str) {
        let message = format!("{} may not be deleted: {why}; {hint} [guard-deletes]", pod.meta.id);
        self.response.refuse(403, "guard-deletes", message);
    }

    fn list_disruption_budgets(&mut self, pod: &Pod) {
        let sieve = Sieve::Selecting(std::slice::from_ref(&pod.meta.labels));
        self.fetcher.list_for(&[Kind::PodDisruptionBudget], Need::Statuses, sieve);
    }

    fn around(&self, pod: &Object) -> Cluster {
        self.fetcher.cluster(pod, Some(pod), self.fetcher.pod_mode())
    }

    /// Adds what these budgets count: their pods, and the owners that they count those against.
    fn with_pods(&mut self, object: &Object, budgets: &[&Budget]) -> Cluster {
        let selectors = selectors_of(budgets);
        let has_kruise = budgets.iter().any(|budget| budget.is_kruise());
        if has_kruise {
            self.fetcher.list_for(&[Kind::Pod], Need::ForKruise, Sieve::All);
        } else if let Some(pods) = self.few_pods(budgets, &selectors) {
            for other in pods.iter().filter(|other| !is_same(other, object)) {
                self.fetcher.get(Kind::Pod, other.name());
            }
        } else {
            self.fetcher.list_for(&[Kind::Pod], Need::Statuses, Sieve::SelectedBy(&selectors));
        }
        if budgets.iter().flat_map(|budget| &budget.target).any(|target| target.kind == Kind::Deployment) {
            self.fetcher.list(&[Kind::ReplicaSet]);
        }
        let cluster = self.around(object);
        let Some(namespace) = cluster.namespace(object.namespace()) else { return cluster };
        let sized = budgets.iter().filter(|budget| budget.is_relative() || budget.is_kruise());
        let owners = sized.flat_map(|budget| {
            let pods = selected(namespace, budget, &namespace.given).into_iter();
            pods.filter_map(|(_, pod)| pod.meta.controller()).chain(&budget.target)
        });
        self.fetch_owners(owners.collect(), has_kruise);
        self.around(object)
    }

    /// The pods of these budgets, without their readiness, if there are few enough to be fetched by name.
    fn few_pods(&mut self, budgets: &[&Budget], selectors: &[&Selector]) -> Option<Vec<Object>> {
        let expected: Option<i64> = budgets.iter().map(|budget| Some(Status::stored(budget)?.total)).sum();
        expected.filter(|expected| *expected <= MOST_PODS_BY_NAME as i64)?;
        let pods = self.fetcher.peek(Kind::Pod, Need::Metadata, Sieve::SelectedBy(selectors));
        (pods.len() <= MOST_PODS_BY_NAME).then_some(pods)
    }

    /// Fetches these workloads, and the Deployments of those that are ReplicaSets.
    fn fetch_owners(&mut self, mut owners: Vec<&Reference>, has_kruise: bool) {
        let mut seen = foldhash::HashSet::default();
        owners.retain(|owner| seen.insert(owner.key()));
        if owners.len() > MOST_OWNERS_BY_NAME {
            let has_sets = owners.iter().any(|owner| owner.present_kind() == Kind::ReplicaSet);
            let kinds = owners.iter().map(|owner| owner.present_kind()).chain(has_sets.then_some(Kind::Deployment));
            let kinds: Vec<_> = kinds.filter(|kind| kind.is_workload()).collect();
            return self.fetcher.list_for(&kinds, Need::of(has_kruise), Sieve::All);
        }
        for owner in owners {
            if let Fetched::Found(found) = self.fetcher.get(owner.present_kind(), &owner.name)
                && let Some(parent) =
                    found.meta().controller().filter(|parent| parent.present_kind() == Kind::Deployment)
            {
                self.fetcher.get(Kind::Deployment, &parent.name);
            }
        }
    }
}

fn disruption_budgets_of<'a>(cluster: &'a Cluster, pod: &'a Pod) -> impl Iterator<Item = (&'a Namespace, &'a Budget)> {
    budgets_of(cluster, pod, Operation::Evict).filter(|(_, budget)| !budget.is_kruise())
}

/// The budgets that have a say: the one that Kruise linked the pod to, and for an eviction those that select it.
fn budgets_of<'a>(
    cluster: &'a Cluster,
    pod: &'a Pod,
    operation: Operation,
) -> impl Iterator<Item = (&'a Namespace, &'a Budget)> {
    let has_say = move |budget: &Budget| match budget.kind() {
        Kind::PodUnavailableBudget => pod.related_budget() == Some(budget.meta.name()),
        _ => {
            operation == Operation::Evict
                && budget.selector.as_ref().is_some_and(|selector| selector.matches(&pod.meta.labels))
        }
    };
    let budgets = cluster
        .namespace(&pod.meta.namespace)
        .into_iter()
        .flat_map(|namespace| namespace.budgets.iter().map(move |budget| (namespace, &**budget)));
    budgets.filter(move |(_, budget)| has_say(budget))
}
