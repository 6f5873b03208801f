use super::{Case, protects_nothing};
use crate::model::{Selector, repository};
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};
use crate::words::count;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "budget-too-broad",
    severity: Severity::Warning,
    checks: "A PodDisruptionBudget has an empty selector, or a budget spans workloads of different images and has \
        room for all of one of them.",
    why: "A budget counts pods, not applications. The pods of one workload make room for evicting every pod of \
        another.",
    silent: "for shards, zones or canaries of one image; when its room is smaller than each workload.",
    bad: concat!(
        deployment!("replicas: 2"),
        workload!("apps/v1", "Deployment", "proxy", [], "replicas: 6"),
        object!(
            "policy/v1",
            "PodDisruptionBudget",
            "web",
            "selector: {matchLabels: {team: shop}}",
            "minAvailable: 50%"
        )
    ),
    good: concat!(
        deployment!("replicas: 2"),
        workload!("apps/v1", "Deployment", "proxy", [], "replicas: 6"),
        budget!("minAvailable: 50%")
    ),
    check: Check::Budget(check),
};

const HINT: &str = "give each workload a budget of its own, with that workload's selector";

fn check(case: &Case) -> Verdict {
    if case.miscounts || protects_nothing::holds(case).is_some() {
        return Verdict::Clear;
    }
    if !case.budget.is_kruise() && case.budget.selector.as_ref().is_some_and(Selector::is_empty) {
        return Verdict::fires(
            case.at_scope(),
            "an empty selector counts every pod of the namespace as one application",
            HINT,
        );
    }
    let scalable = || case.sources().iter().filter(|source| source.is_scalable() && source.sizes.floor > 0);
    let mut images = scalable().map(|source| without_default_registry(repository(&source.pod.image)));
    if images.next().is_none_or(|first| images.all(|image| image == first)) {
        return Verdict::Clear;
    }
    let sum = case.coverage.at_floor();
    match scalable().find(|source| (2..=sum.room()).contains(&source.sizes.floor)) {
        Some(source) => Verdict::fires(
            case.at_scope(),
            format!("{sum}, which can be all {} of {}", count(source.sizes.floor, "pod"), source.name()),
            HINT,
        ),
        None => Verdict::Clear,
    }
}

fn without_default_registry(repository: &str) -> &str {
    repository.trim_start_matches("docker.io/").trim_start_matches("library/")
}
