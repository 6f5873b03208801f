//! Requests that create or change a spec, a workload or an autoscaler.

use std::sync::Arc;

use super::Admission;
use crate::budget::selected;
use crate::model::{Cluster, CustomWorkloads, Extent, Kind, Object, PodMode, View, Workload};
use crate::report::{Finding, Gaps};
use crate::rules::{Found, Scope};
use crate::spread;
use crate::validate::{Context, Validator};
use crate::value::Value;

const BUDGETS: [Kind; 2] = [Kind::PodDisruptionBudget, Kind::PodUnavailableBudget];
const AUTOSCALERS: [Kind; 2] = [Kind::HorizontalPodAutoscaler, Kind::ScaledObject];
const WORKLOADS: [Kind; 7] = [
    Kind::Deployment,
    Kind::StatefulSet,
    Kind::DaemonSet,
    Kind::Job,
    Kind::CronJob,
    Kind::CloneSet,
    Kind::AdvancedStatefulSet,
];
/// These are many, and seldom stand alone. They are read only before a budget is said to select nothing.
const RARE_SOURCES: [Kind; 3] = [Kind::ReplicaSet, Kind::ReplicationController, Kind::Pod];

pub(super) fn is_judged(kind: Kind) -> bool {
    kind.is_workload() || Kind::SPECS.contains(&kind) || AUTOSCALERS.contains(&kind)
}

