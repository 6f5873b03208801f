use super::{Case, NO_TARGET};
use crate::field::Place;
use crate::model::{Namespace, Reference};
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::spread::TARGETS;
use crate::words::nearest;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "spread-target-missing",
    severity: Severity::Warning,
    checks: "No workload has the group, kind and name of `targetRef`, although the namespace has workloads in the \
        input.",
    why: "Kruise accepts the spread and spreads nothing. `targetRef` cannot be changed, so the spread must be \
        recreated.",
    silent: "when its namespace has no workload in the input; when only the API version differs.",
    bad: concat!(stateful_set!("replicas: 3"), spread!("subsets: [{name: a, maxReplicas: 1}, {name: b}]")),
    good: concat!(deployment!("replicas: 3"), spread!("subsets: [{name: a, maxReplicas: 1}, {name: b}]")),
    check: Check::Spread(check),
};

/// How many workloads are compared in search of the nearest name.
const CANDIDATES: usize = 256;

pub(super) fn holds(case: &Case) -> bool {
    case.target.is_none() && case.scope.has_sources()
}

fn check(case: &Case) -> Verdict {
    if !holds(case) {
        return if case.target.is_none() { NO_TARGET } else { Verdict::Clear };
    }
    let (meta, target) = (&case.spread.meta, &case.spread.target);
    let (hint, namesake) = nearest_target(case.scope.namespace, target);
    let remedy = namesake.filter(|meant| TARGETS.contains(&meant.kind)).map(|meant| {
        let set = |key: &str, value: &str| Edit::Set {
            at: Place::dotted(&format!("spec.targetRef.{key}")),
            value: value.into(),
        };
        Remedy::new(
            format!("target {meant}"),
            meta,
            [set("apiVersion", &meant.api_version), set("kind", &meant.kind_name)],
        )
    });
    let hint = format!("{hint}; `targetRef` cannot be changed, so recreate the spread");
    Verdict::fires(Place::dotted("spec.targetRef"), format!("there is no {target}, so nothing is spread"), hint)
        .mended_by(remedy)
}

/// A hint about the workload that was probably meant, and that workload if only its kind was mistaken.
pub(in crate::rules) fn nearest_target<'a>(
    namespace: &'a Namespace,
    target: &Reference,
) -> (String, Option<&'a Reference>) {
    let workloads = || {
        namespace
            .workloads_named(&target.name)
            .iter()
            .chain(namespace.top_workloads().take(CANDIDATES))
            .map(|workload| &workload.meta.id)
    };
    let name = nearest(&target.name, workloads().map(|id| id.name.as_str())).map(|(name, _)| name);
    match workloads().find(|id| Some(id.name.as_str()) == name) {
        Some(id) => (
            format!("the nearest is {id} in `{}`", crate::words::printable(&id.api_version)),
            (id.name == target.name).then_some(id),
        ),
        None => ("name a workload of this namespace".to_owned(), None),
    }
}
