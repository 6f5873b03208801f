//! Rollouts, wave by wave, with one file for each controller.

mod advanced_stateful_set;
mod clone_set;
mod daemon_set;
mod deployment;
mod lineage;
mod ordinals;
mod play;
mod report;
mod stateful_set;

use std::sync::Arc;

use jiff::Timestamp;

use lineage::Lineage;
pub(crate) use lineage::{same_template, template_of_revision, template_of_set};
use play::{Gate, Played, Pods, Start, play};
pub use report::{Rollout, RolloutError, Rollouts, Wave};

use crate::budget::{Account, Guards, Ledger, Status, Sum};
use crate::control_plane;
use crate::model::{Cluster, InPlace, Input, Kind, Namespace, Object, Pod, Record, View, Workload};
use crate::report::{Ending, Gaps};
use crate::settings::{Gates, Settings};
use crate::validate::{Context, Validator, workload_change};
use crate::words::quoted;

/// The kinds whose rollouts are played.
pub(crate) const ROLLING: [Kind; 5] =
    [Kind::Deployment, Kind::StatefulSet, Kind::DaemonSet, Kind::CloneSet, Kind::AdvancedStatefulSet];

impl Kind {
    /// The kinds that decide what follows from applying an object of this one.
    pub(crate) fn rolls_with(self) -> Vec<Self> {
        match self {
            Self::ControlPlaneMachineSet => vec![self, Self::Machine],
            _ if ROLLING.contains(&self) => {
                let nodes = (self == Self::DaemonSet).then_some(Self::Node);
                [self, self.revisions(), Self::Pod, Self::PodUnavailableBudget].into_iter().chain(nodes).collect()
            }
            _ if Self::SPECS.contains(&self) => vec![self],
            _ => Vec::new(),
        }
    }
}

/// Plays what follows from applying `change` to `cluster`, each workload by itself.
///
/// Unless `new_pods_ready`, the pods of the applied templates never turn ready.
pub fn rollout(
    cluster: &Cluster,
    change: &Input,
    new_pods_ready: bool,
    settings: &Settings,
    now: Timestamp,
) -> Result<Rollouts, RolloutError> {
    // Without Nodes a DaemonSet stays where its pods are, which its answer says.
    let deciding = change.objects.iter().flat_map(|object| object.kind().rolls_with());
    cluster.require(deciding.filter(|kind| *kind != Kind::Node))?;
    let mut answer = Rollouts { rollouts: Vec::new(), refused: Vec::new() };
    let applied = Cluster::new(Input::from_iter(change.objects.iter().cloned()), cluster.mode);
    let empty = Namespace::default();
    for changes in &applied.namespaces {
        let before = cluster.namespace(&changes.name).unwrap_or(&empty);
        let stage = Stage { before, new_pods_ready, gates: settings.gates, now };
        stage.apply(cluster, changes, &mut answer)?;
    }
    if answer.rollouts.is_empty() && answer.refused.is_empty() { Err(RolloutError::NothingToRoll) } else { Ok(answer) }
}

/// One namespace, as it stands before a change.
struct Stage<'a> {
    before: &'a Namespace,
    new_pods_ready: bool,
    gates: Gates,
    now: Timestamp,
}

