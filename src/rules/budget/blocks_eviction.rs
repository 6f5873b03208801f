use super::Case;
use crate::model::{Amount, Limit};
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-blocks-eviction",
    severity: Severity::Error,
    checks: "A budget has no room even when its workloads are at their largest and every pod is healthy. Where \
        its pods are not in the input, it fires only for `maxUnavailable` of `0` or `0%` and for \
        `minAvailable: 100%`.",
    why: "Every drain of a node with one of its pods hangs, and with it the upgrade. Percentages round up, so \
        `70%` of 3 pods keeps all 3.",
    silent: "at size 0; when the selected workloads have room together; for only Job or DaemonSet pods; for a \
        PodUnavailableBudget that does not guard `EVICT`; for an operator's guard of its leader.",
    bad: concat!(deployment!("replicas: 3"), budget!("minAvailable: 70%")),
    good: concat!(deployment!("replicas: 3"), budget!("maxUnavailable: 1")),
    check: Check::Budget(check),
};

fn check(case: &Case) -> Verdict {
    if !case.decides_drains() || guards_a_leader(case) {
        return Verdict::Clear;
    }
    if let Some(limit) = case.budget.limit.as_ref().filter(|limit| case.sources().is_empty() && keeps_all(limit)) {
        let message = format!("{limit} lets no pod go at any size, so no node that has one can be drained");
        return Verdict::fires(case.at_limit(), message, case.coverage.one_at_a_time())
            .mended_by([case.one_at_a_time()]);
    }
    if let Some(not_checked) = case.unknown_size() {
        return not_checked;
    }
    let sum = case.coverage.at_ceiling();
    if sum.healthy == 0 || !sum.blocks() {
        return Verdict::Clear;
    }
    let message = format!("{sum}: no node with a pod of {} can be drained", case.source_names());
    let by_count = (sum.healthy > 1).then(|| case.with_limit(Limit::MinAvailable(Amount::Count(sum.healthy - 1))));
    Verdict::fires(case.at_limit(), message, case.coverage.how_to_make_room())
        .mended_by([case.one_at_a_time()])
        .mended_by(by_count)
}

fn keeps_all(limit: &Limit) -> bool {
    matches!(
        limit,
        Limit::MaxUnavailable(Amount::Count(0) | Amount::Percent(0)) | Limit::MinAvailable(Amount::Percent(100))
    )
}

/// An operator pins its leader, and moves the role to another pod once the node is cordoned.
fn guards_a_leader(case: &Case) -> bool {
    let (Some(operator), [only]) = (case.budget.meta.controller(), case.sources()) else { return false };
    let namespace = case.scope.namespace;
    let pods_of = |owner| {
        let assumed: i64 = namespace.assumed().owned_by(owner).map(|(_, pod)| pod.count).sum();
        assumed.max(namespace.given.owned_by(owner).count() as i64)
    };
    let through_workloads =
        namespace.workload(operator).into_iter().flat_map(|operator| namespace.children(&operator.meta));
    let owned = pods_of(operator) + through_workloads.map(|workload| pods_of(&workload.meta.id)).sum::<i64>();
    case.coverage.at_ceiling().healthy == 1 && owned.max(pods_of(only.name())) > 1
}
