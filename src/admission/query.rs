//! What admission asks a cluster for, and how it reads the answer.
//!
//! A query is a whole kind in one namespace, under one of two fixed masks. A host that keeps a watch for each distinct
//! query therefore keeps a bounded number.

use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::assumed::added_labels;
use crate::model::{Extent, Kind, Object, Selector, masks};
use crate::value::{Text, Value};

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
    /// What the hazard rules read.
    Specs,
    /// What says how a budget stands.
    Statuses,
    /// The pods that one of these selects, or the workloads whose templates it does.
    SelectedBy(&'a [&'a Selector]),
    /// Also what only Kruise's budgets depend on.
    ForKruise,
}

impl Need<'_> {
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

    /// The dotted paths, outside `metadata`, that are read. None means all of it.
    pub fn field_masks(&self) -> Vec<String> {
        let for_kruise = matches!(self.need, Need::ForKruise);
        let paths: &[&str] = match (self.kind, self.need) {
            (Kind::Pod, _) if !for_kruise => &["status.phase", "status.conditions.type", "status.conditions.status"],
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
            (kind, _) => {
                let is_read = |path: &String| match path.as_str() {
                    "spec.selector" | "spec.strategy" | "spec.updateStrategy" => for_kruise,
                    path => !path.starts_with("metadata") && path != "status",
                };
                return masks::of(kind).paths().into_iter().filter(is_read).collect();
            }
        };
        paths.iter().map(ToString::to_string).collect()
    }

    /// Reads the JSON of a list that was served in `api_version`. Its items need not say what they are.
    pub fn read(&self, api_version: &str, json: &str) -> Result<Vec<Object>, serde_json::Error> {
        let items: Vec<Value> = match self.need {
            Need::SelectedBy(selectors) => {
                let all = items::<&RawValue>(json)?.into_iter().map(RawValue::get);
                let candidates =
                    all.filter(|item| selectors.iter().any(|selector| may_select(selector, self.kind, item)));
                candidates.map(serde_json::from_str).collect::<Result<_, _>>()?
            }
            _ => items(json)?,
        };
        let namespace = self.namespace.into();
        let object = |mut item: Value| {
            if api_version != self.kind.api_version() && !item.has("apiVersion") {
                *item.entry("apiVersion") = api_version.into();
            }
            Object::new(self.kind, &item, &namespace, None, Extent::Masked)
        };
        Ok(items.into_iter().filter_map(object).collect())
    }
}

fn items<'a, T: Deserialize<'a>>(list: &'a str) -> Result<Vec<T>, serde_json::Error> {
    #[derive(Deserialize)]
    struct List<T> {
        items: Option<Vec<T>>,
    }
    Ok(serde_json::from_str::<List<T>>(list)?.items.unwrap_or_default())
}

/// Rules most of a namespace out unread: a label's value has no character that JSON escapes, so it shows as it is.
fn may_select(selector: &Selector, kind: Kind, json: &str) -> bool {
    let shows = |value: &Text| memmem::find(json.as_bytes(), value.as_bytes()).is_some();
    selector
        .enumerated()
        .all(|wanted| added_labels(kind).contains(&wanted.key.as_str()) || wanted.values.iter().any(shows))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_selector_can_match_is_left_unread() {
        let list = r#"{"items": [
            {"metadata": {"name": "a"}, "spec": {"template": {"metadata": {"labels": {"tier": "web"}}}}},
            {"metadata": {"name": "b"}}
        ]}"#;
        let read = |selector: &str| {
            let selector = Selector::new(&selector.parse().unwrap()).unwrap();
            let query = Query { kind: Kind::StatefulSet, namespace: "shop", need: Need::SelectedBy(&[&selector]) };
            query.read("apps/v1", list).unwrap().iter().map(Object::name).collect::<String>()
        };
        assert_eq!(read(r#"{"matchLabels": {"tier": "web"}}"#), "a");
        assert_eq!(read(r#"{"matchLabels": {"statefulset.kubernetes.io/pod-name": "b-0"}}"#), "ab");
        assert_eq!(read(r#"{"matchExpressions": [{"key": "tier", "operator": "NotIn", "values": ["db"]}]}"#), "ab");
    }
}
