//! Which nodes a pod may run on.

use super::schema::REQUIRED;
use crate::value::{Text, Value};

/// Whether the pod's node name, node selector, required node affinity and tolerations admit this node.
pub(crate) fn fits(spec: &Value, node_name: &str, node_labels: &Value, taints: &Value) -> bool {
    let has_label = |requirement: Requirement| requirement.admits(node_labels.get(requirement.key).as_str());
    let has_field =
        |requirement: Requirement| requirement.admits((requirement.key == "metadata.name").then_some(node_name));
    let matches = |term| {
        !is_empty(term)
            && requirements(term, "matchExpressions").all(has_label)
            && requirements(term, "matchFields").all(has_field)
    };
    let repels = |taint: &Value| {
        matches!(taint.get("effect").str(), "NoSchedule" | "NoExecute")
            && !spec.get("tolerations").items().iter().any(|toleration| tolerates(toleration, taint))
    };
    ["", node_name].contains(&spec.get("nodeName").str())
        && selected(spec).all(has_label)
        && required_terms(spec).is_none_or(|terms| terms.iter().any(matches))
        && !taints.items().iter().any(repels)
}

/// If no node could satisfy the node selector together with any required term, a label key on which they conflict.
pub(crate) fn contradiction(spec: &Value) -> Option<Text> {
    let conflict = |term| {
        let mut all: Vec<_> = selected(spec).chain(requirements(term, "matchExpressions")).collect();
        all.sort_by_key(|requirement| requirement.key);
        all.chunk_by(|a, b| a.key == b.key).find(|on_key| !can_all_hold(on_key))?.first().map(|first| first.key)
    };
    let mut conflicts = required_terms(spec)?.iter().filter(|term| !is_empty(term)).map(conflict);
    let first = conflicts.next()??;
    conflicts.all(|key| key.is_some()).then(|| first.into())
}

fn can_all_hold(on_key: &[Requirement]) -> bool {
    let holds = |label: Option<&str>| on_key.iter().all(|requirement| requirement.admits(label));
    if let Some(listing) = on_key.iter().find(|requirement| requirement.operator == "In") {
        return listing.values.iter().any(|value| holds(Some(value.str())));
    }
    // The least number above every `Gt` is the best try. Leading zeros spell it in a way that no `NotIn` lists.
    let floors = on_key.iter().filter(|requirement| requirement.operator == "Gt").filter_map(Requirement::bound);
    holds(None) || holds(Some(&format!("{:064}", floors.fold(-1, i64::max).saturating_add(1))))
}

#[derive(Clone, Copy)]
struct Requirement<'a> {
    key: &'a str,
    operator: &'a str,
    values: &'a [Value],
}

impl Requirement<'_> {
    fn admits(&self, label: Option<&str>) -> bool {
        let is_listed = || self.values.iter().any(|value| Some(value.str()) == label);
        let compared = || Some(label?.parse::<i64>().ok()?.cmp(&self.bound()?));
        match self.operator {
            "In" => is_listed(),
            "NotIn" => !is_listed(),
            "Exists" => label.is_some(),
            "DoesNotExist" => label.is_none(),
            "Gt" => compared().is_some_and(|order| order.is_gt()),
            "Lt" => compared().is_some_and(|order| order.is_lt()),
            _ => false,
        }
    }

    fn bound(&self) -> Option<i64> {
        let [only] = self.values else { return None };
        only.str().parse().ok()
    }
}

fn selected(spec: &Value) -> impl Iterator<Item = Requirement<'_>> {
    let labels = spec.get("nodeSelector").entries().iter();
    labels.map(|(key, value)| Requirement { key, operator: "In", values: std::slice::from_ref(value) })
}

fn requirements<'a>(term: &'a Value, list: &str) -> impl Iterator<Item = Requirement<'a>> {
    term.get(list).items().iter().map(|item| Requirement {
        key: item.get("key").str(),
        operator: item.get("operator").str(),
        values: item.get("values").items(),
    })
}

fn required_terms(spec: &Value) -> Option<&[Value]> {
    Some(spec.at("affinity.nodeAffinity").get(REQUIRED).present()?.get("nodeSelectorTerms").items())
}

/// An empty term matches no node.
fn is_empty(term: &Value) -> bool {
    term.get("matchExpressions").items().is_empty() && term.get("matchFields").items().is_empty()
}

fn tolerates(toleration: &Value, taint: &Value) -> bool {
    let covers = |key| ["", taint.get(key).str()].contains(&toleration.get(key).str());
    covers("effect")
        && covers("key")
        && match toleration.get("operator").str() {
            "" | "Equal" => toleration.get("value").str() == taint.get("value").str(),
            operator => operator == "Exists",
        }
}