impl Stage<'_> {
    fn apply(&self, cluster: &Cluster, changes: &Namespace, answer: &mut Rollouts) -> Result<(), RolloutError> {
        let applied = changes.objects().map(|object| match &object.0 {
            View::Workload(new) => match self.before.namesake(&new.meta.id) {
                Some(live) => Object(View::Workload(Arc::new(new.applied_over(live)))),
                None => object,
            },
            _ => object,
        });
        let after =
            Cluster::around(self.before.objects().chain(applied).collect(), cluster.mode, Some(cluster.shared.clone()));
        let Some(namespace) = after.namespaces.first() else { return Ok(()) };

        let refused_before = answer.refused.len();
        let validator = Validator::new(namespace, Context::Files, self.gates);
        for object in changes.objects().filter(|object| Kind::SPECS.contains(&object.kind())) {
            let faults = validator.validate(&object, after.replaced_by(&object), &mut Gaps::ignored());
            answer.refused.extend(object.meta().findings(faults, &mut Default::default()));
        }
        let (ledger, guards) = Ledger::of(namespace, self.gates, self.now);
        let rolling = changes.workloads.iter().filter(|workload| ROLLING.contains(&workload.kind()));
        for workload in rolling.filter_map(|workload| namespace.namesake(&workload.meta.id)) {
            let live = self.before.namesake(&workload.meta.id).map(|live| &**live);
            let faults = workload_change(workload, live);
            if faults.is_empty() {
                let mut rollout = self.roll(namespace, workload, live, &ledger, &guards)?;
                rollout.assumptions.extend(live.is_none().then(|| namesake_elsewhere(cluster, workload)).flatten());
                answer.rollouts.push(rollout);
            }
            answer.refused.extend(workload.meta.findings(faults, &mut Default::default()));
        }
        let is_refused = |set: &Record| {
            answer.refused.iter().skip(refused_before).any(|finding| finding.object == Some((&set.meta).into()))
        };
        let sets: Vec<_> =
            changes.machine_sets.iter().filter(|set| !is_refused(set)).map(|set| self.roll_machines(set)).collect();
        answer.rollouts.extend(sets);
        Ok(())
    }

    fn roll(
        &self,
        after: &Namespace,
        workload: &Workload,
        live: Option<&Workload>,
        ledger: &Ledger,
        guards: &[Guards],
    ) -> Result<Rollout, RolloutError> {
        let lineage = Lineage::new(self.before, live, workload);
        let size = if after.is_live && workload.stated_replicas().is_some() {
            workload.replicas()
        } else {
            after.resting_size(workload)
        };
        let start = lineage.start(after, size);

        let own =
            after.pods_of(workload, after.pods()).into_iter().max_by_key(|(_, pod)| pod.related_budget().is_some());
        let (mut ledger, guards) =
            ledger.excerpt(own.and_then(|(position, _)| guards.get(position)).unwrap_or(&Guards::default()));
        if !after.is_live {
            // The budgets were computed for the new size, but it is the old pods that exist.
            ledger.arrive(&guards, live.map_or(0, |live| self.before.resting_size(live)) - size);
        }
        let gate = Gate::new(ledger, guards, own.map(|(_, pod)| pod), self.new_pods_ready);
        let played = run(&start, gate).ok_or_else(|| RolloutError::TooLong((&workload.meta).into()))?;
        Ok(Rollout::of_pods(&start, played, !after.is_live))
    }

    fn roll_machines(&self, set: &Record) -> Rollout {
        let machines = match self.before.machine_sets.first() {
            _ if self.before.is_live => self.before.machine_objects(),
            old => control_plane::assumed_machines(old.map_or(&set.object, |old| &old.object)),
        };
        Rollout::of_machines(
            &set.meta,
            control_plane::play(&set.object, &machines, self.new_pods_ready),
            !self.before.is_live,
        )
    }
}

/// Rendered charts often name no namespace, and so would be played as new in the default one.
fn namesake_elsewhere(cluster: &Cluster, workload: &Workload) -> Option<String> {
    let is_placed = workload.whole().get("metadata").has("namespace");
    let mut others = cluster.namespaces.iter().take_while(|_| !is_placed);
    let other = others.find(|namespace| namespace.namesake(&workload.meta.id).is_some())?;
    Some(format!("it is not the one of that name in {}; `-n` says where it goes", quoted(&other.name)))
}

/// Nothing if it is too long to play.
fn run(start: &Start, gate: Gate) -> Option<Played> {
    match start.workload.kind() {
        Kind::Deployment => play(deployment::Controller::new(start), start, gate),
        Kind::DaemonSet => play(daemon_set::Controller::new(start), start, gate),
        Kind::CloneSet => play(clone_set::Controller::new(start), start, gate),
        Kind::AdvancedStatefulSet => play(advanced_stateful_set::Controller::new(start)?, start, gate),
        _ => play(stateful_set::Controller::new(start)?, start, gate),
    }
}

/// How a change of image would end for a healthy workload of this size, under a budget that stands at `sum`.
pub(crate) fn rehearse(workload: &Workload, size: i64, pod: &Pod, sum: Sum, gates: Gates) -> Option<(Ending, bool)> {
    let strategy = workload.strategy(size);
    let start = Start {
        workload,
        size,
        size_before: size,
        strategy,
        in_place: strategy.in_place != InPlace::Never,
        settled_on_applied: false,
        generations: vec![play::Generation {
            wanted: size,
            pods: Pods { ready: size, ..Pods::default() },
            ..Default::default()
        }],
        given: Vec::new(),
        earlier: Some(workload),
        nodes: None,
    };
    let ledger = Ledger { accounts: vec![Account::new(sum.budget, Status::of(sum))], gates, now: Timestamp::default() };
    let played = run(&start, Gate::new(ledger, Guards { counted_by: vec![0], linked: Some(0) }, Some(pod), true))?;
    Some((played.ending, played.refused))
}
