//! Requests that are made up from manifests, to try the policy on them before it is deployed.

use jiff::Timestamp;
use serde::Deserialize;

use super::object::is_judged;
use super::{Request, Response, admit};
use crate::model::{Cluster, Kind, Object, View, masks};
use crate::report::{ObjectName, yaml_lines};
use crate::settings::Settings;
use crate::value::Value;

/// How an object is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Sent {
    /// As new.
    Create,
    /// In place of the one that the cluster has.
    Update,
}

/// An object that was asked for, and is not there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not in the input")]
pub struct NoSuchObject(pub ObjectName);

/// The specs, workloads and autoscalers of a cluster, but for workloads that work for another.
pub fn subjects(cluster: &Cluster) -> Vec<ObjectName> {
    let of_namespaces = cluster.namespaces.iter().flat_map(|namespace| {
        let is_owned =
            |object: &Object| matches!(&object.0, View::Workload(child) if namespace.parent(child).is_some());
        namespace.all_but_pods().filter(move |object| is_judged(object.kind()) && !is_owned(object))
    });
    of_namespaces.map(|object| object.meta().into()).collect()
}

/// Sends one object to the policy among the others of `cluster`: as `change` has it, or else as the cluster has it.
pub fn trial(
    cluster: &Cluster,
    change: &Cluster,
    subject: &ObjectName,
    sent: Sent,
    settings: &Settings,
    now: Timestamp,
) -> Result<Response, NoSuchObject> {
    let absent = || NoSuchObject(subject.clone());
    let stored = written(cluster, subject);
    let (kind, object) = written(change, subject).or_else(|| stored.clone()).ok_or_else(absent)?;
    let old = match sent {
        Sent::Create => None,
        Sent::Update => Some(stored.ok_or_else(absent)?.1),
    };
    Ok(admit(&Request::made_up(kind, subject, object, old), settings, cluster, now))
}

/// The manifest of one object, to start a change from. A workload is marked as `kubectl rollout restart` marks it,
/// so that applying it replaces its pods.
pub fn next_manifest(cluster: &Cluster, subject: &ObjectName, now: Timestamp) -> Result<String, NoSuchObject> {
    let (kind, stored) = written(cluster, subject).ok_or_else(|| NoSuchObject(subject.clone()))?;
    let only = |value: &Value, keys: &[&str]| -> Value {
        keys.iter().filter_map(|key| Some((*key, value.get(key).present()?.clone()))).collect()
    };
    let mut manifest = only(&stored, &["apiVersion", "kind", "spec"]);
    *manifest.entry("metadata") = only(stored.get("metadata"), &["name", "namespace", "labels", "annotations"]);
    if stored.get("metadata").has("annotations") {
        manifest.entry_at("metadata.annotations").remove(masks::LAST_APPLIED);
    }
    if crate::simulate::rollout::ROLLING.contains(&kind) {
        let annotations = manifest.entry_at("spec.template.metadata.annotations");
        *annotations.entry("kubectl.kubernetes.io/restartedAt") = format!("{now:.0}").as_str().into();
    }
    Ok(yaml_lines(&manifest).join("\n") + "\n")
}

/// An object with every field, as it was written.
fn written(cluster: &Cluster, name: &ObjectName) -> Option<(Kind, Value)> {
    let is_named = |object: &Object| is_judged(object.kind()) && ObjectName::from(object.meta()) == *name;
    let object = cluster.namespace(&name.namespace)?.all_but_pods().find(is_named)?;
    Some((object.kind(), object.meta().origin.as_ref()?.reread()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{File, Input, PodMode};

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;
    const MANIFESTS: &str = include_str!("../../examples/blocked-drain.yaml");

    fn cluster(text: &str) -> Cluster {
        Cluster::new(Input::from_text(File::named("test"), text), PodMode::Auto)
    }

    fn web(kind: &str) -> ObjectName {
        ObjectName { kind: kind.into(), namespace: "shop".into(), name: "web".into() }
    }

    #[test]
    fn an_update_is_denied_only_for_what_it_introduces() {
        let (sound, blocking) = (MANIFESTS.replace("70%", "50%"), MANIFESTS.replace("70%", "100%"));
        let allowed = |stored: &str, change: &str, sent| {
            let budget = web("PodDisruptionBudget");
            trial(&cluster(stored), &cluster(change), &budget, sent, &Settings::default(), NOW).unwrap().allowed()
        };
        assert!(!allowed(&blocking, "", Sent::Create));
        assert!(allowed(&blocking, "", Sent::Update));
        assert!(!allowed(&sound, &blocking, Sent::Update));
    }

    #[test]
    fn replica_sets_of_a_deployment_are_no_subjects() {
        let subjects = subjects(&cluster(include_str!("../../examples/snapshot.yaml")));
        let kinds: Vec<_> = subjects.iter().map(|subject| subject.kind.as_str()).collect();
        assert_eq!(kinds, ["Deployment", "Deployment", "PodDisruptionBudget", "PodDisruptionBudget"]);
    }

    #[test]
    fn the_next_manifest_of_a_workload_replaces_its_pods() {
        let stored = cluster(MANIFESTS);
        let change = Input::from_text(File::named("change"), &next_manifest(&stored, &web("Deployment"), NOW).unwrap());
        let played = crate::rollout(&stored, &change, true, &Settings::default(), NOW).unwrap();
        assert_eq!(played.rollouts[0].replaced, 3);
        assert_eq!(next_manifest(&stored, &web("Job"), NOW), Err(NoSuchObject(web("Job"))));
    }
}
