use super::{Case, NO_TARGET};
use crate::field::Place;
use crate::model::Kind;
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Verdict};
use crate::spread;
use crate::value::{Map, Value};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "spread-filter-selects-nothing",
    severity: Severity::Warning,
    checks: "A `targetFilter` has no selector, or one that the target's pod template does not match.",
    why: "No pod is spread. A missing selector selects nothing, while `{}` selects everything.",
    silent: "for a custom target, whose pods are unknown.",
    bad: concat!(
        deployment!("replicas: 3"),
        spread!("targetFilter: {replicasPathList: [spec.replicas]}", "subsets: [{name: a}]")
    ),
    good: concat!(
        deployment!("replicas: 3"),
        spread!("targetFilter: {selector: {}, replicasPathList: [spec.replicas]}", "subsets: [{name: a}]")
    ),
    check: Check::Spread(check),
};

pub(super) fn holds(case: &Case) -> bool {
    let spread = case.spread;
    spread.target.kind != Kind::Custom
        && case.target.map_or(spread.filter() == Some(None), |target| !spread::filter_passes(spread, target))
}

fn check(case: &Case) -> Verdict {
    let at = || Place::dotted("spec.targetFilter.selector");
    match case.spread.filter() {
        _ if case.target.is_some_and(|target| spread::filter_is_undecided(case.spread, target)) => {
            Verdict::NotChecked("its filter selects by a label that only a cluster knows")
        }
        Some(None) if holds(case) => {
            let remedy = Remedy::new(
                "select every pod with `selector: {}`",
                &case.spread.meta,
                [Edit::Set { at: at(), value: Value::Map(Map::default()) }],
            );
            Verdict::fires(
                at(),
                "a filter without a selector selects no pod, so none is spread",
                "add a selector; `{}` selects every pod",
            )
            .mended_by([remedy])
        }
        Some(_) if holds(case) => Verdict::fires(
            at(),
            format!("the pods of {} do not match, so none is spread", case.spread.target),
            "select labels that its pod template has",
        ),
        Some(_) if case.target.is_none() && !case.is_broken => NO_TARGET,
        _ => Verdict::Clear,
    }
}
