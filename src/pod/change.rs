//! What kind of change lies between two pods or templates.

use super::decode::{decoded_spec, with_containers};
use crate::quantity::Quantity;
use crate::value::Value;

const RESIZABLE: [&str; 2] = ["cpu", "memory"];
const BOUNDS: [&str; 2] = ["requests", "limits"];

/// Whether two pods have the same spec once they are decoded.
pub(crate) fn same_spec(old_pod: &Value, new_pod: &Value) -> bool {
    old_pod.get("spec") == new_pod.get("spec") || decoded_spec(old_pod) == decoded_spec(new_pod)
}

/// Whether two comparable templates differ, and only in container images, labels or annotations.
pub(crate) fn differs_in_place(old: &Value, new: &Value) -> bool {
    let fixed_part = |template| {
        let mut template = with_containers(template, |container| container.remove("image"));
        template.entry("metadata").remove("labels");
        template.entry("metadata").remove("annotations");
        template
    };
    old != new && fixed_part(old) == fixed_part(new)
}

/// Whether Kruise takes this update for one that the kubelet applies without a restart. No change at all is one.
pub(crate) fn is_resize(old_pod: &Value, new_pod: &Value) -> bool {
    let unsized_pod = |pod| with_containers(pod, |container| container.remove("resources"));
    let mut pairs = old_pod.at("spec.containers").items().iter().zip(new_pod.at("spec.containers").items());
    same_spec(&unsized_pod(old_pod), &unsized_pod(new_pod))
        && !is_static(old_pod)
        && !is_static(new_pod)
        && service_class(old_pod) == service_class(new_pod)
        && pairs.all(|(old, new)| resizes_live(old, new))
}

fn is_static(pod: &Value) -> bool {
    pod.at("metadata.annotations").get("kubernetes.io/config.source").as_str().is_some_and(|source| source != "api")
}

fn resizes_live(old: &Value, new: &Value) -> bool {
    let restarts = |name: &str| {
        let policy = new.get("resizePolicy").items().iter().rfind(|policy| policy.get("resourceName").str() == name);
        policy.is_some_and(|policy| !matches!(policy.get("restartPolicy").str(), "" | "NotRequired"))
    };
    let fixed_amounts = |container: &Value, bound: &str| {
        let amounts = container.get("resources").get(bound).as_map().map(|map| map.sorted()).unwrap_or_default();
        let fixed = amounts.into_iter().filter(|(name, _)| !RESIZABLE.contains(&name.as_str()) || restarts(name));
        fixed.map(|(name, amount)| (name.clone(), nanos(amount))).collect::<Vec<_>>()
    };
    BOUNDS.iter().all(|bound| fixed_amounts(old, bound) == fixed_amounts(new, bound))
}

#[derive(PartialEq, Eq)]
enum ServiceClass {
    BestEffort,
    Burstable,
    Guaranteed,
}

fn service_class(pod: &Value) -> ServiceClass {
    let containers = || pod.at("spec.containers").items().iter().chain(pod.at("spec.initContainers").items());
    let amounts =
        |bound, name| containers().map(move |container| nanos(container.get("resources").get(bound).get(name)).max(0));
    let total = |bound, name| amounts(bound, name).fold(0, i128::saturating_add);
    let is_pinned =
        |name| amounts("limits", name).all(|limit| limit > 0) && total("requests", name) == total("limits", name);
    if BOUNDS.iter().all(|bound| RESIZABLE.iter().all(|name| total(bound, name) == 0)) {
        ServiceClass::BestEffort
    } else if RESIZABLE.into_iter().all(is_pinned) {
        ServiceClass::Guaranteed
    } else {
        ServiceClass::Burstable
    }
}

fn nanos(amount: &Value) -> i128 {
    Quantity::of(amount).map_or(0, |amount| amount.nanos)
}
