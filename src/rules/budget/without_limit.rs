use super::Case;
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-without-limit",
    severity: Severity::Error,
    checks: "A PodDisruptionBudget sets neither `minAvailable` nor `maxUnavailable`.",
    why: "It looks harmless, but it expects no pods and so grants no evictions. The usual cause is a template \
        that takes `0` or an empty value for unset.",
    silent: "when it selects nothing; for a PodUnavailableBudget, which Kruise refuses.",
    bad: concat!(deployment!("replicas: 3"), budget!()),
    good: concat!(deployment!("replicas: 3"), budget!("maxUnavailable: 1")),
    check: Check::Budget(check),
};

fn check(case: &Case) -> Verdict {
    if case.budget.limit.is_some() || case.budget.is_kruise() || case.selects_nothing {
        return Verdict::Clear;
    }
    let message = "with neither `minAvailable` nor `maxUnavailable` it expects no pods, and refuses every eviction";
    let hint = "set `maxUnavailable: 1` or delete the budget; if a template made it, look for a condition that takes 0 for unset";
    Verdict::fires(case.at_limit(), message, hint).mended_by([case.one_at_a_time()])
}
