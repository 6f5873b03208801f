//! A budget's status: as it is stored, and as its controller would compute it.

use std::collections::BTreeMap;

use foldhash::HashSet;
use jiff::{SignedDuration, Timestamp};

use super::owners::stated_size;
use super::{Scale, Sum, scale_of};
use crate::model::{Amount, Budget, Kind, Limit, Member, Namespace, Population, Reference, Workload};
use crate::value::{Text, Value};

/// Pods that were granted a disruption which has not shown yet, and when.
pub(crate) type Records = BTreeMap<Text, Timestamp>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Status {
    pub total: i64,
    pub healthy: i64,
    pub desired: i64,
    pub allowed: i64,
    pub disrupted: Records,
    /// Only Kruise has these: pods that are being updated.
    pub unavailable: Records,
    /// The controller has not caught up with the spec.
    pub stale: bool,
}

/// The keys of a status: total, healthy, desired and allowed.
pub(super) fn status_keys(budget: &Budget) -> [&'static str; 4] {
    match budget.kind() {
        Kind::PodUnavailableBudget => ["totalReplicas", "currentAvailable", "desiredAvailable", "unavailableAllowed"],
        _ => ["expectedPods", "currentHealthy", "desiredHealthy", "disruptionsAllowed"],
    }
}

impl Status {
    /// Nothing if the budget has no numbers stored.
    pub fn stored(budget: &Budget) -> Option<Self> {
        let status = budget.object.get("status");
        let [total, healthy, desired, allowed] = status_keys(budget).map(|key| status.get(key).int32());
        Some(Self {
            total: total.unwrap_or(0),
            healthy: healthy.unwrap_or(0),
            desired: desired.unwrap_or(0),
            allowed: allowed?,
            disrupted: records(status.get("disruptedPods")),
            unavailable: records(status.get("unavailablePods")),
            stale: status.get("observedGeneration").int().unwrap_or(0) < budget.meta.generation,
        })
    }

    pub fn of(sum: Sum) -> Self {
        Self { total: sum.total, healthy: sum.healthy, desired: sum.desired, allowed: sum.room(), ..Self::default() }
    }

    pub fn sum<'a>(&self, budget: &'a Budget) -> Sum<'a> {
        Sum { budget, total: self.total, healthy: self.healthy, desired: self.desired }
    }

    pub fn has_recorded(&self, pod: &str) -> bool {
        self.disrupted.contains_key(pod) || self.unavailable.contains_key(pod)
    }
}

fn records(stored: &Value) -> Records {
    stored.entries().iter().map(|(pod, time)| (pod.clone(), time.time().unwrap_or_default())).collect()
}

/// Why a controller cannot compute a status.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0} is neither a count nor a percentage")]
    Malformed(Limit),
    #[error("it selects a pod of {0}, which has no size to count against")]
    NoScale(Reference),
    #[error("it selects a pod of {0}, whose size is not in the input")]
    OwnerMissing(Reference),
}

/// A budget, computed from its pods.
#[derive(Clone, Debug)]
pub(crate) struct Tally<'a> {
    pub pods: Vec<Member<'a>>,
    /// As it would be without the pods that make it fail.
    pub status: Status,
    pub failure: Option<Failure>,
    /// The positions of those pods.
    pub spoilers: Vec<usize>,
    /// An owner whose size is not in the input.
    pub missing_owner: Option<&'a Reference>,
}

/// The pods that a budget selects.
pub(crate) fn selected<'a>(
    namespace: &'a Namespace,
    budget: &'a Budget,
    population: &'a Population,
) -> Vec<Member<'a>> {
    let mut pods = match (&budget.target, &budget.selector) {
        (Some(target), _) => {
            namespace.namesake(target).map(|workload| targeted(namespace, workload, population)).unwrap_or_default()
        }
        (None, Some(selector)) => population.matching(selector),
        (None, None) => Vec::new(),
    };
    pods.retain(|(_, pod)| pod.is_active() || !budget.is_kruise());
    pods
}

/// Kruise finds a target's pods by their owners, not by their labels.
fn targeted<'a>(namespace: &'a Namespace, workload: &'a Workload, population: &'a Population) -> Vec<Member<'a>> {
    let selector = workload.selector();
    let is_own = |set: &&std::sync::Arc<Workload>| {
        !set.meta.deleting && selector.as_ref().is_some_and(|selector| selector.matches(&set.meta.labels))
    };
    let sets: Vec<_> =
        namespace.children(&workload.meta).filter(|_| workload.kind() == Kind::Deployment).filter(is_own).collect();
    let direct = population.owned_by(&workload.meta.id).filter(|(_, pod)| sets.is_empty() || pod.assumed);
    let pods: Vec<_> = direct.chain(sets.iter().flat_map(|set| population.owned_by(&set.meta.id))).collect();
    match selector {
        Some(selector) if pods.is_empty() && workload.kind() == Kind::Custom => population.matching(&selector),
        _ => pods,
    }
}

