//! What admission asks a cluster for, and how it reads the answer.
//!
//! A query is a kind in one namespace, in one of a few fixed forms. A host that keeps a watch for each distinct query
//! therefore keeps a bounded number.

use serde::Deserializer;

use super::lookup::LookupError;
use super::sieve::Sieve;
use crate::model::{Extent, Kind, Object, masks};
use crate::text::list_items;
use crate::value::{Mask, Value};

/// Every kind that admission may list.
pub const LISTED: [Kind; 17] = [
    Kind::PodDisruptionBudget,
    Kind::PodUnavailableBudget,
    Kind::WorkloadSpread,
    Kind::Deployment,
    Kind::ReplicaSet,
    Kind::ReplicationController,
    Kind::StatefulSet,
    Kind::DaemonSet,
    Kind::Job,
    Kind::CronJob,
    Kind::CloneSet,
    Kind::AdvancedStatefulSet,
    Kind::HorizontalPodAutoscaler,
    Kind::ScaledObject,
    Kind::Pod,
    Kind::Machine,
    Kind::PersistentVolumeClaim,
];

/// Every kind that admission may get by name. The only ConfigMap is `kruise-system/kruise-configuration`.
pub const FETCHED: [Kind; 9] = [
    Kind::Deployment,
    Kind::ReplicaSet,
    Kind::ReplicationController,
    Kind::StatefulSet,
    Kind::Job,
    Kind::CloneSet,
    Kind::AdvancedStatefulSet,
    Kind::Pod,
    Kind::ConfigMap,
];

/// A request for the objects of one kind in one namespace.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// One of [`LISTED`].
    pub kind: Kind,
    /// Where its objects live.
    pub namespace: &'a str,
    pub(super) need: Need,
    pub(super) sieve: Sieve<'a>,
}

/// How much of each object decides something. A host may always supply more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// Its name and its labels. That halves what a list of pods costs.
    Metadata,
    /// Also what the hazard rules read.
    Specs,
    /// Also what says how a budget stands.
    Statuses,
    /// Also what only Kruise's budgets depend on.
    ForKruise,
}

impl Need {
    /// What budgets need of workloads, if one of them is Kruise's or if none is.
    pub fn of(has_kruise: bool) -> Self {
        if has_kruise { Self::ForKruise } else { Self::Specs }
    }
}

impl Query<'_> {
    /// The versions to ask for, in turn, until the cluster serves one.
    pub fn api_versions(&self) -> Vec<&'static str> {
        match (self.kind, self.need) {
            (kind @ Kind::PodUnavailableBudget, Need::ForKruise) => {
                vec![kind.fullest_api_version(), kind.api_version()]
            }
            (kind, _) => vec![kind.api_version()],
        }
    }

    /// What a host may narrow the list with.
    pub fn label_selector(&self) -> Option<String> {
        self.sieve.label_selector()
    }

    /// The dotted paths that are read, beside all of `metadata`. None means the whole object.
    pub fn field_masks(&self) -> Vec<String> {
        let paths: &[&str] = match (self.kind, self.need) {
            (_, Need::Metadata) => &["metadata"],
            (Kind::Pod, Need::Specs | Need::Statuses) => {
                &["status.phase", "status.conditions.type", "status.conditions.status"]
            }
            (Kind::WorkloadSpread, _) | (Kind::PodDisruptionBudget | Kind::PodUnavailableBudget, Need::Specs) => {
                &["spec"]
            }
            (Kind::PodDisruptionBudget, _) => &[
                "spec",
                "status.conditions.reason",
                "status.currentHealthy",
                "status.desiredHealthy",
                "status.disruptedPods",
                "status.disruptionsAllowed",
                "status.expectedPods",
                "status.observedGeneration",
            ],
            (Kind::HorizontalPodAutoscaler, _) => &["spec.scaleTargetRef", "spec.minReplicas", "spec.maxReplicas"],
            (Kind::ScaledObject, _) => &["spec.scaleTargetRef", "spec.minReplicaCount", "spec.maxReplicaCount"],
            (kind, need) => {
                let is_read = |path: &String| match path.as_str() {
                    "spec.selector" | "spec.strategy" | "spec.updateStrategy" => need == Need::ForKruise,
                    path => !path.starts_with("metadata") && path != "status",
                };
                return masks::of(kind).paths().into_iter().filter(is_read).collect();
            }
        };
        paths.iter().map(ToString::to_string).collect()
    }

    /// Reads the JSON of a list that was served in `api_version`. Its items need not say what they are.
    pub fn read(&self, api_version: &str, json: &str) -> Result<Vec<Object>, LookupError> {
        let mut items = list_items(json).map_err(LookupError::unreadable)?;
        self.sieve.sift(self.kind, &mut items);
        let (mut objects, namespace) = (Vec::with_capacity(items.len()), self.namespace.into());
        for item in items {
            let mut item: Value = item.parse().map_err(LookupError::unreadable)?;
            if api_version != self.kind.api_version() && !item.has("apiVersion") {
                *item.entry("apiVersion") = api_version.into();
            }
            objects.extend(Object::new(self.kind, &item, &namespace, None, Extent::Masked));
        }
        Ok(objects)
    }
}

/// Reads the JSON of an object that was fetched by name.
pub fn read_object(kind: Kind, json: &str) -> Result<Option<Object>, LookupError> {
    let object = without_managed_fields(&mut serde_json::Deserializer::from_str(json));
    Ok(Object::of_kind(kind, &object.map_err(LookupError::unreadable)?))
}

/// They are up to half of an object that a cluster sends, and decide nothing.
pub(super) fn without_managed_fields<'de, D: Deserializer<'de>>(object: D) -> Result<Value, D::Error> {
    Value::masked(Mask::Narrowing("metadata", &Mask::Without("managedFields")), object)
}
