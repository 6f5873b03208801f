use super::{Case, NO_TARGET, at_subset};
use crate::report::Severity;
use crate::rules::{Check, Rule, Verdict};
use crate::spread::{self, Breakage};
use crate::words::quoted;

pub(in crate::rules) static RULE: Rule = Rule {
    id: "spread-patch-breaks-pod",
    severity: Severity::Error,
    checks: "A subset's patch takes away a label that the workload's selector needs, does not apply, or names a \
        container that the template lacks and gives it no image.",
    why: "A ReplicaSet that cannot see its new pods makes more without end. Kruise never checks the labels, \
        and checks the rest only if the workload was there first.",
    silent: "for new labels; for changed labels that the selector does not use; for a complete extra container.",
    bad: concat!(
        deployment!("replicas: 3"),
        spread!("subsets: [{name: a, patch: {metadata: {labels: {app: web-a}}}}]")
    ),
    good: concat!(deployment!("replicas: 3"), spread!("subsets: [{name: a, patch: {metadata: {labels: {zone: a}}}}]")),
    check: Check::Spread(check),
};

fn check(case: &Case) -> Verdict {
    if case.is_broken || case.spread.subsets().all(|subset| subset.patch().is_none()) {
        return Verdict::Clear;
    }
    let Some(target) = case.target.filter(|target| target.template().has("spec")) else { return NO_TARGET };
    let (selector, labels) = (target.selector(), target.template_labels());
    for (index, subset) in case.spread.subsets().enumerate() {
        let Some(patch) = subset.patch() else { continue };
        let patched = spread::labels_in(subset, &labels);
        let lost = selector
            .iter()
            .flat_map(|selector| &selector.0)
            .find(|wanted| wanted.holds(&labels) && !wanted.holds(&patched));
        let (message, hint) = match (lost, spread::breakage(target.template(), patch)) {
            (Some(wanted), _) => (
                format!(
                    "its pods no longer match {}, so {} loses them and makes more without end",
                    quoted(&wanted.to_string()),
                    target.meta.id
                ),
                "give the subset a label key of its own".to_owned(),
            ),
            (_, Some(Breakage::DoesNotApply(error))) => {
                (format!("the patch does not apply: {error}"), "write it as part of a Pod".to_owned())
            }
            (_, Some(Breakage::NoImage(name))) => {
                let names =
                    target.template().at("spec.containers").items().iter().map(|container| container.get("name").str());
                (
                    format!(
                        "{} has no container {}, so the patch adds one without an image",
                        target.meta.id,
                        quoted(&name)
                    ),
                    crate::words::suggestion(&name, names),
                )
            }
            (None, None) => continue,
        };
        return Verdict::fires(at_subset(index, "patch"), message, hint);
    }
    Verdict::Clear
}
