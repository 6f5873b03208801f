//! The answer of `leeway spread`.

use serde::Serialize;

use super::placement::Split;
use super::{filter_is_undecided, filter_passes, injected, split};
use crate::model::{Cluster, Kind, Namespace, Sizes, Spread, Subset, Unread, Workload};
use crate::parallel;
use crate::pod;
use crate::report::{DiffLine, NotChecked, ObjectName, diff};
use crate::value::{Text, Value};

/// How many sizes of an autoscaler's range are tried one by one, counting from its floor.
const SIZES_TRIED: i64 = 200;

/// Every spread of a cluster.
#[derive(Clone, Debug, Serialize)]
pub struct Spreads {
    /// Ordered by namespace and name.
    pub spreads: Vec<SpreadReport>,
    /// What is left out, since a cluster withheld a kind.
    #[serde(rename = "notChecked", skip_serializing_if = "Vec::is_empty")]
    pub not_checked: Vec<NotChecked>,
}

/// Where one spread puts its target's pods.
#[derive(Clone, Debug, Serialize)]
pub struct SpreadReport {
    /// Its namespace.
    pub namespace: Text,
    /// Its name.
    pub name: Text,
    /// What it targets.
    pub target: ObjectName,
    /// How many pods there are to place.
    pub replicas: i64,
    /// Pods that are created without any subset's rules.
    pub unassigned: i64,
    /// In their written order.
    pub subsets: Vec<SubsetReport>,
    /// Why no pod is spread, where that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The range of the target's autoscaler.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autoscaler: Option<Sizes>,
    /// The sizes in that range at which another subset starts to fill, or pods start to be left over.
    pub changes: Vec<SplitAtSize>,
}

/// One subset's share.
#[derive(Clone, Debug, Serialize)]
pub struct SubsetReport {
    /// Its name.
    pub name: Text,
    /// Its `maxReplicas`, as written.
    pub cap: Option<String>,
    /// How many pods it gets.
    pub pods: i64,
    /// A pod as it is injected; nothing if the target is missing or the patch does not apply.
    pub pod: Option<Value>,
    /// That pod against the template.
    pub diff: Vec<DiffLine>,
    /// Why the patch does not apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// The split at one size.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SplitAtSize {
    /// The size.
    pub replicas: i64,
    /// The pods in each subset.
    pub pods: Vec<i64>,
    /// The pods in none.
    pub unassigned: i64,
}

/// Places the pods of every spread's target, at the size that it has or at `replicas`.
pub fn spreads(cluster: &Cluster, replicas: Option<u32>) -> Spreads {
    let (mut spreads, mut gaps) = (Vec::new(), cluster.unread_subjects(|kind| kind == Kind::WorkloadSpread));
    for namespace in &cluster.namespaces {
        for spread in &namespace.spreads {
            match cluster.require_for_split(namespace, spread) {
                Ok(()) => spreads.push((namespace, spread)),
                Err(Unread(kind)) => gaps.add("spread-split", kind.unread(), &spread.meta),
            }
        }
    }
    let spreads = parallel::map(&spreads, |(namespace, spread)| report(namespace, spread, replicas)).collect();
    Spreads { spreads, not_checked: gaps.into_list() }
}

impl Cluster {
    pub(crate) fn require_for_split(&self, namespace: &Namespace, spread: &Spread) -> Result<(), Unread> {
        self.require((spread.target.kind == Kind::Custom).then_some(Kind::ConfigMap))?;
        self.require_workload(namespace, &spread.target)
    }
}

/// Like [`spreads`], for one spread, if the cluster has it.
pub fn spread(cluster: &Cluster, name: &ObjectName, replicas: Option<u32>) -> Option<SpreadReport> {
    let namespace = cluster.namespace(&name.namespace)?;
    let spread = namespace.spreads.iter().find(|spread| *spread.meta.name() == name.name)?;
    Some(report(namespace, spread, replicas))
}

