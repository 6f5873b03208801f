use super::{Case, NO_TARGET, at_subset};
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};
use crate::words::quoted;
use crate::{pod, spread};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "spread-subset-unschedulable",
    severity: Severity::Error,
    checks: "A subset that gets pods requires nodes that contradict the pod's own `nodeSelector` or node \
        affinity. Where Nodes are in the input, it also warns of a subset that none of them fits, taints \
        included.",
    why: "A subset's term is added to the pod's own constraints, not put in their place, so its pods stay \
        pending.",
    silent: "for preferred terms; for the warning, when rescheduling is on and the subset is not the last.",
    bad: concat!(
        workload!("apps/v1", "Deployment", "web", ["nodeSelector: {zone: a}"]),
        spread!(
            "subsets:",
            "- name: b",
            "  requiredNodeSelectorTerm: {matchExpressions: [{key: zone, operator: In, values: [b]}]}"
        )
    ),
    good: concat!(
        deployment!(),
        spread!(
            "subsets:",
            "- name: b",
            "  requiredNodeSelectorTerm: {matchExpressions: [{key: zone, operator: In, values: [b]}]}"
        )
    ),
    check: Check::Spread(check),
};

fn check(case: &Case) -> Verdict {
    if case.is_broken || case.spread.subsets().all(|subset| subset.required_term().is_none()) {
        return Verdict::Clear;
    }
    let Some(target) = case.target else { return NO_TARGET };
    let (nodes, last) = (&case.scope.cluster.shared.nodes, case.spread.subsets().len() - 1);
    let mut verdict = if nodes.is_empty() {
        Verdict::NotChecked("whether a node fits needs Nodes in the input")
    } else {
        Verdict::Clear
    };
    for ((index, subset), pods) in case.spread.subsets().enumerate().zip(case.at_ceiling(target)) {
        if pods == 0 || subset.required_term().is_none() {
            continue;
        }
        let Ok(injected) = spread::injected(target.template(), subset) else { continue };
        let (spec, at) = (injected.get("spec"), || at_subset(index, subset.keys.required));
        if let Some(key) = pod::contradiction(spec) {
            let message = format!(
                "no node can meet both {} and the pod's own constraint on {}",
                quoted(subset.name()),
                quoted(&key)
            );
            return Verdict::fires(at(), message, "take that key out of the pod template, and let the subsets set it");
        }
        let moves_on = case.spread.reschedules() && index < last;
        if matches!(verdict, Verdict::Clear) && !moves_on && !nodes.iter().any(|node| node.fits(spec)) {
            let hint = "check its term and its tolerations; this is no fault if the pool is scaled to zero";
            verdict =
                Verdict::fires(at(), format!("no Node of the input fits the pods of {}", quoted(subset.name())), hint)
                    .lowered_if(true, Severity::Warning);
        }
    }
    verdict
}
