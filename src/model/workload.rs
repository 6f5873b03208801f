//! Whatever makes pods from a template, and the autoscalers that size it.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Kind, Labels, Meta, Reference, Selector};
use crate::value::Value;

/// How much of an object a value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// Only the fields of its mask. The rest is in its source, if it has one.
    Masked,
}

/// A workload, or a custom resource, which may be one.
#[derive(Clone, Debug)]
pub(crate) struct Workload {
    pub meta: Meta,
    /// The fields that [`super::masks`] names. [`Self::whole`] has the others.
    pub spec: Value,
    pub status: Value,
    whole: OnceLock<Value>,
}

impl Workload {
    pub fn new(meta: Meta, object: &Value, extent: Extent) -> Self {
        let whole = if extent == Extent::Whole { object.clone().into() } else { OnceLock::new() };
        Self { meta, spec: object.get("spec").clone(), status: object.get("status").clone(), whole }
    }

    /// This manifest, applied to the `live` workload. One that states no size keeps the live one.
    pub fn applied_over(&self, live: &Self) -> Self {
        let applied = Self { status: live.status.clone(), ..self.clone() };
        match live.spec.get("replicas").int() {
            Some(replicas) if !self.spec.has("replicas") => applied.with_replicas(replicas),
            _ => applied,
        }
    }

    /// The same workload at another size.
    pub fn with_replicas(&self, replicas: i64) -> Self {
        self.with_spec_field(self.size_key(), replicas.into())
    }

    pub fn with_spec_field(&self, key: &str, value: Value) -> Self {
        let mut whole = self.whole().clone();
        *whole.entry("spec").entry(key) = value;
        Self { status: self.status.clone(), ..Self::new(self.meta.clone(), &whole, Extent::Whole) }
    }

    pub fn kind(&self) -> Kind {
        self.meta.kind()
    }

    /// The object with every field.
    pub fn whole(&self) -> &Value {
        self.whole.get_or_init(|| {
            let reread = self.meta.origin.as_ref().and_then(|origin| origin.reread());
            reread
                .unwrap_or_else(|| [("spec", self.spec.clone()), ("status", self.status.clone())].into_iter().collect())
        })
    }

    /// The pod template with every field.
    pub fn template(&self) -> &Value {
        self.job_or(self.whole().get("spec")).get("template")
    }

    /// The pod template's labels, images, claims and hard scheduling constraints.
    pub fn brief_template(&self) -> &Value {
        self.job_or(&self.spec).get("template")
    }

    fn job_or<'a>(&self, spec: &'a Value) -> &'a Value {
        if self.kind() == Kind::CronJob { spec.at("jobTemplate.spec") } else { spec }
    }

    pub fn template_labels(&self) -> Labels {
        Labels(self.brief_template().get("metadata").get("labels").clone())
    }

    /// The claims that its pods mount.
    pub fn claim_names(&self) -> impl Iterator<Item = &str> {
        self.brief_template()
            .at("spec.volumes")
            .items()
            .iter()
            .filter_map(|volume| volume.at("persistentVolumeClaim.claimName").as_str())
    }

    pub fn selector(&self) -> Option<Selector> {
        match self.spec.get("selector") {
            labels if self.kind() == Kind::ReplicationController => {
                Selector::new(&Value::from_iter([("matchLabels", labels.clone())]))
            }
            selector => Selector::new(selector),
        }
    }

    fn size_key(&self) -> &'static str {
        if matches!(self.kind(), Kind::Job | Kind::CronJob) { "parallelism" } else { "replicas" }
    }

    /// `spec.replicas`, or a Job's `parallelism`, if it is stated.
    pub fn stated_replicas(&self) -> Option<i64> {
        size(self.job_or(&self.spec).get(self.size_key()))
    }

    /// The key of a size that is stated but is no number, as a placeholder such as `${REPLICAS}` is.
    pub fn unreadable_size(&self) -> Option<&'static str> {
        let is_stated = self.kind().is_workload() && self.job_or(&self.spec).has(self.size_key());
        (is_stated && self.stated_replicas().is_none()).then(|| self.size_key())
    }

    pub fn replicas(&self) -> i64 {
        self.stated_replicas().unwrap_or(1)
    }

    /// How many pods run at once when it has this size. A Job starts no more than it has to complete.
    pub fn pods_at(&self, size: i64) -> i64 {
        self.job_or(&self.spec).get("completions").int().map_or(size, |completions| size.min(completions.max(0)))
    }

    /// Whether it may have pods that cannot be told from it, as an operator's resource or a Kustomize patch may.
    pub fn may_make_pods(&self) -> bool {
        fn sizes_something(value: &Value) -> bool {
            let is_sign = |key: &str| matches!(key, "replicas" | "instances" | "containers");
            value.entries().iter().any(|(key, inner)| is_sign(key) || sizes_something(inner))
                || value.items().iter().any(sizes_something)
        }
        if self.kind() == Kind::Custom {
            sizes_something(&self.spec)
        } else {
            self.template_labels().0.is_null() && !self.spec.has("selector")
        }
    }

    /// Whether a StatefulSet waits for each pod before it turns to the next.
    pub fn is_ordered(&self) -> bool {
        self.kind().has_ordinals() && self.spec.get("podManagementPolicy").str() != "Parallel"
    }

    /// The first ordinal of a StatefulSet.
    pub fn first_ordinal(&self) -> i64 {
        self.spec.at("ordinals.start").int32().unwrap_or(0).max(0)
    }

    /// The ordinals of a StatefulSet of this size, as ascending runs around the reserved ones.
    pub fn ordinals(&self, size: i64) -> Vec<Range<i64>> {
        let mut reserved: Vec<_> = self.spec.get("reserveOrdinals").items().iter().filter_map(reserved_run).collect();
        reserved.sort_by_cached_key(|run| run.start);
        let (mut next, mut left, mut runs) = (self.first_ordinal(), size, Vec::new());
        for gap in reserved {
            let length = (gap.start - next).clamp(0, left);
            runs.push(next..next + length);
            (next, left) = (next.max(gap.end), left - length);
        }
        runs.push(next..next + left);
        runs.retain(|run| !run.is_empty());
        runs
    }
}

