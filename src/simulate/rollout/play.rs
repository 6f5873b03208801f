//! The loop that every controller runs in, and the gate through which it removes pods.

use super::Wave;
use crate::budget::{Guards, Ledger, Refusal};
use crate::model::{InPlace, Method, Operation, Pod, Strategy, Workload};
use crate::report::Ending;
use crate::value::Text;
use crate::words::{count, listed, quoted};

/// A rollout is played for at most this many waves, and one that goes pod by pod for at most this many pods.
pub(super) const LONGEST: usize = 150_000;

/// Pods of one template, counted by what will become of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pods {
    pub ready: i64,
    /// They turn ready with the next wave, unless they are new and the release is bad.
    pub starting: i64,
    /// They were unready at the start and are of an old template, so they stay unready.
    pub failing: i64,
}

impl Pods {
    pub fn unready(self) -> i64 {
        self.starting + self.failing
    }

    pub fn total(self) -> i64 {
        self.ready + self.unready()
    }

    pub fn add(&mut self, pod: &Pod, is_new: bool) {
        *(if pod.ready {
            &mut self.ready
        } else if is_new {
            &mut self.starting
        } else {
            &mut self.failing
        }) += pod.count;
    }

    /// Deletes up to `most` unready pods, which no budget protects, and tells how many.
    pub fn drop_unready(&mut self, most: i64) -> i64 {
        let starting = most.clamp(0, self.starting);
        let failing = (most - starting).clamp(0, self.failing);
        self.starting -= starting;
        self.failing -= failing;
        starting + failing
    }

    /// Takes up to `most` ready pods, as far as the gate allows, and tells how many.
    pub fn take_ready(&mut self, operation: Operation, most: i64, gate: &mut Gate) -> i64 {
        let taken = gate.take(operation, most.clamp(0, self.ready));
        self.ready -= taken;
        taken
    }

    /// Lets the starting pods turn ready, if they will, and tells how many.
    pub fn ripen(&mut self, is_new: bool, gate: &mut Gate) -> i64 {
        let ripe = if gate.ripens(is_new) { std::mem::take(&mut self.starting) } else { 0 };
        self.ready += ripe;
        gate.arrive(ripe);
        ripe
    }
}

impl std::iter::Sum for Pods {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            ready: a.ready + b.ready,
            starting: a.starting + b.starting,
            failing: a.failing + b.failing,
        })
    }
}

/// The pods of one ReplicaSet, or of old or new templates alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Generation {
    pub is_new: bool,
    /// How many pods it should have.
    pub wanted: i64,
    pub pods: Pods,
    /// The size that a Deployment had when it last scaled this ReplicaSet, if it noted that there.
    pub noted_size: Option<i64>,
    /// Likewise, that size with its surge.
    pub noted_ceiling: Option<i64>,
}

/// What a controller finds when the change arrives.
pub(super) struct Start<'a> {
    /// As applied.
    pub workload: &'a Workload,
    pub size: i64,
    pub size_before: i64,
    pub strategy: Strategy,
    /// Whether pods are changed where they stand.
    pub in_place: bool,
    /// Whether the last rollout that ended was of the applied template, so that pods made from it are new.
    pub settled_on_applied: bool,
    /// The oldest first.
    pub generations: Vec<Generation>,
    /// The pods, where they are known one by one, and whether each is new.
    pub given: Vec<(&'a Pod, bool)>,
    /// The workload as it was, where its pods are assumed.
    pub earlier: Option<&'a Workload>,
    /// For a DaemonSet, where the input has Nodes.
    pub nodes: Option<DaemonNodes<'a>>,
}

pub(super) struct DaemonNodes<'a> {
    /// Those that should have a pod, in order.
    pub eligible: Vec<&'a Text>,
    /// Those on which one may stay, in order.
    pub tolerated: Vec<&'a Text>,
    /// Those that had one, where pods are assumed.
    pub earlier: Vec<&'a Text>,
}

impl Start<'_> {
    pub fn pods(&self, is_new: bool) -> Pods {
        self.generations.iter().filter(|generation| generation.is_new == is_new).map(|generation| generation.pods).sum()
    }

    /// How it takes a ready pod out of service.
    pub fn operation(&self) -> Operation {
        if self.in_place { Operation::Update } else { Operation::Delete }
    }

    /// Whether the controller replaces old pods of its own accord.
    pub fn updates(&self) -> bool {
        !self.strategy.paused
            && self.strategy.method != Method::OnDelete
            && (self.in_place || self.strategy.in_place != InPlace::Only)
    }
}

