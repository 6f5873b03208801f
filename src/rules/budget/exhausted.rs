use super::Case;
use crate::budget::Sum;
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};
use crate::words::{count, listed, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-exhausted",
    severity: Severity::Warning,
    checks: "A budget would have room at its workloads' present size, but missing or unready pods have used it \
        up. The stored status is not trusted. It needs pods with a status.",
    why: "The nodes of its healthy pods cannot be drained until the others recover.",
    silent: "when no healthy pod is left to refuse; while an eviction or a deletion is in flight; for pods whose \
        readiness changed in the last ten minutes.",
    bad: concat!(
        stateful_set!("replicas: 2"),
        budget!("maxUnavailable: 1", "unhealthyPodEvictionPolicy: AlwaysAllow"),
        live_pod!("web-0", ready: "True"),
        live_pod!("web-1", ready: "False")
    ),
    good: concat!(
        stateful_set!("replicas: 2"),
        budget!("maxUnavailable: 1", "unhealthyPodEvictionPolicy: AlwaysAllow"),
        live_pod!("web-0", ready: "True"),
        live_pod!("web-1", ready: "True")
    ),
    check: Check::Budget(check),
};

fn check(case: &Case) -> Verdict {
    if case.miscounts {
        return Verdict::Clear;
    }
    let tally = match case.live() {
        Ok(tally) => tally,
        Err(not_checked) => return not_checked,
    };
    let sum = tally.status.sum(case.budget);
    let pods = || tally.pods.iter().map(|(_, pod)| *pod);
    if sum.healthy == 0 || !sum.blocks() || case.coverage.at_present().blocks() {
        return Verdict::Clear;
    }
    let (healthy, unhealthy): (Vec<_>, Vec<_>) =
        pods().filter(|pod| pod.is_active()).partition(|pod| pod.is_healthy_for(case.budget.kind()));
    let restarting = unhealthy.iter().filter(|pod| !case.scope.has_settled(pod)).count() as i64;
    if is_in_flight(case)
        || !tally.status.disrupted.is_empty()
        || !(Sum { healthy: sum.healthy + restarting, ..sum }).blocks()
    {
        return Verdict::Clear;
    }
    let mut nodes: Vec<_> = healthy.iter().filter(|pod| !pod.node.is_empty()).map(|pod| &pod.node).collect();
    nodes.sort();
    nodes.dedup();
    let nodes =
        if nodes.is_empty() { "their nodes".to_owned() } else { listed(nodes.into_iter().map(|node| quoted(node))) };
    let hint = match unhealthy.as_slice() {
        [] => format!("bring back the missing {}", count(case.coverage.at_present().healthy - sum.healthy, "pod")),
        pods => format!("repair or delete {}", listed(pods.iter().map(|pod| quoted(pod.meta.name())))),
    };
    Verdict::fires(case.at_limit(), format!("{sum}: {nodes} cannot be drained"), hint)
}

/// Kruise does not select terminating pods, so they are looked for under their workloads too.
fn is_in_flight(case: &Case) -> bool {
    let namespace = case.scope.namespace;
    let of_workloads = case
        .sources()
        .iter()
        .filter_map(|source| source.workload)
        .flat_map(|workload| namespace.pods_of(workload, &namespace.given));
    case.live()
        .into_iter()
        .flat_map(|tally| tally.pods.iter().copied())
        .chain(of_workloads)
        .any(|(_, pod)| pod.meta.deleting)
}
