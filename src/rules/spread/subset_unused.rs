use super::{Case, NO_TARGET, at_subset};
use crate::model::{Amount, Subset};
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};
use crate::words::{count, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "spread-subset-unused",
    severity: Severity::Warning,
    checks: "A subset comes after an uncapped one, or has a percentage and gets no pod although the target can \
        have as many pods as there are subsets.",
    why: "Subsets fill in order and each percentage rounds up by itself, so 34/33/33% of three pods is 2/1/0 \
        and a zone stays empty.",
    silent: "for `Adaptive` with `rescheduleCriticalSeconds`; for a cap of 0; for an overflow subset that is \
        merely not reached yet.",
    bad: concat!(
        deployment!("replicas: 3"),
        spread!(
            "subsets:",
            "- {name: a, maxReplicas: 34%}",
            "- {name: b, maxReplicas: 33%}",
            "- {name: c, maxReplicas: 33%}"
        )
    ),
    good: concat!(
        deployment!("replicas: 3"),
        spread!("subsets:", "- {name: a, maxReplicas: 1}", "- {name: b, maxReplicas: 1}", "- {name: c}")
    ),
    check: Check::Spread(check),
};

fn check(case: &Case) -> Verdict {
    if case.is_broken || case.spread.reschedules() {
        return Verdict::Clear;
    }
    let wants_pods = |subset: &Subset| !matches!(subset.cap(), Some(Amount::Count(0) | Amount::Percent(0)));
    let mut from_open = case.spread.subsets().enumerate().skip_while(|(_, subset)| subset.cap().is_some());
    if let Some(((index, open), (_, starved))) = from_open.next().zip(from_open.find(|(_, subset)| wants_pods(subset)))
    {
        let message =
            format!("{} has no cap and takes every pod, so {} gets none", quoted(open.name()), quoted(starved.name()));
        return Verdict::fires(
            at_subset(index, "name"),
            message,
            "give it a `maxReplicas`, or use `Adaptive` with `rescheduleCriticalSeconds`",
        );
    }

    let has_share = |subset: &Subset| matches!(subset.cap(), Some(Amount::Percent(1..)));
    if !case.spread.subsets().any(|subset| has_share(&subset)) {
        return Verdict::Clear;
    }
    let Some(target) = case.target else { return NO_TARGET };
    let (ceiling, split) = (case.ceiling(target), case.at_ceiling(target));
    let starved =
        case.spread.subsets().zip(&split).enumerate().find(|(_, (subset, pods))| **pods == 0 && has_share(subset));
    let Some((index, (subset, _))) = starved.filter(|_| ceiling >= split.len() as i64) else { return Verdict::Clear };
    let shown = split.iter().take(12).map(ToString::to_string).collect::<Vec<_>>().join("/");
    let message = format!(
        "each percentage rounds up, so {} split {shown} and {} gets none",
        count(ceiling, "pod"),
        quoted(subset.name())
    );
    Verdict::fires(at_subset(index, "maxReplicas"), message, "use integer caps, and leave the last subset uncapped")
}
