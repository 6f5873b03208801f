//! PodUnavailableBudgets, as Kruise validates them: v1alpha1 as release 1.9 does, and v1beta1 as its successor does.

use std::collections::BTreeMap;

use super::Validator;
use super::disruption_budget::{BOTH_LIMITS, KEEP_ONE_LIMIT, LIMITS, check_limits};
use crate::field::{Faults, Field};
use crate::forms::labels::{SELECTOR, Values, check_selector};
use crate::model::{
    Budget, Index, OPERATIONS_ANNOTATION, Operation, Operator, Requirement, Selector, TOTAL_ANNOTATION, group_of,
};
use crate::shape::Shape::{self, Int32, IntOrStr, List, Object, OneOf, Str};
use crate::value::Value;
use crate::words::{quoted, suggestion};

const TARGET: Shape = Object(&[("apiVersion", Str), ("kind", Str), ("name", Str)]);

pub(super) static ALPHA_SPEC: Shape =
    Object(&[("selector", SELECTOR), ("targetRef", TARGET), ("minAvailable", IntOrStr), ("maxUnavailable", IntOrStr)]);

pub(super) static BETA_SPEC: Shape = Object(&[
    ("selector", SELECTOR),
    ("targetRef", TARGET),
    ("minAvailable", IntOrStr),
    ("maxUnavailable", IntOrStr),
    ("protectOperations", List(&OneOf(&Operation::NAMES))),
    ("protectTotalReplicas", Int32),
    ("ignoredPodSelector", SELECTOR),
]);

/// In the index of rivals, the value of a requirement that does not list what it accepts.
const ANY_VALUE: &str = "\0";

impl Validator<'_> {
    pub(super) fn unavailable_budget(&self, budget: &Budget, old: Option<&Value>, faults: &mut Faults) {
        let spec = budget.object.get("spec");
        let is_beta = budget.meta.id.api_version.ends_with("v1beta1");
        check_scope(spec, old.map(|old| old.get("spec")), is_beta, faults);

        let at_limits = Field::SPEC.renamed("maxUnavailable", "maxUnavailable, minAvailable");
        match LIMITS.map(|key| spec.has(key)) {
            [true, true] => _ = faults.add(&at_limits, BOTH_LIMITS, KEEP_ONE_LIMIT),
            [false, false] => faults
                .add(&at_limits, "this budget has no limit", "set `maxUnavailable` or `minAvailable`")
                .rule("missing-field"),
            _ => {}
        }
        check_limits(spec, faults);
        if is_beta {
            check_beta_fields(budget, spec, faults)
        } else {
            check_alpha_annotations(budget, faults)
        }
        self.check_rivals(budget, faults);
    }

    fn check_rivals(&self, budget: &Budget, faults: &mut Faults) {
        let budgets = &self.namespace.budgets;
        if budgets.len() < 2 {
            return;
        }
        let index = self.rivals.get_or_init(|| {
            let kruise = budgets.iter().enumerate().filter(|(_, budget)| budget.is_kruise());
            kruise.flat_map(|(position, budget)| index_keys(budget).map(move |key| (key, position))).collect::<Index>()
        });
        let compared =
            budget.selector.as_ref().map(|selector| Selector(by_key(selector).into_values().cloned().collect()));
        let by_selector = compared
            .iter()
            .flat_map(|selector| index.narrow(selector, &[ANY_VALUE]).unwrap_or_else(|| (0..budgets.len()).collect()));
        let by_target = budget.target.iter().flat_map(|target| index.get(("", target.name.as_str())));
        let candidates = by_target.chain(by_selector).filter_map(|position| budgets.get(position));

        for other in candidates.filter(|other| other.is_kruise() && self.yields_to(&budget.meta, &other.meta)) {
            let (at, what) = match (&budget.target, &other.target, &budget.selector, &other.selector) {
                (Some(own), Some(theirs), ..) if own.key() == theirs.key() => {
                    (Field::SPEC.renamed("targetRef", "targetReference"), "has the same target")
                }
                (Some(_), Some(_), ..) => continue,
                (_, _, Some(own), Some(theirs)) if selectors_conflict(own, theirs) => {
                    (Field::SPEC.key("selector"), "can select the same pods")
                }
                _ => continue,
            };
            return faults
                .add(&at, format!("{} {what}", other.meta.id), "change that budget instead, or delete it first")
                .rule("conflict");
        }
    }
}

fn check_scope(spec: &Value, old: Option<&Value>, is_beta: bool, faults: &mut Faults) {
    let at_scope =
        Field::SPEC.renamed(if spec.has("selector") { "selector" } else { "targetRef" }, "selector, targetRef");
    match (spec.get("selector").present(), spec.get("targetRef").present()) {
        (None, None) => {
            faults.add(&at_scope, "this budget names no pods", "set `selector` or `targetRef`").rule("missing-field")
        }
        (Some(_), Some(_)) => _ = faults.add(&at_scope, "both `selector` and `targetRef` are set", "keep one"),
        (None, Some(target)) => check_target(
            target,
            &Field::SPEC.renamed("targetRef", if is_beta { "targetRef" } else { "TargetReference" }),
            faults,
        ),
        (Some(selector), None) => {
            let (at, before) = (Field::SPEC.key("selector"), faults.0.len());
            check_selector(selector, Values::Checked, &at, faults);
            if faults.0.len() > before {
                faults.add(&at, "this selector cannot be used", "correct what is reported inside it");
            }
            check_not_empty(selector, &at, faults);
        }
    }
    // The comparison is of structure, not meaning: even an added empty list is a change.
    if old.is_some_and(|old| ["selector", "targetRef"].iter().any(|key| !same_structure(old.get(key), spec.get(key)))) {
        faults
            .add(&at_scope, "`selector` and `targetRef` cannot be changed", "delete the budget and create it again")
            .rule("immutable-field");
    }
}

