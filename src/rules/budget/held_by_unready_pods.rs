use super::Case;
use crate::budget::{Account, Guards, Ledger};
use crate::field::Field;
use crate::model::{Operation, Phase, Pod};
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::words::{listed, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-held-by-unready-pods",
    severity: Severity::Error,
    checks: "A PodDisruptionBudget refuses to evict a running pod that has been unready for ten minutes. It needs \
        pods with a status.",
    why: "A pod that serves nobody holds its node. Even one crashing replica under `maxUnavailable: 1` cannot \
        be evicted.",
    silent: "with `AlwaysAllow`; while the budget is met and keeps a pod; for pending and finished pods; for a \
        PodUnavailableBudget; when the policy is merely unset in a manifest.",
    bad: concat!(stateful_set!("replicas: 1"), live_pod!("web-0", ready: "False"), budget!("maxUnavailable: 1")),
    good: concat!(
        stateful_set!("replicas: 1"),
        live_pod!("web-0", ready: "False"),
        budget!("maxUnavailable: 1", "unhealthyPodEvictionPolicy: AlwaysAllow")
    ),
    check: Check::Budget(check),
};

fn check(case: &Case) -> Verdict {
    let Case { scope, budget, .. } = *case;
    if case.miscounts || budget.is_kruise() || budget.always_allows_unready() {
        return Verdict::Clear;
    }
    let tally = match case.live() {
        Ok(tally) => tally,
        Err(not_checked) => return not_checked,
    };
    let is_refused = |pod: &Pod| {
        let mut ledger = Ledger {
            accounts: vec![Account::new(budget, tally.status.clone())],
            gates: scope.settings.gates,
            now: scope.now,
        };
        ledger.request(Operation::Evict, pod, &Guards { counted_by: vec![0], linked: None }).is_err()
    };
    let unready = tally
        .pods
        .iter()
        .map(|(_, pod)| *pod)
        .filter(|pod| pod.phase == Phase::Running && !pod.ready && scope.has_settled(pod));
    let held: Vec<_> = unready.filter(|pod| is_refused(pod)).map(|pod| quoted(pod.meta.name())).collect();
    if held.is_empty() {
        return Verdict::Clear;
    }
    let at = Field::SPEC.key("unhealthyPodEvictionPolicy").place();
    let always_allow = "set `unhealthyPodEvictionPolicy: AlwaysAllow`";
    let remedy = Remedy::new(always_allow, &budget.meta, [Edit::Set { at: at.clone(), value: "AlwaysAllow".into() }]);
    let message = format!("the unready {} cannot be evicted: {}", listed(held), tally.status.sum(budget));
    Verdict::fires(at, message, format!("{always_allow}; for now, repair or delete what is unready"))
        .mended_by([remedy])
}
