//! The answer of `leeway budget`.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;
use serde::ser::SerializeMap;

use super::status::{Records, status_keys};
use super::{Account, Status, Tally};
use crate::model::{Budget, Cluster, Kind, Limit, Namespace, Unread};
use crate::parallel;
use crate::report::{NotChecked, ObjectName};

/// Every budget of a cluster.
#[derive(Clone, Debug, Serialize)]
pub struct Budgets {
    /// Ordered by namespace and name.
    pub budgets: Vec<BudgetReport>,
    /// What is left out, since a cluster withheld a kind.
    #[serde(rename = "notChecked", skip_serializing_if = "Vec::is_empty")]
    pub not_checked: Vec<NotChecked>,
}

/// One budget, as its controller would compute it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BudgetReport {
    /// Which budget.
    #[serde(flatten)]
    pub object: ObjectName,
    /// As written.
    pub min_available: Option<String>,
    /// As written.
    pub max_unavailable: Option<String>,
    /// Whether its pods were assumed from the manifests, all healthy.
    pub assumed: bool,
    /// Nothing where the controller would fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<BudgetStatus>,
    /// The arithmetic, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sum: Option<String>,
    /// Why the controller would fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// A budget's numbers. They are serialised under the names that its kind gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BudgetStatus {
    /// The pods that it expects.
    pub total: i64,
    /// The pods that are healthy.
    pub healthy: i64,
    /// The pods that must stay healthy.
    pub desired: i64,
    /// The pods that may go now.
    pub allowed: i64,
    keys: [&'static str; 4],
    disrupted: Records,
    unavailable: Option<Records>,
}

impl BudgetStatus {
    pub(crate) fn new(
        budget: &Budget,
        Status { total, healthy, desired, allowed, disrupted, unavailable, .. }: Status,
    ) -> Self {
        Self {
            total,
            healthy,
            desired,
            allowed,
            keys: status_keys(budget),
            disrupted,
            unavailable: budget.is_kruise().then_some(unavailable),
        }
    }
}

impl Serialize for BudgetStatus {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (key, number) in self.keys.iter().zip([self.total, self.healthy, self.desired, self.allowed]) {
            map.serialize_entry(key, &number)?;
        }
        map.serialize_entry("disruptedPods", &self.disrupted)?;
        if let Some(unavailable) = &self.unavailable {
            map.serialize_entry("unavailablePods", unavailable)?;
        }
        map.end()
    }
}

/// Computes every budget at `now`.
pub fn budgets(cluster: &Cluster, now: Timestamp) -> Budgets {
    let (mut budgets, mut gaps) = (Vec::new(), cluster.unread_subjects(|kind| Kind::BUDGETS.contains(&kind)));
    for namespace in &cluster.namespaces {
        for budget in &namespace.budgets {
            match cluster.require_for_status(namespace, budget) {
                Ok(()) => budgets.push((namespace, budget)),
                Err(Unread(kind)) => gaps.add("budget-status", kind.unread(), &budget.meta),
            }
        }
    }
    let count =
        |&(namespace, budget): &(_, &Arc<Budget>)| report(namespace, budget, Tally::new(namespace, budget, now));
    Budgets { budgets: parallel::map(&budgets, count).collect(), not_checked: gaps.into_list() }
}

pub(super) fn report(namespace: &Namespace, budget: &Budget, tally: Tally) -> BudgetReport {
    let selects_nothing = tally.pods.is_empty();
    let mut report = BudgetReport::of(Account::computed(budget, tally), !namespace.is_live);
    if let Some(sum) = report.sum.as_mut().filter(|_| selects_nothing) {
        *sum = "it selects no pod of the input".to_owned();
    }
    report
}

impl BudgetReport {
    pub(crate) fn of(Account { budget, status, failure, .. }: Account, assumed: bool) -> Self {
        let limit =
            |key| budget.limit.as_ref().filter(|limit| limit.key() == key).map(Limit::amount).map(ToString::to_string);
        let status = failure.is_none().then_some(status);
        Self {
            object: (&budget.meta).into(),
            min_available: limit("minAvailable"),
            max_unavailable: limit("maxUnavailable"),
            assumed,
            sum: status.as_ref().map(|status| status.sum(budget).to_string()),
            status: status.map(|status| BudgetStatus::new(budget, status)),
            error: failure.map(|failure| failure.to_string()),
        }
    }
}
