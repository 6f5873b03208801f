//! Pods, given or assumed.

use jiff::Timestamp;

use super::consistency::Consistency;
use super::{Kind, Labels, Meta};
use crate::value::{Text, Value};

#[derive(Clone, Debug)]
pub(crate) struct Pod {
    pub meta: Meta,
    pub node: Text,
    /// Of its first container.
    pub image: Text,
    pub phase: Phase,
    /// Its Ready condition, whatever its phase.
    pub ready: bool,
    pub readiness_changed: Option<Timestamp>,
    pub consistency: Consistency,
    /// How many alike pods this stands for: always 1 if it was given.
    pub count: i64,
    pub assumed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// A manifest, which has no status.
    Unstated,
    Pending,
    Running,
    Finished,
    Unknown,
}

impl Pod {
    pub fn new(meta: Meta, pod: &Value) -> Self {
        let (spec, status) = (pod.get("spec"), pod.get("status"));
        let ready = status.get("conditions").items().iter().find(|condition| condition.get("type").str() == "Ready");
        let changed =
            ready.map_or(pod.at("metadata.creationTimestamp"), |condition| condition.get("lastTransitionTime"));
        Self {
            node: spec.get("nodeName").text(),
            image: spec.at("containers.0.image").text(),
            phase: match status.get("phase").str() {
                "" => Phase::Unstated,
                "Pending" => Phase::Pending,
                "Running" => Phase::Running,
                "Succeeded" | "Failed" => Phase::Finished,
                _ => Phase::Unknown,
            },
            ready: ready.is_some_and(|condition| condition.get("status").str() == "True"),
            readiness_changed: changed.time(),
            consistency: Consistency::of(&meta, pod),
            count: 1,
            assumed: false,
            meta,
        }
    }

    /// `count` healthy pods that no cluster has reported.
    pub fn assumed(meta: Meta, image: Text, count: i64) -> Self {
        let (phase, consistency) = (Phase::Running, Consistency::Settled);
        Self {
            meta,
            node: Text::new(),
            image,
            phase,
            ready: true,
            readiness_changed: None,
            consistency,
            count,
            assumed: true,
        }
    }

    /// A StatefulSet's pod has its ordinal at the end of its name.
    pub fn ordinal(&self) -> Option<i64> {
        self.meta.name().rsplit_once('-')?.1.parse::<u32>().ok().map(i64::from)
    }

    /// The revision that a StatefulSet, DaemonSet or CloneSet made it from.
    pub fn revision(&self) -> Option<&str> {
        self.meta.labels.get("controller-revision-hash")
    }

    /// Neither finished nor on its way out.
    pub fn is_active(&self) -> bool {
        !self.meta.deleting && self.phase != Phase::Finished
    }

    /// Whether a budget of this kind counts it as one of its healthy pods.
    pub fn is_healthy_for(&self, budget: Kind) -> bool {
        let for_kruise = || {
            self.phase == Phase::Running
                && self.consistency == Consistency::Settled
                && !is_marked_unavailable(&self.meta.labels)
        };
        self.ready && !self.meta.deleting && (budget == Kind::PodDisruptionBudget || for_kruise())
    }

    /// The PodUnavailableBudget that Kruise has linked it to.
    pub fn related_budget(&self) -> Option<&str> {
        let names = ["pub.kruise.io/related-pub", "kruise.io/related-pub"].map(|key| self.meta.annotation(key));
        names.into_iter().flatten().find(|name| !name.is_empty())
    }

    /// Whether it asks Kruise not to protect it.
    pub fn waives_protection(&self) -> bool {
        matches!(self.meta.annotation("pub.kruise.io/no-protect"), Some("true" | "True" | "TRUE" | "t" | "T" | "1"))
    }

    /// Whether a kubelet runs it from a file, so that the API only mirrors it.
    pub fn is_mirror(&self) -> bool {
        self.meta.annotation("kubernetes.io/config.mirror").is_some()
    }
}

/// Any value of such a label counts, `"false"` too.
pub(crate) fn is_marked_unavailable(labels: &Labels) -> bool {
    labels.iter().any(|(key, _)| key.starts_with("unavailable-pod.kruise.io/"))
}
