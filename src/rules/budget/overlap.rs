use std::sync::Arc;

use super::Case;
use crate::budget::selected;
use crate::model::Budget;
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};
use crate::words::listed;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-overlap",
    severity: Severity::Error,
    checks: "Two budgets of the same kind select the same pods. Where the pods are not in the input, it fires \
        only for equal or empty selectors. For PodUnavailableBudgets it is a warning.",
    why: "Under two PodDisruptionBudgets every eviction of a running pod fails, whatever room they have. Of \
        two PodUnavailableBudgets only one is asked, and Kruise's own check misses selectors with different \
        keys.",
    silent: "for selectors that share labels but select no common pod; for one budget of each kind.",
    bad: concat!(
        deployment!("replicas: 3"),
        budget!("maxUnavailable: 1"),
        object!(
            "policy/v1",
            "PodDisruptionBudget",
            "team",
            "selector: {matchLabels: {team: shop}}",
            "maxUnavailable: 1"
        )
    ),
    good: concat!(deployment!("replicas: 3"), budget!("maxUnavailable: 1")),
    check: Check::Budget(check),
};

/// Of a pod and another budget. That is enough to name a few, where every budget selects every pod.
const MOST_PAIRS: usize = 1024;

fn check(case: &Case) -> Verdict {
    let Case { scope, budget, .. } = *case;
    let namespace = scope.namespace;
    if namespace.budgets.len() < 2 || case.selects_nothing {
        return Verdict::Clear;
    }
    let is_other = |other: &&Arc<Budget>| other.kind() == budget.kind() && !std::ptr::eq(&***other, budget);
    let mut others = if case.sources().is_empty() { scope.budgets_like(budget) } else { Vec::new() };
    others.retain(is_other);
    for (given, pods) in [(false, namespace.assumed()), (true, &namespace.given)] {
        let running = selected(namespace, budget, pods).into_iter().filter(|(_, pod)| pod.is_active());
        let sharing = running.flat_map(|(position, _)| scope.budgets_over(position, given));
        others.extend(sharing.filter(is_other).take(MOST_PAIRS));
    }
    others.sort_by_cached_key(|other| other.meta.name().clone());
    others.dedup_by_key(|other| other.meta.name());
    if others.is_empty() {
        return Verdict::Clear;
    }
    let effect = if budget.is_kruise() {
        "Kruise asks only the one that a pod is linked to"
    } else {
        "every eviction of them fails"
    };
    let message =
        format!("its pods are also selected by {}, so {effect}", listed(others.iter().map(|other| &other.meta.id)));
    Verdict::fires(case.at_scope(), message, "delete one, or add the label that tells their pods apart")
        .lowered_if(budget.is_kruise(), Severity::Warning)
}
