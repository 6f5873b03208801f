//! Owners of every sort for the generated pods. No controller runs for them, so their sizes need not match their pods.

use anyhow::Result;
use serde_json::{Value, json};

use crate::scene::Builder;

/// An `apiVersion` and a `kind`.
type Type = (&'static str, &'static str);

const DEPLOYMENT: Type = ("apps/v1", "Deployment");
const REPLICA_SET: Type = ("apps/v1", "ReplicaSet");
const STATEFUL_SET: Type = ("apps/v1", "StatefulSet");
const CLONE_SET: Type = ("apps.kruise.io/v1alpha1", "CloneSet");
const DIRECT_OWNERS: &[Type] = &[
    STATEFUL_SET,
    STATEFUL_SET,
    STATEFUL_SET,
    REPLICA_SET,
    DEPLOYMENT,
    CLONE_SET,
    ("apps.kruise.io/v1beta1", "StatefulSet"),
    ("v1", "ReplicationController"),
    ("apps/v1", "DaemonSet"),
    ("batch/v1", "Job"),
    ("machine.openshift.io/v1beta1", "Machine"),
];

impl Builder<'_> {
    /// Creates a workload of about `size` pods, and returns what may own them. Null stands for no owner.
    pub fn owners(&mut self, name: &str, size: u8) -> Result<Vec<Value>> {
        match self.dice.up_to(9) {
            0 => Ok(vec![Value::Null]),
            1..=4 => {
                let kind = if self.dice.percent(85) { DEPLOYMENT } else { self.dice.pick(&[CLONE_SET, STATEFUL_SET]) };
                let parent = self.workload(kind, name, size, &Value::Null)?;
                let sets = 0..=self.dice.up_to(1);
                sets.map(|number| self.workload(REPLICA_SET, &format!("{name}-{number}"), size, &parent)).collect()
            }
            _ => {
                let kind = self.dice.pick(DIRECT_OWNERS);
                Ok(vec![self.workload(kind, name, size, &Value::Null)?])
            }
        }
    }

    /// The `ownerReferences` of a child of `owner`, which with this chance miss it in some way.
    pub fn references(&mut self, owner: &Value, chance: u8) -> Value {
        if owner.is_null() {
            return Value::Null;
        }
        let mut reference = json!({
            "apiVersion": owner["apiVersion"],
            "kind": owner["kind"],
            "name": owner["metadata"]["name"],
            "uid": owner["metadata"]["uid"],
            "controller": true,
        });
        if self.dice.percent(chance) {
            let versions = json!([
                "extensions/v1beta1",
                "apps/v1beta2",
                "apps/v1",
                "v1",
                "apps.kruise.io/v1beta1",
                "example.com/v1"
            ]);
            let (key, choices) = self.dice.pick(&[
                ("apiVersion", versions.clone()),
                ("apiVersion", versions),
                ("kind", json!(["Node", "Deployment"])),
                ("name", json!(["gone"])),
                ("uid", json!([format!("namesake-of-{}", owner["metadata"]["name"].as_str().unwrap_or_default())])),
                ("controller", json!([false, null])),
            ]);
            reference[key] = self.dice.one_of(choices);
        }
        let bystander = json!({"apiVersion": "v1", "kind": "ConfigMap", "name": "other", "uid": "other"});
        if self.dice.percent(5) { json!([bystander, reference]) } else { json!([reference]) }
    }

    fn workload(&mut self, (version, kind): Type, name: &str, size: u8, owner: &Value) -> Result<Value> {
        let labels = json!({"workload": name});
        let restart = if kind == "Job" { "Never" } else { "Always" };
        let pod = json!({"restartPolicy": restart, "containers": [{"name": "app", "image": "app"}]});
        let mut spec = json!({"template": {"metadata": {"labels": labels}, "spec": pod}});
        if !matches!(kind, "Job" | "ReplicationController") {
            spec["selector"] = json!({"matchLabels": labels});
        }
        if !matches!(kind, "Job" | "DaemonSet") {
            spec["replicas"] =
                self.dice.pick(&[size, size, size, size, size + 1, size.saturating_sub(1), 0, 17]).into();
        }
        let metadata = json!({"name": name, "ownerReferences": self.references(owner, 20)});
        self.store(json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}), None)
    }
}
