use super::Case;
use crate::field::Field;
use crate::model::{Amount, Limit};
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::words::count;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-blocks-at-min-scale",
    severity: Severity::Warning,
    checks: "A budget has room at its autoscaler's ceiling, but none at its floor.",
    why: "Upgrades run when traffic is low, which is when the workload is at its floor. A `minAvailable` equal \
        to `minReplicas` is already too tight.",
    silent: "without an autoscaler; at size 0; for a PodUnavailableBudget that does not guard `EVICT`.",
    bad: concat!(deployment!(), autoscaler!("minReplicas: 2", "maxReplicas: 10"), budget!("minAvailable: 2")),
    good: concat!(deployment!(), autoscaler!("minReplicas: 2", "maxReplicas: 10"), budget!("maxUnavailable: 1")),
    check: Check::Budget(check),
};

fn check(case: &Case) -> Verdict {
    if !case.decides_drains() || case.coverage.growth() == 0 {
        return Verdict::Clear;
    }
    if let Some(not_checked) = case.unknown_size() {
        return not_checked;
    }
    let floor = case.coverage.at_floor();
    if !floor.blocks() || case.coverage.at_ceiling().blocks() {
        return Verdict::Clear;
    }
    let with_room = case.coverage.first_with_room().unwrap_or_else(|| case.coverage.at_ceiling()).healthy;
    let sizes = match with_room - 1 {
        last if last > floor.healthy => format!("{} to {last} pods", floor.healthy),
        _ => count(floor.healthy, "pod"),
    };
    let mut message = format!("drains hang at {sizes} of {}: {floor}", case.source_names());
    if case.budget.is_kruise()
        && matches!(case.budget.limit, Some(Limit::MinAvailable(Amount::Count(kept))) if kept > floor.healthy)
    {
        message.push_str("; Kruise also refuses the scale-down itself");
    }
    let raised = case.sources().iter().find_map(|source| case.scope.namespace.autoscaler_of(source.workload?)).map(
        |autoscaler| {
            let (key, raised) = (autoscaler.floor_key(), autoscaler.sizes.floor + with_room - floor.healthy);
            let edit = Edit::Set { at: Field::SPEC.key(key).place(), value: raised.into() };
            Remedy::new(format!("set `{key}: {raised}` in {}", autoscaler.meta.id), &autoscaler.meta, [edit])
        },
    );
    let hint = format!(
        "{}{}",
        case.coverage.one_at_a_time(),
        raised.iter().map(|remedy| format!(", or {}", remedy.title)).collect::<String>()
    );
    Verdict::fires(case.at_limit(), message, hint).mended_by([case.one_at_a_time()]).mended_by(raised)
}
