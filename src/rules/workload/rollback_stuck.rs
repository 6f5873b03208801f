use crate::field::Place;
use crate::model::{Method, Workload};
use crate::report::Severity;
use crate::rules::{Check, NO_LIVE_PODS, Rule, Scope, Verdict};
use crate::words::{listed, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "statefulset-rollback-stuck",
    severity: Severity::Error,
    checks: "A StatefulSet that starts its pods in order has a pod of another revision that has been unready for \
        ten minutes. It needs pods with a status.",
    why: "The controller waits for that pod before it replaces any, so neither a rollback nor a fix goes out \
        until the pod is deleted by hand.",
    silent: "with `Parallel` or `OnDelete`; when the pod already has the update revision; below the partition; \
        for terminating and finished pods.",
    bad: concat!(
        stateful_set!(),
        "status: {updateRevision: web-good}\n",
        live_pod!("web-0", ready: "False", "controller-revision-hash: web-bad")
    ),
    good: concat!(
        stateful_set!(),
        "status: {updateRevision: web-good}\n",
        live_pod!("web-0", ready: "True", "controller-revision-hash: web-good")
    ),
    check: Check::Workload(check),
};

fn check(scope: &Scope, workload: &Workload) -> Verdict {
    if !workload.is_ordered() {
        return Verdict::Clear;
    }
    let strategy = workload.strategy(workload.replicas());
    if strategy.method != Method::Rolling {
        return Verdict::Clear;
    }
    let Some(wanted) = workload.status.get("updateRevision").as_str().filter(|_| scope.namespace.is_live) else {
        return NO_LIVE_PODS;
    };
    let pods = scope.namespace.given.owned_by(&workload.meta.id).map(|(_, pod)| pod);
    let broken = pods.filter(|pod| {
        pod.is_active()
            && !pod.ready
            && scope.has_settled(pod)
            && pod.revision().is_some_and(|revision| revision != wanted)
    });
    let mut stuck: Vec<_> =
        broken.filter(|pod| pod.ordinal() >= Some(workload.first_ordinal() + strategy.partition)).collect();
    if stuck.is_empty() {
        return Verdict::Clear;
    }
    stuck.sort_by_cached_key(|pod| pod.ordinal().unwrap_or(-1));
    let names = listed(stuck.iter().map(|pod| quoted(pod.meta.name())));
    let message =
        format!("it waits for {names} to be ready before it applies {}, and replaces no pod meanwhile", quoted(wanted));
    Verdict::fires(Place::dotted("spec.template"), message, format!("delete {names} by hand, the lowest ordinal first"))
}
