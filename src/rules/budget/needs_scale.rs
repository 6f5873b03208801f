use super::Case;
use crate::budget::Source;
use crate::field::Field;
use crate::model::Kind;
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::value::Value;

/// Its pods have the Deployment's labels, so the budget selects them too.
macro_rules! cron_job {
    () => {
        object!(
            "batch/v1",
            "CronJob",
            "report",
            "schedule: 0 3 * * *",
            "jobTemplate: {spec: {template: {metadata: {labels: {app: web}}}}}"
        )
    };
}

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-needs-scale",
    severity: Severity::Error,
    checks: "A PodDisruptionBudget with `maxUnavailable` or a percentage selects pods of a Job, a DaemonSet or a \
        custom kind without a `scale` subresource, or selects only bare pods. With nothing but a DaemonSet \
        it is a warning, since drains skip those pods.",
    why: "Such a limit is taken of the owners' sizes. One pod whose owner has none, even a finished one, \
        leaves the budget with no room for any of its pods.",
    silent: "with an integer `minAvailable`; when an expression leaves the Job's pods out; for bare pods beside a \
        workload; for a custom owner whose definition is not in the input.",
    bad: concat!(deployment!("replicas: 3"), cron_job!(), budget!("maxUnavailable: 1")),
    good: concat!(deployment!("replicas: 3"), cron_job!(), budget!("minAvailable: 2")),
    check: Check::Budget(check),
};

const JOB_LABEL: &str = "batch.kubernetes.io/job-name";

pub(super) fn holds(case: &Case) -> bool {
    let sources = case.sources();
    let only_bare = !sources.is_empty() && sources.iter().all(|source| source.scale.is_none());
    !case.budget.is_kruise() && case.budget.is_relative() && (only_bare || sources.iter().any(Source::lacks_scale))
}

fn check(case: &Case) -> Verdict {
    let Some(limit) = case.budget.limit.as_ref().filter(|_| holds(case)) else { return Verdict::Clear };
    let Some(spoiler) = case.sources().iter().find(|source| source.lacks_scale()) else {
        let message =
            format!("{limit} needs a workload's size, but its pods have no controller, so none can be evicted");
        return Verdict::fires(case.at_limit(), message, "use an integer `minAvailable`");
    };
    let message = format!(
        "{limit} needs a size, which {} lacks, so no pod can be evicted while one of its pods exists",
        spoiler.name()
    );
    let is_job = spoiler.is_of(Kind::Job) || spoiler.is_of(Kind::CronJob);
    let by_count = "use an integer `minAvailable`";
    let hint = match is_job {
        _ if case.sources().iter().all(Source::lacks_scale) => format!("{by_count}, or delete the budget"),
        true => format!("leave them out with `{JOB_LABEL}` `DoesNotExist`, or {by_count}"),
        false => format!("narrow the selector, or {by_count}"),
    };
    let without_jobs = is_job.then(|| {
        let expression = Value::from_iter([("key", Value::from(JOB_LABEL)), ("operator", "DoesNotExist".into())]);
        let edit = Edit::Append { at: Field::SPEC.key("selector").key("matchExpressions").place(), item: expression };
        Remedy::new("leave the pods of Jobs out of the selector", &case.budget.meta, [edit])
    });
    Verdict::fires(case.at_limit(), message, hint)
        .mended_by(without_jobs)
        .lowered_if(case.sources().iter().all(|source| source.is_of(Kind::DaemonSet)), Severity::Warning)
}
