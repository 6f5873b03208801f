//! Kruise's StatefulSet: from the highest ordinal down, several pods at a time, and in place where it can.

use super::Wave;
use super::ordinals::Ordinals;
use super::play::{self, Gate, Start};
use crate::model::Operation;
use crate::value::Text;

pub(super) struct Controller {
    pods: Ordinals,
    /// Nothing if it does not update of its own accord.
    operation: Option<Operation>,
    most_unavailable: usize,
}

impl Controller {
    pub fn new(start: &Start) -> Option<Self> {
        let most_unavailable = usize::try_from(start.strategy.unavailable).unwrap_or(usize::MAX);
        Some(Self {
            pods: Ordinals::new(start)?,
            operation: start.updates().then(|| start.operation()),
            most_unavailable,
        })
    }
}

impl play::Controller for Controller {
    fn react(&mut self, gate: &mut Gate) -> bool {
        if let Some(scaled) = self.pods.scale(gate) {
            return scaled;
        }
        // An unready pod uses up `maxUnavailable` wherever it is, and is not taken out of turn.
        let has_room = |next: &i64| self.pods.unready.len() < self.most_unavailable || self.pods.unready.contains(next);
        let next = self.pods.next_to_update().filter(has_room).zip(self.operation);
        next.is_some_and(|(next, operation)| self.pods.update(next, operation, gate))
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
        self.operation.map(|_| self.pods.blocked_by()).unwrap_or_default()
    }
}
