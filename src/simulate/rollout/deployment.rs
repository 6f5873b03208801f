//! A Deployment and its ReplicaSets.
//!
//! The Deployment sets only the sizes that its ReplicaSets should have. So when a budget refuses a delete, the
//! Deployment takes the pod for gone and adds another: the refusal becomes a surge.

use super::Wave;
use super::play::{self, Gate, Generation, Pods, Start};
use crate::model::{Method, Operation, Strategy};

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Controller {
    size: i64,
    strategy: Strategy,
    /// The oldest first.
    old: Vec<Generation>,
    new: Generation,
    /// A change of size comes before all else, and under `Recreate` it is never made to more than one ReplicaSet.
    cannot_resize: bool,
}

impl Controller {
    pub fn new(start: &Start) -> Self {
        let mut sets = start.generations.clone();
        let active = || sets.iter().filter(|set| set.wanted > 0);
        let is_resized = active().any(|set| set.noted_size.unwrap_or(start.size_before) != start.size);
        let cannot_resize = is_resized && start.strategy.method == Method::Recreate && active().count() > 1;
        if is_resized || start.strategy.paused {
            resize(&mut sets, start);
        }
        let new =
            sets.iter().find(|set| set.is_new).copied().unwrap_or(Generation { is_new: true, ..Generation::default() });
        sets.retain(|set| !set.is_new && set.wanted + set.pods.total() > 0);
        Self { size: start.size, strategy: start.strategy, old: sets, new, cannot_resize }
    }

    fn old_pods(&self) -> Pods {
        self.old.iter().map(|set| set.pods).sum()
    }

    fn wanted(&self) -> i64 {
        self.new.wanted + self.old.iter().map(|set| set.wanted).sum::<i64>()
    }

    fn roll(&mut self) {
        let grown = (self.new.wanted + (self.size + self.strategy.surge - self.wanted()).max(0)).min(self.size);
        if grown != self.new.wanted {
            self.new.wanted = grown;
            return;
        }
        let must_stay = (self.size - self.strategy.unavailable).max(0);
        let mut spare = self.wanted() - must_stay - (self.new.wanted - self.new.pods.ready);
        // It does nothing more while a ReplicaSet that is still wanted has yet to lose pods.
        if spare <= 0 || self.old.iter().any(|set| set.wanted > 0 && set.wanted < set.pods.ready) {
            return;
        }
        let mut surplus = self.old_pods().ready + self.new.pods.ready - must_stay;
        for set in &mut self.old {
            let unready = (set.wanted - set.pods.ready).clamp(0, spare);
            set.wanted -= unready;
            spare -= unready;
        }
        for set in &mut self.old {
            let ready = surplus.clamp(0, set.wanted);
            set.wanted -= ready;
            surplus -= ready;
        }
    }

    fn recreate(&mut self) {
        self.old.iter_mut().for_each(|set| set.wanted = 0);
        if self.old_pods().total() == 0 {
            self.new.wanted = self.size;
        }
    }
}

/// A change of size goes to the ReplicaSets that exist, in proportion to their sizes, before any rollout starts.
fn resize(sets: &mut [Generation], start: &Start) {
    let total: i64 = sets.iter().map(|set| set.wanted).sum();
    let mut active: Vec<_> = sets.iter_mut().rev().filter(|set| set.wanted > 0).collect();
    match active.as_mut_slice() {
        [] if start.strategy.paused => {
            if let Some(latest) = sets.iter_mut().max_by_key(|set| set.is_new) {
                latest.wanted = start.size;
            }
        }
        [only] => only.wanted = start.size,
        [_, _, ..] if start.strategy.method == Method::Rolling => {
            let allowed = if start.size == 0 { 0 } else { start.size + start.strategy.surge };
            let likely_ceiling = start.size_before + start.workload.strategy(start.size_before).surge;
            let mut left = allowed - total;
            if left < 0 {
                active.reverse();
            }
            active.sort_by_cached_key(|set| -set.wanted);
            for set in &mut active {
                let allowed_before = set.noted_ceiling.unwrap_or(likely_ceiling).max(1);
                let share = (set.wanted as f64 * allowed as f64 / allowed_before as f64).round() as i64 - set.wanted;
                let share = if allowed > total {
                    share.min(left)
                } else if allowed < total {
                    share.max(left)
                } else {
                    0
                };
                set.wanted += share;
                left -= share;
            }
            if let Some(largest) = active.first_mut() {
                largest.wanted = (largest.wanted + left).max(0);
            }
        }
        _ => {}
    }
}

impl play::Controller for Controller {
    fn react(&mut self, gate: &mut Gate) -> bool {
        let before = self.clone();
        for Generation { wanted, pods, .. } in self.old.iter_mut().chain([&mut self.new]) {
            let surplus = pods.total() - *wanted;
            pods.starting += (-surplus).max(0);
            let left = surplus - pods.drop_unready(surplus);
            pods.take_ready(Operation::Delete, left, gate);
        }
        match self.strategy {
            Strategy { paused, .. } if paused || self.cannot_resize => {}
            Strategy { method: Method::Recreate, .. } => self.recreate(),
            _ => self.roll(),
        }
        *self != before
    }

    fn ripen(&mut self, gate: &mut Gate) -> bool {
        self.old.iter_mut().chain([&mut self.new]).map(|set| set.pods.ripen(set.is_new, gate)).sum::<i64>() > 0
    }

    fn wave(&self) -> Wave {
        Wave::of(self.old_pods(), self.new.pods)
    }

    fn desired(&self) -> i64 {
        self.size
    }

    fn deadlock(&self) -> Option<String> {
        let why = "with `Recreate` it cannot change size while several ReplicaSets have pods, and it tries that first";
        self.cannot_resize.then(|| why.to_owned())
    }
}
