use super::{Case, NO_SOURCES, not_enforced};
use crate::budget::selected;
use crate::model::{Budget, Pod, Requirement, Selector};
use crate::report::Severity;
use crate::rules::spread::target_missing;
use crate::rules::{Check, Rule, Verdict};
use crate::words::{nearest, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-selects-nothing",
    severity: Severity::Warning,
    checks: "A budget has no selector, or selects no pod although its namespace has workloads in the input.",
    why: "It protects nothing. It blocks no drain either, although it shows 0 disruptions allowed. A selector \
        is matched against the pod template's labels, not the workload's own.",
    silent: "when its namespace has no workload in the input, unless one in another namespace would match; when \
        the match is at size 0; when the budget has a controller; when a custom resource beside it looks as \
        if it had pods.",
    bad: concat!(
        deployment!("replicas: 3"),
        object!("policy/v1", "PodDisruptionBudget", "web", "selector: {matchLabels: {app: wbe}}", "maxUnavailable: 1")
    ),
    good: concat!(deployment!("replicas: 3"), budget!("maxUnavailable: 1")),
    check: Check::Budget(check),
};

/// How many pods are compared in search of the nearest.
const CANDIDATES: usize = 64;

pub(super) fn holds(case: &Case) -> bool {
    let Case { scope, budget, .. } = case;
    if budget.selector.is_none() && budget.target.is_none() {
        return true;
    }
    case.sources().is_empty()
        && budget.meta.controller().is_none()
        && !scope.has_operator()
        && !not_enforced::targets_through_replica_sets(case)
        && selected(scope.namespace, budget, &scope.namespace.given).is_empty()
        && (scope.has_sources() || elsewhere(case).is_some())
}

/// A pod that it would select if it were in another namespace.
fn elsewhere<'a>(Case { scope, budget, .. }: &Case<'a>) -> Option<&'a Pod> {
    let everywhere = (scope.cluster.namespaces.len() > 1).then(|| scope.cluster.assumed())?;
    let found = match (&budget.target, &budget.selector) {
        (Some(target), _) => everywhere.owned_by(target).next(),
        (None, selector) => {
            everywhere.matching(selector.as_ref().filter(|selector| !selector.is_empty())?).into_iter().next()
        }
    };
    found.map(|(_, pod)| pod)
}

fn check(case: &Case) -> Verdict {
    if !case.selects_nothing {
        return if case.sources().is_empty() { NO_SOURCES } else { Verdict::Clear };
    }
    let Budget { target, selector, .. } = case.budget;
    let hint = match (elsewhere(case), target, selector) {
        (Some(pod), ..) => {
            format!("{} would match, but is in the namespace {}", owner(pod), quoted(&pod.meta.namespace))
        }
        (_, Some(target), _) => target_missing::nearest_target(case.scope.namespace, target).0,
        (_, _, Some(selector)) => {
            nearest_miss(case, selector).unwrap_or_else(|| "correct the selector, or delete the budget".to_owned())
        }
        _ => {
            return Verdict::fires(
                case.at_scope(),
                "without a selector it selects no pod, and protects nothing",
                "add the workload's selector",
            );
        }
    };
    Verdict::fires(case.at_scope(), "it selects no pod, and protects nothing", hint)
}

fn owner(pod: &Pod) -> String {
    pod.meta.controller().unwrap_or(&pod.meta.id).to_string()
}

fn nearest_miss(case: &Case, selector: &Selector) -> Option<String> {
    let (namespace, pods) = (case.scope.namespace, case.scope.namespace.assumed());
    let namesakes =
        namespace.workloads_named(case.budget.meta.name()).iter().flat_map(|workload| pods.owned_by(&workload.meta.id));
    let candidates = namesakes
        .chain(selector.enumerated().flat_map(|wanted| pods.labelled(wanted).take(CANDIDATES)))
        .chain(pods.iter().take(CANDIDATES));
    let is_on_workload = |pod: &Pod, wanted: &Requirement| {
        namespace
            .workload_of(pod)
            .is_some_and(|workload| !wanted.values.is_empty() && wanted.holds(&workload.meta.labels))
    };
    let distance = |pod: &Pod, wanted: &Requirement| match pod.meta.labels.get(&wanted.key) {
        _ if is_on_workload(pod, wanted) => 1,
        Some(value) => {
            1 + nearest(value, wanted.values.iter().map(|value| value.as_str())).map_or(8, |(_, edits)| edits.min(8))
        }
        None => 8,
    };
    let unmet = |pod: &Pod| selector.0.iter().filter(|wanted| !wanted.holds(&pod.meta.labels)).collect::<Vec<_>>();
    let (_, pod) =
        candidates.min_by_key(|(_, pod)| unmet(pod).into_iter().map(|wanted| distance(pod, wanted)).sum::<usize>())?;
    let wanted = *unmet(pod).first()?;
    let (owner, asked) = (owner(pod), quoted(&wanted.to_string()));
    Some(match pod.meta.labels.get(&wanted.key) {
        _ if is_on_workload(pod, wanted) => format!("{owner} has {asked} on itself, but not on its pod template"),
        Some(value) => format!(
            "the nearest is {owner}, whose pods have {} and not {asked}",
            quoted(&format!("{}={value}", wanted.key))
        ),
        None => format!("the nearest is {owner}, whose pods lack {asked}"),
    })
}