fn report(namespace: &Namespace, spread: &Spread, replicas: Option<u32>) -> SpreadReport {
    let replicas = replicas.map(|replicas| i64::from(replicas).min(i32::MAX.into()));
    let target = namespace.namesake(&spread.target);
    let size = |workload: &Workload| replicas.unwrap_or_else(|| namespace.resting_size(workload));
    let (Split { subsets, unassigned }, note) = match target {
        Some(workload) => {
            let note = (!filter_passes(spread, workload)).then(|| match filter_is_undecided(spread, workload) {
                true => "its `targetFilter` selects by a label that only a cluster knows, so no pod is placed here"
                    .to_owned(),
                false => format!("its `targetFilter` selects no pod of {}", spread.target),
            });
            (split(namespace, spread, workload, size(workload)), note)
        }
        None => {
            let meant = stand_in(namespace, spread);
            let left_out = meant
                .map(|workload| format!(", so it leaves the pods of {} alone", workload.meta.id))
                .unwrap_or_default();
            let unassigned = meant.map_or(0, |workload| workload.pods_at(size(workload)));
            (
                Split { subsets: vec![0; spread.subsets().len()], unassigned },
                Some(format!("its target, {}, is not in the input{left_out}", spread.target)),
            )
        }
    };
    let autoscaler = target.and_then(|workload| namespace.autoscaler_of(workload)).map(|autoscaler| autoscaler.sizes);
    let template = target.map(|workload| pod::decoded(workload.template()));
    SpreadReport {
        namespace: namespace.name.clone(),
        name: spread.meta.name().clone(),
        target: ObjectName {
            kind: spread.target.kind_name.clone(),
            namespace: namespace.name.clone(),
            name: spread.target.name.clone(),
        },
        replicas: subsets.iter().sum::<i64>() + unassigned,
        unassigned,
        subsets: spread
            .subsets()
            .zip(subsets)
            .map(|(subset, pods)| subset_report(subset, pods, template.as_ref()))
            .collect(),
        note,
        autoscaler,
        changes: target
            .zip(autoscaler)
            .map(|(workload, sizes)| changes(namespace, spread, workload, sizes))
            .unwrap_or_default(),
    }
}

/// The workload for which a spread with a wrong target was presumably meant.
fn stand_in<'a>(namespace: &'a Namespace, spread: &Spread) -> Option<&'a Workload> {
    let mut workloads = namespace.top_workloads();
    let only = || workloads.next().filter(|_| workloads.next().is_none());
    namespace.workloads_named(&spread.target.name).first().or_else(only).map(|workload| &**workload)
}

fn subset_report(subset: Subset, pods: i64, template: Option<&Value>) -> SubsetReport {
    let injected = template.map(|template| injected(template, subset));
    let error = injected.as_ref().and_then(|pod| pod.as_ref().err()).map(ToString::to_string);
    let pod = injected.and_then(Result::ok).as_ref().map(pod::decoded);
    let diff = template.zip(pod.clone()).map(|(template, mut pod)| {
        // Kruise always adds an empty node affinity, which changes nothing.
        if !template.get("spec").has("affinity")
            && pod.at("spec.affinity").entries().iter().all(|(_, rules)| rules.entries().is_empty())
        {
            pod.entry("spec").remove("affinity");
        }
        diff(template, &pod)
    });
    SubsetReport {
        name: subset.name().into(),
        cap: subset.cap().map(|cap| cap.to_string()),
        pods,
        pod,
        diff: diff.unwrap_or_default(),
        error,
    }
}

fn changes(
    namespace: &Namespace,
    spread: &Spread,
    workload: &Workload,
    Sizes { floor, ceiling }: Sizes,
) -> Vec<SplitAtSize> {
    let at = |replicas| {
        let Split { subsets, unassigned } = split(namespace, spread, workload, replicas);
        SplitAtSize { replicas, pods: subsets, unassigned }
    };
    let in_use =
        |split: &SplitAtSize| split.pods.iter().chain([&split.unassigned]).map(|pods| *pods > 0).collect::<Vec<_>>();
    // Rounding can empty a subset again at small sizes. Past those, subsets only fill up, in order.
    let mut splits: Vec<_> = (floor..=ceiling.min(floor + SIZES_TRIED)).map(at).collect();
    while let Some(last) = splits.last().filter(|last| last.replicas < ceiling) {
        let pattern = in_use(last);
        splits
            .push(at(crate::search::first(last.replicas + 1..=ceiling, |size| in_use(&at(size)) != pattern)
                .unwrap_or(ceiling)));
    }
    splits.dedup_by(|later, earlier| later.replicas < ceiling && in_use(later) == in_use(earlier));
    splits
}
