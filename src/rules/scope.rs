//! Runs the rules on the objects of one namespace, and knows which objects bear on which.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

use super::{Check, Hazard, PROBES, Probe, Verdict, budget, spread};
use crate::budget::selected;
use crate::model::{
    Budget, Cluster, Index, Kind, Meta, Namespace, Object, Pod, PodMode, Population, Unread, View, Workload,
};
use crate::report::{Gaps, Severity};
use crate::settings::Settings;
use crate::words::misspelt;

const IGNORE_ANNOTATION: &str = "leeway/ignore";

pub(crate) struct Scope<'a> {
    pub cluster: &'a Cluster,
    pub namespace: &'a Namespace,
    pub settings: &'a Settings,
    pub now: Timestamp,
    /// For each assumed pod, and each given one, the budgets that select it.
    covering: [OnceLock<Vec<Vec<usize>>>; 2],
    by_selector: OnceLock<Index>,
    operator_at_work: OnceLock<bool>,
}

/// A hazard, with the severity that the settings give it.
pub(crate) struct Found {
    pub rule: &'static str,
    pub severity: Severity,
    pub hazard: Box<Hazard>,
}

impl Found {
    /// Whether the object's annotation silences it. Entries are `rule-id: reason`, one on a line or between `;`.
    pub fn is_ignored_by(&self, meta: &Meta) -> bool {
        let entries = meta
            .annotation(IGNORE_ANNOTATION)
            .unwrap_or_default()
            .split(['\n', ';'])
            .filter_map(|entry| entry.split_once(':'));
        entries
            .filter(|(_, reason)| !reason.trim().is_empty())
            .any(|(ids, _)| ids.split(',').any(|id| id.trim() == self.rule))
    }

    /// Its hint, which also says so if the annotation names the rule in vain.
    pub fn hint(&self, meta: &Meta) -> String {
        let mut words = meta.annotation(IGNORE_ANNOTATION).unwrap_or_default().split([' ', '\n', ';', ':', ',']);
        let is_meant = |word| misspelt(word, PROBES.map(|rule| rule.id)) == Some(self.rule);
        if words.any(is_meant) && !self.is_ignored_by(meta) {
            format!("{}; to silence this, `{IGNORE_ANNOTATION}` must read `{}: REASON`", self.hazard.hint, self.rule)
        } else {
            self.hazard.hint.clone()
        }
    }
}

impl<'a> Scope<'a> {
    pub fn new(cluster: &'a Cluster, namespace: &'a Namespace, settings: &'a Settings, now: Timestamp) -> Self {
        Self {
            cluster,
            namespace,
            settings,
            now,
            covering: Default::default(),
            by_selector: OnceLock::new(),
            operator_at_work: OnceLock::new(),
        }
    }

    /// The hazards of one object of this namespace.
    pub fn hazards(&self, object: &Object, gaps: &mut Gaps) -> Vec<Found> {
        if let Err(Unread(kind)) = self.cluster.require_for_hazards(self.namespace, object) {
            return self.hazards_alone(object, kind, gaps);
        }
        let budget = OnceCell::new();
        let spread = OnceCell::new();
        let run = |rule: &Probe| {
            self.settings.severity(rule.id, rule.severity)?;
            let verdict = match (&rule.check, &object.0) {
                (Check::Budget(check), View::Budget(subject)) => {
                    check(budget.get_or_init(|| budget::Case::new(self, subject)))
                }
                (Check::Spread(check), View::Spread(subject)) => {
                    check(spread.get_or_init(|| spread::Case::new(self, subject)))
                }
                (Check::Workload(check), View::Workload(subject)) => check(self, subject),
                (Check::MachineSet(check), View::Record(subject)) if object.kind() == Kind::ControlPlaneMachineSet => {
                    check(self, subject)
                }
                _ => return None,
            };
            match verdict {
                Verdict::Clear => None,
                Verdict::NotChecked(reason) => {
                    gaps.add(rule.id, reason, object.meta());
                    None
                }
                Verdict::Fires(hazard) => Some(Found {
                    rule: rule.id,
                    severity: self.settings.severity(rule.id, hazard.severity.unwrap_or(rule.severity))?,
                    hazard,
                }),
            }
        };
        PROBES.iter().filter_map(run).collect()
    }

    /// The hazards that hold whatever the objects of an `unread` kind are. The other rules are not checked.
    fn hazards_alone(&self, object: &Object, unread: Kind, gaps: &mut Gaps) -> Vec<Found> {
        let alone = Cluster::new([object.clone()].into_iter().collect(), PodMode::Assumed);
        let scopes = alone.namespaces.iter().map(|namespace| Scope::new(&alone, namespace, self.settings, self.now));
        // A workload's own size may be only one of those that an autoscaler gives it.
        let scopes = scopes.filter(|_| !object.kind().is_workload());
        let found: Vec<_> = scopes.flat_map(|scope| scope.hazards(object, &mut Gaps::ignored())).collect();
        for rule in PROBES.iter().filter(|rule| self.settings.severity(rule.id, rule.severity).is_some()) {
            let applies = matches!(
                (&rule.check, &object.0),
                (Check::Budget(_), View::Budget(_))
                    | (Check::Spread(_), View::Spread(_))
                    | (Check::Workload(_), View::Workload(_))
            );
            if applies && found.iter().all(|found| found.rule != rule.id) {
                gaps.add(rule.id, unread.unread(), object.meta());
            }
        }
        found
    }

