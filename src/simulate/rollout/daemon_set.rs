//! A DaemonSet: one pod on each eligible node. Nodes are alike, so they are only counted.

use std::collections::BTreeMap;

use super::Wave;
use super::play::{self, Gate, Pods, Start};
use crate::model::{Operation, Strategy};
use crate::value::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Controller {
    nodes: i64,
    strategy: Strategy,
    updates: bool,
    /// Pods that are alone on their nodes.
    old: Pods,
    new: Pods,
    /// New pods that share their nodes with a ready old one.
    surging: Pods,
    /// Old pods on nodes that they may stay on but would not be put on again.
    lingering: Pods,
}

impl Controller {
    pub fn new(start: &Start) -> Self {
        let none = Pods::default();
        let (old, new) = (start.pods(false), start.pods(true));
        let mut set = Self {
            nodes: start.size,
            strategy: start.strategy,
            updates: start.updates(),
            old,
            new,
            surging: none,
            lingering: none,
        };
        if start.nodes.is_some() || !start.given.is_empty() {
            set.place(start);
        }
        set
    }

    fn place(&mut self, start: &Start) {
        let mut on_node: BTreeMap<&Text, [Pods; 2]> = BTreeMap::new();
        for (pod, is_new) in &start.given {
            let [old, new] = on_node.entry(&pod.node).or_default();
            if *is_new { new } else { old }.add(pod, *is_new);
        }
        let one = Pods { ready: 1, ..Pods::default() };
        let assumed = if self.new.ready > 0 { [Pods::default(), one] } else { [one, Pods::default()] };
        on_node.extend(start.nodes.iter().flat_map(|nodes| &nodes.earlier).map(|node| (*node, assumed)));

        self.nodes = start.nodes.as_ref().map_or(on_node.len(), |nodes| nodes.eligible.len()) as i64;
        self.strategy = start.workload.strategy(self.nodes);
        (self.old, self.new) = Default::default();
        for (node, [old, new]) in on_node {
            let among = |names: &[&Text]| names.binary_search(&node).is_ok();
            let counter = match &start.nodes {
                Some(nodes) if !among(&nodes.eligible) && among(&nodes.tolerated) && old.ready > 0 => {
                    &mut self.lingering.ready
                }
                Some(nodes) if !among(&nodes.eligible) => continue,
                _ if new.ready > 0 => &mut self.new.ready,
                _ if old.ready > 0 && new.starting > 0 && self.strategy.surge > 0 => &mut self.surging.starting,
                _ if old.ready > 0 => &mut self.old.ready,
                _ if new.starting > 0 => &mut self.new.starting,
                _ => &mut self.old.failing,
            };
            *counter += 1;
        }
    }

    /// Lingering pods are not replaced.
    fn lingering_to_delete(&self) -> i64 {
        if self.strategy.surge > 0 {
            // They go as far as more nodes have a ready pod than should have one.
            self.old.ready + self.surging.total() + self.new.ready + self.lingering.ready - self.nodes
        } else if self.old.ready <= self.new.ready {
            // They take their turn among the others, in no set order. The middle is assumed.
            self.lingering.ready
        } else {
            0
        }
    }
}

impl play::Controller for Controller {
    fn react(&mut self, gate: &mut Gate) -> bool {
        let before = *self;
        self.new.starting += (self.nodes - self.old.total() - self.new.total() - self.surging.total()).max(0);
        self.new.ready += self.surging.take_ready(Operation::Delete, i64::MAX, gate);
        if self.updates {
            // Unready old pods are all replaced at once, beyond any limit.
            self.new.starting += self.old.drop_unready(i64::MAX);
            if self.strategy.surge > 0 {
                let added = (self.strategy.surge - self.surging.total()).clamp(0, self.old.ready);
                self.old.ready -= added;
                self.surging.starting += added;
            } else {
                self.new.starting +=
                    self.old.take_ready(Operation::Delete, self.strategy.unavailable - self.new.unready(), gate);
            }
            self.lingering.take_ready(Operation::Delete, self.lingering_to_delete(), gate);
        }
        *self != before
    }

    fn ripen(&mut self, gate: &mut Gate) -> bool {
        self.new.ripen(true, gate) + self.surging.ripen(true, gate) > 0
    }

    fn wave(&self) -> Wave {
        let beside_new = Pods { ready: self.surging.total(), ..Pods::default() };
        Wave::of([self.old, self.lingering, beside_new].into_iter().sum(), [self.new, self.surging].into_iter().sum())
    }

    fn desired(&self) -> i64 {
        self.nodes
    }
}