/// The budgets of one workload's pods, and whether its new pods work.
pub(super) struct Gate<'a> {
    ledger: Ledger<'a>,
    guards: Guards,
    /// One of the pods, to ask about.
    pod: Option<&'a Pod>,
    new_pods_ready: bool,
    refused: bool,
}

impl<'a> Gate<'a> {
    pub fn new(ledger: Ledger<'a>, guards: Guards, pod: Option<&'a Pod>, new_pods_ready: bool) -> Self {
        Self { ledger, guards, pod, new_pods_ready, refused: false }
    }

    /// How many of these ready pods may go.
    pub fn take(&mut self, operation: Operation, wanted: i64) -> i64 {
        let granted = self.pod.map_or(wanted, |pod| self.ledger.take(operation, pod, &self.guards, wanted));
        self.refused |= granted < wanted;
        granted
    }

    pub fn arrive(&mut self, pods: i64) {
        self.ledger.arrive(&self.guards, pods);
    }

    pub fn ripens(&self, is_new: bool) -> bool {
        self.new_pods_ready || !is_new
    }
}

pub(super) trait Controller {
    /// Makes one pass, and tells whether it changed anything.
    fn react(&mut self, gate: &mut Gate) -> bool;
    /// Lets starting pods turn ready, and tells whether any did.
    fn ripen(&mut self, gate: &mut Gate) -> bool;
    fn wave(&self) -> Wave;
    /// How many pods there should be in the end.
    fn desired(&self) -> i64;

    /// Why it has stopped for good, if that has nothing to do with its pods.
    fn deadlock(&self) -> Option<String> {
        None
    }

    /// The unready old pods that it waits for but will never replace.
    fn blocked_by(&self) -> Vec<Text> {
        Vec::new()
    }
}

pub(super) struct Played {
    pub desired: i64,
    pub waves: Vec<Wave>,
    pub ending: Ending,
    /// Whether a budget refused the last thing that was tried.
    pub refused: bool,
    pub delete_by_hand: Vec<Text>,
}

/// Nothing if it takes more than [`LONGEST`] waves.
pub(super) fn play(mut controller: impl Controller, start: &Start, mut gate: Gate) -> Option<Played> {
    let mut waves = Vec::new();
    let mut passes = 0..LONGEST * 8;
    loop {
        gate.refused = false;
        while controller.react(&mut gate) {
            gate.refused = false;
            passes.next()?;
        }
        waves.push(controller.wave());
        if !controller.ripen(&mut gate) {
            break;
        } else if waves.len() > LONGEST {
            return None;
        }
    }
    let (desired, delete_by_hand) = (controller.desired(), controller.blocked_by());
    let last = waves.last()?;
    let ending =
        controller.deadlock().map_or_else(|| ending(start, last, desired, &gate, &delete_by_hand), Ending::Stuck);
    Some(Played { desired, waves, ending, refused: gate.refused, delete_by_hand })
}

fn ending(start: &Start, last: &Wave, desired: i64, gate: &Gate, blocked_by: &[Text]) -> Ending {
    let Strategy { method, partition, paused, .. } = start.strategy;
    let unready = last.old + last.new - last.ready;
    let kept = count(last.old, "old pod");
    match gate.guards.linked {
        _ if last.old == 0 && last.new == desired && last.ready == desired => Ending::Completes,
        Some(budget) if gate.refused => Ending::Stuck(gate.ledger.explain(&Refusal::NoRoom(budget))),
        _ if !blocked_by.is_empty() => Ending::Stuck(format!(
            "it waits for {} to be ready, and does not replace a pod that it waits for",
            listed(blocked_by.iter().map(|name| quoted(name)))
        )),
        _ if !gate.new_pods_ready && last.new > 0 && unready > 0 => {
            Ending::Stuck(format!("it waits for {} to turn ready", count(unready.min(last.new), "new pod")))
        }
        _ if paused => Ending::Held(format!("it is paused, which keeps {kept}")),
        _ if method == Method::OnDelete => {
            Ending::Held(format!("with `OnDelete` it keeps {kept} until each is deleted"))
        }
        _ if !start.updates() => Ending::Stuck(
            "`InPlaceOnly` cannot make this change, since more than images and metadata differ".to_owned(),
        ),
        _ if last.old > 0 && last.old <= partition => Ending::Held(format!("its partition keeps {kept}")),
        _ if unready > 0 => Ending::Stuck(format!("it waits for {} to turn ready", count(unready, "old pod"))),
        _ => Ending::Stuck("it may neither add a pod nor take one away".to_owned()),
    }
}