    /// Whether anything in the namespace makes pods, or is one.
    pub fn has_sources(&self) -> bool {
        !self.namespace.assumed().pods.is_empty()
    }

    /// Whether a budget is known to select nothing. Then no other budget has a bearing on its hazards.
    pub fn finds_no_pod(&self, budget: &Budget) -> bool {
        budget::Case::new(self, budget).selects_nothing
    }

    /// Whether a custom resource of the namespace may have pods that the input does not show.
    pub fn has_operator(&self) -> bool {
        *self.operator_at_work.get_or_init(|| self.namespace.workloads.iter().any(|workload| workload.may_make_pods()))
    }

    /// Whether a pod's readiness has lasted long enough to be more than a restart.
    pub fn has_settled(&self, pod: &Pod) -> bool {
        pod.readiness_changed
            .is_none_or(|changed| self.now.duration_since(changed) >= jiff::SignedDuration::from_mins(10))
    }

    /// The budgets that select the pod at `position` of the assumed or the given pods.
    pub fn budgets_over(&self, position: usize, given: bool) -> impl Iterator<Item = &'a Arc<Budget>> {
        let namespace = self.namespace;
        let [for_assumed, for_given] = &self.covering;
        let (cell, population): (_, &Population) =
            if given { (for_given, &namespace.given) } else { (for_assumed, namespace.assumed()) };
        let covering = cell.get_or_init(|| {
            let mut covering = vec![Vec::new(); population.pods.len()];
            for (index, budget) in namespace.budgets.iter().enumerate() {
                for (position, _) in selected(namespace, budget, population) {
                    covering.get_mut(position).into_iter().for_each(|budgets| budgets.push(index));
                }
            }
            covering
        });
        covering.get(position).into_iter().flatten().filter_map(move |index| namespace.budgets.get(*index))
    }

    /// The budgets with the same selector as this one, or with an empty one.
    pub fn budgets_like(&self, budget: &'a Budget) -> Vec<&'a Arc<Budget>> {
        let requirements = |budget: &'a Budget| {
            budget.selector.as_ref().map(|selector| selector.0.iter().collect::<std::collections::BTreeSet<_>>())
        };
        let budgets = &self.namespace.budgets;
        let index =
            self.by_selector.get_or_init(|| budgets.iter().map(|budget| requirements(budget)).zip(0..).collect());
        match requirements(budget) {
            Some(own) if own.is_empty() => budgets.iter().filter(|other| other.selector.is_some()).collect(),
            Some(own) => [Some(own), Some(Default::default())]
                .iter()
                .flat_map(|key| index.get(key))
                .filter_map(|position| budgets.get(position))
                .collect(),
            None => Vec::new(),
        }
    }

    /// The workloads that an object is about.
    fn workloads_behind(&self, object: &'a Object) -> Vec<&'a Arc<Workload>> {
        let namespace = self.namespace;
        match &object.0 {
            View::Workload(workload) => namespace.namesake(&workload.meta.id).into_iter().collect(),
            View::Spread(spread) => namespace.namesake(&spread.target).into_iter().collect(),
            View::Autoscaler(scaler) => namespace
                .workloads_named(&scaler.target.name)
                .iter()
                .filter(|workload| scaler.scales(workload))
                .collect(),
            View::Budget(budget) => {
                let pods = selected(namespace, budget, namespace.assumed());
                let mut owners: Vec<_> =
                    pods.iter().filter_map(|(_, pod)| namespace.workload(pod.meta.controller()?)).collect();
                owners.dedup_by(|a, b| Arc::ptr_eq(a, b));
                owners
            }
            _ => Vec::new(),
        }
    }

    /// The objects whose hazards can depend on this one, itself first.
    pub fn dependants(&self, object: &'a Object) -> Vec<Object> {
        let mut objects = vec![object.clone()];
        if matches!(object.0, View::Budget(_)) || self.namespace.workloads.is_empty() {
            return objects;
        }
        for workload in self.workloads_behind(object) {
            objects.push(Object(View::Workload(workload.clone())));
            objects.extend(self.namespace.spreads_of(&workload.meta.id).cloned().map(View::Spread).map(Object));
            if !self.namespace.budgets.is_empty() {
                let groups = self.namespace.assumed().owned_by(&workload.meta.id);
                objects.extend(
                    groups
                        .flat_map(|(position, _)| self.budgets_over(position, false))
                        .cloned()
                        .map(View::Budget)
                        .map(Object),
                );
            }
        }
        let mut seen = foldhash::HashSet::default();
        objects.retain(|other| seen.insert((other.kind(), other.meta().name().clone())));
        objects
    }

    /// The objects that the hazards of this one can depend on, itself included.
    pub fn surroundings(&self, object: &'a Object) -> Vec<Object> {
        let namespace = self.namespace;
        let mut views = Vec::new();
        for workload in self.workloads_behind(object) {
            views.extend([workload].into_iter().chain(namespace.children(&workload.meta)).cloned().map(View::Workload));
            views.extend(namespace.autoscaler_of(workload).cloned().map(View::Autoscaler));
            views.extend(namespace.spreads_of(&workload.meta.id).cloned().map(View::Spread));
            views.extend(workload.claim_names().filter_map(|name| namespace.claim(name)).cloned().map(View::Record));
        }
        if let View::Budget(budget) = &object.0 {
            let pods = selected(namespace, budget, &namespace.given).into_iter();
            views.extend(pods.filter_map(|(position, _)| namespace.given.pods.get(position)).cloned().map(View::Pod));
        }
        views.into_iter().map(Object).chain(self.dependants(object)).collect()
    }
}
