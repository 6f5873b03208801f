//! Node selector terms and tolerations, which both subsets and pods have.

use super::labels::{Values, check_requirement};
use super::names::Name;
use crate::field::{Faults, Field};
use crate::value::Value;
use crate::words::{quoted, suggestion};

pub(crate) fn check_node_term(term: &Value, values: Values, at: &Field, faults: &mut Faults) {
    for (index, requirement) in term.get("matchExpressions").items().iter().enumerate() {
        let operators = &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
        check_requirement(requirement, operators, values, &at.key("matchExpressions").index(index), faults);
    }
    for (index, requirement) in term.get("matchFields").items().iter().enumerate() {
        check_field_requirement(requirement, &at.key("matchFields").index(index), faults);
    }
}

fn check_field_requirement(requirement: &Value, at: &Field, faults: &mut Faults) {
    let (key, operator) = (requirement.get("key").str(), requirement.get("operator").str());
    let values = requirement.get("values").items();
    if !matches!(operator, "In" | "NotIn") {
        faults.add(&at.key("operator"), format!("{} cannot select by field", quoted(operator)), "use `In` or `NotIn`");
    } else if values.len() != 1 {
        let message = format!("a field is compared with one value, not {}", values.len());
        faults.add(&at.key("values"), message, "list one node name");
    }
    if key != "metadata.name" {
        let hint = "use `metadata.name`, or select by label under `matchExpressions`";
        faults.add(&at.key("key"), format!("nodes cannot be selected by the field {}", quoted(key)), hint);
        return;
    }
    for (index, value) in values.iter().enumerate() {
        Name::DnsSubdomain.check(value.str(), &at.key("values").index(index), faults);
    }
}

pub(crate) fn check_preferred_terms(terms: &Value, at: &Field, faults: &mut Faults) {
    for (index, term) in terms.items().iter().enumerate() {
        let at = at.index(index);
        check_weight(term, &at, faults);
        check_node_term(term.get("preference"), Values::Forgiven, &at.key("preference"), faults);
    }
}

pub(crate) fn check_weight(term: &Value, at: &Field, faults: &mut Faults) {
    let weight = term.get("weight").int().unwrap_or(0);
    if !(1..=100).contains(&weight) {
        faults.add(&at.key("weight"), format!("a weight of {weight} is out of range"), "use 1 to 100");
    }
}

pub(crate) fn check_tolerations(tolerations: &Value, at: &Field, faults: &mut Faults) {
    for (index, toleration) in tolerations.items().iter().enumerate() {
        check_toleration(toleration, &at.index(index), faults);
    }
}

fn check_toleration(toleration: &Value, at: &Field, faults: &mut Faults) {
    const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];
    let [key, operator, value, effect] = ["key", "operator", "value", "effect"].map(|key| toleration.get(key).str());
    if !key.is_empty() {
        Name::Qualified.check(key, &at.key("key"), faults);
    } else if operator != "Exists" {
        let hint = "add a `key`, or tolerate every taint with `operator: Exists`";
        faults.add(&at.key("operator"), "a toleration without a key has nothing to compare", hint);
    }
    // The cluster blames the operator for a bad value.
    let at_value = at.renamed("value", "operator");
    match operator {
        "" | "Equal" => Name::LabelValue.check(value, &at_value, faults),
        "Exists" if value.is_empty() => {}
        "Exists" => _ = faults.add(&at_value, "`Exists` takes no value", "remove `value`, or use `Equal`"),
        _ => {
            let hint = suggestion(operator, ["Equal", "Exists"]);
            faults.add(&at.key("operator"), format!("{} is not an operator", quoted(operator)), hint);
        }
    }
    if !effect.is_empty() && !EFFECTS.contains(&effect) {
        faults.add(&at.key("effect"), format!("{} is not an effect", quoted(effect)), suggestion(effect, EFFECTS));
    } else if toleration.has("tolerationSeconds") && effect != "NoExecute" {
        let hint = "set `effect: NoExecute`, or remove `tolerationSeconds`";
        faults.add(&at.key("effect"), "only a `NoExecute` toleration can have a time limit", hint);
    }
}
