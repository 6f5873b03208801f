//! The changes of a workload that a cluster refuses, so that no rollout follows. Workloads are not otherwise validated.

use crate::field::{Fault, Faults, Field};
use crate::model::{Kind, Workload};
use crate::quantity::Quantity;
use crate::value::Value;

/// Why `new` cannot be applied in place of `old`. What it leaves out is taken to stay, as in a patch.
pub(crate) fn workload_change(new: &Workload, old: Option<&Workload>) -> Vec<Fault> {
    let mut faults = Faults::default();
    let labels = new.template_labels();
    if labels.0.as_map().is_some() && new.selector().is_some_and(|selector| !selector.matches(&labels)) {
        let hint = "give the template every label that `spec.selector` asks for";
        let at = Field::SPEC.key("template");
        faults.add(&at.key("metadata").key("labels"), "the selector does not match these labels", hint);
    }
    for key in old.into_iter().flat_map(|old| immutable_changes(new, old)) {
        // The other kinds are refused as a whole.
        let names_the_key = matches!(new.kind(), Kind::Deployment | Kind::DaemonSet);
        let at = if names_the_key { Field::SPEC.key(key) } else { Field::SPEC.unreported(key) };
        let hint = "keep it as it is, or delete the workload with `--cascade=orphan` and create it again";
        faults.add(&at, format!("`{key}` cannot be changed"), hint).rule("immutable-field");
    }
    faults.0
}

fn immutable_changes(new: &Workload, old: &Workload) -> impl Iterator<Item = &'static str> {
    let requirements = |workload: &Workload| {
        workload.selector().map(|selector| selector.0.into_iter().collect::<std::collections::BTreeSet<_>>())
    };
    let changes = |key, same: fn(&Value, &Value) -> bool| {
        let [new, old] = [new, old].map(|workload| workload.whole().get("spec").get(key));
        !new.is_null() && !same(new, old)
    };
    let is_numbered = new.kind().has_ordinals();
    [
        ("selector", requirements(new).zip(requirements(old)).is_some_and(|(new, old)| new != old)),
        ("serviceName", is_numbered && changes("serviceName", |new, old| new.str() == old.str())),
        ("podManagementPolicy", new.spec.has("podManagementPolicy") && new.is_ordered() != old.is_ordered()),
        // Kruise lets its own StatefulSet change them.
        ("volumeClaimTemplates", new.kind() == Kind::StatefulSet && changes("volumeClaimTemplates", same_claims)),
    ]
    .into_iter()
    .filter_map(|(key, is_changed)| is_changed.then_some(key))
}

/// By the fields that have no default.
fn same_claims(new: &Value, old: &Value) -> bool {
    let is_same = |(new, old): (&Value, &Value)| {
        let size = |claim: &Value| Quantity::of(claim.at("spec.resources.requests.storage")).map(|size| size.nanos);
        let mapping = |claim: &Value, path| claim.at(path).as_map().cloned().unwrap_or_default();
        ["metadata.name", "spec.accessModes", "spec.storageClassName"].iter().all(|path| new.at(path) == old.at(path))
            && ["metadata.labels", "metadata.annotations"].iter().all(|path| mapping(new, path) == mapping(old, path))
            && size(new) == size(old)
    };
    new.items().len() == old.items().len() && new.items().iter().zip(old.items()).all(is_same)
}
