//! `kubectl drain --ignore-daemonsets --delete-emptydir-data`, played through.

mod report;
mod timeline;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

pub use report::{BlockedPod, Cause, Drain, Kubectl, LowPoint};
use report::{Obstacle, Reporter};
use timeline::Timeline;
pub use timeline::{DrainStep, Fate, PodInStep};
use world::{PodId, World};

use crate::model::{Cluster, Kind, Namespace, Phase, Pod, PodMode, Unread, Workload};
use crate::settings::Settings;
use crate::words::{nearest, quoted};

/// Which nodes to drain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Nodes {
    /// These, in one command: all are cordoned, then drained in this order.
    Named(Vec<String>),
    /// Every node in turn, each coming back before the next. Assumed pods are evicted one after another.
    All,
}

/// A drain that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrainError {
    /// No Node or Pod names it.
    #[error("no node is named {}; did you mean {}?", quoted(name), quoted(nearest))]
    UnknownNode {
        /// What was asked for.
        name: String,
        /// The known name that is spelt most like it.
        nearest: String,
    },
    /// There are only manifests.
    #[error(
        "the input does not say which pods run on which node; add `kubectl get pods -A -o json`, or ask about all nodes"
    )]
    NoPlacement,
    /// A namespace has budgets and runs pods, but the input has none of them.
    #[error("the input lacks the pods of the namespace {}, which may block it; get them with `-A`, or pass `--pods given`", quoted(.0))]
    MissingPods(String),
    /// A cluster withheld what decides it.
    #[error(transparent)]
    Unread(#[from] Unread),
}

/// The names of the nodes that the input knows of.
pub fn node_names(cluster: &Cluster) -> Vec<&str> {
    let placed =
        cluster.namespaces.iter().flat_map(|namespace| namespace.given.iter()).map(|(_, pod)| pod.node.as_str());
    let names =
        cluster.shared.nodes.iter().map(|node| node.meta.name().as_str()).chain(placed).filter(|name| !name.is_empty());
    let mut names: Vec<_> = names.collect::<foldhash::HashSet<_>>().into_iter().collect();
    names.sort_unstable();
    names
}

/// Plays a drain through. With `force`, pods that no controller would replace are evicted too.
pub fn drain(
    cluster: &Cluster,
    nodes: &Nodes,
    force: bool,
    settings: &Settings,
    now: Timestamp,
) -> Result<Drain, DrainError> {
    drain_in_steps(cluster, nodes, force, 0, settings, now)
}

/// Like [`drain`], and keeps the first `steps` of what kubectl does.
pub fn drain_in_steps(
    cluster: &Cluster,
    nodes: &Nodes,
    force: bool,
    steps: usize,
    settings: &Settings,
    now: Timestamp,
) -> Result<Drain, DrainError> {
    cluster.require_for_evictions()?;
    let mut world = World::new(cluster, settings.gates, now);
    let mut placed: BTreeMap<&str, Vec<PodId>> =
        cluster.shared.nodes.iter().map(|node| (node.meta.name().as_str(), Vec::new())).collect();
    let mut assumed = Vec::new();
    for (id, pod) in world.pods().filter(|(_, pod)| pod.count > 0) {
        let pods = if pod.assumed { &mut assumed } else { placed.entry(&pod.node).or_default() };
        pods.extend((!stays(pod)).then_some(id));
    }
    placed.remove("");

    let mut reporter = Reporter::new(Timeline::keeping(steps));
    match nodes {
        Nodes::Named(names) => {
            if cluster.mode != PodMode::Given && !cluster.namespaces.iter().any(|namespace| namespace.is_live) {
                return Err(DrainError::NoPlacement);
            }
            if let Some(name) = names.iter().find(|name| !placed.contains_key(name.as_str())) {
                cluster.require([Kind::Node])?;
                let (nearest, _) = nearest(name, placed.keys().copied()).ok_or(DrainError::NoPlacement)?;
                return Err(DrainError::UnknownNode { name: name.clone(), nearest: nearest.to_owned() });
            }
            // kubectl moves on as soon as a node's pods are gone, before their replacements are ready.
            for (node, pods) in names.iter().filter_map(|name| placed.remove_entry(name.as_str())) {
                reporter.nodes += 1;
                empty_node(&mut world, node, pods, force, &mut reporter);
            }
            reporter.unplaced = assumed.len();
            if let Some(namespace) = cluster.namespaces.iter().find(|it| reporter.completes() && hides_pods(it)) {
                return Err(DrainError::MissingPods(namespace.name.to_string()));
            }
        }
        Nodes::All => {
            reporter.nodes = placed.len();
            // Each assumed pod stands for many, of which the first to go shows how every one would fare.
            for (node, pods) in placed.into_iter().chain(assumed.into_iter().map(|id| ("", vec![id]))) {
                empty_node(&mut world, node, pods, force, &mut reporter);
                while world.ripen() {}
            }
        }
    }
    Ok(reporter.finish(&world))
}

fn hides_pods(namespace: &Namespace) -> bool {
    let runs_pods = |workload: &Arc<Workload>| workload.status.get("replicas").int() > Some(0);
    !namespace.is_live && !namespace.budgets.is_empty() && namespace.top_workloads().any(runs_pods)
}

fn stays(pod: &Pod) -> bool {
    pod.is_mirror() || pod.meta.controller().is_some_and(|owner| owner.kind_name == Kind::DaemonSet.name())
}

fn is_bare(pod: &Pod) -> bool {
    pod.meta.controller().is_none() && pod.phase != Phase::Finished
}

fn empty_node<'a>(world: &mut World<'a>, node: &str, mut pods: Vec<PodId<'a>>, force: bool, reporter: &mut Reporter) {
    let mut round = 0;
    reporter.timeline.begin(node, round);
    if !force && pods.iter().any(|id| is_bare(id.pod)) {
        for id in pods {
            let obstacle = if is_bare(id.pod) { Obstacle::Bare } else { Obstacle::BesideBare };
            reporter.timeline.note(id.pod, Fate::Blocked, || obstacle.explain(world, id));
            reporter.block(world, id, obstacle);
        }
        return;
    }
    let mut failed = Vec::new();
    let waiting = loop {
        let before = pods.len();
        let (mut retried, mut given_up) = (Vec::new(), Vec::new());
        for id in pods.drain(..) {
            let Err(refusal) = world.evict(id) else {
                reporter.timeline.note(id.pod, Fate::Evicted, || None);
                continue;
            };
            let (fate, refused) = if world.is_retried(id, &refusal) {
                (Fate::Waiting, &mut retried)
            } else {
                (Fate::Blocked, &mut given_up)
            };
            reporter.timeline.note(id.pod, fate, || Obstacle::Refused(refusal.clone()).explain(world, id));
            refused.push((id, refusal));
        }
        for (id, refusal) in given_up {
            reporter.block(world, id, Obstacle::Refused(refusal));
            failed.push(id);
        }
        if retried.is_empty() {
            break retried;
        } else if world.ripen() {
            reporter.rounds += 1;
        // A pod that went without a replacement may still have unblocked a budget.
        } else if retried.len() == before {
            break retried;
        }
        pods.extend(retried.into_iter().map(|(id, _)| id));
        round += 1;
        reporter.timeline.begin(node, round);
    };
    reporter.timeline.stall();
    for (id, refusal) in waiting {
        reporter.block(world, id, Obstacle::Refused(refusal));
        failed.push(id);
    }
    for id in failed {
        world.give_up(id);
    }
}
