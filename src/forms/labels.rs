//! Labels, annotations and label selectors.

use super::names::Name;
use crate::field::{Faults, Field};
use crate::shape::Shape::{self, List, MapOf, Object, Required, Str};
use crate::value::Value;
use crate::words::{quoted, suggestion};

/// A requirement of a label or node selector, in a custom resource.
pub(crate) const REQUIREMENT: Shape =
    Object(&[("key", Required(&Str)), ("operator", Required(&Str)), ("values", List(&Str))]);

/// A label selector, in a custom resource.
pub(crate) const SELECTOR: Shape = Object(&[("matchLabels", MapOf(&Str)), ("matchExpressions", List(&REQUIREMENT))]);

/// Whether the values of a requirement must be valid label values. Several callers let old mistakes stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    Checked,
    Forgiven,
}

/// The cluster reports a bad label at the mapping, without its key.
pub(crate) fn check_labels(labels: &Value, at: &Field, faults: &mut Faults) {
    for (key, value) in labels.entries() {
        Name::Qualified.check(key, &at.unreported(key), faults);
        Name::LabelValue.check(value.str(), &at.unreported(key), faults);
    }
}

pub(crate) fn check_annotations(annotations: &Value, at: &Field, faults: &mut Faults) {
    const MOST_BYTES: usize = 256 << 10;
    // Unlike a label's, an annotation's key is checked in lower case.
    for (key, _) in annotations.entries().iter().filter(|(key, _)| !Name::Qualified.fits(&key.to_ascii_lowercase())) {
        Name::Qualified.check(key, &at.unreported(key), faults);
    }
    let bytes: usize = annotations.entries().iter().map(|(key, value)| key.len() + value.str().len()).sum();
    if bytes > MOST_BYTES {
        faults.add(at, format!("the annotations take {bytes} bytes"), format!("use at most {MOST_BYTES}"));
    }
}

pub(crate) fn check_selector(selector: &Value, values: Values, at: &Field, faults: &mut Faults) {
    check_labels(selector.get("matchLabels"), &at.key("matchLabels"), faults);
    for (index, requirement) in selector.get("matchExpressions").items().iter().enumerate() {
        let operators = &["In", "NotIn", "Exists", "DoesNotExist"];
        check_requirement(requirement, operators, values, &at.key("matchExpressions").index(index), faults);
    }
}

/// Checks a selector for which the cluster has one path only: `at`. Positions still lead to the real keys.
pub(crate) fn check_selector_as_whole(selector: &Value, at: &Field, faults: &mut Faults) {
    let mut found = Faults::default();
    check_selector(selector, Values::Checked, at, &mut found);
    for mut fault in found.0 {
        fault.place.field = at.place().field;
        faults.0.push(fault);
    }
}

pub(crate) fn check_requirement(
    requirement: &Value,
    operators: &[&str],
    values: Values,
    at: &Field,
    faults: &mut Faults,
) {
    let (operator, given) = (requirement.get("operator").str(), requirement.get("values").items());
    let at_values = at.key("values");
    if !operators.contains(&operator) {
        let hint = suggestion(operator, operators.iter().copied());
        faults.add(&at.key("operator"), format!("{} is not an operator", quoted(operator)), hint);
    } else if matches!(operator, "In" | "NotIn") && given.is_empty() {
        faults.add(&at_values, format!("`{operator}` has no values to compare with"), "list at least one value");
    } else if matches!(operator, "Exists" | "DoesNotExist") && !given.is_empty() {
        faults.add(&at_values, format!("`{operator}` takes no values"), "remove `values`, or use `In` or `NotIn`");
    } else if matches!(operator, "Gt" | "Lt") && given.len() != 1 {
        faults.add(&at_values, format!("`{operator}` compares with one value, not {}", given.len()), "list one value");
    }
    Name::Qualified.check(requirement.get("key").str(), &at.key("key"), faults);
    if values == Values::Checked {
        for (index, value) in given.iter().enumerate() {
            Name::LabelValue.check(value.str(), &at_values.index(index), faults);
        }
    }
}
