use super::{Case, NO_TARGET, at_subset};
use crate::model::{Amount, Kind};
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::spread;
use crate::words::count;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "spread-capacity-short",
    severity: Severity::Warning,
    checks: "Every subset has an integer cap, and together they hold fewer pods than the target can have: its \
        autoscaler's ceiling, a Job's `parallelism`, a StatefulSet's highest ordinal, or a CloneSet with its \
        surge.",
    why: "The pods that find no room are created all the same, without any subset's affinity, tolerations or \
        patch.",
    silent: "with an uncapped subset; with percentages; when the caps add up to the ceiling; when a \
        `targetFilter` hides the count.",
    bad: concat!(
        deployment!(),
        autoscaler!("minReplicas: 2", "maxReplicas: 10"),
        spread!("subsets: [{name: a, maxReplicas: 3}, {name: b, maxReplicas: 3}]")
    ),
    good: concat!(
        deployment!(),
        autoscaler!("minReplicas: 2", "maxReplicas: 10"),
        spread!("subsets: [{name: a, maxReplicas: 3}, {name: b}]")
    ),
    check: Check::Spread(check),
};

fn check(case: &Case) -> Verdict {
    let spread = case.spread;
    let counted =
        spread.subsets().map(|subset| if let Some(Amount::Count(cap)) = subset.cap() { Some(cap) } else { None });
    let hides_count = spread.filter().flatten().is_some_and(|selector| !selector.is_empty())
        || !spread.spec().at("targetFilter.replicasPathList").items().is_empty();
    let Some(capacity) = counted.sum::<Option<i64>>().filter(|_| !case.is_broken && !hides_count) else {
        return Verdict::Clear;
    };
    let Some(target) = case.target else { return NO_TARGET };

    let ceiling = case.ceiling(target);
    // Only Deployments and ReplicaSets get the caps anew for each revision.
    let surge = if target.kind() == Kind::CloneSet { target.strategy(ceiling).surge.min(ceiling) } else { 0 };
    let left_over = match target.kind() {
        Kind::Job => ceiling - capacity,
        _ => spread::split(case.scope.namespace, spread, target, ceiling + surge).unassigned,
    };
    if left_over <= 0 {
        return Verdict::Clear;
    }
    let with_surge = if surge > 0 { format!(" and a surge of {surge}") } else { String::new() };
    let message = format!(
        "the caps add up to {capacity}, so at {}{with_surge} {} has {left_over} in no subset",
        count(ceiling, "pod"),
        spread.target
    );
    let (at, uncap) =
        (at_subset(spread.subsets().len().saturating_sub(1), "maxReplicas"), "leave the last subset uncapped");
    Verdict::fires(at.clone(), message, uncap).mended_by([Remedy::new(uncap, &spread.meta, [Edit::Remove { at }])])
}
