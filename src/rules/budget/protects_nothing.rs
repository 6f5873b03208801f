use super::Case;
use crate::budget::Sum;
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-protects-nothing",
    severity: Severity::Warning,
    checks: "A budget over two or more pods keeps none of them: `minAvailable: 0`, or a `maxUnavailable` of \
        `100%` or of at least its size.",
    why: "A drain may take every pod at once, just as without a budget.",
    silent: "for a single pod, where `maxUnavailable: 1` is the accepted way to stay drainable.",
    bad: concat!(deployment!("replicas: 3"), budget!("maxUnavailable: 3")),
    good: concat!(deployment!("replicas: 3"), budget!("maxUnavailable: 1")),
    check: Check::Budget(check),
};

/// Its sum at the smallest size that is worth protecting, if that keeps no pod.
pub(super) fn holds<'a>(case: &Case<'a>) -> Option<Sum<'a>> {
    if case.miscounts || case.coverage.at_ceiling().healthy < 2 {
        return None;
    }
    let missing = 2 - case.coverage.at_floor().healthy;
    Some(case.coverage.grown_by(missing.max(0))).filter(|sum| sum.desired <= 0)
}

fn check(case: &Case) -> Verdict {
    let Some(sum) = holds(case) else { return Verdict::Clear };
    let message = format!("{sum}: all of {} can be down at once", case.source_names());
    let hint = match case.sources().iter().find(|source| case.budget.is_kruise() && source.lacks_scale()) {
        Some(source) => format!("leave out {}, which Kruise counts as -1 pods", source.name()),
        None => format!("{}, or delete the budget", case.coverage.one_at_a_time()),
    };
    Verdict::fires(case.at_limit(), message, hint).mended_by([case.one_at_a_time()])
}
