//! The parts of a set, read with the defaults that the API server fills in.

use crate::field::Field;
use crate::model::{Labels, Selector};
use crate::value::Value;

/// The only machine type, and so the key under which the Machine template stands.
pub(super) const MACHINE_TYPE: &str = "machines_v1beta1_machine_openshift_io";
pub(super) const CLUSTER_LABEL: &str = "machine.openshift.io/cluster-api-cluster";
/// The labels that are [`MASTER`] on a control plane Machine.
pub(super) const ROLE_LABELS: [&str; 2] =
    ["machine.openshift.io/cluster-api-machine-role", "machine.openshift.io/cluster-api-machine-type"];
pub(super) const MASTER: &str = "master";

pub(super) const AT_UNION: Field = Field::SPEC.key("template");
pub(super) const AT_TEMPLATE: Field = AT_UNION.key(MACHINE_TYPE);
pub(super) const AT_DOMAINS: Field = AT_TEMPLATE.key("failureDomains");
pub(super) const AT_MACHINE_METADATA: Field = AT_TEMPLATE.key("metadata");
pub(super) const AT_LABELS: Field = AT_MACHINE_METADATA.key("labels");
pub(super) const AT_MACHINE_SPEC: Field = AT_TEMPLATE.key("spec");
pub(super) const AT_PROVIDER: Field = AT_MACHINE_SPEC.key("providerSpec");

/// Whether the operator may act on the set.
pub(crate) fn is_active(set: &Value) -> bool {
    state(set) == "Active"
}

/// Whether a Machine is replaced only once someone deletes it.
pub(crate) fn is_on_delete(set: &Value) -> bool {
    strategy(set) == "OnDelete"
}

pub(super) fn state(set: &Value) -> &str {
    set.at("spec.state").present().map_or("Inactive", Value::str)
}

pub(super) fn strategy(set: &Value) -> &str {
    set.at("spec.strategy.type").present().map_or("RollingUpdate", Value::str)
}

pub(super) fn replicas(set: &Value) -> i64 {
    set.at("spec.replicas").int32().unwrap_or(3)
}

pub(super) fn has_valid_replicas(set: &Value) -> bool {
    matches!(set.at("spec.replicas"), Value::Null | Value::Int(3 | 5))
}

/// The number of indexes to fill: `replicas`, held to what a cluster could run.
pub(super) fn size(set: &Value) -> usize {
    replicas(set).clamp(0, 5) as usize
}

/// The Machine template, which has a Machine's `metadata` and `spec`.
pub(super) fn template(set: &Value) -> &Value {
    set.at("spec.template").get(MACHINE_TYPE)
}

pub(super) fn failure_domains(set: &Value) -> &Value {
    template(set).get("failureDomains")
}

/// The provider spec of a Machine, or of the template.
pub(super) fn provider_spec(machine: &Value) -> &Value {
    machine.at("spec.providerSpec.value")
}

/// The labels of a Machine, or of the template.
pub(super) fn labels(machine: &Value) -> &Value {
    machine.at("metadata.labels")
}

pub(super) fn is_deleting(object: &Value) -> bool {
    object.get("metadata").has("deletionTimestamp")
}

/// Whether the set's selector matches a Machine, or the template.
pub(super) fn selects(set: &Value, machine: &Value) -> bool {
    Selector::new(set.at("spec.selector")).is_some_and(|selector| selector.matches(&Labels(labels(machine).clone())))
}

/// The name of a Machine that the operator makes. It puts five random characters where `infix` stands.
pub(super) fn machine_name(set: &Value, infix: &str, index: i64) -> String {
    let cluster = labels(template(set)).get(CLUSTER_LABEL).str();
    match set.at("spec.machineNamePrefix").str() {
        "" => format!("{cluster}-{MASTER}-{infix}{index}"),
        prefix => format!("{prefix}-{infix}{index}"),
    }
}