impl Admission<'_> {
    pub(super) fn read(&self, kind: Kind, object: &Value) -> Option<Object> {
        Object::new(kind, object.present()?, &self.request.namespace().into(), None, Extent::Whole)
    }

    pub(super) fn object(&mut self, kind: Kind) {
        let (new, old) = (&self.request.object, &self.request.old_object);
        let Some(object) = self.read(kind, new) else { return };
        let stored = self.read(kind, old).filter(|_| self.request.operation == "UPDATE");
        if Kind::SPECS.contains(&kind) {
            self.validate(&object, stored.as_ref());
        }
        if self.response.allowed() && (stored.is_none() || changes_a_hazard(kind, old, new)) {
            self.judge_hazards(&object, stored.as_ref());
        }
    }

    pub(super) fn scale(&mut self, kind: Kind) {
        let [old, new] = [&self.request.old_object, &self.request.object]
            .map(|scale| scale.at("spec.replicas").int32().unwrap_or(0));
        if (old == new && !self.request.old_object.is_null()) || self.settings.exempts(self.request.user()) {
            return;
        }
        if let Some(Some(Object(View::Workload(workload)))) = self.fetcher.get(kind, self.request.name()) {
            let old = if self.request.old_object.is_null() { workload.replicas() } else { old };
            let at = |replicas| Object(View::Workload(Arc::new(workload.with_replicas(replicas))));
            self.judge_hazards(&at(new), Some(&at(old)));
        }
    }

    fn validate(&mut self, object: &Object, stored: Option<&Object>) {
        match &object.0 {
            View::Spread(spread) => {
                self.fetcher.list(&[Kind::WorkloadSpread]);
                match spread::patch_target(&spread.target) {
                    Some(target) if spread.subsets().any(|subset| subset.patch().is_some()) => {
                        _ = self.fetcher.get(target.kind, &target.name)
                    }
                    Some(_) => {}
                    None => {
                        _ = self.fetcher.get_in(
                            Kind::ConfigMap,
                            CustomWorkloads::NAMESPACE,
                            CustomWorkloads::CONFIG_MAP,
                        )
                    }
                }
            }
            View::Budget(budget) if budget.is_kruise() => self.fetcher.list(&[Kind::PodUnavailableBudget]),
            View::Record(_) => self.fetcher.list(&[Kind::Machine]),
            _ => {}
        }
        let cluster = self.fetcher.cluster(object, Some(object), PodMode::Assumed);
        let Some(namespace) = cluster.namespace(object.namespace()) else { return };
        let context = if self.fetcher.has_failed() { Context::PartialRequest } else { Context::Request };
        for fault in
            Validator::new(namespace, context, self.settings.gates).validate(object, stored, &mut Gaps::default())
        {
            self.response.deny(422, Finding::invalid(fault, Some(object.meta())));
        }
    }

    fn judge_hazards(&mut self, object: &Object, stored: Option<&Object>) {
        if self.settings.exempts(self.request.user()) {
            return;
        }
        let after = self.gather(object, stored);
        let before = std::cell::LazyCell::new(|| self.fetcher.cluster(object, stored, PodMode::Assumed));
        let mut subjects = self.dependants(&after, object);
        // A change of labels can leave a budget that selected the workload with nothing.
        for subject in stored.map(|stored| self.dependants(&before, stored)).unwrap_or_default() {
            subjects.extend(subjects.iter().all(|known| !is_same(known, &subject)).then_some(subject));
        }

        // Hazards that rest on a failed look-up may be false, so then only those of the object alone are given.
        let alone = std::cell::LazyCell::new(|| {
            self.hazards(&Cluster::new([object.clone()].into_iter().collect(), PodMode::Assumed), object)
        });
        let mut introduced = Vec::new();
        for subject in &subjects {
            let is_own = is_same(subject, object);
            let earlier = std::cell::LazyCell::new(|| {
                if is_own { stored } else { Some(subject) }
                    .map(|earlier| self.hazards(&before, earlier))
                    .unwrap_or_default()
            });
            for found in self.hazards(&after, subject) {
                let is_among = |others: &[Found]| others.iter().any(|other| other.rule.id == found.rule.id);
                let holds_alone = is_own && is_among(&alone);
                let is_ignored =
                    self.settings.honor_ignore_annotations.unwrap_or(false) && found.is_ignored_by(subject.meta());
                if !is_ignored && !is_among(&earlier) && (holds_alone || !self.fetcher.has_failed()) {
                    introduced.push((subject, found, holds_alone));
                }
            }
        }

        // Operators set `maxUnavailable: 0` on purpose, and what is being deleted must be free to go.
        let only_warns = object.meta().deleting || !object.meta().owners.is_empty();
        for (subject, Found { rule, severity, hazard }, holds_alone) in introduced {
            let finding = Finding {
                object: Some(subject.meta().into()),
                field: hazard.place.field,
                ..Finding::new(rule.id, severity, hazard.message, hazard.hint)
            };
            if severity >= self.settings.fail_on && !only_warns && (holds_alone || self.settings.deny_across_objects) {
                self.response.deny(403, finding);
            } else {
                self.response.warn_of(&finding);
            }
        }
    }

    /// Fetches what the hazards around `object` depend on, and no more.
    fn gather(&mut self, object: &Object, stored: Option<&Object>) -> Cluster {
        let so_far = |this: &Self, version| this.fetcher.cluster(object, Some(version), PodMode::Assumed);
        match &object.0 {
            View::Budget(budget) => {
                self.fetcher.list(&[budget.kind()]);
                self.list_sources();
                let cluster = so_far(self, object);
                if cluster
                    .namespace(object.namespace())
                    .is_some_and(|namespace| !selected(namespace, budget, namespace.assumed()).is_empty())
                {
                    return cluster;
                }
                self.fetcher.list(&RARE_SOURCES);
            }
            View::Spread(spread) => match self.fetcher.get(spread.target.kind, &spread.target.name) {
                Some(Some(_)) => self.fetcher.list(&AUTOSCALERS),
                // A target that is missing is a hazard only beside other workloads.
                Some(None) if spread::TARGETS.contains(&spread.target.kind) => self.fetcher.list(&WORKLOADS),
                _ => {}
            },
            View::Autoscaler(autoscaler) => {
                for kind in Kind::all().filter(|kind| kind.is_scalable() && kind.name() == autoscaler.target.kind_name)
                {
                    self.fetcher.get(kind, &autoscaler.target.name);
                }
                self.list_around_workload(|this| {
                    [Some(object), stored]
                        .into_iter()
                        .flatten()
                        .any(|version| this.has_budget(&so_far(this, version), version))
                });
            }
            View::Workload(workload) => {
                if mounts_a_claim(workload) {
                    self.fetcher.list(&[Kind::PersistentVolumeClaim]);
                }
                self.list_around_workload(|this| {
                    [Some(object), stored]
                        .into_iter()
                        .flatten()
                        .any(|version| this.has_budget(&so_far(this, version), version))
                });
            }
            _ => {}
        }
        so_far(self, object)
    }

    fn list_around_workload(&mut self, has_budget: impl FnOnce(&Self) -> bool) {
        self.fetcher.list(&BUDGETS);
        self.fetcher.list(&[Kind::WorkloadSpread]);
        self.fetcher.list(&AUTOSCALERS);
        if has_budget(self) {
            self.list_sources();
        }
    }

    fn list_sources(&mut self) {
        for kinds in [&WORKLOADS[..], &AUTOSCALERS, &[Kind::WorkloadSpread]] {
            self.fetcher.list(kinds);
        }
    }

    fn has_budget(&self, cluster: &Cluster, object: &Object) -> bool {
        self.dependants(cluster, object).iter().any(|dependant| BUDGETS.contains(&dependant.kind()))
    }

    fn dependants(&self, cluster: &Cluster, object: &Object) -> Vec<Object> {
        let scope = cluster
            .namespace(object.namespace())
            .map(|namespace| Scope::new(cluster, namespace, self.settings, self.now));
        scope.map(|scope| scope.dependants(object)).unwrap_or_default()
    }

    fn hazards(&self, cluster: &Cluster, object: &Object) -> Vec<Found> {
        let scope = cluster
            .namespace(object.namespace())
            .map(|namespace| Scope::new(cluster, namespace, self.settings, self.now));
        scope.map(|scope| scope.hazards(object, &mut Gaps::default())).unwrap_or_default()
    }
}

fn is_same(a: &Object, b: &Object) -> bool {
    a.meta().id.key() == b.meta().id.key()
}

fn mounts_a_claim(workload: &Workload) -> bool {
    workload.kind() == Kind::Deployment && workload.claim_names().next().is_some()
}

/// Whether an update touches anything that a rule reads.
fn changes_a_hazard(kind: Kind, old: &Value, new: &Value) -> bool {
    let paths: &[_] = if kind.is_workload() {
        &[
            "spec.replicas",
            "spec.parallelism",
            "spec.template",
            "spec.jobTemplate",
            "spec.strategy",
            "spec.updateStrategy",
            "spec.ordinals",
            "spec.reserveOrdinals",
        ]
    } else {
        &["spec", "metadata.annotations"]
    };
    paths.iter().any(|path| old.at(path) != new.at(path))
}
