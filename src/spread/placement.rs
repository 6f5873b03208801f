//! How many pods each subset gets.

use std::ops::Range;

use crate::model::{Amount, Kind, Namespace, Round, Spread, UNKNOWN, Workload};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub subsets: Vec<i64>,
    /// Pods that find no room are admitted all the same, unchanged.
    pub unassigned: i64,
}

/// Where the pods of `workload` go at this size. Each takes the first subset that has room.
pub(crate) fn split(namespace: &Namespace, spread: &Spread, workload: &Workload, size: i64) -> Split {
    let pods = workload.pods_at(size);
    let subsets: Vec<i64> = if !filter_passes(spread, workload) {
        vec![0; spread.subsets().len()]
    } else if workload.kind().has_ordinals() {
        let runs = workload.ordinals(size);
        let within =
            |band: Range<i64>| runs.iter().map(|run| (run.end.min(band.end) - run.start.max(band.start)).max(0)).sum();
        ordinal_bands(spread).map(within).collect()
    } else {
        let (base, mut left) = (percentage_base(namespace, spread, workload, size), pods);
        let take = |cap: Option<Amount>| {
            let taken = cap.map_or(left, |cap| cap_at(&cap, base).min(left));
            left -= taken;
            taken
        };
        spread.subsets().map(|subset| subset.cap()).map(take).collect()
    };
    Split { unassigned: pods - subsets.iter().sum::<i64>(), subsets }
}

/// Each percentage rounds up by itself, which starves the last subsets. One that cannot be read holds nothing.
fn cap_at(cap: &Amount, base: i64) -> i64 {
    cap.of(base, Round::Up).unwrap_or(0).max(0)
}

/// A filter without a selector selects no pod.
pub(crate) fn filter_passes(spread: &Spread, workload: &Workload) -> bool {
    spread.filter().is_none_or(|selector| selector.is_some_and(|selector| selector.matches(&workload.pod_labels())))
}

/// Whether a filter selects by a label whose value only a cluster knows, such as a pod's index.
pub(crate) fn filter_is_undecided(spread: &Spread, workload: &Workload) -> bool {
    let Some(Some(selector)) = spread.filter() else { return false };
    let labels = workload.pod_labels();
    let mut unmet = selector.0.iter().filter(|wanted| !wanted.holds(&labels)).peekable();
    unmet.peek().is_some() && unmet.all(|wanted| !wanted.values.is_empty() && labels.get(&wanted.key) == Some(UNKNOWN))
}

pub(crate) fn subset_of_ordinal(spread: &Spread, ordinal: i64) -> Option<usize> {
    ordinal_bands(spread).position(|band| band.contains(&ordinal))
}

/// The bands count from 0 even where a StatefulSet starts later or reserves ordinals.
fn ordinal_bands(spread: &Spread) -> impl Iterator<Item = Range<i64>> {
    spread.subsets().scan(0i64, |end, subset| {
        let start = *end;
        *end = subset.cap().map_or(i64::MAX, |cap| start.saturating_add(cap_at(&cap, 0)));
        Some(start..*end)
    })
}

fn percentage_base(namespace: &Namespace, spread: &Spread, workload: &Workload, size: i64) -> i64 {
    let read = |path: &str| match path {
        "spec.replicas" | "spec.parallelism" if workload.whole().at(path).int() == Some(workload.replicas()) => size,
        _ => workload.whole().at(path).int32().unwrap_or(0),
    };
    match spread.spec().at("targetFilter.replicasPathList").items() {
        [] if workload.kind() == Kind::Custom => match namespace.shared().custom_workloads() {
            Some(list) => list.find(&spread.target).map_or(0, |entry| read(&entry.replicas_path)),
            None => size,
        },
        [] => size,
        paths => paths.iter().map(Value::str).map(read).sum(),
    }
}
