//! The numbered pods of a StatefulSet, and the scaling that both kinds of StatefulSet do alike.

use std::collections::BTreeSet;

use super::Wave;
use super::play::{Gate, LONGEST, Start};
use crate::model::Operation;
use crate::value::Text;

/// A wave lists its updated ordinals up to this many pods; beyond it the lists would dwarf the rest.
const LISTED: usize = 256;

pub(super) struct Ordinals {
    name: Text,
    is_ordered: bool,
    size: i64,
    settled_on_applied: bool,
    /// The lowest ordinal above the partition.
    first_updated: i64,
    missing: BTreeSet<i64>,
    /// Pods beyond the set's ordinals.
    surplus: BTreeSet<i64>,
    old: BTreeSet<i64>,
    new: BTreeSet<i64>,
    /// Among the set's own ordinals.
    pub unready: BTreeSet<i64>,
    unready_surplus: BTreeSet<i64>,
    /// Unready pods that may turn ready.
    starting: Vec<i64>,
}

impl Ordinals {
    /// Nothing if there are too many to play one by one.
    pub fn new(start: &Start) -> Option<Self> {
        if start.size.max(start.size_before) > LONGEST as i64 {
            return None;
        }
        let wanted: BTreeSet<i64> = start.workload.ordinals(start.size).into_iter().flatten().collect();
        let mut set = Self {
            name: start.workload.meta.name().clone(),
            is_ordered: start.workload.is_ordered(),
            size: start.size,
            settled_on_applied: start.settled_on_applied,
            first_updated: wanted.iter().nth(start.strategy.partition as usize).copied().unwrap_or(i64::MAX),
            missing: wanted,
            surplus: BTreeSet::new(),
            old: BTreeSet::new(),
            new: BTreeSet::new(),
            unready: BTreeSet::new(),
            unready_surplus: BTreeSet::new(),
            starting: Vec::new(),
        };
        let given = start.given.iter().filter_map(|(pod, is_new)| Some((pod.ordinal()?, *is_new, pod.ready)));
        let assumed = start.earlier.into_iter().flat_map(|earlier| earlier.ordinals(start.size_before)).flatten();
        let assumed_new = start.pods(true).ready > 0;
        for (ordinal, is_new, is_ready) in given.chain(assumed.map(|ordinal| (ordinal, assumed_new, true))) {
            let is_wanted = set.missing.remove(&ordinal);
            set.surplus.extend((!is_wanted).then_some(ordinal));
            if is_new { &mut set.new } else { &mut set.old }.insert(ordinal);
            if !is_ready {
                if is_wanted { &mut set.unready } else { &mut set.unready_surplus }.insert(ordinal);
                set.starting.extend((is_new && is_wanted).then_some(ordinal));
            }
        }
        Some(set)
    }

    /// Creates a missing pod or deletes a surplus one. Nothing if the set may go on to update its pods.
    pub fn scale(&mut self, gate: &mut Gate) -> Option<bool> {
        if let Some(&lowest) = self.missing.first() {
            if self.is_ordered && self.unready.first().is_some_and(|unready| *unready < lowest) {
                return Some(false);
            }
            self.missing.remove(&lowest);
            self.start(lowest, lowest >= self.first_updated || self.settled_on_applied);
            return Some(true);
        }
        if self.is_ordered && !self.unready.is_empty() {
            return Some(false);
        }
        let highest = *self.surplus.last()?;
        let waits = self.is_ordered
            && self.unready_surplus.contains(&highest)
            && self.unready_surplus.first() != Some(&highest);
        let deleted = !waits && (self.unready_surplus.remove(&highest) || gate.take(Operation::Delete, 1) == 1);
        if deleted {
            for pods in [&mut self.surplus, &mut self.old, &mut self.new] {
                pods.remove(&highest);
            }
        }
        Some(deleted)
    }

    fn start(&mut self, ordinal: i64, is_new: bool) {
        if is_new { &mut self.new } else { &mut self.old }.insert(ordinal);
        self.unready.insert(ordinal);
        self.starting.push(ordinal);
    }

    /// The highest old pod above the partition.
    pub fn next_to_update(&self) -> Option<i64> {
        self.old.last().copied().filter(|ordinal| *ordinal >= self.first_updated)
    }

    /// Gives a pod the applied template, if the gate allows.
    pub fn update(&mut self, ordinal: i64, operation: Operation, gate: &mut Gate) -> bool {
        let goes = self.unready.contains(&ordinal) || gate.take(operation, 1) == 1;
        if goes {
            self.old.remove(&ordinal);
            self.start(ordinal, true);
        }
        goes
    }

    pub fn ripen(&mut self, gate: &mut Gate) -> bool {
        let before = self.unready.len();
        for ordinal in self.starting.drain(..).filter(|ordinal| gate.ripens(self.new.contains(ordinal))) {
            self.unready.remove(&ordinal);
        }
        gate.arrive((before - self.unready.len()) as i64);
        self.unready.len() < before
    }

    pub fn wave(&self) -> Wave {
        let (old, new) = (self.old.len(), self.new.len());
        Wave {
            old: old as i64,
            new: new as i64,
            ready: (old + new - self.unready.len() - self.unready_surplus.len()) as i64,
            updated: (self.size <= LISTED as i64 && new <= LISTED).then(|| self.new.iter().copied().collect()),
            machines: Vec::new(),
        }
    }

    pub fn desired(&self) -> i64 {
        self.size
    }

    /// The unready old pods above the partition, lowest first. Deleting them is the only way on.
    pub fn blocked_by(&self) -> Vec<Text> {
        let stuck = self.unready.range(self.first_updated..).filter(|ordinal| self.old.contains(ordinal));
        stuck.map(|ordinal| format!("{}-{ordinal}", self.name).into()).collect()
    }
}
