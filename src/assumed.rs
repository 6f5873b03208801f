//! The pods that manifests alone imply: every replica, healthy, with the labels that its controller adds.
//!
//! Alike pods stand as one, with a count, so the largest workload costs no more than the smallest.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::model::{
    Cluster, Kind, Labels, Meta, Namespace, Owner, POD_INDEX, POD_NAME, Pod, Population, Reference, UNKNOWN, Workload,
};
use crate::spread;
use crate::value::{Text, Value};

impl Cluster {
    /// The assumed pods of every namespace.
    pub(crate) fn assumed(&self) -> &Population {
        self.assumed.get_or_init(|| {
            Population::new(self.namespaces.iter().flat_map(|namespace| &namespace.assumed().pods).cloned().collect())
        })
    }
}

impl Namespace {
    /// The pods that count: given or assumed.
    pub fn pods(&self) -> &Population {
        if self.is_live { &self.given } else { self.assumed() }
    }

    /// The pods of every workload, and the given pods that no workload in the input accounts for. A group of no
    /// pods stays, so that a workload at size 0 is still seen to be selected.
    pub fn assumed(&self) -> &Population {
        self.assumed.get_or_init(|| {
            let workloads = self.top_workloads().filter(|workload| !is_helm_test(&workload.meta));
            let made = workloads.flat_map(|workload| self.pods_at(workload, self.resting_size(workload)));
            let is_loose = |pod: &&Arc<Pod>| self.workload_of(pod).is_none() && !is_helm_test(&pod.meta);
            let loose = self.given.pods.iter().filter(is_loose).map(|pod| Pod {
                node: pod.node.clone(),
                // A finished pod still names its owner, which is enough to make a budget fail.
                ..Pod::assumed(pod.meta.clone(), pod.image.clone(), pod.is_active().into())
            });
            let mut pods: Vec<_> = made.chain(loose).map(Arc::new).collect();
            pods.sort_by_cached_key(|pod| pod.meta.name().clone());
            Population::new(pods)
        })
    }

    /// The pods that the one at `position` stands for, each with a name of its own.
    pub fn one_by_one(&self, position: usize) -> impl Iterator<Item = Pod> {
        let pods = &self.pods().pods;
        let (before, rest) = pods.split_at(position.min(pods.len()));
        rest.iter().take(1).flat_map(move |group| {
            let first: i64 = before
                .iter()
                .rev()
                .take_while(|other| other.meta.name() == group.meta.name())
                .map(|other| other.count)
                .sum();
            (first..first + group.count).map(|number| {
                let mut pod = Pod { count: 1, ..Pod::clone(group) };
                if let Some(stem) = group.meta.name().strip_suffix(UNKNOWN).filter(|_| group.assumed) {
                    pod.meta.id.name = format!("{stem}#{}", number + 1).into();
                }
                pod
            })
        })
    }

    /// The ordinals of this StatefulSet that budgets select by name or by index. Each needs a group of its own.
    fn singled_out(&self, set: &str) -> Vec<i64> {
        let all = self.singled_out.get_or_init(|| {
            let requirements = self.budgets.iter().flat_map(|budget| &budget.selector).flat_map(|selector| &selector.0);
            let by_ordinal =
                requirements.filter(|requirement| requirement.key == POD_NAME || requirement.key == POD_INDEX);
            let values = by_ordinal
                .flat_map(|requirement| &requirement.values)
                .map(|value| value.rsplit_once('-').unwrap_or(("", value)));
            values.filter_map(|(set, ordinal)| Some((set.into(), ordinal.parse().ok()?))).collect()
        });
        let of = |set: &str| all.range((set.into(), 0)..=(set.into(), i64::MAX)).map(|(_, ordinal)| *ordinal);
        of(set).chain(of("")).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A workload's pods at some size, in groups that have the same labels.
    pub fn pods_at(&self, workload: &Workload, size: i64) -> Vec<Pod> {
        let labels = workload.pod_labels();
        let name = workload.meta.name();
        let spread = self.spreads_of(&workload.meta.id).next().filter(|spread| spread::patches_labels(spread));
        let mut shares = vec![(labels.clone(), workload.pods_at(size))];
        if let Some(spread) = spread {
            let split = spread::split(self, spread, workload, size);
            let patched = spread.subsets().map(|subset| spread::labels_in(subset, &labels));
            shares = patched.zip(split.subsets).chain([(labels.clone(), split.unassigned)]).collect();
        }

        let mut pods = Vec::new();
        if workload.kind().has_ordinals() {
            let runs = workload.ordinals(size);
            for ordinal in self.singled_out(name) {
                let share =
                    spread.and_then(|spread| spread::subset_of_ordinal(spread, ordinal)).unwrap_or(shares.len() - 1);
                let Some((labels, left)) = shares.get_mut(share) else { continue };
                let (mut labels, pod_name) = (labels.clone(), format!("{name}-{ordinal}"));
                labels.set(POD_NAME, &pod_name);
                labels.set(POD_INDEX, &ordinal.to_string());
                if *left > 0 && runs.iter().any(|run| run.contains(&ordinal)) {
                    *left -= 1;
                    pods.push(group(workload, &pod_name, labels, 1));
                }
            }
        }
        pods.extend(
            shares.into_iter().map(|(labels, count)| group(workload, &format!("{name}-{UNKNOWN}"), labels, count)),
        );
        pods
    }
}

fn group(workload: &Workload, name: &str, labels: Labels, count: i64) -> Pod {
    let meta = Meta {
        id: Reference {
            kind: Kind::Pod,
            api_version: "v1".into(),
            kind_name: "Pod".into(),
            name: name.into(),
            uid: Text::new(),
        },
        namespace: workload.meta.namespace.clone(),
        labels,
        annotations: Value::Null,
        owners: vec![Owner { id: workload.meta.id.clone(), is_controller: true }],
        deleting: false,
        generation: 0,
        origin: None,
    };
    Pod::assumed(meta, workload.brief_template().at("spec.containers.0.image").text(), count)
}

fn is_helm_test(meta: &Meta) -> bool {
    meta.annotation("helm.sh/hook").is_some_and(|hooks| hooks.split(',').any(|hook| hook.trim().starts_with("test")))
}
