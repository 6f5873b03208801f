use super::Case;
use crate::budget::selected;
use crate::field::Place;
use crate::model::{Consistency, Kind, Pod, TOTAL_ANNOTATION};
use crate::report::Severity;
use crate::rules::{Check, Edit, NO_LIVE_PODS, Remedy, Rule, Verdict};
use crate::words::{listed, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "pub-not-enforced",
    severity: Severity::Error,
    checks: "A PodUnavailableBudget lets pods go that it seems to protect: its limit is relative but no selected \
        pod has a sized owner; its target owns pods through ReplicaSets, as an Argo Rollout does; a ready \
        pod's runtime reports another digest than the pinned one; or a pod is not linked to a budget that \
        exists. The last two need pods with a status.",
    why: "The budget exists and may even show no room, but Kruise does not ask it.",
    silent: "with an integer `minAvailable` or a total; for digests that are seen only in manifests; for pods \
        that are exempted on purpose.",
    bad: concat!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {name: web-a, labels: {app: web}}\n",
        "---\napiVersion: v1\nkind: Pod\nmetadata: {name: web-b, labels: {app: web}}\n",
        kruise_budget!("maxUnavailable: 1")
    ),
    good: concat!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {name: web-a, labels: {app: web}}\n",
        "---\napiVersion: v1\nkind: Pod\nmetadata: {name: web-b, labels: {app: web}}\n",
        kruise_budget!("maxUnavailable: 1", "protectTotalReplicas: 2")
    ),
    check: Check::Budget(check),
};

pub(super) fn has_no_total(case: &Case) -> bool {
    let Case { budget, .. } = case;
    let no_sizes = !case.sources().is_empty()
        && case.sources().iter().all(|source| source.scale.is_none() || source.lacks_scale());
    budget.is_kruise() && budget.is_relative() && budget.total.is_none() && no_sizes
}

pub(super) fn targets_through_replica_sets(case: &Case) -> bool {
    case.budget.target.as_ref().filter(|target| target.kind == Kind::Custom).is_some_and(|target| {
        let namespace = case.scope.namespace;
        let mut children = namespace.namesake(target).into_iter().flat_map(|owner| namespace.children(&owner.meta));
        (target.group(), target.kind_name.as_str()) == ("argoproj.io", "Rollout")
            || children.any(|child| child.kind() == Kind::ReplicaSet)
    })
}

fn check(case: &Case) -> Verdict {
    let Case { scope, budget, .. } = *case;
    if !budget.is_kruise() {
        Verdict::Clear
    } else if has_no_total(case) {
        without_total(case)
    } else if let Some(target) = budget.target.as_ref().filter(|_| targets_through_replica_sets(case)) {
        let message =
            format!("{target} owns its pods through ReplicaSets, so Kruise does not link its new pods to this budget");
        Verdict::fires(case.at_scope(), message, "recreate the budget with a `selector`")
    } else if scope.namespace.is_live {
        among_live_pods(case)
    } else {
        NO_LIVE_PODS
    }
}

fn without_total(case: &Case) -> Verdict {
    let (meta, pods) = (&case.budget.meta, case.coverage.at_floor().healthy);
    let (key, edit) = if meta.id.api_version.ends_with("v1alpha1") {
        let at = crate::field::Field::METADATA.key("annotations").entry(TOTAL_ANNOTATION).place();
        (TOTAL_ANNOTATION, Edit::Set { at, value: pods.to_string().as_str().into() })
    } else {
        ("protectTotalReplicas", Edit::Set { at: Place::dotted("spec.protectTotalReplicas"), value: pods.into() })
    };
    let remedy = case.unknown_size().is_none().then(|| Remedy::new(format!("set `{key}` to {pods}"), meta, [edit]));
    let message =
        format!("no owner gives a size for {}, so it wants no pods and lets all of them go", case.source_names());
    Verdict::fires(case.at_limit(), message, format!("set `{key}`, or use an integer `minAvailable`")).mended_by(remedy)
}

fn among_live_pods(case: &Case) -> Verdict {
    let Case { scope, budget, .. } = *case;
    let pods = selected(scope.namespace, budget, &scope.namespace.given);
    let those = |is_let_through: &dyn Fn(&Pod) -> bool| {
        let names: Vec<_> = pods
            .iter()
            .filter(|(_, pod)| !budget.exempts(pod) && is_let_through(pod))
            .map(|(_, pod)| quoted(pod.meta.name()))
            .collect();
        (!names.is_empty()).then(|| listed(names))
    };
    let is_unlinked = |pod: &Pod| match pod.related_budget() {
        Some(name) => scope.namespace.budget(Kind::PodUnavailableBudget, name).is_none(),
        None => !budget.will_link(pod),
    };
    if let Some(names) = those(&|pod| pod.ready && pod.consistency == Consistency::OtherDigest) {
        let message = format!(
            "the runtime reports another image than the pinned digest for {names}, which Kruise takes for unavailable and lets go"
        );
        Verdict::fires(case.at_scope(), message, "pin the image by tag, or add a PodDisruptionBudget")
    } else if let Some(names) = those(&is_unlinked) {
        let message =
            format!("no `kruise.io/related-pub` annotation links {names} to a budget that exists, so none is asked");
        Verdict::fires(case.at_scope(), message, "correct the annotation, or recreate the pods")
    } else {
        Verdict::Clear
    }
}
