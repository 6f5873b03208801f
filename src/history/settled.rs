//! Whether a workload has settled, read from its status as `kubectl rollout status` reads it.

use serde::Serialize;

use crate::model::{Cluster, Kind, Method, Workload};
use crate::report::{NotChecked, ObjectName};

/// The answer of `leeway status`.
#[derive(Clone, Debug, Serialize)]
pub struct Statuses {
    /// Ordered by namespace and name.
    pub workloads: Vec<Settlement>,
    /// What is left out, since a cluster withheld a kind.
    #[serde(rename = "notChecked", skip_serializing_if = "Vec::is_empty")]
    pub not_checked: Vec<NotChecked>,
}

impl Statuses {
    /// Whether every workload has settled.
    pub fn settled(&self) -> bool {
        self.workloads.iter().all(|workload| workload.settled)
    }
}

/// Whether one workload has settled.
#[derive(Clone, Debug, Serialize)]
pub struct Settlement {
    /// Which.
    #[serde(flatten)]
    pub object: ObjectName,
    /// Whether its controller has nothing left to do.
    pub settled: bool,
    /// What it is waiting for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// Whether it is a ReplicaSet that works for a Deployment of the input.
    pub owned: bool,
}

/// Reads the status of every workload but Jobs and CronJobs, which end rather than settle.
pub fn status(cluster: &Cluster) -> Statuses {
    let all = cluster
        .namespaces
        .iter()
        .flat_map(|namespace| namespace.workloads.iter().map(move |workload| (namespace, workload)));
    let settling = all.filter(|(_, workload)| workload.kind().settles());
    let workloads = settling.map(|(namespace, workload)| {
        let why = waits_for(workload).err();
        Settlement {
            object: (&workload.meta).into(),
            settled: why.is_none(),
            why,
            owned: namespace.parent(workload).is_some(),
        }
    });
    Statuses { workloads: workloads.collect(), not_checked: cluster.unread_subjects(Kind::settles).into_list() }
}

fn waits_for(workload: &Workload) -> Result<(), String> {
    let number = |key| workload.status.get(key).int32().unwrap_or(0);
    let at_least = |key, wanted: i64, state: &str| match number(key) {
        have if have < wanted => Err(format!("{have} of {wanted} pods are {state}")),
        _ => Ok(()),
    };
    let none_beyond = |wanted: i64| match number("replicas") - wanted {
        extra @ 1.. => Err(format!("{} yet to go", crate::words::count(extra, "pod"))),
        _ => Ok(()),
    };
    let observed = workload.status.get("observedGeneration").int().unwrap_or(0);
    if workload.status.entries().is_empty() {
        return Err("it has no status, so no controller has seen it".to_owned());
    } else if observed < workload.meta.generation {
        return Err(format!("its controller has seen generation {observed} of {}", workload.meta.generation));
    }
    let size = workload.replicas();
    let strategy = workload.strategy(size);
    let to_update = |size| if strategy.method == Method::OnDelete { 0 } else { size - strategy.partition };
    match workload.kind() {
        Kind::Deployment => at_least("updatedReplicas", size, "updated")
            .and_then(|()| none_beyond(number("updatedReplicas")))
            .and_then(|()| at_least("availableReplicas", number("updatedReplicas"), "available"))
            .map_err(
                |why| if is_overdue(workload) { format!("{why}, and its progress deadline has passed") } else { why },
            ),
        Kind::DaemonSet => {
            let nodes = number("desiredNumberScheduled");
            at_least("updatedNumberScheduled", to_update(nodes), "updated")
                .and_then(|()| at_least("numberAvailable", nodes, "available"))
        }
        Kind::ReplicaSet | Kind::ReplicationController => {
            at_least("replicas", size, "created").and_then(|()| none_beyond(size))
        }
        _ => at_least("readyReplicas", size, "ready")
            .and_then(|()| at_least("updatedReplicas", to_update(size), "updated")),
    }
}

fn is_overdue(deployment: &Workload) -> bool {
    deployment
        .whole()
        .at("status.conditions")
        .items()
        .iter()
        .any(|condition| condition.get("reason").str() == "ProgressDeadlineExceeded")
}
