//! The Machine template: its labels, the selector that must match them, and its hooks and taints.

use super::{fits, limits};
use crate::control_plane::set::{
    AT_LABELS, AT_MACHINE_METADATA, AT_MACHINE_SPEC, AT_UNION, CLUSTER_LABEL, MACHINE_TYPE, MASTER, ROLE_LABELS,
    labels, selects, template,
};
use crate::field::{Faults, Field};
use crate::forms::labels::{SELECTOR, check_annotations, check_labels, check_selector_as_whole};
use crate::forms::names::{Name, is_label_word};
use crate::shape::Shape;
use crate::value::Value;
use crate::words::quoted;

/// What the CRD asks of the template.
pub(super) fn check_schema(set: &Value, faults: &mut Faults) {
    let union = set.at("spec.template");
    if union.get("machineType").str() == MACHINE_TYPE {
        limits::union(union, "machineType", &[(MACHINE_TYPE, MACHINE_TYPE)], &AT_UNION, faults);
    }
    check_required_labels(labels(template(set)), faults);

    let spec = template(set).get("spec");
    for stage in ["preDrain", "preTerminate"] {
        let (hooks, at_hooks) = (spec.get("lifecycleHooks").get(stage), AT_MACHINE_SPEC.key("lifecycleHooks"));
        limits::each(hooks, &at_hooks.key(stage), faults, check_hook);
        limits::unique(hooks, "name", &at_hooks.key(stage), faults);
    }
    limits::each(spec.get("taints"), &AT_MACHINE_SPEC.key("taints"), faults, check_taint);
    let owners = spec.at("metadata.ownerReferences");
    limits::unique(owners, "uid", &AT_MACHINE_SPEC.key("metadata").key("ownerReferences"), faults);
}

fn check_required_labels(labels: &Value, faults: &mut Faults) {
    if labels.as_map().is_none() {
        return;
    }
    for key in ROLE_LABELS {
        let message = match labels.get(key) {
            Value::Null => format!("the label `{key}` is missing"),
            Value::Text(role) if role != MASTER => format!("the label `{key}` is {}", quoted(role)),
            _ => continue,
        };
        faults.add(&AT_LABELS.unreported(key), message, format!("set it to `{MASTER}`"));
    }
    if !labels.has(CLUSTER_LABEL) {
        let message = format!("the label `{CLUSTER_LABEL}` is missing");
        faults.add(&AT_LABELS, message, "set it to the cluster's infrastructure name");
    }
}

fn check_hook(hook: &Value, at: &Field, faults: &mut Faults) {
    // Like a label's key, but with no limit of its own on the part after the slash.
    let is_qualified = |name: &str| match name.split_once('/') {
        Some((prefix, name)) => Name::DnsSubdomain.fits(prefix) && is_label_word(name),
        None => is_label_word(name),
    };
    if let Some(name) = limits::text(hook, "name", 3..=256, at, faults).filter(|name| !is_qualified(name)) {
        let hint = "use letters, digits and inner `-_.`, after an optional `dns.prefix/`";
        faults.add(&at.key("name"), format!("{} is not a valid hook name", quoted(name)), hint);
    }
    limits::text(hook, "owner", 3..=512, at, faults);
}

fn check_taint(taint: &Value, at: &Field, faults: &mut Faults) {
    if let Some(time) = taint.get("timeAdded").as_str().filter(|_| taint.get("timeAdded").time().is_none()) {
        faults.add(
            &at.key("timeAdded"),
            format!("{} is not a time", quoted(time)),
            "write it as `2030-01-31T12:00:00Z`",
        );
    }
}

/// What the webhook asks of the selector, and of the metadata of the Machine that it creates as a dry run.
pub(super) fn check_labels_and_selector(set: &Value, faults: &mut Faults) {
    let (selector, labels) = (set.at("spec.selector"), labels(template(set)));
    let before = faults.0.len();
    let selector_decodes = selector.as_map().is_some() && fits(&SELECTOR, selector);
    if selector_decodes {
        check_selector_as_whole(selector, &Field::SPEC.key("selector"), faults);
    }
    let labels_decode = labels.as_map().is_some() && fits(&Shape::MapOf(&Shape::Str), labels);
    if selector_decodes && labels_decode && faults.0.len() == before && !selects(set, template(set)) {
        let hint = "give the template every label that `spec.selector` asks for";
        faults.add(&AT_LABELS, "the selector does not match the template's labels", hint);
    }
    check_labels(labels, &AT_LABELS, faults);
    check_annotations(template(set).at("metadata.annotations"), &AT_MACHINE_METADATA.key("annotations"), faults);
}
