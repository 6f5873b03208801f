//! What a cluster refuses in a set, beyond its keys and types.
//!
//! A cluster checks in stages and stops after the first that fails. Here each check runs whenever the values that it
//! reads are sound, so that one round names every fault.

mod domains;
mod limits;
mod provider;
mod template;

use super::set::{self, AT_UNION, MASTER, ROLE_LABELS, has_valid_replicas, is_active, is_deleting, labels, replicas};
use crate::field::{Faults, Field};
use crate::forms::names::Name;
use crate::shape::{Shape, UnknownKeys};
use crate::value::Value;
use crate::words::{count, quoted};

/// How a set reaches the cluster.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change<'a> {
    /// It is new. Checks against the Machines are skipped if those are unknown.
    Create { machines: Option<&'a [Value]> },
    /// It replaces `old`.
    Update { old: &'a Value },
    /// It was read back from a cluster.
    Stored,
}

/// Records what the CRD and the operator's webhook refuse in `set`, other than what [`super::SPEC`] finds.
pub(crate) fn validate(set: &Value, change: Change<'_>, faults: &mut Faults) {
    if !set.has("spec") {
        // The CRD lets this through, and the webhook first misses the machine type.
        let hint = "add a `spec` with a `selector` and a `template`";
        faults.add(&AT_UNION.key("machineType"), "the set has no `spec`", hint).rule("missing-field");
    }
    if set.get("spec").as_map().is_none() {
        return;
    }
    check_replicas(set, faults);
    check_prefix(set.get("spec"), faults);
    template::check_schema(set, faults);
    let domains_are_sound = domains::check_schema(set::failure_domains(set), faults);
    if let Change::Update { old } = change {
        check_transition(set, old, faults);
        if removes_last_finalizer(set, old) {
            return;
        }
    }

    check_name(set.get("metadata"), faults);
    template::check_labels_and_selector(set, faults);
    let provider_is_sound = provider::check(set, faults);
    let domains_are_usable =
        domains_are_sound && domains::check_usable(set, matches!(change, Change::Create { .. }), faults);
    if let Change::Create { machines } = change {
        let is_master = |machine: &&Value| ROLE_LABELS.iter().all(|key| labels(machine).get(key).str() == MASTER);
        let masters: Option<Vec<&Value>> = machines.map(|machines| machines.iter().filter(is_master).collect());
        if let Some(masters) = &masters {
            check_count(set, masters.len(), faults);
        }
        if provider_is_sound && domains_are_usable {
            domains::check_fit(set, masters.as_deref().unwrap_or_default(), faults);
        }
    }
}

/// Whether `value` has the keys and types of `shape`. If not, that has been reported.
fn fits(shape: &Shape, value: &Value) -> bool {
    let mut faults = Faults::default();
    shape.check(value, &Field::ROOT, UnknownKeys::Ignore, &mut faults);
    faults.is_empty()
}

fn check_name(metadata: &Value, faults: &mut Faults) {
    let name = metadata.get("name").as_str().or(metadata.get("generateName").as_str().map(|_| ""));
    if let Some(name) = name.filter(|name| *name != "cluster") {
        let message = format!("the set is named {}, but the operator accepts only one name", quoted(name));
        faults.add(&Field::METADATA.key("name"), message, "name it `cluster`");
    }
}

fn check_replicas(set: &Value, faults: &mut Faults) {
    if let Some(replicas) = set.at("spec.replicas").int32().filter(|_| !has_valid_replicas(set)) {
        let message = format!("a control plane cannot have {}", count(replicas, "replica"));
        faults.add(&Field::SPEC.key("replicas"), message, "use 3 or 5");
    }
}

fn check_prefix(spec: &Value, faults: &mut Faults) {
    if let Some(prefix) = limits::text(spec, "machineNamePrefix", 1..=245, &Field::SPEC, faults) {
        Name::DnsSubdomain.check(prefix, &Field::SPEC.key("machineNamePrefix"), faults);
    }
}

/// Defaults are filled in first, so an update that leaves a field out can change it.
fn check_transition(set: &Value, old: &Value, faults: &mut Faults) {
    if has_valid_replicas(set) && replicas(set) != replicas(old) {
        let message = format!("`replicas` cannot change from {} to {}", replicas(old), replicas(set));
        faults.add(&Field::SPEC.key("replicas"), message, format!("write `replicas: {}`", replicas(old)));
    }
    let (selector, old_selector) = (set.at("spec.selector"), old.at("spec.selector"));
    let differs = |key: &&str| selector.get(key) != old_selector.get(key);
    if selector.as_map().is_some() && ["matchLabels", "matchExpressions"].iter().any(differs) {
        let hint = "restore the selector, or delete the set and create it again";
        faults.add(&Field::SPEC.key("selector"), "the selector cannot change", hint);
    }
    let at_state = Field::SPEC.key("state");
    if is_active(old) && set::state(set) == "Inactive" {
        let hint = "write `state: Active`, or delete the set, which leaves its machines running";
        faults.add(&at_state, "an `Active` set cannot become `Inactive`", hint);
    } else if !is_active(old) && is_active(set) && (is_deleting(set) || is_deleting(old)) {
        faults.add(
            &at_state,
            "a set that is being deleted cannot be activated",
            "wait until it is gone, then create it",
        );
    }
}

/// The webhook stands aside for this, so that a broken set can still go.
fn removes_last_finalizer(set: &Value, old: &Value) -> bool {
    let has_finalizers = |object: &Value| !object.at("metadata.finalizers").items().is_empty();
    (is_deleting(set) || is_deleting(old)) && has_finalizers(old) && !has_finalizers(set)
}

/// Only a set that is created `Active` is counted: one that is activated later is not.
fn check_count(set: &Value, masters: usize, faults: &mut Faults) {
    if is_active(set) && has_valid_replicas(set) && set::size(set) != masters {
        let found = count(masters, "control plane machine");
        let message = format!("the set is `Active` with {} replicas, but the cluster has {found}", replicas(set));
        faults.add(&Field::SPEC.key("replicas"), message, "match the number of machines, or create the set `Inactive`");
    }
}
