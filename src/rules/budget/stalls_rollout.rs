use super::Case;
use crate::budget::{Source, Sum};
use crate::field::Place;
use crate::model::Method;
use crate::report::{Ending, Severity};
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::simulate::rollout::{self, ROLLING};
use crate::value::Value;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "pub-stalls-rollout",
    severity: Severity::Error,
    checks: "A change of image would never end, because a PodUnavailableBudget refuses the controller's deletes. \
        The rollout is played at the workload's smallest and largest sizes.",
    why: "Kruise makes no exception for controllers. A `Recreate` Deployment stops short of pods and starts no \
        new one, and a StatefulSet or CloneSet without room never starts.",
    silent: "for a PodDisruptionBudget; for a rolling Deployment with no room, where a refused delete turns into \
        a surge; when `DELETE` is not guarded; with `OnDelete`; for in-place updates, unless `UPDATE` is \
        guarded and its feature gate is on.",
    bad: concat!(deployment!("replicas: 3", "strategy: {type: Recreate}"), kruise_budget!("maxUnavailable: 1")),
    good: concat!(
        deployment!("replicas: 3", "strategy: {type: Recreate}"),
        kruise_budget!("maxUnavailable: 1", "protectOperations: [EVICT]")
    ),
    check: Check::Budget(check),
};

fn check(case: &Case) -> Verdict {
    if case.miscounts || !case.budget.is_kruise() {
        return Verdict::Clear;
    }
    if let Some(not_checked) = case.unknown_size() {
        return not_checked;
    }
    let mut too_large = false;
    let mut stalls = |source: &Source, size, sum: Sum| {
        let Some(workload) = source.workload.filter(|workload| ROLLING.contains(&workload.kind())) else {
            return false;
        };
        // A rolling update that can take one pod at a time ends, however slowly.
        (sum.blocks() || workload.strategy(size).method == Method::Recreate) && {
            let played = rollout::rehearse(workload, size, source.pod, sum, case.scope.settings.gates);
            too_large |= played.is_none();
            matches!(played, Some((Ending::Stuck(_), true)))
        }
    };
    let (floor, ceiling) = (case.coverage.at_floor(), case.coverage.at_ceiling());
    let stalled = case.sources().iter().find_map(|source| {
        let mut ends = [(source.sizes.floor, floor), (source.sizes.ceiling, ceiling)].into_iter();
        ends.find(|(size, sum)| stalls(source, *size, *sum)).map(|(_, sum)| (source, sum))
    });
    let Some((source, sum)) = stalled else {
        return if too_large { Verdict::NotChecked("its rollout is too long to play") } else { Verdict::Clear };
    };
    if sum.blocks() {
        let message =
            format!("a rollout of {} would stall, since Kruise also refuses its controller: {sum}", source.name());
        let hint = "give it room, or guard only `EVICT`";
        return Verdict::fires(case.at_limit(), message, hint).mended_by([case.one_at_a_time()]);
    }
    let message =
        format!("`Recreate` must delete every pod of {} first, but {sum}: it would stall short of pods", source.name());
    let evict_only =
        Edit::Set { at: Place::dotted("spec.protectOperations"), value: Value::from_iter([Value::from("EVICT")]) };
    Verdict::fires(case.at_limit(), message, "use a rolling update, or guard only `EVICT`").mended_by([Remedy::new(
        "guard only `EVICT`",
        &case.budget.meta,
        [evict_only],
    )])
}