impl<'a> Tally<'a> {
    /// What the budget's controller would make of the namespace's pods at `now`.
    pub fn new(namespace: &'a Namespace, budget: &'a Budget, now: Timestamp) -> Self {
        let size = |workload: &Workload| match workload.kind() {
            kind if kind.is_scalable() && !namespace.is_live => namespace.resting_size(workload),
            _ => stated_size(namespace, workload),
        };
        let mut pods = selected(namespace, budget, namespace.pods());
        pods.retain(|(_, pod)| pod.count > 0);
        let mut tally =
            Self { pods, status: Status::default(), failure: None, spoilers: Vec::new(), missing_owner: None };
        let total = match &budget.target {
            Some(target) => tally.size_of_target(namespace, budget, target, size),
            None if budget.is_kruise() || budget.is_relative() => tally.size_of_owners(namespace, budget, size),
            None if budget.limit.is_some() => tally.pods.iter().map(|(_, pod)| pod.count).sum(),
            None => 0,
        };
        if let Some(limit) = budget.limit.as_ref().filter(|limit| matches!(limit.amount(), Amount::Malformed(_))) {
            tally.failure = Some(Failure::Malformed(limit.clone()));
        }
        tally.count(budget, budget.total.unwrap_or(total), now);
        tally
    }

    /// Like [`Self::new`], for input that may be only part of a cluster: where an owner is absent but the cluster's
    /// own count is stored, that count is used.
    pub fn trusting(namespace: &'a Namespace, budget: &'a Budget, now: Timestamp) -> Self {
        let mut tally = Self::new(namespace, budget, now);
        let has_failed = || {
            budget
                .object
                .at("status.conditions")
                .items()
                .iter()
                .any(|condition| condition.get("reason").str() == "SyncFailed")
        };
        if tally.missing_owner.is_some()
            && matches!(tally.failure, None | Some(Failure::OwnerMissing(_)))
            && let Some(stored) =
                Status::stored(budget).filter(|stored| !stored.stale && stored.total > 0 && !has_failed())
        {
            if budget.target.is_some() {
                let is_linked = |(_, pod): &Member| pod.is_active() && pod.related_budget() == Some(budget.meta.name());
                tally.pods = namespace.pods().iter().filter(is_linked).collect();
            }
            tally = Self { failure: None, spoilers: Vec::new(), missing_owner: None, ..tally };
            tally.count(budget, stored.total, now);
        }
        tally
    }

    /// A target that is missing, on its way out or at size 0 has no pods at all.
    fn size_of_target(
        &mut self,
        namespace: &Namespace,
        budget: &Budget,
        target: &'a Reference,
        size: impl Fn(&Workload) -> i64,
    ) -> i64 {
        let total = match (namespace.namesake(target), scale_of(namespace, budget, target)) {
            (None, _) => {
                self.missing_owner = Some(target);
                0
            }
            (Some(workload), scale) if workload.kind() == Kind::ReplicaSet || matches!(scale, Scale::Of(_)) => {
                if workload.meta.deleting {
                    0
                } else {
                    size(workload)
                }
            }
            _ => -1,
        };
        self.pods.retain(|_| total != 0);
        total
    }

    /// Each owner counts once, at its full size. A pod without one adds nothing, and so makes room.
    fn size_of_owners(&mut self, namespace: &'a Namespace, budget: &Budget, size: impl Fn(&Workload) -> i64) -> i64 {
        let (mut total, mut counted) = (0, HashSet::default());
        let mut latest: Option<(&Reference, Scale)> = None;
        for (position, pod) in &self.pods {
            let Some(owner) = pod.meta.controller() else { continue };
            // Pods are ordered by name, so those of one owner mostly follow one another.
            let scale = latest
                .filter(|(known, _)| *known == owner)
                .map_or_else(|| scale_of(namespace, budget, owner), |(_, scale)| scale);
            latest = Some((owner, scale));
            if matches!(scale, Scale::Missing) {
                self.missing_owner = Some(owner);
            }
            match scale {
                Scale::Of(workload) if budget.is_kruise() && workload.meta.deleting => {}
                Scale::Of(workload) if counted.insert(workload.meta.id.key()) => total += size(workload),
                // Kruise adds its marker for an unknown size, -1, as if it were one.
                Scale::Lacking if budget.is_kruise() => total -= i64::from(counted.insert(owner.key())),
                Scale::Lacking => {
                    self.failure = Some(Failure::NoScale(owner.clone()));
                    self.spoilers.push(*position);
                }
                Scale::Missing if !budget.is_kruise() => {
                    self.failure.get_or_insert_with(|| Failure::OwnerMissing(owner.clone()));
                    self.spoilers.push(*position);
                }
                Scale::Of(_) | Scale::Missing => {}
            }
        }
        total
    }

    fn count(&mut self, budget: &Budget, total: i64, now: Timestamp) {
        let unexpired = |key: &str, seconds| -> Records {
            let stored = records(budget.object.get("status").get(key));
            let present = self.pods.iter().filter(|(_, pod)| !stored.is_empty() && !pod.meta.deleting);
            let entries = present.filter_map(|(_, pod)| Some((pod.meta.name().clone(), *stored.get(pod.meta.name())?)));
            entries.filter(|(_, time)| now.duration_since(*time) <= SignedDuration::from_secs(seconds)).collect()
        };
        let recorded = match budget.kind() {
            Kind::PodUnavailableBudget => Status {
                disrupted: unexpired("disruptedPods", 20),
                unavailable: unexpired("unavailablePods", 10),
                ..Status::default()
            },
            _ => Status { disrupted: unexpired("disruptedPods", 120), ..Status::default() },
        };
        let healthy = self
            .pods
            .iter()
            .filter(|(_, pod)| pod.is_healthy_for(budget.kind()) && !recorded.has_recorded(pod.meta.name()));
        let sum = Sum::new(budget, total, healthy.map(|(_, pod)| pod.count).sum());
        self.status = Status { disrupted: recorded.disrupted, unavailable: recorded.unavailable, ..Status::of(sum) };
    }
}
