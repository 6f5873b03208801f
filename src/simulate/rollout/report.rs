//! The answer of `leeway rollout`.

use serde::Serialize;

use super::play::{LONGEST, Played, Pods, Start};
use crate::control_plane::{self, MachineState};
use crate::model::{Kind, Meta, Unread};
use crate::report::{Ending, Finding, ObjectName};
use crate::value::Text;

/// What follows from a change.
#[derive(Clone, Debug, Serialize)]
pub struct Rollouts {
    /// One for each workload and machine set in it.
    pub rollouts: Vec<Rollout>,
    /// Why the cluster would refuse some of it.
    pub refused: Vec<Finding>,
}

impl Rollouts {
    /// Whether all of it is accepted and no rollout is stuck. One that is held on purpose is not stuck.
    pub fn succeed(&self) -> bool {
        self.refused.is_empty() && !self.rollouts.iter().any(|rollout| matches!(rollout.ending, Ending::Stuck(_)))
    }
}

/// A change that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RolloutError {
    /// It holds nothing that rolls out.
    #[error("the change holds no Deployment, StatefulSet, DaemonSet, CloneSet or ControlPlaneMachineSet")]
    NothingToRoll,
    /// It is past the limit.
    #[error("the rollout of {0} has more than {LONGEST} waves or numbered pods, which is more than a cluster can run")]
    TooLong(ObjectName),
    /// A cluster withheld what decides it.
    #[error(transparent)]
    Unread(#[from] Unread),
}

/// One workload's rollout, or the control plane's.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rollout {
    /// Which.
    #[serde(flatten)]
    pub object: ObjectName,
    /// Whether every pod is new and ready in the end.
    pub completes: bool,
    /// How it ends, and why.
    #[serde(flatten)]
    pub ending: Ending,
    /// How many pods there should be.
    pub desired: i64,
    /// How many old pods it replaces or removes.
    pub replaced: i64,
    /// The most pods at any time.
    pub most_pods: i64,
    /// The fewest ready pods at any time.
    pub fewest_ready: i64,
    /// The states at which it waits for pods to turn ready, and the last.
    pub waves: Vec<Wave>,
    /// Broken pods that it waits for and will not replace.
    pub delete_by_hand: Vec<Text>,
    /// What the answer rests on.
    pub assumptions: Vec<String>,
}

/// The pods, or machines, when the controller has nothing left to do until more of them turn ready.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Wave {
    /// Of other templates.
    pub old: i64,
    /// Of the applied template.
    pub new: i64,
    /// Of either.
    pub ready: i64,
    /// The ordinals or indexes of the new ones, for up to 256 numbered pods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated: Option<Vec<i64>>,
    /// Each machine of a control plane.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub machines: Vec<MachineState>,
}

impl Wave {
    pub(super) fn of(old: Pods, new: Pods) -> Self {
        Self { old: old.total(), new: new.total(), ready: old.ready + new.ready, updated: None, machines: Vec::new() }
    }
}

impl Rollout {
    fn new(meta: &Meta, desired: i64, old_at_first: i64, waves: Vec<Wave>, ending: Ending) -> Self {
        Self {
            object: meta.into(),
            completes: ending == Ending::Completes,
            ending,
            desired,
            replaced: (old_at_first - waves.last().map_or(0, |last| last.old)).max(0),
            most_pods: waves.iter().map(|wave| wave.old + wave.new).max().unwrap_or(0),
            fewest_ready: waves.iter().map(|wave| wave.ready).min().unwrap_or(0),
            waves,
            delete_by_hand: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    pub(super) fn of_pods(start: &Start, played: Played, assumed: bool) -> Self {
        let has_no_pods = start.generations.iter().all(|generation| generation.pods.total() == 0);
        let lacks_nodes = start.workload.kind() == Kind::DaemonSet && start.nodes.is_none();
        let assumptions = [
            (has_no_pods && start.size_before == 0, "it is new, or at size 0, in this namespace"),
            (
                has_no_pods && start.size_before > 0,
                "it has no pods, as the input has none; `--pods assumed` plays every replica",
            ),
            (assumed && !has_no_pods, "every replica is healthy at the start"),
            (lacks_nodes && start.given.is_empty(), "there is one node, since the input has none"),
            (lacks_nodes && !start.given.is_empty(), "the nodes are those that have its pods"),
        ];
        Self {
            delete_by_hand: played.delete_by_hand,
            assumptions: assumptions
                .into_iter()
                .filter_map(|(holds, assumption)| holds.then_some(assumption))
                .map(str::to_owned)
                .collect(),
            ..Self::new(&start.workload.meta, played.desired, start.pods(false).total(), played.waves, played.ending)
        }
    }

    pub(super) fn of_machines(meta: &Meta, played: control_plane::Played, assumed: bool) -> Self {
        let old_at_first = played.waves.first().map_or(0, |first| first.old);
        let assumptions =
            if assumed { vec!["every machine is healthy and up to date at the start".to_owned()] } else { Vec::new() };
        let waves = played.waves.into_iter().map(|wave| Wave {
            old: wave.old,
            new: wave.new,
            ready: wave.ready,
            updated: Some(wave.updated),
            machines: wave.machines,
        });
        Self { assumptions, ..Self::new(meta, played.desired, old_at_first, waves.collect(), played.ending) }
    }
}
