//! Kruise's CloneSet. It scales first, and updates only when there is nothing to scale.

use super::Wave;
use super::play::{self, Gate, Pods, Start};
use crate::model::{Operation, Strategy};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Controller {
    size: i64,
    strategy: Strategy,
    /// Nothing if it does not update of its own accord.
    operation: Option<Operation>,
    settled_on_applied: bool,
    old: Pods,
    new: Pods,
    /// Ready old pods that an update has labelled for deletion. They stay labelled while a budget refuses.
    doomed: i64,
}

impl Controller {
    pub fn new(start: &Start) -> Self {
        let (size, strategy, settled_on_applied) = (start.size, start.strategy, start.settled_on_applied);
        let operation = start.updates().then(|| start.operation());
        Self { size, strategy, operation, settled_on_applied, old: start.pods(false), new: start.pods(true), doomed: 0 }
    }

    fn total(&self) -> i64 {
        self.old.total() + self.new.total()
    }

    fn unready(&self) -> i64 {
        self.old.unready() + self.new.unready()
    }

    /// How many old pods are still to become new ones.
    fn outstanding(&self) -> i64 {
        let partition = self.strategy.partition;
        (self.old.total() - partition).min(self.size - partition - self.new.total()).max(0)
    }

    /// How many pods may be unready. Each pod above the size makes room for one more.
    fn allowance(&self) -> i64 {
        self.strategy.unavailable + self.total() - self.size
    }

    fn scale(&mut self, gate: &mut Gate) {
        let for_doomed = (self.unready() + self.doomed - self.strategy.unavailable).clamp(0, self.doomed);
        let surge = self.strategy.surge.min(for_doomed.max(self.outstanding()));
        let old_surge = if for_doomed >= self.outstanding() { surge } else { 0 };
        let lacking = self.size + surge - self.total();
        let lacking_old = self.strategy.partition + old_surge - self.old.total();
        let may_go = (self.allowance() - self.unready()).max(0);

        if lacking > 0 {
            // A scale-up fills the partition first, with pods of the template that it last settled on.
            let old = if self.settled_on_applied { 0 } else { lacking_old.clamp(0, lacking) };
            self.old.starting += old;
            self.new.starting += lacking - old;
        } else if self.doomed > 0 {
            self.doomed -= self.old.take_ready(Operation::Delete, self.doomed.min(may_go), gate);
        } else {
            let old = (-lacking_old).clamp(0, -lacking);
            let (old, new) = (old - self.old.drop_unready(old), -lacking - old);
            let new = new - self.new.drop_unready(new);
            let left = may_go - self.old.take_ready(Operation::Delete, old.min(may_go), gate);
            self.new.take_ready(Operation::Delete, new.min(left), gate);
        }
    }

    /// Unready old pods go first. Pods that an earlier wave updated hold up both sorts.
    fn update(&mut self, operation: Operation, gate: &mut Gate) {
        let most = self.outstanding().min(self.allowance() - self.new.unready());
        let unready = self.old.unready().min(most).max(0);
        let ready = (most - unready).min(self.allowance() - self.unready()).clamp(0, self.old.ready);
        self.old.drop_unready(unready);
        if operation == Operation::Update {
            self.new.starting += unready + self.old.take_ready(operation, ready, gate);
        } else {
            self.doomed = self.doomed.max(ready);
        }
    }
}

impl play::Controller for Controller {
    fn react(&mut self, gate: &mut Gate) -> bool {
        let before = *self;
        self.scale(gate);
        if let Some(operation) = self.operation.filter(|_| *self == before) {
            self.update(operation, gate);
        }
        *self != before
    }

    fn ripen(&mut self, gate: &mut Gate) -> bool {
        self.old.ripen(false, gate) + self.new.ripen(true, gate) > 0
    }

    fn wave(&self) -> Wave {
        Wave::of(self.old, self.new)
    }

    fn desired(&self) -> i64 {
        self.size
    }
}
