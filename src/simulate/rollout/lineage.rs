//! Which of a workload's pods already have the applied template.

use foldhash::HashMap;

use super::play::{DaemonNodes, Generation, Pods, Start};
use crate::model::{InPlace, Kind, Namespace, Pod, Record, TEMPLATE_HASH, Workload};
use crate::pod;
use crate::value::Value;

fn comparable(kind: Kind, template: &Value) -> Value {
    if matches!(kind, Kind::CloneSet | Kind::AdvancedStatefulSet) {
        pod::comparable_in_kruise(template)
    } else {
        pod::comparable(template)
    }
}

/// Whether a workload of this kind would see no change between two templates.
pub(crate) fn same_template(kind: Kind, a: &Value, b: &Value) -> bool {
    comparable(kind, a) == comparable(kind, b)
}

/// The template from which a Deployment made a ReplicaSet.
pub(crate) fn template_of_set(set: &Workload) -> Value {
    let mut template = set.template().clone();
    template.entry_at("metadata.labels").remove(TEMPLATE_HASH);
    template
}

pub(crate) fn template_of_revision(revision: &Record) -> Value {
    let mut template = revision.whole().at("data.spec.template").clone();
    template.remove("$patch");
    template
}

pub(super) struct Lineage<'a> {
    before: &'a Namespace,
    live: Option<&'a Workload>,
    applied: &'a Workload,
    wanted: Value,
    live_template: Option<Value>,
}

impl<'a> Lineage<'a> {
    pub fn new(before: &'a Namespace, live: Option<&'a Workload>, applied: &'a Workload) -> Self {
        let [live_template, wanted] =
            [live, Some(applied)].map(|workload| Some(comparable(applied.kind(), workload?.template())));
        Self { before, live, applied, wanted: wanted.unwrap_or_default(), live_template }
    }

    fn is_applied(&self, template: &Value) -> bool {
        comparable(self.applied.kind(), template) == self.wanted
    }

    fn is_unchanged(&self) -> bool {
        self.live_template.as_ref() == Some(&self.wanted)
    }

    /// Where a revision is not in the input, the live template is taken for the latest.
    fn revision_is_applied(&self, hash: Option<&str>) -> bool {
        let Some((live, hash)) = self.live.zip(hash) else { return self.is_unchanged() };
        // A pod's label holds the whole name of a revision, or only the hash at its end.
        let names = |name: &str| name.strip_suffix(hash).is_some_and(|stem| stem.is_empty() || stem.ends_with('-'));
        match self.before.revisions_of(&live.meta).find(|revision| names(revision.meta.name())) {
            Some(revision) => self.is_applied(&template_of_revision(revision)),
            None => self.is_unchanged() && live.status.get("updateRevision").as_str().is_none_or(names),
        }
    }

    pub fn start(&self, after: &'a Namespace, size: i64) -> Start<'a> {
        let assumed = self.live.filter(|_| !after.is_live);
        let size_before =
            self.live.map_or(0, |live| if after.is_live { live.replicas() } else { self.before.resting_size(live) });
        let (given, generations) = match self.live {
            Some(live) if after.is_live => self.given(live),
            _ => (
                Vec::new(),
                vec![Generation {
                    is_new: self.is_unchanged(),
                    wanted: size_before,
                    pods: Pods { ready: size_before, ..Pods::default() },
                    ..Generation::default()
                }],
            ),
        };
        let nodes =
            after.daemon_nodes(self.applied, true).filter(|_| self.applied.kind() == Kind::DaemonSet).map(|eligible| {
                DaemonNodes {
                    eligible: eligible.collect(),
                    tolerated: after.daemon_nodes(self.applied, false).into_iter().flatten().collect(),
                    earlier: assumed.and_then(|live| after.daemon_nodes(live, true)).into_iter().flatten().collect(),
                }
            });
        let strategy = self.applied.strategy(size);
        let can_be_in_place = || {
            self.live_template
                .as_ref()
                .is_none_or(|live| *live == self.wanted || pod::differs_in_place(live, &self.wanted))
        };
        Start {
            workload: self.applied,
            size,
            size_before,
            strategy,
            in_place: strategy.in_place != InPlace::Never && can_be_in_place(),
            settled_on_applied: self
                .live
                .is_none_or(|live| self.revision_is_applied(live.status.get("currentRevision").as_str())),
            generations,
            given,
            earlier: assumed,
            nodes,
        }
    }

    fn given(&self, live: &'a Workload) -> (Vec<(&'a Pod, bool)>, Vec<Generation>) {
        let active = |owner: &'a Workload| {
            let pods = self.before.given.owned_by(&owner.meta.id).map(|(_, pod)| pod);
            pods.filter(|pod| pod.is_active() && pod.meta.is_controlled_by(&owner.meta))
        };
        let generation = |is_new, wanted: Option<i64>, members: &mut dyn Iterator<Item = &Pod>| {
            let mut pods = Pods::default();
            members.for_each(|pod| pods.add(pod, is_new));
            Generation { is_new, wanted: wanted.unwrap_or(pods.total()), pods, ..Generation::default() }
        };
        if live.kind() != Kind::Deployment {
            let mut known = HashMap::default();
            let given: Vec<_> = active(live)
                .map(|pod| {
                    (pod, *known.entry(pod.revision()).or_insert_with(|| self.revision_is_applied(pod.revision())))
                })
                .collect();
            let of = |is_new| {
                generation(is_new, None, &mut given.iter().filter(|(_, new)| *new == is_new).map(|(pod, _)| *pod))
            };
            let generations = vec![of(false), of(true)];
            return (given, generations);
        }
        let mut sets: Vec<_> = self.before.children(&live.meta).collect();
        if sets.is_empty() {
            let mut pods = self
                .before
                .pods_of(live, &self.before.given)
                .into_iter()
                .map(|(_, pod)| pod)
                .filter(|pod| pod.is_active());
            return (Vec::new(), vec![generation(self.is_unchanged(), None, &mut pods)]);
        }
        sets.sort_by_cached_key(|set| set.whole().at("metadata.creationTimestamp").text());
        let mut found_new = false;
        let generations = sets.into_iter().map(|set| {
            let is_new = !found_new && self.is_applied(&template_of_set(set));
            found_new |= is_new;
            let noted = |key| set.meta.annotation(key)?.parse::<i32>().ok().map(i64::from);
            Generation {
                noted_size: noted("deployment.kubernetes.io/desired-replicas"),
                noted_ceiling: noted("deployment.kubernetes.io/max-replicas"),
                ..generation(is_new, Some(set.replicas()), &mut active(set))
            }
        });
        (Vec::new(), generations.collect())
    }
}
