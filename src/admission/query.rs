//! What admission asks a cluster for, and how it reads the answer.
//!
//! A query is a whole kind in one namespace, under one of two fixed masks. A host that keeps a watch for each distinct
//! query therefore keeps a bounded number.

use serde::Deserialize;
use serde::de::DeserializeSeed;
use serde_json::value::RawValue;

use crate::model::{Extent, Kind, Labels, Object, Selector, masks};
use crate::value::{Masked, Scratch, Value};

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
    pub(super) need: Need<'a>,
}

/// How much of a list decides something. A host may always supply more.
#[derive(Clone, Copy, Debug)]
pub(super) enum Need<'a> {
    /// Every object.
    All,
    /// The objects that one of these selects.
    Selected(&'a [&'a Selector]),
    /// Every object, with the fields that only Kruise reads when it is asked about a pod.
    ForKruise,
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

    /// The dotted paths, outside `metadata`, that are read. None means all of it.
    pub fn field_masks(&self) -> Vec<String> {
        let paths: &[&str] = match (self.kind, self.need) {
            (Kind::Pod, Need::All | Need::Selected(_)) => {
                &["status.phase", "status.conditions.type", "status.conditions.status"]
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
            (Kind::WorkloadSpread, _) => &["spec"],
            (Kind::HorizontalPodAutoscaler, _) => &["spec.scaleTargetRef", "spec.minReplicas", "spec.maxReplicas"],
            (Kind::ScaledObject, _) => &["spec.scaleTargetRef", "spec.minReplicaCount", "spec.maxReplicaCount"],
            // What remains of a view's mask: a workload's status decides nothing here.
            (kind, _) => {
                let paths = masks::of(kind).paths().into_iter();
                return paths.filter(|path| !path.starts_with("metadata") && path != "status").collect();
            }
        };
        paths.iter().map(ToString::to_string).collect()
    }

    /// Reads the JSON of a list that was served in `api_version`. Its items need not say what they are.
    pub fn read(&self, api_version: &str, json: &str) -> Result<Vec<Object>, serde_json::Error> {
        #[derive(Deserialize)]
        struct List<'a> {
            #[serde(borrow, default)]
            items: Option<Vec<&'a RawValue>>,
        }
        let (scratch, namespace) = (&mut Scratch::default(), self.namespace.into());
        let mut objects = Vec::new();
        for item in serde_json::from_str::<List>(json)?.items.into_iter().flatten() {
            let mut item = Masked { mask: masks::of(self.kind), float: Value::Float, scratch }.deserialize(item)?;
            if api_version != self.kind.api_version() && !item.has("apiVersion") {
                *item.entry("apiVersion") = api_version.into();
            }
            if self.wants(&item) {
                objects.extend(Object::new(self.kind, &item, &namespace, None, Extent::Masked));
            }
        }
        Ok(objects)
    }

    fn wants(&self, item: &Value) -> bool {
        let Need::Selected(selectors) = self.need else { return true };
        let labels = Labels(item.get("metadata").get("labels").clone());
        selectors.iter().any(|selector| selector.matches(&labels))
    }
}