fn same_structure(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Map(_), Value::Map(_)) => {
            a.entries().iter().chain(b.entries()).all(|(key, _)| same_structure(a.get(key), b.get(key)))
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| same_structure(a, b))
        }
        _ => a == b,
    }
}

/// Whether the target is complete, and has a group that can be read.
pub(super) fn check_target(target: &Value, at: &Field, faults: &mut Faults) {
    let api_version = target.get("apiVersion").str();
    if let Some(key) = ["apiVersion", "kind", "name"].into_iter().find(|key| target.get(key).str().is_empty()) {
        faults.add(at, format!("the target has no `{key}`"), "give its `apiVersion`, `kind` and `name`");
    } else if group_of(api_version).is_none() {
        faults.add(at, format!("{} is not an API version", quoted(api_version)), "write it as `group/version`");
    }
}

fn check_not_empty(selector: &Value, at: &Field, faults: &mut Faults) {
    if selector.as_map().is_some()
        && selector.get("matchLabels").entries().is_empty()
        && selector.get("matchExpressions").items().is_empty()
    {
        faults.add(at, "Kruise takes no empty selector", "add `matchLabels` or `matchExpressions`");
    }
}

fn check_alpha_annotations(budget: &Budget, faults: &mut Faults) {
    let at = Field::METADATA.unreported("annotations");
    let operations = budget.meta.annotation(OPERATIONS_ANNOTATION).into_iter().flat_map(|list| list.split(','));
    for name in operations.filter(|name| Operation::named(name).is_none()) {
        let message = format!("{} is not an operation; only commas may stand between them", quoted(name));
        faults.add(&at.unreported(OPERATIONS_ANNOTATION), message, suggestion(name, Operation::NAMES));
    }
    check_total_annotation(budget, &at.unreported(TOTAL_ANNOTATION), faults);
}

fn check_total_annotation(budget: &Budget, at: &Field, faults: &mut Faults) {
    let Some(annotated) = budget.meta.annotation(TOTAL_ANNOTATION) else { return };
    if annotated.parse::<i32>().is_err() {
        faults.add(at, format!("{} is not a number of pods", quoted(annotated)), "write an integer, in quotes");
    } else if let Some(total) =
        budget.object.at("spec.protectTotalReplicas").int().filter(|total| total.to_string() != annotated)
    {
        faults.add(
            at,
            format!("{} differs from `protectTotalReplicas: {total}`", quoted(annotated)),
            "remove the annotation",
        );
    }
}

fn check_beta_fields(budget: &Budget, spec: &Value, faults: &mut Faults) {
    check_total_annotation(budget, &Field::METADATA.key("annotations").entry(TOTAL_ANNOTATION), faults);
    if let Some(total) = spec.get("protectTotalReplicas").int().filter(|total| *total < 1) {
        faults.add(
            &Field::SPEC.key("protectTotalReplicas"),
            format!("a total of {total} pods protects none"),
            "use 1 or more",
        );
    }
    let (ignored, at) = (spec.get("ignoredPodSelector"), Field::SPEC.key("ignoredPodSelector"));
    check_selector(ignored, Values::Checked, &at, faults);
    check_not_empty(ignored, &at, faults);
}

fn index_keys(budget: &Budget) -> impl Iterator<Item = (&str, &str)> {
    let requirements = budget.selector.iter().flat_map(|selector| &selector.0);
    let labels = requirements.flat_map(|requirement| {
        let values = requirement.values.iter().map(|value| value.as_str());
        values
            .chain((requirement.operator != Operator::In).then_some(ANY_VALUE))
            .map(|value| (requirement.key.as_str(), value))
    });
    labels.chain(budget.target.iter().map(|target| ("", target.name.as_str())))
}

/// Kruise keeps one requirement for each key: the label, or else the last expression.
fn by_key(selector: &Selector) -> BTreeMap<&str, &Requirement> {
    selector.0.iter().map(|requirement| (requirement.key.as_str(), requirement)).collect()
}

/// Only selectors with the very same keys conflict, so `{app}` and `{app, tier}` are let through.
fn selectors_conflict(a: &Selector, b: &Selector) -> bool {
    let (a, b) = (by_key(a), by_key(b));
    a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| can_both_hold(a, b))
}

fn can_both_hold(a: &Requirement, b: &Requirement) -> bool {
    use Operator::{DoesNotExist, Exists, In, NotIn, Unknown};
    let (a, b) = if a.operator <= b.operator { (a, b) } else { (b, a) };
    match (a.operator, b.operator) {
        (In, In) => a.values.iter().any(|value| b.lists(value)),
        (In, NotIn) => a.values.iter().any(|value| !b.lists(value)),
        (In | Exists, DoesNotExist) | (_, Unknown) => false,
        _ => true,
    }
}