/// A number in quotes is read as what it was meant to be.
fn size(value: &Value) -> Option<i64> {
    value.int().or_else(|| value.str().parse().ok()).map(|size| size.clamp(0, i32::MAX.into()))
}

/// An ordinal, or a range such as `"3-5"`.
fn reserved_run(entry: &Value) -> Option<Range<i64>> {
    let number = |text: &str| text.trim().parse::<u32>().ok().map(i64::from);
    let (first, last) = match entry.str().split_once('-') {
        Some((first, last)) => (number(first)?, number(last)?),
        None => entry.int32().or_else(|| number(entry.str())).map(|ordinal| (ordinal, ordinal))?,
    };
    (first <= last).then_some(first..last + 1)
}

/// A HorizontalPodAutoscaler or a KEDA ScaledObject.
#[derive(Clone, Debug)]
pub(crate) struct Autoscaler {
    pub meta: Meta,
    pub target: Reference,
    pub sizes: Sizes,
    /// Whether its bounds are numbers, and not placeholders.
    pub is_readable: bool,
}

/// The sizes between which a workload moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Sizes {
    /// The smallest.
    pub floor: i64,
    /// The largest.
    pub ceiling: i64,
}

impl Sizes {
    pub(crate) fn fixed(size: i64) -> Self {
        Self { floor: size, ceiling: size }
    }
}

impl Autoscaler {
    pub fn new(meta: Meta, object: &Value) -> Self {
        let spec = object.get("spec");
        let mut target = spec.get("scaleTargetRef").clone();
        let (floor, ceiling, default_ceiling) = if meta.kind() == Kind::ScaledObject {
            if !target.has("kind") {
                *target.entry("kind") = "Deployment".into();
            }
            (spec.get("minReplicaCount"), spec.get("maxReplicaCount"), 100)
        } else {
            (spec.get("minReplicas"), spec.get("maxReplicas"), 0)
        };
        let is_readable = [floor, ceiling].iter().all(|bound| bound.is_null() || size(bound).is_some());
        // At zero there is nothing to protect, so the smallest size that matters is one.
        let floor = size(floor).unwrap_or(1).max(1);
        let sizes = Sizes { floor, ceiling: size(ceiling).unwrap_or(default_ceiling).max(floor) };
        Self { meta, target: Reference::new(&target), sizes, is_readable }
    }

    /// The key under `spec` that sets its floor.
    pub fn floor_key(&self) -> &'static str {
        if self.meta.kind() == Kind::ScaledObject { "minReplicaCount" } else { "minReplicas" }
    }

    pub fn scales(&self, workload: &Workload) -> bool {
        self.target.kind_name == workload.meta.id.kind_name && self.target.name == *workload.meta.name()
    }
}
