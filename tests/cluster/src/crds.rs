//! The least that makes the API server store OpenKruise's and OpenShift's kinds. They have no schema and no controller.

use serde_json::{Value, json};

use crate::api::plural;

const BOTH: &[&str] = &["v1alpha1", "v1beta1"];

/// Group, kind, short name, versions (the first is stored), and whether it has a `scale` subresource.
const KINDS: [(&str, &str, &str, &[&str], bool); 6] = [
    ("apps.kruise.io", "WorkloadSpread", "ws", BOTH, false),
    ("apps.kruise.io", "CloneSet", "clone", BOTH, true),
    ("apps.kruise.io", "StatefulSet", "asts", &["v1beta1", "v1alpha1"], true),
    ("policy.kruise.io", "PodUnavailableBudget", "pub", BOTH, false),
    ("machine.openshift.io", "ControlPlaneMachineSet", "cpms", &["v1"], true),
    ("machine.openshift.io", "Machine", "ma", &["v1beta1"], false),
];

pub(crate) fn definitions() -> impl Iterator<Item = Value> {
    KINDS.into_iter().map(|(group, kind, short, versions, scales)| {
        let scale =
            scales.then(|| json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}));
        let versions = versions.iter().enumerate().map(|(index, name)| {
            json!({
                "name": name,
                "served": true,
                "storage": index == 0,
                "subresources": {"status": {}, "scale": scale},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            })
        });
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{}.{group}", plural(kind))},
            "spec": {
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural(kind), "shortNames": [short]},
                "versions": versions.collect::<Value>(),
            },
        })
    })
}
