//! A StatefulSet: one pod at a time, from the highest ordinal down, even under `Parallel`.

use super::Wave;
use super::ordinals::Ordinals;
use super::play::{self, Gate, Start};
use crate::model::Operation;
use crate::value::Text;

pub(super) struct Controller {
    pods: Ordinals,
    updates: bool,
    is_ordered: bool,
}

impl Controller {
    pub fn new(start: &Start) -> Option<Self> {
        Some(Self { pods: Ordinals::new(start)?, updates: start.updates(), is_ordered: start.workload.is_ordered() })
    }
}

impl play::Controller for Controller {
    fn react(&mut self, gate: &mut Gate) -> bool {
        if let Some(scaled) = self.pods.scale(gate) {
            return scaled;
        }
        // Only the pods above it are waited for.
        let next = self
            .pods
            .next_to_update()
            .filter(|next| self.updates && self.pods.unready.last().is_none_or(|highest| highest <= next));
        next.is_some_and(|next| self.pods.update(next, Operation::Delete, gate))
    }

    fn ripen(&mut self, gate: &mut Gate) -> bool {
        self.pods.ripen(gate)
    }

    fn wave(&self) -> Wave {
        self.pods.wave()
    }

    fn desired(&self) -> i64 {
        self.pods.desired()
    }

    fn blocked_by(&self) -> Vec<Text> {
        if self.updates && self.is_ordered { self.pods.blocked_by() } else { Vec::new() }
    }
}
