use crate::field::Place;
use crate::model::{Kind, Workload};
use crate::report::Severity;
use crate::rules::{Check, Rule, Scope, Verdict};
use crate::words::count;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "rollout-partition-holds-all",
    severity: Severity::Note,
    checks: "The partition of a StatefulSet or CloneSet covers every pod that it can have.",
    why: "A change of its template reaches no pod, while `kubectl rollout status` reports success. It is often \
        left over from a canary.",
    silent: "for a smaller partition; with `OnDelete`; when the workload has a controller, or a Kruise Rollout \
        targets it.",
    bad: concat!(stateful_set!("replicas: 3", "updateStrategy: {rollingUpdate: {partition: 3}}")),
    good: concat!(stateful_set!("replicas: 3", "updateStrategy: {rollingUpdate: {partition: 2}}")),
    check: Check::Workload(check),
};

fn check(scope: &Scope, workload: &Workload) -> Verdict {
    if !(workload.kind().has_ordinals() || workload.kind() == Kind::CloneSet) || workload.meta.controller().is_some() {
        return Verdict::Clear;
    }
    let ceiling = scope.namespace.sizes(workload).ceiling;
    if ceiling == 0
        || workload.strategy(ceiling).partition < ceiling
        || scope.namespace.workloads.iter().any(|other| steers(other, workload))
    {
        return Verdict::Clear;
    }
    let message =
        format!("its partition holds back its {}, so a change of the template reaches none", count(ceiling, "pod"));
    Verdict::fires(
        Place::dotted(&format!("{}.partition", workload.rolling_update().1)),
        message,
        "lower the partition when the change is to go out",
    )
}

/// A Kruise Rollout parks the partition between releases.
fn steers(rollout: &Workload, workload: &Workload) -> bool {
    let names_it = |path: &&str| {
        let target = rollout.spec.at(path);
        target.get("kind").str() == workload.meta.id.kind_name && target.get("name").str() == workload.meta.name()
    };
    rollout.kind() == Kind::Custom
        && rollout.meta.id.group() == "rollouts.kruise.io"
        && ["workloadRef", "objectRef.workloadRef"].iter().any(names_it)
}
